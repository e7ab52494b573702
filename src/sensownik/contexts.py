"""Uses of a word with the tokens around them: many in columns, or one as text."""

import hashlib
import json
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, Strings, numbered
from sensownik.document import Document, Reading, Sentence

REACH = 40
"""Tokens on each side of a context's word."""
JOINED, SENTENCE, PARAGRAPH = 1, 2, 4
"""A token's flags: it follows the one before with no space, opens a sentence, opens a paragraph."""

_KEY_LETTERS = 60
_NOT_LETTERS = re.compile(r"[\W_]+")


class Source(NamedTuple):
    """A document of a corpus."""

    name: str
    metadata: Mapping[str, str] = {}


@dataclass(frozen=True)
class Context:
    """One use of a word. `start` counts characters from the start of the source."""

    left: str
    word: str
    right: str
    source: Source = field(default=Source(""), compare=False)
    start: int = field(default=0, compare=False)

    @cached_property
    def key(self) -> str:
        """What identifies it in any corpus, however that was split into tokens."""
        return _key(*map(letters, (self.left, self.word, self.right)))

    def keyed(self, key: str) -> "Context":
        """Itself, with a key that is known already."""
        vars(self)["key"] = key
        return self

    def clipped(self, side: int) -> "Context":
        """With whole words of at most `side` characters on each side."""
        left = self.left if len(self.left) <= side else "…" + self.left[-side:].partition(" ")[2]
        right = self.right if len(self.right) <= side else self.right[:side].rpartition(" ")[0] + "…"
        return replace(self, left=left, right=right)

    def __str__(self) -> str:
        return f"{self.left}[{self.word}]{self.right}"


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text if text.isascii() else unicodedata.normalize("NFKC", text)).casefold()


def _key(left: str, word: str, right: str) -> str:
    """Stored labels depend on it. The letter in front keeps a spreadsheet from reading it as a number."""
    text = f"{left[-_KEY_LETTERS:]} {word} {right[:_KEY_LETTERS]}"
    return "c" + hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def spelt(texts: Iterable[str], flags: Iterable[int]) -> str:
    """Tokens as running text. It begins with a space unless the first is joined to what came before."""
    return "".join(
        text if flag & JOINED or not text else f" {text}" for text, flag in zip(texts, flags, strict=True)
    )


def windows(column: Array, places: Array, first: Array, stop: Array, reach: int = REACH) -> Array:
    """A row for each place with the values around it, and 0 outside its own `first` to `stop`."""
    spots = places[:, None] + np.arange(-reach, reach + 1)
    inside = (spots >= first[:, None]) & (spots < stop[:, None])
    return column[np.where(inside, spots, 0)] * inside


def compacted(ids: Array) -> tuple[Array, Array]:
    """The readings that `ids` use, in order and with reading 0, and `ids` as places among those."""
    used = np.bincount(ids.ravel(), minlength=1) > 0
    used[0] = True
    return np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[ids]


class Encoding(NamedTuple):
    """An encoder's name or folder, and the key of its weights."""

    name: str
    key: str


