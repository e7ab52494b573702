"""Labels as a table that a spreadsheet opens. docs/labels.md describes the columns."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sensownik.contexts import Context, Source
from sensownik.document import spaced
from sensownik.errors import SensownikError
from sensownik.files import decode, file_blocks
from sensownik.labels.label import (
    OUTLIER,
    SKIP,
    Label,
    Verdict,
    author_name,
    new_sense,
    stamp,
    tidy,
    wordnet_sense,
)
from sensownik.labels.store import Labels
from sensownik.tables import cell, for_spreadsheet, header_naming, records, unguarded
from sensownik.wordnet import Wordnet
from sensownik.wordnet.names import OWN, SenseName, Word
from sensownik.wordnet.store import PARTS_OF_SPEECH, fold

_COLUMNS = ("lemma", "pos", "language", "sense", "was", "wordnet", "unit", "synset", "author", "role", "made")
_PLACE = ("key", "source", "start")
_TEXT = ("left", "word", "right", "gloss")
_ROLES = {"": (False, False), "automatic": (True, False), "settles": (False, True)}
_HEADER = header_naming("lemma", "sense|label|synset")

Finder = Callable[[Word, str], Context | None]
"""A word's context by its key, for a label that comes without its text."""


class Imported(NamedTuple):
    added: int
    known: int
    outdated: int
    """Left out, as their author has labelled the context differently since."""


def as_table(labels: Iterable[Label], separator: str, text: bool = True) -> str:
    columns = _COLUMNS + _PLACE + (_TEXT if text else ())
    rows: list[Sequence[str]] = [columns]
    for label in sorted(labels, key=lambda label: label.word):
        context, verdict = label.context, label.verdict
        sense = SenseName("", "", "", verdict) if isinstance(verdict, str) else verdict
        role = "settles" if label.settles else "automatic" if label.automatic else ""
        cells = [*label.word, sense.name, sense.name, *sense.identity, label.author, role, label.made]
        cells += [context.key, context.source.name, str(context.start)]
        cells += [context.left, context.word, context.right, sense.gloss]
        rows.append(cells[: len(columns)])
    return for_spreadsheet(rows, separator)


def read_table(
    path: Path, wordnet: Wordnet, author: str | None, find: Finder, encoding: str = "utf-8"
) -> list[Label]:
    """A row that names no wordnet is read in `wordnet`, and one that names no author is by `author`."""
    text = "".join(decode(file_blocks(path), str(path), encoding, "Save it as UTF-8, or pass --encoding."))
    labels = []
    for line, row in records(text, str(path), _HEADER, "lemma and sense", {"label": "sense"}):
        row = {key: unguarded(value) for key, value in row.items()}
        if not (cell(row, "sense") or (cell(row, "synset") and "was" not in row)):
            continue  # a row that nobody has labelled
        try:
            word = _word(row, wordnet)
            if (role := cell(row, "role").lower()) not in _ROLES:
                raise SensownikError(f"The role is {role!r}. Use automatic, settles, or nothing.")
            context, verdict = _context(row, word, find), _verdict(row, word, wordnet)
            name = author_name(cell(row, "author") or author)
            labels.append(Label(word, context, verdict, name, *_ROLES[role], _time(cell(row, "made"))))
        except SensownikError as error:
            raise SensownikError(f"{path}, line {line}: {error}") from error
    return labels


def merge(store: Labels, labels: Sequence[Label], author: str | None, name: str) -> Imported:
    """One change. Importing a file twice adds nothing, and never undoes newer work."""
    outdated = []

    def new(stored: list[Label]) -> list[Label]:
        standing, found = {label.slot: label for label in stored}, []
        for label in {label.slot: label for label in labels}.values():
            old = standing.get(label.slot)
            if old and old.meaning == label.meaning:
                continue
            if old and old.made > label.made:
                outdated.append(label)
            else:
                found.append(replace(label, made=stamp()) if old and old.made == label.made else label)
        return found

    added = store.revise(new, author, lambda count: f"imported {count:,} label(s) from {name}")
    return Imported(added, len(labels) - added - len(outdated), len(outdated))


def _word(row: Mapping[str, str], wordnet: Wordnet) -> Word:
    language = cell(row, "language").lower() or wordnet.info["language"]
    lemma, pos = fold(tidy(row["lemma"]), language), cell(row, "pos").lower()
    if not lemma:
        raise SensownikError("The lemma is missing. Add it.")
    if not wordnet.senses(lemma) and wordnet.senses(lemma.lower()) and not cell(row, "key"):
        lemma = lemma.lower()  # typed with a capital
    if not pos:
        known = {sense.pos for sense in wordnet.senses(lemma)}
        reference = cell(row, "synset") or cell(row, "sense")
        fitting = {each for each in known if wordnet_sense(reference, Word(lemma, each, language), wordnet)}
        pos = "".join(fitting or known)
    if pos not in PARTS_OF_SPEECH:
        raise SensownikError(
            f"The part of speech of {lemma!r} is not clear. Put n, v, a or r in a column pos."
        )
    return Word(lemma, pos, language)


def _context(row: Mapping[str, str], word: Word, find: Finder) -> Context:
    if cell(row, "word"):
        left, right = spaced(row.get("left", ""), row.get("right", ""))
        start = cell(row, "start")
        place = Source(cell(row, "source")), int(start) if re.fullmatch("[0-9]{1,15}", start) else 0
        return Context(left, cell(row, "word"), right, *place)
    if not (key := cell(row, "key").lower()):
        raise SensownikError("There is no context. Give the columns left, word and right.")
    if context := find(word, key):
        return context
    raise SensownikError(
        f"The corpus has no such use of {word}. Add {cell(row, 'source') or 'its source'} to it."
    )


def _verdict(row: Mapping[str, str], word: Word, wordnet: Wordnet) -> Verdict:
    """A row as it was exported goes by its ids. One whose sense was edited goes by that name."""
    name, source, unit, synset, gloss = (
        cell(row, each) for each in ("sense", "wordnet", "unit", "synset", "gloss")
    )
    if name.lower() in (OUTLIER, SKIP):
        return name.lower()
    edited = "was" in row and cell(row, "was") != name
    if source and unit and synset and "was" in row and not edited:
        stored = SenseName(source, unit, synset, name, gloss)
        return SenseName.of(same, wordnet) if (same := stored.resolve(word, wordnet)) else stored
    if source.lower() not in ("", OWN, wordnet.name.lower()):
        raise SensownikError(f"The sense is of the wordnet {source}. Pass --wordnet {source}.")
    reference = name if edited else synset or name
    sense = wordnet_sense(reference, word, wordnet)
    if sense is None and source.lower() == OWN:
        return new_sense(name, "" if edited else gloss, word, wordnet)
    if sense is None:
        raise SensownikError(
            f"{reference!r} is no sense of {word} in {wordnet.name}. Correct it, choose another --wordnet, "
            f"or put {OWN} in a column wordnet for a sense of your own."
        )
    if name and wordnet_sense(name, word, wordnet) != sense:
        raise SensownikError(
            f"The sense is {name}, but the synset is that of {sense.name}. Empty one of the two."
        )
    return SenseName.of(sense, wordnet)


def _time(text: str) -> str:
    try:
        return stamp(datetime.fromisoformat(text) if text else None)
    except (ValueError, OverflowError) as error:
        raise SensownikError(
            f"The time is {text!r}. Write it as 2027-01-31T12:00:00Z, or not at all."
        ) from error
