"""Short paths between senses, along the wordnet's relations."""

from itertools import pairwise

import numpy as np

from sensownik.arrays import Array, pointers
from sensownik.wordnet.description import synset_label
from sensownik.wordnet.store import Wordnet

_STEPS = 4
_HUB = 300  # links, from which a synset connects everything and so explains nothing


class Paths:
    def __init__(self, wordnet: Wordnet) -> None:
        self._wordnet, edges = wordnet, wordnet.edges()
        self._types = np.append(wordnet.arrays["synset.links"][2], wordnet.arrays["unit.links"][2])
        sources = edges.T.ravel()  # each link as it is stated, and then each backwards
        self._links = np.argsort(sources, kind="stable")
        self._targets = edges.T[::-1].ravel()[self._links]
        self._pointer = pointers(np.bincount(sources, minlength=wordnet.counts["synsets"]))

    def __call__(self, unit: int, others: Array, steps: int = _STEPS) -> list[tuple[str, str]]:
        """From a unit to the nearest of `others`, if any is near: each step's relation and synset."""
        synsets = self._wordnet.arrays["unit.synset"]
        start, ends = int(synsets[unit]), synsets[others].tolist()
        if start in ends:
            return [("synonym", self._wordnet.sense_at(others[ends.index(start)]).lemma)]
        reached: list[dict[int, int | None]] = [{start: None}, dict.fromkeys(ends)]
        fronts = [[start], ends]
        for _ in range(steps):
            side = len(fronts[1]) < len(fronts[0])
            fronts[side] = self._spread(fronts[side], reached[side])
            if (middle := next((row for row in fronts[side] if row in reached[not side]), None)) is not None:
                rows = _back(middle, reached[0])[::-1] + _back(middle, reached[1])[1:]
                return [self._step(*pair) for pair in pairwise(rows)]
        return []

    def _spread(self, front: list[int], reached: dict[int, int | None]) -> list[int]:
        new = []
        for row in front:
            own = self._targets[self._pointer[row] : self._pointer[row + 1]]
            for other in own.tolist() if len(own) < _HUB else ():
                if other not in reached:
                    reached[other] = row
                    new.append(other)
        return new

    def _step(self, source: int, target: int) -> tuple[str, str]:
        """An arrow marks a relation that is stated only from the other end."""
        own = slice(*self._pointer[source : source + 2])
        backwards, link = divmod(int(self._links[own][self._targets[own] == target][0]), len(self._types))
        type_ = self._wordnet.relation_types[self._types[link]]
        return "← " * backwards + (type_.role or type_.name).replace("_", " "), synset_label(
            self._wordnet, target, 2
        )


def _back(row: int, reached: dict[int, int | None]) -> list[int]:
    rows = [row]
    while (before := reached[rows[-1]]) is not None:
        rows.append(before)
    return rows
