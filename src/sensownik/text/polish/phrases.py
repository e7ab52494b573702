"""Multiword units: which of their words inflect, and finding them in a sentence."""

import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sensownik.arrays import Array, Strings
from sensownik.memo import Memo
from sensownik.progress import Progress
from sensownik.text.polish.morphology import Morphology
from sensownik.text.polish.tags import GENDERS, NUMBERS, expand, value_of, word_class
from sensownik.text.spelling import normalise

VERSION = 1
"""Raise it when patterns change: cached tables are then rebuilt."""

GAP = "..."
"""plWordNet's mark for an object inside an idiom, as in *machnąć ... ręką*."""
AGGLUTINATE = "+m"
"""The one key of an ending such as the *m* of *dałam*, which does not break a phrase."""
_LONGEST_GAP = 3
_FILTER_SIZE, _ANYTHING = 2**23, 1
_ADJECTIVES = ("adj", "ppas", "pact")
_PARTS = re.compile(r"\.\.\.|\w+(?:'\w+)?|\S")


def lemma_key(lemma: str, tag: str = "") -> str:
    """A part that matches the forms of `lemma`. Other parts match their own spelling.

    With a `tag`, it matches only the gerund or participle that the tag names, or only plural forms.
    """
    class_ = word_class(tag)
    only = class_ if class_ in ("ger", "ppas", "pact") else "pl" * (class_ == "subst" and ":pl" in tag)
    return f"~{lemma.lower()}/{only}" if only else f"~{lemma.lower()}"


def fingerprint(part: str) -> int:
    return zlib.crc32(part.encode(errors="replace"))


def _cell(first: Any, second: Any) -> Any:
    return (first * 1_000_003 + second) & (_FILTER_SIZE - 1)


class _Nominative(NamedTuple):
    key: str
    noun: bool
    number: str
    gender: str


def build_phrases(entry_keys: Sequence[str], morphology: Morphology, progress: Progress) -> dict[str, Array]:
    """Patterns for the multiword entries among `entry_keys`, with each one's entry and main word."""
    progress("Indexing multiword units", None)
    nominatives = Memo[str, list[_Nominative]](lambda word: _nominatives(word, morphology))
    rows = []
    for entry, key in enumerate(entry_keys):
        lemma, pos = key.split("\t")
        words = _PARTS.findall(normalise(lemma))
        if len(words) < 2 or GAP in (words[0], words[-1]) or words[1:] in (["się"], ["."]):
            continue
        if pos == "n":
            patterns = list(_noun_patterns(words, [nominatives[word] for word in words]))
        else:
            head = _head(words, pos, morphology)
            parts = [word.lower() for word in words]
            parts[head] = parts[head] if pos == "r" else lemma_key(words[head])
            patterns = [(parts, head)]
        for parts, head in patterns:
            rows.append((" ".join(parts), entry, head, lemma[0].isupper()))
            if pos == "v" and "się" in parts[head + 1 :]:  # się may stand before the verb, or away from it
                rows.append((" ".join(part for part in parts if part != "się") + " +się", entry, head, False))
    # The first of equal patterns wins, so "rzecznik prasowy" must come before "rzecznik prasowa".
    rows.sort(key=lambda row: row[0].replace("~", "") != entry_keys[row[1]].partition("\t")[0])
    prefixes: set[str] = set()
    openings = np.zeros(_FILTER_SIZE, bool)
    for parts in (row[0].split(" ") for row in rows):
        prefixes.update(" ".join(parts[:length]) for length in range(1, len(parts)))
        # An agglutinate or "się" can come between a verb and its second part.
        seconds = [_ANYTHING] if parts[1] == GAP else list(map(fingerprint, (parts[1], "się", AGGLUTINATE)))
        openings[[_cell(fingerprint(parts[0]), second) for second in seconds]] = True
    return {
        **Strings.pack("pattern", (row[0] for row in rows)),
        **Strings.pack("prefix", sorted(prefixes)),
        "openings": np.packbits(openings),
        "details": np.array([row[1:] for row in rows], np.int32).reshape(-1, 3),
    }


def _head(words: list[str], pos: str, morphology: Morphology) -> int:
    wanted = {"v": ("inf",), "a": ("adj",), "r": ("adv", "subst", "adj", "frag")}[pos]
    classes = ({word_class(analysis.tag) for analysis in morphology.analyse(word)} for word in words)
    return next(
        (place for place, found in enumerate(classes) if found & set(wanted) and "prep" not in found), 0
    )


