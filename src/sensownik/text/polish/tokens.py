"""Splits a sentence into forms. Each distinct form is analysed and scored once."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, filterfalse

from sensownik.text.memo import Memo
from sensownik.text.polish.forms import Form
from sensownik.text.polish.morphology import INVISIBLE, Analysis, Morphology, is_plain, may_take_dot, normalise

_PART = rf"[^\W_]++(?:[\u0300-\u036f{INVISIBLE}]++[^\W_]*+)*+"
_TOKEN = re.compile(
    rf"""(
      [a-ząćęłńóśźż]++(?=[ ,])  # most words: a short cut
    | (?:https?://|www\.)[^\s<>"„”\x00-\x1f]*[\w/]
    | [0-9]++(?:[.,:][0-9]++)+(?![^\W_])(?:-[a-ząćęłńóśźż]++)?
    | (?:[mM]\.in|p\.n\.e|n\.e|p\.o|o\.o)(?=\.)
    | {_PART} (?: (?:['’\-\u2010\u2011] | (?:-|(?<=\u00ad))[ \t]*+\r?\n[ \t]*+(?=[a-ząćęłńóśźż])) {_PART})*+
    | [^\s\x00-\x1f\x7f-\x9f{INVISIBLE}]
    )""",
    re.VERBOSE,
)
_LINE_BREAK = re.compile(r"-?[ \t]*\r?\n[ \t]*")
_PIECE = re.compile(r"[-\u2010\u2011]|[^-\u2010\u2011\s]+")
_OPENERS = frozenset("\"„“«»'([:—–-.…?!•*)")
_MEASURES = ("proc", "min", "sek", "pkt")

# What a form's neighbours say about it.
_PLAIN, _DOTTED, _HYPHENATED, _NUMBERED = range(4)

Scorer = Callable[[str, bool, list[Analysis]], tuple[bytes, bytes, int]]
Key = tuple[str, bool, int]


class Tokeniser:
    """`score` gives a word's states, scores and cue, from its spelling, its place and its analyses."""

    def __init__(self, morphology: Morphology, score: Scorer) -> None:
        self._morphology, self._score = morphology, score
        self._plain = Memo[str, Form](lambda text: _marked(self._form((text, False, _PLAIN))))
        self._in_context: Memo[Key, Form] = Memo(self._form, 60_000)
        self._pieces = Memo(self._split, 20_000)

    def tokenise(self, sentences: Sequence[tuple[str, int]]) -> list[tuple[list[Form], list[int]]]:
        """For each (text, offset), the sentence's forms and where each starts."""
        split = [_TOKEN.split(text) for text, _ in sentences]
        # New words are analysed together: in one call to Morfeusz, and while its dictionary is in the cache.
        words = dict.fromkeys(chain.from_iterable(parts[1::2] for parts in split))
        new = [word for word in filterfalse(self._plain.__contains__, words) if is_plain(word)]
        for word, analyses in zip(new, self._morphology.analyse_all(new), strict=True):
            self._plain.put(word, _marked(Form(word, analyses, *self._score(word, False, analyses))))
        return [self._place(parts, *sentence) for parts, sentence in zip(split, sentences, strict=True)]

    def _place(self, parts: list[str], text: str, offset: int) -> tuple[list[Form], list[int]]:
        words, starts = parts[1::2], list(accumulate(map(len, parts), initial=offset))[1:-1:2]
        forms = self.forms_of(words)
        if "-" in text or not text.isprintable() or "\u2010" in text or "\u2011" in text:
            for place in reversed([place for place, form in enumerate(forms) if form.special]):
                if not words[place].isalnum() and (pieces := self._pieces[words[place], _opens(words, place)]):
                    starts[place : place + 1] = [starts[place] + shift for shift, _ in pieces]
                    forms[place : place + 1] = [form for _, form in pieces]
        return forms, starts

    def forms_of(self, words: list[str]) -> list[Form]:
        """The forms of a sentence that is already split into tokens."""
        forms = list(map(self._plain.__getitem__, words))
        places = {place for place, form in enumerate(forms) if form.special}
        if "." in words:
            places.update(place for place, following in enumerate(words[1:]) if following == ".")
        for place in places:
            word = words[place]
            setting = _DOTTED if words[place + 1 : place + 2] == ["."] and may_take_dot(word) else _PLAIN
            if (setting or word in _MEASURES) and _beside_number(words, place):
                setting = _NUMBERED
            if (opening := word[:1].isupper() and _opens(words, place)) or setting:
                forms[place] = self._in_context[word, opening, setting]
        return forms

    def _form(self, key: Key) -> Form:
        text, opening, setting = key
        word = normalise(_LINE_BREAK.sub("", text) if "\n" in text else text)
        if word.startswith(("http:", "https:", "www.")):
            analyses = [Analysis(word, "ign")]
        else:
            analyses = self._morphology.analyse(word, dotted=setting in (_DOTTED, _NUMBERED))
        if setting == _NUMBERED and {analysis.tag[:4] for analysis in analyses} <= {"subs", "brev"}:
            analyses = [analysis for analysis in analyses if analysis.tag.startswith("brev")] or analyses
        elif setting == _HYPHENATED and word.endswith("o"):  # the "biało" of "biało-czerwony" exists only there
            bound = [each for each in self._morphology.analyse(f"{word}-biały") if each.tag == "adja"]
            analyses = [each._replace(tail=()) for each in bound if len(each.tail) == 2] or analyses
        return Form(text, analyses, *self._score(word, opening, analyses))

    def _split(self, key: tuple[str, bool]) -> list[tuple[int, Form]]:
        """A hyphenated word falls into its pieces, unless the dictionary has it whole or lacks a piece."""
        word, opening = key
        pieces = [] if "/" in word else list(_PIECE.finditer(word))
        if len(pieces) < 2 or any(each.tag != "ign" and not each.tail for each in self._plain[word].analyses):
            return []
        forms = [
            (piece.start(), self._in_context[piece[0], opening and not place, _HYPHENATED * (piece is not pieces[-1])])
            for place, piece in enumerate(pieces)
        ]
        if "\n" not in word and any(form.analyses[0].tag == "ign" for _, form in forms):
            unknown = [Analysis(normalise(word), "ign")]
            return [(0, Form(word, unknown, *self._score(word, opening, unknown)))]
        return forms


def _marked(form: Form) -> Form:
    text = form.text
    form.special = text[:1].isupper() or text in _MEASURES or (len(text) > 1 and not text.isalnum())
    return form


def _opens(words: list[str], place: int) -> bool:
    """Whether any word here would have a capital letter."""
    return place == 0 or words[place - 1] in _OPENERS or (place == 1 and words[0].isdigit())


def _beside_number(words: list[str], place: int) -> bool:
    """As in "ust. 3" and "5 proc.", which are not forms of *usta* and *proca*."""
    if words[place] in _MEASURES:
        return any(word[:1].isdigit() for word in words[max(place - 1, 0) : place + 2])
    return "".join(words[place + 2 : place + 3])[:1].isdigit()
