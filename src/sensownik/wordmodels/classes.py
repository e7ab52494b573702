"""The classes that a wordnet puts a word in, through which *kurtka* and *płaszcz* count as alike."""

import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array, Strings, owners, pointers, ragged_positions, shares_of
from sensownik.wordnet import Wordnet

_SENSES = 3  # of a word, from its first
_DEPTH = 12


def hashes(names: Iterable[str]) -> Array:
    """Features go by these numbers, so a stored model depends on no row of any store."""
    return np.array([zlib.crc32(name.encode()) for name in names], np.int64)


class Classes:
    def __init__(self, wordnet: Wordnet) -> None:
        self.wordnet = wordnet

    @cached_property
    def _upward(self) -> sparse.csr_array:
        """From each synset to its hypernyms. A source may state the link from either end."""
        sources, targets, types = self.wordnet.arrays["synset.links"]
        up, down = (
            np.array([type_.role == role for type_ in self.wordnet.relation_types], bool)[types]
            for role in ("hypernym", "hyponym")
        )
        pairs = np.append(sources[up], targets[down]), np.append(targets[up], sources[down])
        return sparse.csr_array((np.ones(len(pairs[0]), bool), pairs), (self.wordnet.counts["synsets"],) * 2)

    def of(self, words: Sequence[tuple[str, str]]) -> tuple[sparse.csr_array, Array]:
        """A row for each (lemma, part of speech) with its weight in each class, and the classes' hashes.

        The classes of a sense are its synset, all the synsets above that, and its domain.
        """
        arrays, entry = self.wordnet.arrays, self.wordnet.entry
        entries = np.array([-1 if (found := entry(*word)) is None else found for word in words], np.int64)
        known = np.flatnonzero(entries >= 0)
        sizes = np.diff(arrays["entry.pointer"])[entries[known]]
        units = arrays["entry.units"][ragged_positions(arrays["entry.pointer"], entries[known])]
        weights = shares_of(1.0 + np.maximum(arrays["unit.frequency"][units], 0), sizes)
        first = np.arange(len(units)) - np.repeat(pointers(sizes)[:-1], sizes) < _SENSES
        units, count = units[first], int(first.sum())
        senses = sparse.csr_array(
            (weights[first], (known[owners(sizes)][first], np.arange(count))), (len(words), count)
        )

        reached = level = one_hot(arrays["unit.synset"][units], self.wordnet.counts["synsets"]).astype(bool)
        for _ in range(_DEPTH):
            level = level @ self._upward
            reached = reached + level
        used = np.unique(reached.indices)
        ids, domains = Strings(arrays, "synset.id"), Strings(arrays, "unit.domain")
        names, domain = np.unique(
            hashes(f"domain {domains[unit]}" for unit in units.tolist()), return_inverse=True
        )
        both = sparse.hstack([reached[:, used], one_hot(domain, len(names))], "csr")
        return (senses @ both).astype(np.float32), np.append(
            hashes(map(ids.__getitem__, used.tolist())), names
        )


def one_hot(columns: Array, width: int) -> sparse.csr_array:
    rows = np.arange(len(columns) + 1, dtype=np.int32)
    return sparse.csr_array(
        (np.ones(len(columns), np.float32), columns.astype(np.int32), rows), (len(columns), width)
    )
