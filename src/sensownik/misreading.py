"""Tells when Polish text was read in the wrong one of its encodings, which raises no error by itself."""

import codecs
import re
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import NamedTuple

_LETTERS = "ąćęłńóśźżĄĆĘŁŃÓŚŹŻ"
_OLD = ("cp1250", "iso8859-2")
_ONLY_POLISH = re.compile("[ęłżń]")


class Misreading(NamedTuple):
    start: int
    encoding: str


def misread_letter(text: str, encoding: str) -> Misreading | None:
    """The first Polish letter that looks as it would from another encoding, if none has come out right.

    What may be another language's letter, such as the š of a misread ą, counts only in text that is Polish.
    """
    for rival, right, wrong, foreign in _signs(codecs.lookup(encoding).name):
        if not right.search(text):
            found = wrong.search(text) or (_ONLY_POLISH.search(text) and foreign.search(text))
            if found:
                return Misreading(found.start(), rival)
    return None


@cache
def _signs(encoding: str) -> list[tuple[str, re.Pattern[str], re.Pattern[str], re.Pattern[str]]]:
    signs = []
    for rival in ("utf-8", *_OLD) if encoding in _OLD else ():
        shown = {letter: letter.encode(rival).decode(encoding, "replace") for letter in _LETTERS}
        changed = {letter: look for letter, look in shown.items() if look != letter}
        foreign = [look for look in changed.values() if len(look) == 1 and look.isalpha()]
        wrong = [look for look in changed.values() if look not in foreign]
        right = [letter for letter in changed if letter not in "".join(changed.values())]
        if changed:
            marked = ["^" + codecs.BOM_UTF8.decode(encoding)] * (rival == "utf-8")
            signs.append(
                (rival, _any(right), _any(map(_in_word, wrong), marked), _any(map(_in_word, foreign)))
            )
    return signs


def _in_word(look: str) -> str:
    return re.escape(look) if len(look) > 1 else f"[a-z]{re.escape(look)}|{re.escape(look)}[a-z]"


def _any(*patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(chain(*patterns)) or "(?!)")
