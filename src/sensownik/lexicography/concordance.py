"""A concordance with senses. Uses are tagged as they are asked for, one page at a time."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sensownik.contexts import Context, Contexts
from sensownik.corpus.search import Hits, fetched, line
from sensownik.disambiguation import Tagger
from sensownik.labels import Labels
from sensownik.lexicography.uses import Decision, corrected, tagged

MAX_SCAN = 3000  # uses that one page looks through for a sense
_STEP = 400


class Line(NamedTuple):
    context: Context
    quotation: Context
    decision: Decision


class Page(NamedTuple):
    lines: list[Line]
    total: int
    """The uses that the search found, of any sense."""
    next: int | None
    """The first use that has not been looked at, if there is one."""


def page(
    hits: Sequence[Hits],
    tagger: Tagger,
    labels: Labels,
    author: str,
    senses: Collection[str],
    first: int,
    limit: int,
) -> Page:
    """At most `limit` lines from the use `first` on. `senses` are names or synset ids, and none means any."""
    total, wanted = sum(len(each.places) for each in hits), {each.casefold() for each in senses}
    stop = min(first + (MAX_SCAN if wanted else limit), total)
    lines: list[Line] = []
    for start in range(first, stop, _STEP):
        blocks, lengths = zip(*fetched(hits, start, min(start + _STEP, stop)), strict=True)
        contexts, sizes = Contexts.joined(blocks), [size for own in lengths for size in own]
        decisions = corrected(tagged(contexts, tagger), contexts.keys, labels, tagger.wordnet, author)
        for row, decision in enumerate(decisions):
            sense = decision.sense
            if not wanted or (sense and wanted & {sense.name.casefold(), sense.synset.casefold()}):
                if len(lines) == limit:
                    return Page(lines, total, start + row)
                lines.append(Line(line(contexts, row, sizes[row]), contexts.quotation(row), decision))
    return Page(lines, total, stop if stop < total else None)
