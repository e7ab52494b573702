"""Splits sentences into word forms, many sentences at a time."""

import re
from collections.abc import Mapping, Sequence
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, pointers
from sensownik.text.polish.morphology import (
    Analysis,
    Morphology,
    may_take_dot,
)
from sensownik.text.polish.vocabulary import Vocabulary
from sensownik.text.sentences import INVISIBLE, WORD_PART
from sensownik.text.spelling import is_plain, normalise

_TOKEN = re.compile(
    rf"""(
      [a-ząćęłńóśźż]++(?=[ ,])  # most words: a short cut
    | (?:https?://|www\.)[^\s<>"„”\x00-\x1f]*[\w/]
    | [0-9]++(?:[.,:][0-9]++)+(?![^\W_])(?:-[a-ząćęłńóśźż]++)?
    | (?:[mM]\.in|p\.n\.e|n\.e|p\.o|o\.o)(?=\.)
    | {WORD_PART}
      (?: (?:['’\-\u2010\u2011] | (?:-|(?<=\u00ad))[ \t]*+\r?\n[ \t]*+(?=[a-ząćęłńóśźż])) {WORD_PART})*+
    | [^\s\x00-\x1f\x7f-\x9f{INVISIBLE}]
    )""",
    re.VERBOSE,
)
_LINE_BREAK = re.compile(r"-?[ \t]*\r?\n[ \t]*")
_PIECE = re.compile(r"[-\u2010\u2011]|[^-\u2010\u2011\s]+")
_OPENERS = frozenset("\"„“«»'([:—–-.…?!•*)")
_MEASURES = ("proc", "min", "sek", "pkt")

# What a form's spelling says.
_CAPITAL, _OPENER, _DOT, _NUMBER, _SHORT, _MEASURE, _COMPOUND = (1 << bit for bit in range(7))
# What its neighbours say: it has a dot, it is the first part of a compound, or it goes with a number.
_ALONE, _DOTTED, _HYPHENATED, _NUMBERED = range(4)


class Tokens(NamedTuple):
    """Sentence `s` is `forms[bounds[s]:bounds[s + 1]]`. `starts` are character offsets."""

    forms: Array
    starts: Array
    bounds: Array

    def split(self, pieces: Mapping[int, Sequence[tuple[int, int]]]) -> "Tokens":
        """With the token at each key replaced by its pieces, each a form and a shift from its start."""
        counts = np.ones(len(self.forms), np.int64)
        counts[list(pieces)] = list(map(len, pieces.values()))
        forms, starts, moved = np.repeat(self.forms, counts), np.repeat(self.starts, counts), pointers(counts)
        for place, parts in pieces.items():
            for target, (form, shift) in enumerate(parts, moved[place]):
                forms[target] = form
                starts[target] += shift
        return Tokens(forms, starts, moved[self.bounds])


