"""Turns a stream of sentences into batches of queries, holding no more text than the contexts need."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, owners, pointers
from sensownik.document import Mentions, Sentence
from sensownik.graph import WHOLE, Queries
from sensownik.settings import Settings

BATCH = 16_384  # tokens
MAX_GAP = 1000
"""A window does not reach over more tokens of sentences with no entry, so it never waits on them."""
_ANY_DISTANCE = 2**40

Matched = tuple[Sentence, Mentions]


class Batch(NamedTuple):
    sentences: list[Matched]
    queries: Queries
    """The sequence holds the words' numbers, and each mention of `sentences` is a target."""


def batches(matched: Iterable[Matched], settings: Settings, size: int = BATCH) -> Iterator[Batch]:
    """A sentence is held back until its right context has arrived, so `size` never changes a context."""
    reach = settings.window if settings.context == "window" else _ANY_DISTANCE
    margin = reach * (1 + (settings.method == "two-step"))  # the words in a window need their own windows
    take = partial(_take, reach=reach, margin=margin, repeats=settings.word_weights == "tokens")
    pending: list[Matched] = []
    openers: list[bool] = []
    # The words that precede `pending` in its first segment, and their weights.
    before = np.empty((2, 0), np.int64)
    waiting, threshold = 0, size
    for item, opens in _segmented(matched, settings.context):
        if waiting >= threshold:
            batch, before = take(pending, openers, before, more=not opens)
            if batch.sentences:
                yield batch
            del pending[: len(batch.sentences)], openers[: len(batch.sentences)]
            waiting = sum(1 + len(sentence) for sentence, _ in pending)
            threshold = max(size, 2 * waiting)
        pending.append(item)
        openers.append(opens)
        waiting += 1 + len(item[0])
    if pending:
        yield take(pending, openers, before, more=False)[0]


def _segmented(matched: Iterable[Matched], context: str) -> Iterator[tuple[Matched, bool]]:
    """Each sentence, and whether it opens a segment. No context leaves its segment."""
    document, gap = None, 0
    for sentence, mentions in matched:
        cut = context == "sentence" or (context == "window" and gap > MAX_GAP)
        yield (sentence, mentions), cut or sentence.document is not document
        document, gap = sentence.document, 0 if mentions.entries else gap + 1 + len(sentence)


def _take(
    pending: list[Matched],
    openers: list[bool],
    before: Array,
    more: bool,
    reach: int,
    margin: int,
    repeats: bool,
) -> tuple[Batch, Array]:
    """The sentences whose contexts are complete, and the left context of the rest.

    `more` says that the last segment goes on after `pending`.
    """
    entries = [entry for _, mentions in pending for entry in mentions.entries]
    sizes = np.array([len(mentions.entries) for _, mentions in pending])
    bounds = before.shape[1] + pointers(sizes)
    columns = np.hstack([before, np.full((2, len(entries)), WHOLE)])
    columns[0, bounds[0] :] = entries
    for (_, mentions), first in zip(pending, bounds.tolist(), strict=False):
        if mentions.weights and set(mentions.weights) != {1}:
            columns[1, first : first + len(mentions.weights)] = np.rint(np.array(mentions.weights) * WHOLE)
    opens = np.array([True, *openers[1:]])
    edges = np.concatenate([[0], bounds[1:-1][opens[1:]], bounds[-1:]])
    segments = np.cumsum(opens) - 1
    complete = (segments < segments[-1]) | (bounds[1:] + margin <= bounds[-1])
    ready = int(complete.sum()) if more else len(pending)

    positions, segment = np.arange(bounds[-1]), owners(np.diff(edges))
    starts = np.maximum(edges[segment], positions - reach)
    stops = np.minimum(edges[segment + 1], positions + reach + 1)
    queries = Queries(columns[0], columns[1], starts, stops, positions[bounds[0] : bounds[ready]], repeats)
    carried = columns[:, max(edges[-2], bounds[ready] - margin) : bounds[ready]] if more else columns[:, :0]
    return Batch(pending[:ready], queries), carried
