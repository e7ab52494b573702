"""The classes that a wordnet puts a word in, through which *kurtka* and *płaszcz* count as alike."""

import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from sensownik.arrays import Array, Strings, owners, pointers, ragged_positions, shares_of
from sensownik.memo import Memo
from sensownik.wordmodels.lean import Lean, kernels, side_by_side
from sensownik.wordnet import Wordnet

_SENSES = 3  # of a word, from its first
_DEPTH = 12


def _hash(name: str) -> int:
    return zlib.crc32(name.encode())


def hashes(names: Iterable[str]) -> Array:
    """Features go by these numbers, so a stored model depends on no row of any store."""
    return np.fromiter(map(_hash, names), np.int64)


class Classes:
    def __init__(self, wordnet: Wordnet) -> None:
        self.wordnet = wordnet
        ids, domains = Strings(wordnet.arrays, "synset.id"), Strings(wordnet.arrays, "unit.domain")
        self._synset_hashes: Memo[int, int] = Memo(lambda row: _hash(ids[row]))
        self._domain_hashes: Memo[int, int] = Memo(lambda unit: _hash(f"domain {domains[unit]}"))

    @cached_property
    def _upward(self) -> tuple[Array, Array]:
        """Where each synset's hypernyms begin, and those. A source may state the link from either end."""
        sources, targets, types = self.wordnet.arrays["synset.links"]
        up, down = (
            np.array([type_.role == role for type_ in self.wordnet.relation_types], bool)[types]
            for role in ("hypernym", "hyponym")
        )
        below, above = np.append(sources[up], targets[down]), np.append(targets[up], sources[down])
        sizes = np.bincount(below, minlength=self.wordnet.counts["synsets"])
        return pointers(sizes), above[np.lexsort((above, below))].astype(np.int64)

    def of(self, words: Sequence[tuple[str, str]]) -> tuple[Lean, Array]:
        """A row for each (lemma, part of speech) with its weight in each class, and the classes' hashes.

        The classes of a sense are its synset, all the synsets above that, and its domain.
        """
        arrays, entry = self.wordnet.arrays, self.wordnet.entry
        entries = np.array([-1 if (found := entry(*word)) is None else found for word in words], np.int64)
        known = np.flatnonzero(entries >= 0)
        sizes = arrays["entry.pointer"][entries[known] + 1] - arrays["entry.pointer"][entries[known]]
        units = arrays["entry.units"][ragged_positions(arrays["entry.pointer"], entries[known])]
        weights = shares_of(1.0 + np.maximum(arrays["unit.frequency"][units], 0), sizes)
        first = np.arange(len(units)) - np.repeat(pointers(sizes)[:-1], sizes) < _SENSES
        units, counts = units[first], np.bincount(known[owners(sizes)][first], minlength=len(words))
        senses = Lean(pointers(counts), np.arange(len(units), dtype=np.int32), weights[first], len(units))

        synsets = arrays["unit.synset"][units].astype(np.int64)
        bounds, reached = kernels().within_reach(synsets, *self._upward, _DEPTH)
        used, columns = np.unique(reached, return_inverse=True)
        names, domain = np.unique(
            np.fromiter(map(self._domain_hashes.__getitem__, units.tolist()), np.int64), return_inverse=True
        )
        both = Lean.of(bounds, columns, np.ones(len(columns)), len(used)), Lean.one_hot(domain, len(names))
        keys = np.fromiter(map(self._synset_hashes.__getitem__, used.tolist()), np.int64)
        return (senses @ side_by_side(both)).sorted(), np.append(keys, names)
