"""What gold labels teach of single senses: how often each occurs, among which words, and in what contexts."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, owners, shares_of
from sensownik.disambiguation.blend.clues import COLUMNS
from sensownik.disambiguation.blend.kernels import SCALE, likeness

CONTEXT_SIGNALS = (*COLUMNS, "like its gold contexts")


class Observed(NamedTuple):
    """Targets, and a cell for each candidate of each."""

    sizes: Array
    units: Array
    signals: dict[str, Array]
    """A value for each cell."""
    contexts: Array
    """A vector for each target: that of its context's word vectors, if any, and then the encoder's."""
    clues: Array
    """A row for each target, if they were asked for."""


def count_signal(counts: Array) -> Array:
    return np.log(np.maximum(counts, 0) + 0.5)


def clue_keys(units: Array, clues: Array) -> Array:
    return units.astype(np.int64)[:, None] << 32 | clues


def lesson_signals(lesson: Mapping[str, Array], observed: Observed) -> dict[str, Array]:
    """`lesson` is what `learning.gold.lesson_of` made."""
    sizes, units, _, contexts, clues = observed
    owner, counts = owners(sizes), lesson["counts"][units]
    keys, seen = lesson["clues"], np.flatnonzero(counts)
    wanted = clue_keys(units[seen], clues[owner[seen]])
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    # A clue says the more for a sense, the rarer that sense is.
    expected = 2 * shares_of(counts + 0.5, sizes)[seen, None]
    surprise = np.zeros((len(units), clues.shape[1]))
    surprise[seen] = np.log1p(lesson["tallies"][places] * (keys[places] == wanted) / expected)
    signals = {name: surprise[:, columns].sum(axis=1) for name, columns in COLUMNS.items()}
    signals["gold count"] = count_signal(counts)
    if 0 < (width := len(lesson["centre"])) <= contexts.shape[1]:
        rows = lesson["centroid of unit"][units]
        signals["like its gold contexts"] = (
            likeness(lesson["centroids"], rows, contexts[:, :width] - lesson["centre"], owner) / SCALE
        )
    return signals
