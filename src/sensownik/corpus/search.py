"""Finds words and phrases through the shards' indexes, and fetches their contexts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import islice, pairwise, starmap
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sensownik.arrays import Array
from sensownik.contexts import JOINED, PARAGRAPH, REACH, SENTENCE, Context, Contexts, Source, compacted, spelt
from sensownik.corpus.shards import FORM_KEYS, HEADWORD_KEYS, LEMMA_KEYS, Shard, search_key
from sensownik.document import Document, Reading, Sentence
from sensownik.errors import SensownikError

MAX_QUERY = 200  # characters
MAX_PHRASE = 20  # tokens
_KEYS = {None: FORM_KEYS + LEMMA_KEYS, "lemma": LEMMA_KEYS, "form": FORM_KEYS}
_BLOCK = 10_000  # contexts fetched at once


class Concordance(list[Context]):
    """The first uses that a search found. `total` counts them all."""

    total = 0


class Part(NamedTuple):
    """A shard, and the documents in it that are wanted."""

    shard: Shard
    firsts: Array
    stops: Array
    sources: Sequence[Source]

    @property
    def size(self) -> int:
        """In tokens."""
        return int((self.stops - self.firsts).sum())

    def owners(self, places: Array) -> Array:
        return np.searchsorted(self.firsts, places, "right") - 1

    def holds(self, places: Array, lengths: Array | int = 1) -> Array:
        """Whether each run of tokens is within one wanted document."""
        owner = self.owners(places)
        return (owner >= 0) & (places + lengths <= self.stops[owner])

    def contexts(self, places: Array) -> Iterator[Contexts]:
        for block in np.split(places, range(_BLOCK, len(places), _BLOCK)) if len(places) else ():
            owner = self.owners(block)
            limits = self.shard.widened(self.firsts[owner], self.stops[owner])
            ids, flags, starts = self.shard.around(block, *limits, REACH)
            used, ids = compacted(ids)
            yield Contexts(
                self.shard.readings(used),
                ids,
                flags,
                list(map(self.sources.__getitem__, owner.tolist())),
                starts,
            )

    def sentences(self) -> Iterator[Sentence]:
        """All its text, as it was analysed."""
        readings, ids, starts, flags = self.shard.whole()
        lengths = np.array([len(reading.text) for reading in readings])
        for first, stop, source in zip(self.firsts.tolist(), self.stops.tolist(), self.sources, strict=True):
            document = Document(source.name)
            opens = first + np.flatnonzero(flags[first:stop] & SENTENCE)
            for own in starmap(slice, pairwise([*opens.tolist(), stop])):
                yield Sentence(
                    document,
                    list(map(readings.__getitem__, ids[own].tolist())),
                    starts[own].tolist(),
                    (starts[own] + lengths[ids[own]]).tolist(),
                    bool(flags[own.start] & PARAGRAPH),
                )

    def uses(self, word: str, accepts: Callable[[Reading], bool] | None = None) -> Array:
        """Where `word` is a form or a lemma or, with `accepts`, the headword of a reading that it takes."""
        key = search_key(word)
        numbers = np.array(
            sorted(self.shard.find([key], HEADWORD_KEYS if accepts else _KEYS[None]).get(key, ())), np.int64
        )
        if accepts:
            numbers = numbers[list(map(accepts, self.shard.readings(numbers)))]
        places = self.shard.positions(numbers.tolist())
        return places[self.holds(places)]


class Hits(NamedTuple):
    """The runs of tokens that a search found in one part."""

    part: Part
    places: Array
    lengths: Array


def concordance(parts: Iterable[Part], query: str, by: str | None, limit: int | None) -> Concordance:
    hits, found = search(parts, query, by), Concordance()
    found.total = sum(len(each.places) for each in hits)
    for block, lengths in fetched(hits, 0, found.total if limit is None else limit):
        found += [line(block, row, length) for row, length in enumerate(lengths)]
    return found


def fetched(hits: Iterable[Hits], first: int, stop: int) -> Iterator[tuple[Contexts, list[int]]]:
    """The contexts and lengths of the hits from `first` to `stop`, in blocks."""
    for part, places, lengths in hits:
        own = slice(max(first, 0), max(stop, 0))
        sizes = iter(lengths[own].tolist())
        for block in part.contexts(places[own]):
            yield block, list(islice(sizes, len(block)))
        first, stop = first - len(places), stop - len(places)


def search(parts: Iterable[Part], query: str, by: str | None) -> list[Hits]:
    if by not in _KEYS:
        raise SensownikError(f"There is no search by {by!r}. Use lemma or form.")
    if not (words := search_key(query).split()) or len(query) > MAX_QUERY or len(words) > MAX_PHRASE:
        raise SensownikError(f"Search for 1 to {MAX_PHRASE} words, of at most {MAX_QUERY} characters in all.")
    if not "".join(words).isprintable():
        raise SensownikError(f"The query {query!r} is not plain text. Set the terminal to UTF-8.")
    with ThreadPoolExecutor(pa.cpu_count()) as threads:  # the time goes in Arrow and NumPy, outside the lock
        return list(threads.map(partial(_hits, words, _KEYS[by]), parts))


def _hits(words: Sequence[str], columns: Sequence[str], part: Part) -> Hits:
    runs = _runs(part, words[0], columns)
    for word in words[1:]:
        runs = _followed(runs, _runs(part, word, columns)) if runs else runs
    places = np.concatenate([np.empty(0, np.int64), *runs.values()])
    lengths = np.repeat(np.array(list(runs), np.int64), list(map(len, runs.values())))
    order = np.lexsort((lengths, places))
    kept = order[part.holds(places, lengths)[order]]
    return Hits(part, places[kept], lengths[kept])


Runs = dict[int, Array]
"""Where runs of tokens begin, by their length."""


def _runs(part: Part, word: str, columns: Sequence[str]) -> Runs:
    """A word may be several tokens with no space between, as *miałem* and *don't* are."""
    pieces = {
        word[first:stop]
        for stop in range(len(word) + 1)
        for first in range(stop)
        if stop > first + 1
        or stop == len(word)
        or not word[first : stop + 1].isalpha()  # a letter is no stem
    }
    forms = part.shard.find(pieces, FORM_KEYS) if FORM_KEYS[0] in columns else {}

    @cache
    def spelling(first: int) -> Runs:
        runs = {1: part.shard.positions(forms[word[first:]])} if first and word[first:] in forms else {}
        for stop in range(first + 1, len(word)):
            if word[first:stop] in forms and (rest := spelling(stop)):
                for size, places in _followed(
                    {1: part.shard.positions(forms[word[first:stop]])}, rest
                ).items():
                    runs[size] = np.union1d(runs.get(size, places), places)
        return runs

    runs = {}
    for size, places in spelling(0).items():
        if 1 < size <= MAX_PHRASE and len(places := places[part.holds(places, size)]):
            flags = part.shard.around(places, places, places + size, size - 1)[1]
            runs[size] = places[(flags[:, size:] & JOINED).all(axis=1)]
    whole = forms.get(word, set())
    if LEMMA_KEYS[0] in columns:
        whole = whole.union(
            *part.shard.find([word], LEMMA_KEYS[:1]).values(),
            *part.shard.find([word], HEADWORD_KEYS).values(),
        )
    if whole:
        runs[1] = part.shard.positions(whole)
    return runs


def _followed(runs: Runs, by: Runs) -> Runs:
    joined: Runs = {}
    for size, places in runs.items():
        for more, others in by.items():
            if len(both := np.intersect1d(places, others - size, assume_unique=True)):
                joined[size + more] = np.union1d(joined.get(size + more, both), both)
    return joined


def line(contexts: Contexts, row: int, length: int) -> Context:
    """A context whose word is `length` tokens."""
    context, rest = contexts[row], slice(REACH + 1, REACH + length)
    texts = [contexts.readings[id_].text for id_ in contexts.ids[row, rest].tolist()]
    more = spelt(texts, contexts.flags[row, rest].tolist())
    return Context(
        context.left, context.word + more, context.right[len(more) :], context.source, context.start
    )