@dataclass(frozen=True, eq=False)
class Contexts(Sequence[Context]):
    """A row for each context, with its word in column `REACH`. Reading 0 stands for no token."""

    readings: list[Reading]
    ids: Array
    flags: Array
    sources: list[Source]
    starts: Array
    encoding: Encoding | None = None
    vectors: Array = field(default_factory=lambda: np.empty((0, 0), np.float16))
    """With an `encoding`, a row for each context."""

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, row: int) -> Context:  # type: ignore[override]
        return Context(*self.texts(row), self.sources[row], int(self.starts[row]))

    def texts(self, row: int, reach: int = REACH) -> tuple[str, str, str]:
        """A context's left side, word and right side."""
        own = slice(REACH - reach, REACH + reach + 1)
        texts = [self.readings[id_].text for id_ in self.ids[row, own].tolist()]
        flags = self.flags[row, own].tolist()
        left = spelt(texts[:reach], flags[:reach]) + " " * (not flags[reach] & JOINED)
        return left.lstrip(), texts[reach], spelt(texts[reach + 1 :], flags[reach + 1 :])

    def sides(self) -> Iterator[tuple[str, str, str]]:
        """The `letters` of each context's left side, word and right side."""
        table = np.array([letters(reading.text) for reading in self.readings], object)
        for row in self.ids:
            tokens = table[row].tolist()
            yield "".join(tokens[:REACH]), tokens[REACH], "".join(tokens[REACH + 1 :])

    @cached_property
    def keys(self) -> list[str]:
        return [_key(*sides) for sides in self.sides()]

    def take(self, rows: Array | Sequence[int]) -> "Contexts":
        """Some of the rows, with only the readings that they use."""
        rows = np.asarray(rows, np.int64)
        used, ids = compacted(self.ids[rows])
        taken = Contexts(
            list(map(self.readings.__getitem__, used.tolist())),
            ids,
            self.flags[rows],
            list(map(self.sources.__getitem__, rows.tolist())),
            self.starts[rows],
            self.encoding,
            self.vectors[rows] if self.encoding else self.vectors,
        )
        return taken.keyed([self.keys[row] for row in rows.tolist()]) if "keys" in vars(self) else taken

    def keyed(self, keys: list[str]) -> "Contexts":
        """Itself, with keys that are known already."""
        vars(self)["keys"] = keys
        return self

    def in_sentence(self, rows: Array | slice = slice(None)) -> Array:
        """Which tokens of some contexts are in the same sentence as the word."""
        numbers = np.cumsum(self.flags[rows] & SENTENCE > 0, axis=1, dtype=np.int8)
        return (numbers == numbers[:, [REACH]]) & (self.ids[rows] > 0)

    def sentence(self, row: int, reach: int = REACH) -> tuple[Sentence, int]:
        """A context as a document of one sentence, and the place of its word."""
        ids = self.ids[row, REACH - reach : REACH + reach + 1].tolist()
        readings = [self.readings[id_] for id_ in ids if id_]
        starts, ends = (list(range(first, 2 * len(readings), 2)) for first in (0, 1))
        return Sentence(Document(""), readings, starts, ends), reach - ids[:reach].count(0)

    def sentences(self) -> Iterator[Sentence]:
        """Each context as a document in its own sentences, with its word as the only target."""
        lengths = np.array([len(reading.text) for reading in self.readings])[self.ids]
        ends = np.cumsum(lengths + (self.flags & JOINED == 0), axis=1)
        opens, real = self.flags & SENTENCE > 0, self.ids > 0
        opens[np.arange(len(self)), real.argmax(axis=1)] = True
        for row, stop in enumerate((real.argmax(axis=1) + real.sum(axis=1)).tolist()):
            document, readings = Document(""), list(map(self.readings.__getitem__, self.ids[row].tolist()))
            starts, stops = (ends[row] - lengths[row]).tolist(), ends[row].tolist()
            firsts = np.flatnonzero(opens[row]).tolist()
            sentences = [
                Sentence(
                    document,
                    readings[own],
                    starts[own],
                    stops[own],
                    bool(self.flags[row, own.start] & PARAGRAPH),
                    targets=(),
                )
                for own in map(slice, firsts, [*firsts[1:], stop])
            ]
            at = bisect_right(firsts, REACH) - 1
            sentences[at].targets = (REACH - firsts[at],)
            yield from sentences

    def quotation(self, row: int) -> Context:
        """A context cut down to the sentence of its word. An ellipsis marks one that is longer still."""
        inside = self.in_sentence(slice(row, row + 1))[0]
        own = self.take([row])
        left, word, right = replace(own, ids=own.ids * inside).texts(0)
        before = "…" * bool(inside[0] and not self.flags[row, 0] & SENTENCE)
        after = "…" * bool(inside[-1] and not right.endswith((".", "!", "?", "…")))
        return Context(before + left, word, right + after, self.sources[row], int(self.starts[row]))

    @staticmethod
    def joined(parts: Iterable["Contexts"]) -> "Contexts":
        numbers = ReadingNumbers()
        ids, flags = [np.empty((0, 2 * REACH + 1), np.int32)], [np.empty((0, 2 * REACH + 1), np.uint8)]
        starts, sources, keys = [np.empty(0, np.int64)], [], []
        vectors: dict[Encoding | None, list[Array]] = {}
        for part in parts:
            vectors.setdefault(part.encoding, []).append(part.vectors)
            own = list(map(numbers.__getitem__, part.readings))
            ids.append(np.array(own, np.int32)[part.ids])
            flags.append(part.flags)
            starts.append(part.starts)
            sources += part.sources
            keys += vars(part).get("keys", ())
        whole = Contexts(list(numbers), np.vstack(ids), np.vstack(flags), sources, np.concatenate(starts))
        if len(vectors) == 1 and (encoding := next(iter(vectors))):
            whole = replace(whole, encoding=encoding, vectors=np.vstack(vectors[encoding]))
        return whole.keyed(keys) if len(keys) == len(whole) else whole

    def pack(self) -> dict[str, Array]:
        sources = {id(source): source for source in self.sources}
        return {
            "ids": self.ids,
            "flags": self.flags,
            "starts": self.starts,
            "source": numbered(map(id, self.sources)),
            **Strings.pack("sources", map(json.dumps, sources.values())),
            **Strings.pack("readings", chain.from_iterable(self.readings)),
            **Strings.pack("keys", self.keys),
            **(Strings.pack("encoding", self.encoding) | {"vectors": self.vectors} if self.encoding else {}),
        }

    @staticmethod
    def unpack(arrays: Mapping[str, Array]) -> "Contexts":
        fields = iter(Strings(arrays, "readings").tolist())
        sources = [Source(*json.loads(each)) for each in Strings(arrays, "sources").tolist()]
        contexts = Contexts(
            list(map(Reading, fields, fields, fields, fields)),
            arrays["ids"],
            arrays["flags"],
            list(map(sources.__getitem__, arrays["source"].tolist())),
            arrays["starts"],
        )
        if "vectors" in arrays:
            encoding = Encoding(*Strings(arrays, "encoding").tolist())
            contexts = replace(contexts, encoding=encoding, vectors=arrays["vectors"])
        return contexts.keyed(Strings(arrays, "keys").tolist())


class ReadingNumbers(dict[Reading, int]):
    """Numbers readings as they are met. 0 stands for no token."""

    def __init__(self) -> None:
        super().__init__({Reading(""): 0})

    def __missing__(self, reading: Reading) -> int:
        number = self[reading] = len(self)
        return number
