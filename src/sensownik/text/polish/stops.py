"""Whether a full stop ends a Polish sentence, or only an abbreviation or a label."""

import re

from sensownik.text.polish.morphology import Morphology, may_take_dot
from sensownik.text.sentences import LETTERS

_LAST_WORD = re.compile(rf"(?:\w{{1,2}}\.)*{LETTERS}$")
_LABEL = re.compile(r"\W*(?:(?:Art\.|§|Rozdział)\s*)?(?:(?:[0-9]{1,3}[a-z]?|[IVX]+)\.\s*)+")
_MAY_END = {
    "r",
    "w",
    "rr",
    "br",
    "itd",
    "itp",
    "etc",
    "proc",
    "tys",
    "min",
    "sek",
    "n.e",
    "p.n.e",
    "o.o",
    "e",
}
_TITLES = {"im", "ul", "al", "gen", "por", "marsz", "dz", "ust", "art", "lit", "ang", "łac", "par"}


def dot_ends(morphology: Morphology, text: str, start: int, dot: int, dash: str, following: str) -> bool:
    if dot - start < 40 and _LABEL.fullmatch(text, start, dot + 1):
        return False
    last = _LAST_WORD.search(text, max(start, dot - 40, text.rfind(" ", start, dot)), dot)
    word = last[0] if last else ""
    if not word or word[-1].isdigit():
        return following[:1].isupper() or not following
    if not (may_take_dot(word) or following[:1].islower()):
        return True
    facts = morphology.facts[word]
    initial = len(word) == 1 and word.isupper()
    if not (facts.abbreviation or initial or "." in word):
        return not following[:1].islower() or (facts.full_word and not dash)
    if not following[:1].isupper():
        return not following and facts.full_word
    if initial or not (word in _MAY_END or (facts.full_word and word.lower() not in _TITLES)):
        return False
    return len(word) > 3 or morphology.facts[following].common  # it goes on in "w 1999 r. Kowalski"
