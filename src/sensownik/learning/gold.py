"""Fits `blend` or `neural` to gold labels."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array, owners, pointers
from sensownik.disambiguation.blend.kernels import SCALE
from sensownik.disambiguation.blend.lessons import clue_keys, count_signal, lesson_signals
from sensownik.disambiguation.blend.scorer import evidence_of
from sensownik.disambiguation.blend.signals import Signals
from sensownik.disambiguation.blend.weights import (
    Weights,
    blend_weights,
    probabilities,
    weighted_sum,
    with_encoder,
)
from sensownik.disambiguation.network import Network
from sensownik.disambiguation.ranking import order_by_score
from sensownik.errors import SensownikError
from sensownik.evaluation import Gold
from sensownik.learning.cases import Cases, cases_of, pooled
from sensownik.learning.regression import fit_weights
from sensownik.progress import Progress
from sensownik.settings import Settings
from sensownik.wordnet import Wordnet
from sensownik.wordnet.learnt import Learnt, Stored

FOLDS = 10
LEAST = 30  # ambiguous instances
_MANY = 20_000  # instances, from which two folds tell how good the weights are
_DOUBT = 4  # imagined contexts of no direction, beside a sense's real ones


@dataclass(frozen=True)
class Fitted:
    instances: int
    """Those of ambiguous words, whose label is a sense of the word."""
    before: float
    """The per cent of them that the packaged weights get right."""
    after: float
    """The same for the fit, by cross-validation over documents."""


def lesson_of(cases: Cases, units: int) -> dict[str, Array]:
    """The arrays that `lesson_signals` reads, for a wordnet of so many `units`."""
    sizes, candidates, _, contexts, clues = cases.observed
    owner, gold = owners(sizes)[cases.right], candidates[cases.right]
    keys, tallies = np.unique(clue_keys(gold, clues[owner])[clues[owner] > 0], return_counts=True)
    seen, rows, counts = np.unique(gold, return_inverse=True, return_counts=True)
    centre = contexts.mean(axis=0)
    shares = sparse.csr_array(
        (1 / (counts + _DOUBT)[rows], (1 + rows, owner)), (1 + len(seen), len(sizes)), np.float32
    )
    centroid_of_unit = np.zeros(units, np.int32)
    centroid_of_unit[seen] = 1 + np.arange(len(seen))
    return {
        "counts": np.bincount(gold, minlength=units).astype(np.int32),
        "clues": keys,
        "tallies": tallies.astype(np.int32),
        "centre": centre,
        "centroids": np.clip(np.rint(shares @ (contexts - centre) * SCALE), -127, 127).astype(np.int8),
        "centroid of unit": centroid_of_unit,
    }


def folds_of(cases: Cases) -> Array:
    """Each target's. Fewer documents than folds are cut into runs."""
    distinct, documents = np.unique(cases.documents, return_inverse=True)
    return (
        documents % FOLDS if len(distinct) >= FOLDS else np.arange(len(documents)) * FOLDS // len(documents)
    )


def as_if_unseen(cases: Cases, wordnet: Wordnet, counted: bool, lessons: bool = True) -> Cases:
    """Each fold with the signals that the other folds give it, so that no weight rests on a seen label.

    `counted` says that the wordnet's own sense counts were taken from this gold.
    """
    folds, units, parts = folds_of(cases), wordnet.counts["units"], []
    for fold in np.unique(folds).tolist():
        parts.append(own := cases.take(folds == fold))
        signals, candidates = own.observed.signals, own.observed.units
        if counted:
            seen = np.bincount(candidates[own.right], minlength=units)
            signals["count"] = count_signal((wordnet.arrays["unit.frequency"] - seen)[candidates])
        if lessons:
            signals |= lesson_signals(lesson_of(cases.take(folds != fold), units), own.observed)
    return pooled(parts)


def weights_of(cases: Cases, start: Weights) -> dict[str, float]:
    observed, right, _ = cases.answerable()
    return fit_weights(observed.signals, observed.sizes, right, start)


def predicted(cases: Cases, weights: Weights) -> Array:
    sizes, units, signals, *_ = cases.observed
    return probabilities(weighted_sum(signals, weights, len(units)), sizes)


def cross_validated(cases: Cases, start: Weights, count: int = FOLDS) -> Array:
    """Each cell's probability, by weights that were fitted to the other folds."""
    folds, shares = folds_of(cases) % count, np.empty(len(cases.right))
    for fold in np.unique(folds).tolist():
        weights = weights_of(cases.take(folds != fold), start)
        shares[np.repeat(folds == fold, cases.observed.sizes)] = predicted(cases.take(folds == fold), weights)
    return shares


def best_cells(cases: Cases, shares: Array) -> Array:
    return order_by_score(shares, cases.observed.sizes)[0][pointers(cases.observed.sizes)[:-1]]


def store_fit(gold: Gold, name: str, wordnet: Wordnet, settings: Settings, progress: Progress) -> Fitted:
    signals = Signals(Network(wordnet, settings, progress), settings, progress)
    found = cases_of(gold, signals, settings, progress)
    cases = found and found.answerable()
    if not cases or len(cases.documents) < LEAST:
        raise SensownikError(
            f"{name} has {len(cases.documents) if cases else 0} labels that choose between senses of "
            f"{wordnet.name}, and a fit needs at least {LEAST}. Add more, or check --wordnet with eval."
        )
    progress("Fitting", None)
    unseen, start = as_if_unseen(cases, wordnet, gold.counted), with_encoder(blend_weights(signals), signals)
    validated = cross_validated(unseen, start, 2 if len(cases.documents) > _MANY else FOLDS)
    before, after = (
        100 * float(unseen.right[best_cells(unseen, shares)].mean())
        for shares in (predicted(unseen, start), validated)
    )
    header = {
        "source": name,
        "evidence": evidence_of(signals, settings.method),
        "weights": weights_of(unseen, start),
    }
    Learnt(wordnet).save(settings.method, Stored(header, lesson_of(cases, wordnet.counts["units"])))
    return Fitted(len(cases.documents), before, after)
