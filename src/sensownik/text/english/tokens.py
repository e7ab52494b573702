"""Where English sentences and tokens end."""

import re
from collections.abc import Callable, Iterator

from sensownik.text.sentences import INVISIBLE, WORD_PART

_TITLES = "mr|mrs|ms|dr|prof|st|mt|gen|gov|sen|rep|rev|lt|col|capt|sgt|vs|cf|fig|vol|pp"
_SHORT = "inc|corp|co|ltd|jr|sr|etc|jan|feb|aug|sept|oct|nov|dec|approx|dept"
_TOKEN = re.compile(
    rf"""(?:https?://|www\.)[^\s<>"“”\x00-\x1f]*[\w/]
    | [0-9]++(?:[.,:][0-9]++)+(?![^\W_])
    | (?:[^\W\d_]\.){{2,}}
    | (?i:{_TITLES}|{_SHORT})\.(?=\s*\S)
    | {WORD_PART} (?: ['’\-\u2010\u2011] {WORD_PART})*+
    | --+ | \.\.\.+
    | [^\s\x00-\x1f\x7f-\x9f{INVISIBLE}]""",
    re.VERBOSE,
)
_CLITIC = re.compile(r"(?i)(?<=\w)(?:n['’]t|['’](?:s|m|d|re|ve|ll))$")
_PIECE = re.compile(r"[-\u2010\u2011]|[^-\u2010\u2011]+")
_NEVER_LAST = re.compile(rf"(?<![\w'’])(?:(?i:{_TITLES}|e\.g|i\.e)|[A-HJ-Z]|(?:[A-Z]\.)+[A-Z])$")
_SELDOM_LAST = re.compile(rf"(?<!\w)(?i:{_SHORT}|no|(?:\w\.)*\w)$")


def dot_ends(text: str, start: int, dot: int, dash: str, following: str) -> bool:
    """See `sentences.DotEnds`."""
    reach = max(start, dot - 12), dot
    if _NEVER_LAST.search(text, *reach):
        return following in ("The", "It", "He", "She", "They", "But", "In", "This", "A", "We")
    return following[:1].isupper() or not following or not _SELDOM_LAST.search(text, *reach)


def tokenise(text: str, is_known: Callable[[str], bool]) -> Iterator[tuple[int, str]]:
    """Each token with its offset. A compound stays whole if it `is_known`, and otherwise falls apart."""
    for found in _TOKEN.finditer(text):
        word, start = found[0], found.start()
        if word.isalpha() or len(word) < 3:
            yield start, word
            continue
        clitic = _CLITIC.search(word)
        stem = word[: clitic.start()] if clitic else word
        if not stem[0].isalnum() or "/" in stem or len(_PIECE.findall(stem)) < 2 or is_known(stem):
            yield start, stem
        else:
            yield from ((start + piece.start(), piece[0]) for piece in _PIECE.finditer(stem))
        if clitic:
            yield start + clitic.start(), clitic[0]
