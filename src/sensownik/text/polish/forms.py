"""A word form with its candidate analyses, shared by all the tokens that are spelt that way."""

from collections.abc import Iterator

from sensownik.document import Reading
from sensownik.text.polish.morphology import Analysis, normalise
from sensownik.text.polish.tags import expand, universal_pos

_MARKS = tuple(map(chr, range(0x300, 0x370)))


class Form:
    """Each NKJP tag of each analysis is one state. `states`, `scores` and `cue` are the chooser's."""

    __slots__ = ("_analyses", "cue", "glued", "heads", "scores", "special", "states", "text")

    def __init__(self, text: str, analyses: list[Analysis], states: bytes, scores: bytes, cue: int) -> None:
        self.text, self.states, self.scores, self.cue = text, states, scores, cue
        self._analyses = tuple(map(tuple, analyses))  # the garbage collector stops visiting plain tuples
        self.heads: list[Reading | None] = [None] * (len(states) // 4)
        """The first token in each state, once `readings` has made it."""
        self.glued = any([analysis.tail for analysis in analyses])  # noqa: C419 - a list is quicker
        self.special = False
        """Whether the tokeniser must look at its neighbours."""

    @property
    def analyses(self) -> list[Analysis]:
        return list(map(Analysis._make, self._analyses))

    def options(self) -> Iterator[tuple[Analysis, str]]:
        """The analysis and tag of each state."""
        return ((analysis, tag) for analysis in self.analyses for tag in expand(analysis.tag))

    def readings(self, state: int) -> list[Reading]:
        """The tokens that this form is in `state`: one, or more for an agglutinate."""
        rest = state
        for fields in self._analyses:
            analysis = Analysis._make(fields)
            if rest < len(tags := expand(analysis.tag)):
                break
            rest -= len(tags)
        text, tokens = self.text, []
        for length, lemma, tag in reversed(analysis.tail):
            cut = len(text) - length
            while cut > 1 and (text[cut].startswith(_MARKS) or len(normalise(text[cut:])) < length):
                cut -= 1  # decomposed accents and soft hyphens take up room in the text
            tokens.append(Reading(text[cut:], lemma, expand(tag)[0], universal_pos(lemma, tag)))
            text = text[:cut]
        upos = analysis.upos or universal_pos(analysis.lemma, analysis.tag)
        head = self.heads[state] = Reading(text, analysis.lemma, tags[rest], upos)
        return [head, *reversed(tokens)]
