"""Finds sentences in a stream of text. Each decision looks only at the text near it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from sensownik.document import Excerpt

INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
MAX_SENTENCE = 5000
"""Longer runs with no sentence end are cut at a space."""

REACH = 400  # how far a decision looks either way
_WIDEST_WRAP = 130
_ALL = Excerpt()
_BREAK = r"(?:\r*\n|[\r\x85\u2028\u2029\f])"
_LINE_BREAK = re.compile(_BREAK)
_CANDIDATE = re.compile(
    r"""[.!?…\r\n\x85\u2028\u2029\f](?:(?<=[.!?…])["”’»«')\]]{0,4}(?=\s)|(?<=\s)(?<![\r\n][\s]))"""
)
_SPACE = re.compile(r"\s*")
LETTERS = rf"[\w\u0300-\u036f{INVISIBLE}]+"
WORD_PART = rf"[^\W_]++(?:[\u0300-\u036f{INVISIBLE}]++[^\W_]*+)*+"
_NEXT = re.compile(rf"""([-–—•*]?)[\s"„“‚«»'(\[.…]*({LETTERS})?""")
_ITEM = re.compile(r"(?:[0-9]{1,3}[a-z]?[.)]|[a-z]\)|[§•*]|Art\.)\s")

DotEnds = Callable[[str, int, int, str, str], bool]
"""Whether a full stop ends its sentence, from the text, the sentence's start, the stop's place, and the
dash and the word that follow. This is the part that differs between languages."""


class Span(NamedTuple):
    offset: int
    text: str
    opens_paragraph: bool


def split_sentences(pieces: Iterable[str], dot_ends: DotEnds, excerpt: Excerpt = _ALL) -> Iterator[Span]:
    """The result does not depend on how the text is cut into `pieces`."""
    text, base = "", excerpt.offset  # `text` starts `base` characters into the document
    start = scanned = excerpt.first - base
    opens_paragraph = excerpt.opens_paragraph
    for piece in chain(pieces, [None]):
        keep = min(max(start - REACH, 0), len(text))
        text, base, start, scanned = text[keep:] + (piece or ""), base + keep, start - keep, scanned - keep
        settled = len(text) + 1 if piece is None else len(text) - REACH
        while start < min(settled, len(text), excerpt.stop - base):
            limit = start + MAX_SENTENCE
            end: int | None = None
            paragraph: bool | None = False
            for candidate in _CANDIDATE.finditer(text, max(scanned, start), limit + REACH):
                if candidate.start() >= min(limit, settled):
                    break
                stop = candidate.start() if candidate[0].isspace() else candidate.end()
                if (
                    stop > start
                    and (paragraph := _ends(text, start, candidate.start(), stop, dot_ends)) is not None
                ):
                    end = stop
                    break
            if end is None:
                if settled <= min(limit, len(text)):
                    scanned = settled
                    break
                end = len(text) if len(text) <= limit else _last_space(text, start, limit)
            end = min(end, excerpt.stop - base)
            if not text[start:end].isspace():
                yield Span(base + start, text[start:end], opens_paragraph)
                opens_paragraph = False
            opens_paragraph |= bool(paragraph)
            start = scanned = end


def _last_space(text: str, start: int, limit: int) -> int:
    place = max(text.rfind(space, start + 1, limit) for space in " \n\r\t")
    return place if place > start else limit


def _ends(text: str, start: int, mark: int, end: int, dot_ends: DotEnds) -> bool | None:
    """None where the sentence goes on. Otherwise, whether the paragraph ends too.

    `text[mark:end]` is the punctuation that may end it, and is empty at a bare line end.
    """
    horizon = mark + REACH
    space = _SPACE.match(text, end, horizon)
    assert space is not None
    following = _NEXT.match(text, space.end(), horizon)
    assert following is not None  # both can match nothing
    breaks = 0 if space[0] == " " else len(_LINE_BREAK.findall(space[0]))
    if breaks > 1:
        return True
    dash, word = following[1], following[2] or ""
    if mark == end:
        return _line_ends(text, end, space.end(), dash, word) or None
    if text[mark] == "." and text[mark - 1 : mark] != ".":
        ends = dot_ends(text, start, mark, dash, word)
    else:
        ends = not word[:1].islower()
    return bool(breaks) if ends else None


def _line_ends(text: str, end: int, next_start: int, dash: str, following: str) -> bool:
    """A heading or list item with no full stop, as opposed to a line that was wrapped."""
    item = _ITEM.match(text, next_start, end + REACH)
    if not (item or dash or following[:1].isupper()):
        return False
    before = text[max(end - REACH, 0) : end].splitlines()[-3:] or [""]
    line = before[-1].rstrip()
    if line.endswith((":", ";")):
        return True
    if not (item or following[:1].isupper()) or line.endswith((",", "-", ".")):
        return False
    after = _LINE_BREAK.split(text[next_start : end + REACH], 1)[0]
    widest = max(len(each.rstrip()) for each in (*before, after))
    if len(line) > _WIDEST_WRAP:
        return True
    last = line.rpartition(" ")[2]
    if len(last) <= 2 and last.islower():  # a preposition or a conjunction
        return False
    return widest < 35 or len(line) + 1 + len(following) < 0.75 * widest
