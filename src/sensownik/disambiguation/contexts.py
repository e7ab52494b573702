"""Turns a stream of sentences into batches of queries, holding no more text than the contexts need."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, pointers
from sensownik.document import Mentions, Sentence
from sensownik.graph import Queries
from sensownik.settings import Settings

BATCH = 16_384  # tokens
MAX_GAP = 1000
"""A window does not reach over more tokens of sentences with no entry, so it never waits on them."""
_ANY_DISTANCE = 2**40

Matched = tuple[Sentence, Mentions]


class Batch(NamedTuple):
    sentences: list[Matched]
    queries: Queries
    """One for each mention of `sentences`, in order."""


def batches(matched: Iterable[Matched], settings: Settings, size: int = BATCH) -> Iterator[Batch]:
    """A sentence is held back until its right context has arrived, so `size` never changes a context."""
    reach = settings.window if settings.context == "window" else _ANY_DISTANCE
    pending: list[Matched] = []
    openers: list[bool] = []
    before = np.empty(0, np.int64)  # the entries that precede `pending` in its first segment
    waiting, threshold = 0, size
    for item, opens in _segmented(matched, settings.context):
        if waiting >= threshold:
            batch, before = _take(pending, openers, before, reach, more=not opens)
            if batch.sentences:
                yield batch
            del pending[: len(batch.sentences)], openers[: len(batch.sentences)]
            waiting = sum(1 + len(sentence) for sentence, _ in pending)
            threshold = max(size, 2 * waiting)
        pending.append(item)
        openers.append(opens)
        waiting += 1 + len(item[0])
    if pending:
        yield _take(pending, openers, before, reach, more=False)[0]


def _segmented(matched: Iterable[Matched], context: str) -> Iterator[tuple[Matched, bool]]:
    """Each sentence, and whether it opens a segment. No context leaves its segment."""
    document, gap = None, 0
    for sentence, mentions in matched:
        cut = context == "sentence" or (context == "window" and gap > MAX_GAP)
        yield (sentence, mentions), cut or sentence.document is not document
        document, gap = sentence.document, 0 if mentions.entries else gap + 1 + len(sentence)


def _take(
    pending: list[Matched], openers: list[bool], before: Array, reach: int, more: bool
) -> tuple[Batch, Array]:
    """The sentences whose contexts are complete, and the left context of the rest.

    `more` says that the last segment goes on after `pending`.
    """
    entries = [entry for _, mentions in pending for entry in mentions.entries]
    sequence = np.concatenate([before, np.array(entries, np.int64)])
    sizes = np.array([len(mentions.entries) for _, mentions in pending])
    bounds = len(before) + pointers(sizes)
    opens = np.array([True, *openers[1:]])
    edges = np.concatenate([[0], bounds[1:-1][opens[1:]], bounds[-1:]])
    segments = np.cumsum(opens) - 1
    complete = (segments < segments[-1]) | (bounds[1:] + reach <= len(sequence))
    ready = int(complete.sum()) if more else len(pending)

    targets = np.arange(len(before), bounds[ready])
    segment = np.repeat(segments[:ready], sizes[:ready])
    starts = np.maximum(edges[segment], targets - reach)
    stops = np.minimum(edges[segment + 1], targets + reach + 1)
    carried = sequence[max(edges[-2], bounds[ready] - reach) : bounds[ready]] if more else sequence[:0]
    return Batch(pending[:ready], Queries(sequence, targets, starts, stops)), carried
