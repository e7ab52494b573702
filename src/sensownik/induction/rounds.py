"""More questions: on senses with no label, on contexts that fit the labels worst, or on a mixed cluster."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from sensownik.arrays import Array
from sensownik.induction.bisection import Rows
from sensownik.induction.clustering import Clustering, merit_of, ranks_within
from sensownik.induction.cores import OUTLIERS, spread
from sensownik.induction.examples import collocates, example_quality
from sensownik.wordmodels.classes import Classes, hashes
from sensownik.wordmodels.features import OFFSETS, Extractor
from sensownik.wordmodels.lean import Lean

_DOUBTFUL = 0.3  # of the contexts that have a sense
_SEED_REACH = 10
_SEEDED = 12  # contexts in a seeded cluster, at most
_NEAR_THE_BEST = 0.6

Question = tuple[Array, Array, str]
"""The rows of a new cluster, how typical each is, and why it is asked about."""


def next_round(
    old: Clustering,
    answers: Mapping[int, int],
    unseen: Mapping[str, Mapping[str, float]],
    classes: Classes,
    count: int,
    seed: int,
) -> Clustering:
    """Moves contexts into at most `count` new clusters, of which up to half are seeded by the wordnet.

    `answers` has the class of each labelled row, and `unseen` the signature of each sense that has none.
    """
    extractor = Extractor(old.contexts, classes)
    free = ~np.isin(np.arange(len(old.clusters)), list(answers))
    questions = list(_seeded(extractor, unseen, free, (count + 1) // 2))
    questions += _doubtful(old, answers, free, count - len(questions), np.random.default_rng(seed))
    return _regrouped(old, questions, extractor, len(old.notes))


def split(old: Clustering, at: int, classes: Classes) -> Clustering:
    """Bisects one cluster. Its larger half comes first, and both stand where it stood."""
    rows = old.members[at]
    own = Rows(old.points[rows])
    halves = own.bisect(2, np.random.default_rng(0))
    closeness = own.typicality(halves)
    sides = (halves == half for half in np.argsort(-np.bincount(halves), kind="stable"))
    questions = [(rows[side], closeness[side], "half of a split") for side in sides]
    return _regrouped(old, questions, Extractor(old.contexts, classes), at)


def _regrouped(old: Clustering, questions: list[Question], extractor: Extractor, at: int) -> Clustering:
    """With the questions as new clusters, from the place `at` on. A cluster that is left empty goes."""
    clusters = old.clusters + len(questions) * (old.clusters >= at)
    typicality, merit, quality = old.typicality.copy(), old.merit.copy(), example_quality(extractor)
    notes = [*old.notes[:at], *(note for *_, note in questions), *old.notes[at:]]
    for number, (rows, closeness, _) in enumerate(questions, at):
        clusters[rows], typicality[rows] = number, ranks_within(closeness, np.zeros_like(rows))
        merit[rows] = merit_of(typicality[rows], quality[rows])
    kept, clusters = np.unique(clusters, return_inverse=True)
    return replace(
        old,
        clusters=clusters,
        typicality=typicality,
        merit=merit,
        collocates=collocates(extractor, clusters),
        notes=[notes[number] for number in kept.tolist()],
    )


def _seeded(
    extractor: Extractor, unseen: Mapping[str, Mapping[str, float]], free: Array, count: int
) -> Iterator[Question]:
    """For the senses with the most evidence, the contexts that have it. Their rows are no longer `free`."""
    near = (abs(OFFSETS) <= _SEED_REACH) & (OFFSETS != 0)
    ids, (table, keys) = extractor.contexts.ids[:, near], extractor.lemmas
    lemmas = table.indices[ids]
    rarity = np.log(1 + len(ids) / np.maximum(np.bincount(lemmas.ravel(), minlength=len(keys)), 1))
    strengths = rarity[lemmas] * extractor.content[ids] / np.sqrt(abs(OFFSETS[near]))
    scores = {}
    for name, signature in unseen.items():
        weights = dict(zip(hashes(signature).tolist(), signature.values(), strict=True))
        scores[name] = (np.array([weights.get(key, 0.0) for key in keys.tolist()])[lemmas] * strengths).sum(
            axis=1
        )
    for name in sorted(scores, key=lambda name: -np.sort(scores[name] * free)[-3:].sum())[:count]:
        own = scores[name] * free
        rows = np.argsort(-own, kind="stable")[:_SEEDED]
        if len(rows := rows[own[rows] > _NEAR_THE_BEST * own.max()]):
            free[rows] = False
            yield rows, own[rows], f"may be {name}"


def _doubtful(
    old: Clustering, answers: Mapping[int, int], free: Array, count: int, random: np.random.Generator
) -> list[Question]:
    """Clusters the outliers, the unlabelled and the borderline anew. Those with the most doubt are asked."""
    classes, points = spread(old, answers), old.points[:, :-1]
    known = np.flatnonzero(classes != OUTLIERS)
    doubt = np.ones(len(classes))
    if len(known):
        groups, group = np.unique(
            np.column_stack([old.clusters, classes])[known], axis=0, return_inverse=True
        )
        centres = Lean.one_hot(group.ravel(), len(groups)).scipy().T @ points[known]
        likeness = (
            points[known] @ (centres / np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-9)).T
        )
        rivals = np.where(groups[:, 1] != classes[known, None], likeness, 0).max(axis=1)
        doubt[known] = ranks_within(
            rivals - likeness[np.arange(len(known)), group.ravel()], np.zeros_like(known)
        )
    rows = np.flatnonzero(free & (doubt > 1 - _DOUBTFUL))
    if count < 1 or not len(rows):
        return []
    own = Rows(old.points[rows])
    parts = own.bisect(count + count // 2, random)
    closeness = own.typicality(parts)
    useful = np.argsort(-np.bincount(parts, doubt[rows]), kind="stable")[:count]
    return [(rows[parts == part], closeness[parts == part], "doubtful so far") for part in useful.tolist()]
