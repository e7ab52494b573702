"""Cuts raw text at the starts of sentences, looking at only a little of it."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice, pairwise
from typing import NamedTuple

from sensownik.document import Cursor, Document, Excerpt, RawText
from sensownik.errors import SensownikError
from sensownik.text.sentences import INVISIBLE, MAX_SENTENCE, REACH, DotEnds, Span, split_sentences

MAX_HELD = 20_000_000
"""Characters of a document that cannot be cut, and so are held in memory at once."""

_PROBE = 3000  # characters in which a start is looked for, too few for any sentence to be cut for its length
_SURE = 80  # where a sentence as long as this ends does not depend on where it began
_VISIBLE = re.compile(rf"[^\s\x00-\x1f\x7f-\x9f{INVISIBLE}]")


class RawRecord(NamedTuple):
    """Whole sentences of a document, in enough of its text to tell where they end."""

    size: int
    name: str
    metadata: Mapping[str, str]
    text: str
    excerpt: Excerpt

    @property
    def opens(self) -> bool:
        return self.excerpt.first == 0

    def read(self, cursor: Cursor) -> Iterator[RawText]:
        if self.opens or cursor.document is None:
            cursor.document = Document(self.name, metadata=self.metadata)
        yield RawText(cursor.document, [self.text], self.excerpt)


def too_long(name: str) -> SensownikError:
    return SensownikError(
        f"{name}: a document is past the limit of {MAX_HELD:,} characters that cannot be cut apart. "
        "Leave out --context document, or split the file."
    )


def raw_records(item: RawText, dot_ends: DotEnds, whole: int | None, size: int) -> Iterator[RawRecord]:
    """A document of over `whole` characters is cut into records of about `size`. With None, none is cut."""
    text, rest, wanted = "", Excerpt(), max(whole or MAX_HELD, size)
    unread: list[str] = []
    end = 0

    def record(stop: int | None) -> RawRecord:
        offset = max(rest.first - REACH, 0)
        own = text[offset - rest.offset : stop and stop + REACH - rest.offset]
        excerpt = rest._replace(offset=offset, stop=stop or offset + len(own))
        return RawRecord(excerpt.stop - rest.first, item.document.name, item.document.metadata, own, excerpt)

    for piece in item.pieces:
        unread.append(piece)
        end += len(piece)
        while end - rest.first > wanted + 3 * MAX_SENTENCE:
            if wanted >= MAX_HELD:
                raise too_long(item.document.name)
            if unread:
                dropped = max(rest.first - REACH - rest.offset, 0)
                text, rest = "".join([text[dropped:], *unread]), rest._replace(offset=rest.offset + dropped)
                unread.clear()
            if start := _start_after(
                rest.first + (size if wanted == whole else wanted), text, rest, dot_ends
            ):
                yield record(start.offset)
                rest, wanted = rest._replace(first=start.offset, opens_paragraph=start.opens_paragraph), size
            else:
                wanted = min(2 * wanted, MAX_HELD)
    text = "".join([text, *unread])
    yield record(None)


def _start_after(place: int, text: str, rest: Excerpt, dot_ends: DotEnds) -> Span | None:
    """A sentence with a token that starts soon after `place`. `rest` is what is yet to be cut of `text`."""

    def spans(excerpt: Excerpt, stop: int) -> Iterator[Span]:
        offset = max(excerpt.first - REACH, 0)
        piece = text[offset - rest.offset : stop - rest.offset]
        return split_sentences([piece], dot_ends, excerpt._replace(offset=offset))

    # Splitting that begins anywhere soon falls in step with splitting from the start.
    probed = spans(Excerpt(first=place, stop=place + _PROBE), place + _PROBE + REACH)
    sure = (span for before, span in pairwise(islice(probed, 1, None)) if len(before.text) >= _SURE)
    stop = place + MAX_SENTENCE + 1
    exact = spans(rest._replace(stop=stop), stop + MAX_SENTENCE + REACH)
    found = (span for span in chain(sure, exact) if span.offset >= place and _VISIBLE.search(span.text))
    return next(found, None) if _VISIBLE.search(text, rest.first - rest.offset, place - rest.offset) else None
