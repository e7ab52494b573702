"""Tokens and their candidate analyses. Each distinct word form is analysed and scored once."""

import re
from collections.abc import Callable, Iterator

from sensownik.document import Reading
from sensownik.text.memo import Memo
from sensownik.text.polish.morphology import INVISIBLE, Analysis, Morphology, normalise
from sensownik.text.polish.tags import expand, universal_pos

_PART = rf"[^\W_](?:[^\W_]|[\u0300-\u036f{INVISIBLE}])*+"
_CHUNK = re.compile(
    rf"""
    (?:https?://|www\.)[^\s<>"„”\x00-\x1f]*[\w/]
    | (?:[0-9]+(?:[.,:][0-9]+)+(?![^\W_])(?:-[a-ząćęłńóśźż]+)? | (?:m\.in|M\.in|p\.n\.e|n\.e|p\.o|o\.o)(?=\.)
       | {_PART} (?: (?:['’\-\u2010\u2011] | [-\u00ad][ \t]*\r?\n[ \t]*(?=[a-ząćęłńóśźż])) {_PART})*+
      ) (?:\.(?!\.))?
    | [^\s\x00-\x1f\x7f-\x9f{INVISIBLE}]
    """,
    re.VERBOSE,
)
_BROKEN = re.compile(r"[-\u00ad]?[ \t]*\r?\n[ \t]*")
_PIECE = re.compile(r"[-\u2010\u2011]|[^-\u2010\u2011\s]+")
_MEASURES = ("proc", "min", "sek", "pkt")
_HYPHEN = "-"
_MARKS = tuple(map(chr, range(0x300, 0x370)))
_OPENERS = frozenset("\"„“«»'([:—–-.…?!•*)")

Scorer = Callable[[str, bool, list[Analysis]], tuple[bytes, bytes, int]]


class Form:
    """A token's text with its analyses. Each NKJP tag of each analysis is one state for the chooser."""

    __slots__ = ("_readings", "analyses", "cue", "may_abbreviate", "opens", "scores", "states", "text")

    def __init__(self, text: str, analyses: list[Analysis], states: bytes, scores: bytes, cue: int) -> None:
        self.text, self.analyses, self.states, self.scores, self.cue = text, analyses, states, scores, cue
        self.opens = text in _OPENERS or text.isdigit()
        """Whether a capital letter after it says nothing about the next word."""
        self.may_abbreviate = len(analyses) > 1 and {each.tag[:4] for each in analyses} == {"subs", "brev"}
        """Whether it is either a noun or an abbreviation."""
        self._readings: dict[int, tuple[Reading, ...]] = {}

    def options(self) -> Iterator[tuple[Analysis, str]]:
        """The analysis and tag of each state."""
        return ((analysis, tag) for analysis in self.analyses for tag in expand(analysis.tag))

    def readings(self, state: int) -> tuple[Reading, ...]:
        """The tokens that this form is in `state`: one, or more for an agglutinate."""
        if found := self._readings.get(state):
            return found
        analysis, tag = list(self.options())[state]
        text, tail = self.text, []
        for segment in reversed(analysis.tail):
            cut = len(text) - segment.length
            while cut > 1 and (text[cut].startswith(_MARKS) or len(normalise(text[cut:])) < segment.length):
                cut -= 1  # decomposed accents and soft hyphens take up room in the text
            tail.append(Reading(text[cut:], segment.lemma, expand(segment.tag)[0], universal_pos(*segment[1:])))
            text = text[:cut]
        head = Reading(text, analysis.lemma, tag, universal_pos(analysis.lemma, analysis.tag))
        found = self._readings[state] = (head, *reversed(tail))
        return found


def _beside_number(forms: list[Form], place: int) -> bool:
    """As in "ust. 3" and "5 proc.", which are not forms of *usta* and *proca*."""
    following = next((form.text for form in forms[place + 1 : place + 3] if form.text != "."), "")
    measure = place > 0 and forms[place].text in _MEASURES and forms[place - 1].text[0].isdigit()
    return measure or following[:1].isdigit()


class Tokeniser:
    """`score` gives a word's states and their scores, from its spelling, its place and its analyses."""

    def __init__(self, morphology: Morphology, score: Scorer) -> None:
        self._morphology, self._score = morphology, score
        self._inside = Memo(lambda chunk: self._split(chunk, False))
        self._opening = Memo(lambda chunk: self._split(chunk, True), 50_000)
        self._abbreviations: Memo[Form, Form] = Memo(
            lambda form: self._scored(form.text, False, [a for a in form.analyses if a.tag.startswith("brev")]), 5000
        )
        self._given = Memo(lambda key: self._form(*key), 100_000)

    def tokenise(self, text: str, offset: int) -> tuple[list[Form], list[int]]:
        """The forms of a sentence, and where each starts."""
        forms, starts = [], []
        opening = True
        for match in _CHUNK.finditer(text):
            chunk, start = match[0], match.start() + offset
            for shift, form in (self._opening if opening and chunk[0].isupper() else self._inside)[chunk]:
                forms.append(form)
                starts.append(start + shift)
            opening = form.opens and (opening or not chunk[0].isalnum())
        for place in [place for place, form in enumerate(forms) if form.may_abbreviate]:
            if _beside_number(forms, place):
                forms[place] = self._abbreviations[forms[place]]
        return forms, starts

    def forms_of(self, words: list[str]) -> list[Form]:
        """The forms of a sentence that is already split into tokens."""
        forms: list[Form] = []
        for word, following in zip(words, [*words[1:], ""], strict=False):
            forms.append(self._given[word, not forms or forms[-1].opens, following * (following in (".", _HYPHEN))])
        return forms

    def _split(self, chunk: str, opening: bool) -> tuple[tuple[int, Form], ...]:
        """A chunk is a word, perhaps hyphenated, with the dot that follows it."""
        dotted = len(chunk) > 1 and chunk.endswith(".")
        word = chunk[:-1] if dotted else chunk
        dot = ((len(word), self._given[".", False, ""]),) if dotted else ()
        whole = self._form(word, opening, "." * dotted)
        pieces = [] if word.isalnum() or "/" in word else list(_PIECE.finditer(word))
        if len(pieces) < 2 or any(a.tag != "ign" and not a.tail for a in whole.analyses):
            return ((0, whole), *dot)
        forms = [
            (piece.start(), self._given[piece[0], opening and not piece.start(), _HYPHEN * (piece is not pieces[-1])])
            for piece in pieces
        ]
        unknown = "\n" not in word and any(form.analyses[0].tag == "ign" for _, form in forms)
        if unknown:
            return ((0, self._scored(word, opening, [Analysis(normalise(word), "ign")])), *dot)
        return (*forms, *dot)

    def _form(self, text: str, opening: bool, following: str) -> Form:
        word = normalise(_BROKEN.sub("", text) if "\n" in text else text)
        analyses = self._morphology.analyse(word, dotted=following == ".")
        if following == _HYPHEN and word.endswith("o"):  # the "biało" of "biało-czerwony" exists only there
            bound = [each for each in self._morphology.analyse(f"{word}-biały") if each.tag == "adja"]
            analyses = [each._replace(tail=()) for each in bound if len(each.tail) == 2] or analyses
        if text.startswith(("http", "www.")) and "." in text:
            analyses = [Analysis(word, "ign")]
        return self._scored(text, opening, analyses)

    def _scored(self, text: str, opening: bool, analyses: list[Analysis]) -> Form:
        return Form(text, analyses, *self._score(normalise(text), opening, analyses))