def _nominatives(word: str, morphology: Morphology) -> list[_Nominative]:
    return list(
        dict.fromkeys(
            _Nominative(
                lemma_key(analysis.lemma, tag),
                word_class(tag) not in _ADJECTIVES,
                value_of(tag, NUMBERS),
                value_of(tag, GENDERS),
            )
            for analysis in morphology.analyse(word)
            if not analysis.tail and word_class(analysis.tag) in ("subst", "ger", *_ADJECTIVES)
            for tag in expand(analysis.tag)
            if ":nom" in tag
        )
    )


def _noun_patterns(words: list[str], options: list[list[_Nominative]]) -> Iterator[tuple[list[str], int]]:
    """The head noun inflects, and so do the words around it that agree with it. The rest is frozen."""
    frozen = [word.lower() for word in words]
    found: dict[tuple[str, ...], int] = {}
    for head in reversed(range(len(words))):  # in "biała broń", both words can be nouns
        for noun in (option for option in options[head] if option.noun):
            choices: list[list[str]] = []
            inflecting = True
            for place, word in enumerate(frozen):
                agreeing = [
                    option.key
                    for option in options[place]
                    if option[2:] == noun[2:]
                    and (not option.noun or (place > head and option.number == "sg"))
                ]
                if place == head:
                    choices.append([noun.key])
                elif inflecting and agreeing:
                    choices.append(agreeing)
                elif place < head and words[place + 1] != "-" and word != "-":
                    break
                else:
                    choices.append([word])
                    inflecting = inflecting and (place < head or word in ("się", "-"))
            else:
                for variant in range(max(map(len, choices))):
                    found.setdefault(tuple(keys[min(variant, len(keys) - 1)] for keys in choices), head)
    main = next(iter(found.values()), 0)
    found.setdefault(tuple(frozen), main)
    return ((list(parts), head) for parts, head in found.items())


class Phrase(NamedTuple):
    entry: int
    head: int
    span: tuple[int, ...]


class Phrases:
    """The patterns that `build_phrases` made, as a trie held in a dict and a set."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        patterns = Strings(arrays, "pattern").tolist()
        self._details = arrays["details"]
        self._rows = dict(zip(reversed(patterns), reversed(range(len(patterns))), strict=True))
        self._prefixes = set(Strings(arrays, "prefix").tolist())
        self._openings = np.unpackbits(arrays["openings"]).view(bool)

    def may_start(self, fingerprints: Array) -> Array:
        """For each token, from its keys' fingerprints, whether a phrase can start there. A Bloom filter."""
        keys = fingerprints.astype(np.int64).T
        seconds = [*np.roll(keys, -1, axis=1), _ANYTHING]
        return np.logical_or.reduce(
            [self._openings[_cell(first, second)] for first in keys for second in seconds]
        )

    def starting_at(
        self, start: int, stop: int, keys: Callable[[int], Sequence[str]], clitic: int | None
    ) -> Iterator[tuple[Phrase, bool]]:
        """Each phrase that starts here and ends before `stop`, and whether it is a name.

        `keys` gives the parts that a token can match. `clitic` is where the first token's *się* stands.
        """
        open_paths: list[tuple[str, tuple[int, ...], int]] = [
            (key, (start,), start + 1) for key in keys(start) if key in self._prefixes
        ]
        while open_paths:
            prefix, span, position = open_paths.pop()
            if position == stop:
                continue
            if f"{prefix} {GAP}" in self._prefixes:
                skips = range(position, min(position + _LONGEST_GAP + 1, stop))
                open_paths += [(f"{prefix} {GAP}", span, after) for after in skips]
            if AGGLUTINATE in (here := keys(position)) or position == clitic:
                open_paths.append((prefix, span, position + 1))
            for key in here:
                pattern, longer = f"{prefix} {key}", (*span, position)
                if pattern in self._rows:
                    yield self._phrase(pattern, longer, ())
                if pattern in self._prefixes:
                    open_paths.append((pattern, longer, position + 1))
                    if clitic is not None and f"{pattern} +się" in self._rows:
                        yield self._phrase(f"{pattern} +się", longer, (clitic,))

    def _phrase(self, pattern: str, span: tuple[int, ...], extra: tuple[int, ...]) -> tuple[Phrase, bool]:
        entry, head, is_name = self._details[self._rows[pattern]].tolist()
        head -= pattern.split(" ")[:head].count(GAP)
        return Phrase(entry, span[head], tuple(sorted({*span, *extra}))), bool(is_name)
