"""Precision, recall, F1 and coverage in per cent, with their uncertainty.

A tally is the numbers of instances, of answers and of right answers, along the last axis of an array.
Uses of one word in one document tend to share a sense, so such a cluster is resampled as a whole.
"""

from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array

RESAMPLES = 10_000
_CELLS = 2_000_000  # drawn at once


class Measures(NamedTuple):
    instances: int
    answered: int
    correct: int
    precision: float
    recall: float
    f1: float
    coverage: float


class Difference(NamedTuple):
    f1: float
    interval: tuple[float, float]
    p: float


def _rates(tally: Array) -> Array:
    """Precision, recall, F1 and coverage, along the first axis. With nothing to divide by, a rate is zero."""
    instances, answered, correct = np.moveaxis(tally, -1, 0)
    fractions = (
        (correct, answered),
        (correct, instances),
        (2 * correct, answered + instances),
        (answered, instances),
    )
    return np.array([100 * above / np.maximum(below, 1) for above, below in fractions])


def measure(tally: Array) -> Measures:
    return Measures(*tally.astype(int).tolist(), *_rates(tally).tolist())


def coverage_f1(precision: float, coverage: float) -> float:
    """The LexCSD paper's F1. Its weighted precision and coverage are those of the summed tally."""
    return 2 * precision * coverage / (precision + coverage) if precision else 0.0


def _resampled(clusters: Array, flip: bool = False) -> Array:
    """The column sums of each bootstrap sample of the rows, or with `flip` of each random half.

    Most rows are alike, so it is their numbers that are drawn.
    """
    rows, counts = np.unique(clusters, axis=0, return_counts=True)
    random, sums = np.random.default_rng(0), []
    for part in np.array_split(np.arange(RESAMPLES), 1 + RESAMPLES * len(rows) // _CELLS):
        if flip:
            sums.append(random.binomial(counts, 0.5, (len(part), len(rows))) @ rows)
        else:
            sums.append(random.multinomial(len(clusters), counts / len(clusters), len(part)) @ rows)
    return np.vstack(sums)


def _interval(samples: Array) -> tuple[float, float]:
    low, high = np.percentile(samples, [2.5, 97.5]).tolist()
    return low, high


def intervals(clusters: Array) -> dict[str, tuple[float, float]]:
    """The 95% percentile bootstrap interval of each rate, from a tally for each cluster."""
    return dict(zip(Measures._fields[3:], map(_interval, _rates(_resampled(clusters))), strict=True))


def difference(a: Array, b: Array) -> Difference:
    """F1 of `a` less that of `b`, on the same clusters.

    The interval is a paired bootstrap's. `p` is two-sided, from swapping the two's answers at random.
    """

    def gap(first: Array, second: Array) -> Array:
        return _rates(first)[2] - _rates(second)[2]

    observed = float(gap(a.sum(axis=0), b.sum(axis=0)))
    swapped = _resampled(a - b, flip=True)
    by_chance = np.abs(gap(a.sum(axis=0) - swapped, b.sum(axis=0) + swapped)) >= abs(observed) - 1e-9
    both = _resampled(np.hstack([a, b]))
    return Difference(
        observed, _interval(gap(both[:, :3], both[:, 3:])), (1 + by_chance.sum()) / (1 + RESAMPLES)
    )
