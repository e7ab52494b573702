"""The word forms met so far, numbered, with their candidate analyses in columns.

Each NKJP tag of each analysis is one state. A form is analysed and scored once, and from then on a token
is only its form's number.
"""

from array import array
from collections.abc import Callable
from typing import Any

import numpy as np

from sensownik.arrays import Array, pointers, ragged_positions
from sensownik.document import Reading
from sensownik.text.polish.chooser import Lattice
from sensownik.text.polish.morphology import Analysis
from sensownik.text.polish.tags import expand, universal_pos
from sensownik.text.spelling import normalise

_MARKS = tuple(map(chr, range(0x300, 0x370)))

Scorer = Callable[[str, bool, list[Analysis]], tuple[bytes, bytes, int]]
"""`Chooser.score`."""


class Vocabulary:
    """Not safe to share between threads."""

    def __init__(self, score: Scorer) -> None:
        self._score = score
        self._pointer, self._cues, self._lengths = array("q", [0]), array("q"), array("q")
        self._codes, self._scores, self._glued = bytearray(), bytearray(), bytearray()
        self._texts: list[str] = []
        self._tags: list[str] = []
        self._analyses: list[tuple[Any, ...]] = []  # plain tuples, which the garbage collector soon ignores
        self._heads: list[Reading | None] = []

    def __len__(self) -> int:
        return len(self._cues)

    def add(self, text: str, word: str, opening: bool, analyses: list[Analysis]) -> int:
        """Number a form. `word` is `text` as the dictionary spells it."""
        codes, scores, cue = self._score(word, opening, analyses)
        for analysis in analyses:
            tags = expand(analysis.tag)
            self._tags += tags
            self._analyses += [tuple(analysis)] * len(tags)
        count = len(codes) // 4
        self._glued.append(any([analysis.tail for analysis in analyses]))  # noqa: C419 - a list is quicker
        self._texts += [text] * count
        self._heads += [None] * count
        self._codes += codes
        self._scores += scores
        self._pointer.append(len(self._tags))
        self._cues.append(cue)
        self._lengths.append(len(text))
        return len(self._cues) - 1

    def analyses(self, form: int) -> list[Analysis]:
        by_state = self._analyses[self._pointer[form] : self._pointer[form + 1]]
        return list(map(Analysis._make, dict.fromkeys(by_state)))

    def lattice(self, forms: Array) -> Lattice:
        pointer = np.asarray(self._pointer)
        states = ragged_positions(pointer, forms)
        codes = np.append(np.frombuffer(self._codes, np.uint32)[states], np.uint32(0))  # the last is the edge
        return Lattice(
            pointers(pointer[forms + 1] - pointer[forms]),
            codes.view(np.uint8).reshape(-1, 4),
            np.frombuffer(self._scores, np.float32)[states],
            np.asarray(self._cues)[forms],
        )

    def read(self, forms: Array, chosen: Array) -> tuple[list[Reading], Array, dict[int, list[Reading]]]:
        """Each form's first token in its chosen state, its length, and all the tokens of the agglutinates."""
        states = np.asarray(self._pointer)[forms] + chosen
        heads = self._heads
        readings = [heads[state] or self._tokens(state)[0] for state in states.tolist()]
        glued = np.flatnonzero(np.frombuffer(self._glued, bool)[forms]).tolist()
        return (
            readings,
            np.asarray(self._lengths)[forms],
            {place: self._tokens(states[place]) for place in glued},
        )

    def _tokens(self, state: int) -> list[Reading]:
        lemma, full_tag, _, _, tail, upos = self._analyses[state]
        text, tokens = self._texts[state], []
        for length, tail_lemma, tag in reversed(tail):
            cut = len(text) - length
            while cut > 1 and (text[cut].startswith(_MARKS) or len(normalise(text[cut:])) < length):
                cut -= 1  # decomposed accents and soft hyphens take up room in the text
            tokens.append(Reading(text[cut:], tail_lemma, expand(tag)[0], universal_pos(tail_lemma, tag)))
            text = text[:cut]
        head = self._heads[state] = Reading(
            text, lemma, self._tags[state], upos or universal_pos(lemma, full_tag)
        )
        return [head, *reversed(tokens)]
