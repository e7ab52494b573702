"""What a lexicographer has written and chosen for each word's entry. Every revision is kept."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from sensownik.contexts import Context, Source
from sensownik.database import Database
from sensownik.home import Home, home_folder
from sensownik.labels.label import stamp
from sensownik.wordnet.names import SenseName, Word

FORMAT_VERSION = 1
_SCHEMA = """
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY, lemma TEXT NOT NULL, pos TEXT NOT NULL, language TEXT NOT NULL,
    author TEXT NOT NULL, made TEXT NOT NULL, notes TEXT NOT NULL
);
CREATE INDEX revisions_by_word ON revisions (lemma, pos, language)
"""


@dataclass
class Note:
    """On one sense. A sense of the user's own is in the entry for as long as it has a note."""

    sense: SenseName
    definition: str = ""
    examples: list[Context] = field(default_factory=list)
    into: SenseName | None = None
    """The sense that it has been merged into."""


class Notes(dict[tuple[str, ...], Note]):
    """By the senses' identities."""

    def on(self, sense: SenseName) -> Note:
        """The sense's note, which is begun if there is none."""
        return self.setdefault(sense.identity, Note(sense, sense.gloss if sense.is_own else ""))


class Notebook:
    def __init__(self, home: Home = None) -> None:
        path, remedy = home_folder(home) / "entries.sqlite", "Keep the file, and restore a copy of it."
        self._database = Database(path, FORMAT_VERSION, _SCHEMA, remedy)

    def words(self) -> list[Word]:
        with self._database.reading() as db:
            query = "SELECT DISTINCT lemma, pos, language FROM revisions ORDER BY 1, 2, 3"
            return list(map(Word._make, db.execute(query)))

    def of(self, word: Word) -> Notes:
        with self._database.reading() as db:
            return _last(db, word)

    def own_senses(self, word: Word) -> list[SenseName]:
        notes = self.of(word).values()
        return [note.sense._replace(gloss=note.definition) for note in notes if note.sense.is_own]

    @contextmanager
    def editing(self, word: Word, author: str) -> Iterator[Notes]:
        """The latest notes, to be changed in place. No other edit comes between, and an error drops it."""
        with self._database.writing() as db:
            notes = _last(db, word)
            before = _packed(notes)
            yield notes
            if (after := _packed(notes)) != before:
                row = [*word, author, stamp(), after]
                db.execute("INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)


def _packed(notes: Notes) -> str:
    def example(each: Context) -> list[Any]:
        return [each.left, each.word, each.right, *each.source, each.start]

    packed = [vars(note) | {"examples": list(map(example, note.examples))} for note in notes.values()]
    return json.dumps(packed, ensure_ascii=False)


def _last(db: sqlite3.Connection, word: Word) -> Notes:
    query = (
        "SELECT notes FROM revisions WHERE lemma = ? AND pos = ? AND language = ? ORDER BY id DESC LIMIT 1"
    )
    notes = (
        Note(
            SenseName(*note["sense"]),
            note["definition"],
            [
                Context(left, text, right, Source(name, metadata), start)
                for left, text, right, name, metadata, start in note["examples"]
            ],
            note["into"] and SenseName(*note["into"]),
        )
        for (packed,) in db.execute(query, word)
        for note in json.loads(packed)
    )
    return Notes({note.sense.identity: note for note in notes})
