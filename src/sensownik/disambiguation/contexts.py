"""Turns a stream of sentences into batches of queries, holding no more text than the contexts need."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, pointers
from sensownik.document import Mentions, Sentence
from sensownik.graph import Queries
from sensownik.settings import Settings

BATCH = 16_384  # tokens

Matched = tuple[Sentence, Mentions]


class Batch(NamedTuple):
    sentences: list[Matched]
    queries: Queries
    """One for each mention of `sentences`, in order."""


def batches(matched: Iterable[Matched], settings: Settings, size: int = BATCH) -> Iterator[Batch]:
    """A sentence is held back until its right context has arrived, so `size` never changes a context."""
    reach = {"window": settings.window, "sentence": 0, "document": 2**40}[settings.context]
    pending: list[Matched] = []
    before = np.empty(0, np.int64)  # the entries that precede `pending` in its first document
    waiting, threshold = 0, size
    for item in matched:
        if waiting >= threshold:
            more = item[0].document is pending[-1][0].document
            batch, before = _take(pending, before, reach, settings.context, more)
            if batch.sentences:
                yield batch
            del pending[: len(batch.sentences)]
            waiting = sum(1 + len(sentence) for sentence, _ in pending)
            threshold = max(size, 2 * waiting)
        pending.append(item)
        waiting += 1 + len(item[0])
    if pending:
        yield _take(pending, before, reach, settings.context, more=False)[0]


def _take(pending: list[Matched], before: Array, reach: int, context: str, more: bool) -> tuple[Batch, Array]:
    """The sentences whose contexts are complete, and the left context of the rest.

    `more` says that the last document goes on after `pending`.
    """
    entries = [entry for _, mentions in pending for entry in mentions.entries]
    sequence = np.concatenate([before, np.array(entries, np.int64)])
    sizes = np.array([len(mentions.entries) for _, mentions in pending])
    bounds = len(before) + pointers(sizes)
    # No context leaves its segment, which is a sentence or a document.
    opens = np.array(
        [
            place == 0 or context == "sentence" or sentence.document is not pending[place - 1][0].document
            for place, (sentence, _) in enumerate(pending)
        ]
    )
    edges = np.concatenate([[0], bounds[1:-1][opens[1:]], bounds[-1:]])
    segments = np.cumsum(opens) - 1
    ready = len(pending)
    if more and context != "sentence":
        complete = (segments < segments[-1]) | (bounds[1:] + reach <= len(sequence))
        ready = int(complete.sum())

    targets = np.arange(len(before), bounds[ready])
    segment = np.repeat(segments[:ready], sizes[:ready])
    starts, stops = edges[segment], edges[segment + 1]
    if context == "window":
        starts, stops = np.maximum(starts, targets - reach), np.minimum(stops, targets + reach + 1)
    carried = sequence[max(edges[-2], bounds[ready] - reach) : bounds[ready]] if more else sequence[:0]
    return Batch(pending[:ready], Queries(sequence, targets, starts, stops)), carried
