"""Matches tagged words and multiword units to entries, in any language that separates its words."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from sensownik.document import POS_OF_UPOS, Mentions, Reading, Sentence
from sensownik.memo import Memo


class Lexicon(Protocol):
    """The entries to look words up in. A `Wordnet` is one."""

    @property
    def entries(self) -> Mapping[str, int]: ...

    def entry(self, lemma: str, pos: str) -> int | None: ...


class Word(NamedTuple):
    """All that follows from a reading alone."""

    entry: int | None
    pos: str | None
    keys: tuple[str, ...]
    """The parts of a multiword that it can match."""
    opens: bool
    """A multiword may start with it."""


class Multiword(NamedTuple):
    lemma: str
    pos: str
    entry: int


class LexiconMatcher:
    """A word goes by its lemma and UPOS, and a multiword by any mix of lemmas and forms, longest first."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._words = Memo(self._word)

    def __call__(self, sentences: Sequence[Sentence]) -> list[Mentions]:
        return [Mentions([], [], {}) if each.closed else self._match(each) for each in sentences]

    @cached_property
    def _multiwords(self) -> dict[str, tuple[Multiword, ...]]:
        """The units by their `_key`. Every beginning of a key is a key too, perhaps of no unit."""
        table: dict[str, tuple[Multiword, ...]] = {}
        for name, entry in self._lexicon.entries.items():
            if " " in name or "_" in name or "-" in name:
                lemma, _, pos = name.rpartition("\t")
                key = self._key(lemma)
                table[key] = (*table.get(key, ()), Multiword(lemma, pos, entry))
                while (key := key.rpartition(" ")[0]) and key not in table:
                    table[key] = ()
        return table

    def _key(self, text: str) -> str:
        """Treebanks differ on whether a hyphen is a token, so it counts as a space."""
        return " ".join(
            unicodedata.normalize("NFC", text).lower().replace("_", " ").replace("-", " ").split()
        )

    def _word(self, reading: Reading) -> Word:
        pos = POS_OF_UPOS.get(reading.upos)
        keys = tuple(dict.fromkeys(self._key(each) for each in (reading.text, reading.lemma) if each))
        entry = self._entry(reading, pos) if pos else None
        return Word(entry, pos, keys, any(key in self._multiwords for key in keys if key))

    def _entry(self, reading: Reading, pos: str) -> int | None:
        lemma = reading.lemma or reading.text
        entry = self._lexicon.entry(lemma, pos)
        return self._lexicon.entry(lemma.lower(), pos) if entry is None and reading.upos != "PROPN" else entry

    def _match(self, sentence: Sentence) -> Mentions:
        words = list(map(self._words.__getitem__, sentence.readings))
        entries = [word.entry for word in words]
        spans: dict[int, tuple[int, ...]] = {}
        # A token that the input names as a word or a target is never part of another.
        taken = set(sentence.given or ())
        if sentence.targets is not None:
            taken.update(position for position in range(len(words)) if position in sentence.targets)
        for span, unit in sorted(self._found(sentence, words), key=lambda found: -len(found[0])):
            if taken.isdisjoint(span) and (head := self._head(unit, span, sentence, words)) is not None:
                taken.update(span)
                for position in span:
                    entries[position] = None
                entries[head], spans[head] = unit.entry, span
        positions = [position for position, entry in enumerate(entries) if entry is not None]
        return Mentions(positions, [entry for entry in entries if entry is not None], spans)

    def _found(self, sentence: Sentence, words: list[Word]) -> Iterator[tuple[tuple[int, ...], Multiword]]:
        """Every run of tokens that spells a multiword."""
        table = self._multiwords
        for start, word in enumerate(words):
            if not word.opens:
                continue
            keys: Sequence[str] = word.keys
            for last in range(start + 1, len(words)):
                if sentence.readings[last].text == "-" and words[last - 1].keys != ("",):
                    continue
                keys = [key for a in keys for b in words[last].keys if (key := f"{a} {b}") in table]
                if not keys:
                    break
                yield from ((tuple(range(start, last + 1)), unit) for key in keys for unit in table[key])

    def _head(
        self, unit: Multiword, span: tuple[int, ...], sentence: Sentence, words: list[Word]
    ) -> int | None:
        """The token that carries the sense. None if the tokens' parts of speech rule the unit out."""
        heads = [position for position in span if words[position].pos == unit.pos]
        if not heads and unit.pos in "ar":
            heads = [position for position in span if words[position].pos] or [span[0]]
        return heads[0] if heads else None
