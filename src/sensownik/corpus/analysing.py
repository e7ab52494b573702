"""What a worker does with a shard of files: it analyses them into the bytes of a corpus's shard."""

import json
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sensownik.corpus.metadata import own_metadata
from sensownik.corpus.shards import Margins, pack_shard
from sensownik.sharding.mapping import worker_wordnet
from sensownik.sharding.parts import BadInputError, Part
from sensownik.tape import Tape
from sensownik.text import Language, language_for


class Stretch(NamedTuple):
    """The rows of a shard that are one document's."""

    name: str
    metadata: str | None
    """None if the document began in an earlier part."""
    first: int
    stop: int


class Analysed(NamedTuple):
    files: dict[str, bytes]
    parts: list[list[Stretch] | str]
    """A message where the part could not be read."""


@lru_cache(1)
def language_of(home: Path, wordnet: str, stamp: tuple[int, ...]) -> Language:
    """A worker keeps its analyser, and what that has learnt of word forms, from shard to shard."""
    return language_for(worker_wordnet(home, wordnet))


def analyse(wordnet: tuple[Path, str, tuple[int, ...]], shard: list[Part]) -> Analysed:
    language, tape = language_of(*wordnet), Tape()
    margins: Margins = []
    parts: list[list[Stretch] | str] = []
    for part in shard:
        try:
            parts.append(part.error or _lay(part, language, tape, margins))
        except BadInputError as error:
            parts.append(str(error))
    return Analysed(pack_shard(tape, margins) if tape else {}, parts)


def _lay(part: Part, language: Language, tape: Tape, margins: Margins) -> list[Stretch]:
    """The sentences on either side go on the tape too, so that contexts reach over a cut."""
    before, own, after = part.analysed(language)
    documents, edges = len(tape.documents), [len(tape)]
    for sentences in (before, chain.from_iterable(own), after):
        for sentence in sentences:
            tape.add(sentence)
        edges.append(len(tape))
    start, first, stop, end = edges
    if (start, stop) != (first, end):
        margins.append((start, first, stop, end))
    stops = [*(at for _, at in tape.documents[documents + 1 :]), end]
    return [
        Stretch(sentence.document.name, json.dumps(own_metadata(sentence)) if at >= first else None, *rows)
        for (sentence, at), until in zip(tape.documents[documents:], stops, strict=False)
        if (rows := (max(at, first), min(until, stop)))[0] < rows[1]
    ]