class Tokeniser:
    """Fills `vocabulary` as it goes. Not safe to share between threads."""

    def __init__(self, morphology: Morphology, vocabulary: Vocabulary) -> None:
        self._morphology, self.vocabulary = morphology, vocabulary
        self._plain: dict[str, int] = {}
        self._in_context: dict[tuple[str, bool, int], int] = {}
        self._flags = bytearray()

    def tokenise(self, texts: Sequence[str], offsets: Sequence[int]) -> Tokens:
        """The forms of the sentences `texts`, which start at `offsets` in their documents."""
        parts = _TOKEN.split("\0".join(texts))
        words = parts[1::2]
        starts = pointers(map(len, parts))[1:-1:2]
        origins = pointers(len(text) + 1 for text in texts)
        bounds = np.searchsorted(starts, origins)
        starts += np.repeat(np.array(offsets, np.int64) - origins[:-1], np.diff(bounds))
        forms, flags, opening = self._identify(words, bounds)
        compounds = np.flatnonzero(flags & _COMPOUND).tolist()
        pieces = {
            place: found for place in compounds if (found := self._pieces(words[place], bool(opening[place])))
        }
        return Tokens(forms, starts, bounds).split(pieces)

    def forms_of(self, words: list[str], bounds: Array) -> Array:
        """The forms of sentences that are already split into tokens."""
        return self._identify(words, bounds)[0]

    def _identify(self, words: list[str], bounds: Array) -> tuple[Array, Array, Array]:
        """Each word's form and flags, and whether it has a capital where any word would."""
        self._learn(list(dict.fromkeys(filterfalse(self._plain.__contains__, words))))
        forms = np.fromiter(map(self._plain.__getitem__, words), np.int64, len(words))
        flags = np.frombuffer(self._flags, np.uint8)[forms]
        sizes = np.diff(bounds)
        place = np.arange(len(words)) - np.repeat(bounds[:-1], sizes)
        remaining = np.repeat(sizes, sizes) - place

        def has(flag: int, step: int = 0) -> Array:
            return (np.roll(flags, -step) & flag > 0) & (place >= -step) & (remaining > step)

        after_opener = has(_OPENER, -1) & ~(has(_DOT, -1) & has(_SHORT, -2))  # not after "prof."
        opening = has(_CAPITAL) & ((place == 0) | after_opener | ((place == 1) & has(_NUMBER, -1)))
        dotted = has(_SHORT) & has(_DOT, 1)
        # "ust. 3" and "5 proc." hold no form of *usta* or *proca*.
        numbered = (dotted & has(_NUMBER, 2)) | (has(_MEASURE) & (has(_NUMBER, -1) | has(_NUMBER, 1)))
        settings = np.where(numbered, _NUMBERED, dotted * _DOTTED)
        special = np.flatnonzero(opening | (settings > 0))
        keys = zip(special.tolist(), opening[special].tolist(), settings[special].tolist(), strict=True)
        forms[special] = [self._form(words[index], opens, setting) for index, opens, setting in keys]
        return forms, flags, opening

    def _learn(self, words: list[str]) -> None:
        plain = list(filter(is_plain, words))
        for word, analyses in zip(plain, self._morphology.analyse_all(plain), strict=True):
            self._plain[word] = self._add(word, word, False, analyses)
        for word in filterfalse(self._plain.__contains__, words):
            self._plain[word] = self._form(word, False, _ALONE)

    def _add(self, text: str, word: str, opening: bool, analyses: list[Analysis]) -> int:
        if text.isalpha():
            flags = (
                _CAPITAL * text[0].isupper() | _SHORT * may_take_dot(text) | _MEASURE * (text in _MEASURES)
            )
        else:
            flags = _CAPITAL * text[:1].isupper() | _SHORT * may_take_dot(word) | _NUMBER * text[:1].isdigit()
            whole = any(analysis.tag != "ign" and not analysis.tail for analysis in analyses)
            compound = not whole and "/" not in text and len(_PIECE.findall(text)) > 1
            flags |= _OPENER * (text in _OPENERS) | _DOT * (text == ".") | _COMPOUND * compound
        self._flags.append(flags)
        return self.vocabulary.add(text, word, opening, analyses)

    def _form(self, text: str, opening: bool, setting: int) -> int:
        if (form := self._in_context.get((text, opening, setting))) is not None:
            return form
        word = normalise(_LINE_BREAK.sub("", text) if "\n" in text else text)
        if word.startswith(("http:", "https:", "www.")):
            analyses = [Analysis(word, "ign")]
        elif setting == _ALONE and text in self._plain:
            analyses = self.vocabulary.analyses(self._plain[text])
        else:
            analyses = self._morphology.analyse(word, dotted=setting in (_DOTTED, _NUMBERED))
        if setting == _DOTTED and len(word) == 1 and word.isupper():  # an initial
            analyses = [analysis for analysis in analyses if analysis.lemma == word] or analyses
        elif setting == _NUMBERED and {analysis.tag[:4] for analysis in analyses} <= {"subs", "brev"}:
            analyses = [analysis for analysis in analyses if analysis.tag.startswith("brev")] or analyses
        elif setting == _HYPHENATED and word.endswith("o"):
            # The "biało" of "biało-czerwony" exists only before a hyphen.
            bound = [each for each in self._morphology.analyse(f"{word}-biały") if each.tag == "adja"]
            analyses = [each._replace(tail=()) for each in bound if len(each.tail) == 2] or analyses
        form = self._in_context[text, opening, setting] = self._add(text, word, opening, analyses)
        return form

    def _pieces(self, text: str, opening: bool) -> list[tuple[int, int]]:
        """A compound that the dictionary lacks falls apart at its hyphens, unless a piece is unknown too."""
        found = list(_PIECE.finditer(text))
        pieces = [
            (
                self._form(piece[0], opening and piece is found[0], _HYPHENATED * (piece is not found[-1])),
                piece.start(),
            )
            for piece in found
        ]
        if "\n" not in text and any(self.vocabulary.analyses(form)[0].tag == "ign" for form, _ in pieces):
            if (text, False, _HYPHENATED) not in self._in_context:
                word = normalise(text)
                self._in_context[text, False, _HYPHENATED] = self._add(
                    text, word, False, [Analysis(word, "ign")]
                )
            return [(self._in_context[text, False, _HYPHENATED], 0)]
        return pieces
