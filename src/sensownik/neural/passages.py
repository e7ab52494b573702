"""The pieces of text that an encoder reads."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, numbered
from sensownik.document import Sentence, Use
from sensownik.text.spelling import LONGEST_WORD, normalise

_ENOUGH, _MOST = 50, 110  # tokens of a passage


class Passage(NamedTuple):
    text: str
    spans: Sequence[tuple[int, int]]
    """The characters whose vectors are wanted. There is at least one span."""

    @staticmethod
    def whole(text: str) -> "Passage":
        return Passage(text, [(0, len(text))])

    @staticmethod
    def around(left: str, word: str, right: str) -> "Passage":
        return Passage(left + word + right, [(len(left), len(left) + len(word))])


def with_passages(sentences: Iterable[Sentence], alone: bool) -> Iterator[Sentence]:
    """Joins a document's sentences into passages, or with `alone` makes one of each.

    Passages do not overlap, so that each token is encoded once.
    """
    held: list[Sentence] = []
    size = 0
    for sentence in sentences:
        full = alone or size >= _ENOUGH or size + len(sentence) > _MOST
        if held and (full or sentence.document is not held[0].document):
            yield from _spelt(held)
            held, size = [], 0
        held.append(sentence)
        size += len(sentence) or 1
    yield from _spelt(held)


def _spelt(sentences: list[Sentence]) -> list[Sentence]:
    """A sentence that is too long is cut into even pieces."""
    tokens = [(sentence, position) for sentence in sentences for position in range(len(sentence))]
    pieces = 1 + len(tokens) // (_MOST + 1)
    for sentence in sentences:
        sentence.spots = []
    for piece in range(pieces):
        own = tokens[len(tokens) * piece // pieces : len(tokens) * (piece + 1) // pieces]
        text, spans = "", []
        for sentence, position in own:
            word = normalise(sentence.readings[position].text[:LONGEST_WORD]).replace("_", " ")
            text += " " * (bool(text) and not sentence.is_joined(position))
            spans.append((len(text), len(text) + len(word)))
            text += word
        for (sentence, _), span in zip(own, spans, strict=True):
            sentence.spots.append((text, *span))  # type: ignore[attr-defined]
    return sentences


def passages_of(uses: Sequence[Use]) -> tuple[list[Passage], Array]:
    """The distinct passages of some uses, and the place of each use among all their spans."""
    spans: dict[str, list[tuple[int, int]]] = {}
    texts = []
    for sentence, position, span in uses:
        text, start, end = sentence.spots[position]
        if (
            span
            and span[-1] - span[0] < len(span)
            and sentence.spots[span[0]][0] is sentence.spots[span[-1]][0]
        ):
            start, end = sentence.spots[span[0]][1], sentence.spots[span[-1]][2]
        spans.setdefault(text, []).append((start, end))
        texts.append(text)
    return list(map(Passage._make, spans.items())), np.argsort(np.argsort(numbered(texts), kind="stable"))
