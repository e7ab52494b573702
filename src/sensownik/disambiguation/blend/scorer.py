"""Weighs the signals into a probability for each sense."""

import warnings

from sensownik.arrays import Array
from sensownik.disambiguation.blend.lessons import Observed, lesson_signals
from sensownik.disambiguation.blend.signals import ENCODER, Signals
from sensownik.disambiguation.blend.weights import (
    blend_weights,
    by_source,
    probabilities,
    weighted_sum,
    with_encoder,
)
from sensownik.disambiguation.words import Words
from sensownik.errors import SensownikWarning
from sensownik.graph import Queries
from sensownik.settings import Settings
from sensownik.wordnet.learnt import COMMANDS, Learnt, Stored


def evidence_of(signals: Signals, method: str) -> dict[str, str]:
    """What a fit of the method holds for, and for nothing else."""
    made_from = {kind: space.header["source"] for kind, space in signals.spaces.items()}
    return made_from | (
        {ENCODER: signals.reader.encoder.key} if signals.reader and method == "neural" else {}
    )


def _fit_of(method: str, signals: Signals, settings: Settings) -> Stored | None:
    fitted = Learnt(signals.wordnet).load(method) if method in settings.stored_kinds else None
    if fitted and fitted.header["evidence"] != evidence_of(signals, method):
        warnings.warn(
            f"{method} was fitted to {fitted.header['source']} with another corpus, encoder or vectors, so "
            f"that fit is not used. Run sensownik {COMMANDS[method]} again, or with --forget.",
            SensownikWarning,
            stacklevel=1,
        )
        return None
    return fitted


class Blend:
    """`neural` with no fit of its own adds the encoder to `blend`, as that is fitted."""

    def __init__(self, signals: Signals, settings: Settings) -> None:
        self._signals = signals
        own = _fit_of("neural", signals, settings)
        self._fit = own or _fit_of("blend", signals, settings)
        weights = self._fit.header["weights"] if self._fit else blend_weights(signals)
        self._weights = weights if own else with_encoder(weights, signals)

    def score(self, words: Words, queries: Queries) -> Array:
        sizes, units, signals, *_ = self._observe(words, queries)
        return probabilities(weighted_sum(signals, self._weights, len(units)), sizes)

    def logits(self, words: Words, queries: Queries) -> dict[str, Array]:
        _, units, signals, *_ = self._observe(words, queries)
        return by_source(signals, self._weights, len(units))

    def _observe(self, words: Words, queries: Queries) -> Observed:
        observed = self._signals(words, queries, self._weights)
        if self._fit:
            observed.signals.update(lesson_signals(self._fit.arrays, observed))
        return observed
