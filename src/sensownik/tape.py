"""Sentences laid end to end, as columns of their tokens, from which contexts are cut."""

from array import array
from collections.abc import Sequence
from operator import le

import numpy as np

from sensownik.arrays import pointers
from sensownik.contexts import PARAGRAPH, REACH, SENTENCE, Contexts, ReadingNumbers, Source, windows
from sensownik.document import Reading, Sentence


class Tape:
    def __init__(self) -> None:
        self._numbers = ReadingNumbers()
        self.ids, self.starts, self.flags = array("i"), array("q"), bytearray()
        self.documents: list[tuple[Sentence, int]] = []
        """The first sentence of each, and where that is."""

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def readings(self) -> list[Reading]:
        return list(self._numbers)

    @property
    def bounds(self) -> list[int]:
        """Where each document begins, and last where the tape ends."""
        return [*(first for _, first in self.documents), len(self)]

    def add(self, sentence: Sentence) -> int:
        """Returns where it begins."""
        first = len(self.ids)
        if sentence.readings:
            opens = not self.documents or self.documents[-1][0].document is not sentence.document
            if opens:
                self.documents.append((sentence, first))
            self.ids.extend(map(self._numbers.__getitem__, sentence.readings))
            self.starts.extend(sentence.starts)
            self.flags.append(SENTENCE | PARAGRAPH * (opens or sentence.opens_paragraph))
            self.flags.extend(map(le, sentence.starts[1:], sentence.ends))
        return first

    @staticmethod
    def around(sentences: Sequence[Sentence], tokens: Sequence[tuple[int, int]]) -> Contexts:
        """The contexts of some tokens, each given by its sentence's number and its position there."""
        bounds = pointers(map(len, sentences))
        places = np.array([bounds[number] + position for number, position in tokens])
        firsts = np.maximum(np.searchsorted(bounds, places - REACH, "right") - 1, 0)
        stops = np.minimum(np.searchsorted(bounds, places + REACH, "right"), len(sentences))
        needed = {number for extent in map(range, firsts.tolist(), stops.tolist()) for number in extent}
        tape = Tape()
        starts = {number: tape.add(sentences[number]) for number in sorted(needed)}
        return tape.contexts([starts[number] + position for number, position in tokens])

    def contexts(self, positions: Sequence[int]) -> Contexts:
        places = np.array(positions, np.int64)
        bounds = np.array(self.bounds)
        owner = np.searchsorted(bounds, places, "right") - 1
        ids, flags = (
            windows(np.asarray(column), places, bounds[owner], bounds[owner + 1])
            for column in (self.ids, self.flags)
        )
        sources = [Source(sentence.document.name) for sentence, _ in self.documents]
        own = list(map(sources.__getitem__, owner.tolist()))
        return Contexts(self.readings, ids, flags, own, np.asarray(self.starts)[places]).take(range(len(own)))
