"""Labels in SQLite. Rows are only ever added: undoing a change marks it, and brings back what it hid."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from sensownik.contexts import Context, Source
from sensownik.database import Database
from sensownik.errors import ConflictError, SensownikError
from sensownik.home import Home, home_folder
from sensownik.labels.agreement import outcome, settlement
from sensownik.labels.label import SKIP, Label, Verdict, author_name, renumbered, stamp, tidy
from sensownik.wordnet import Catalog, Wordnet
from sensownik.wordnet.names import SenseName, Word

FORMAT_VERSION = 1
SETTLED = "This disagreement has been settled or changed elsewhere. Look at it again."
_SCHEMA = """
CREATE TABLE changes (
    id INTEGER PRIMARY KEY, author TEXT NOT NULL, made TEXT NOT NULL, summary TEXT NOT NULL, undone TEXT
);
CREATE TABLE labels (
    id INTEGER PRIMARY KEY, change INTEGER NOT NULL REFERENCES changes,
    lemma TEXT NOT NULL, pos TEXT NOT NULL, language TEXT NOT NULL,
    key TEXT NOT NULL, left_text TEXT NOT NULL, word TEXT NOT NULL, right_text TEXT NOT NULL,
    source TEXT NOT NULL, start INTEGER NOT NULL,
    verdict TEXT NOT NULL, wordnet TEXT, unit TEXT, synset TEXT, sense TEXT, gloss TEXT,
    author TEXT NOT NULL, automatic INTEGER NOT NULL, settles INTEGER NOT NULL, made TEXT NOT NULL
);
CREATE INDEX labels_by_word ON labels (lemma, pos, language)
"""
_STANDING = "FROM labels JOIN changes ON changes.id = change WHERE undone IS NULL"


class Change(NamedTuple):
    """One step that can be undone: a label, an oracle's run, an import or a mapping."""

    id: int
    author: str
    made: str
    summary: str


class Labels:
    def __init__(self, home: Home = None) -> None:
        remedy = "Keep the file. Restore a copy of it, or move it away and import an export."
        self._database = Database(home_folder(home) / "labels.sqlite", FORMAT_VERSION, _SCHEMA, remedy)
        self._catalog = Catalog(home)

    def wordnets(self) -> Callable[[str], Wordnet | None]:
        """Opens the wordnets that labels name, each once, if they are still installed."""
        return cache(lambda name: self._catalog.open(name) if name in self._catalog.names() else None)

    def words(self) -> list[Word]:
        with self._database.reading() as db:
            query = f"SELECT DISTINCT lemma, pos, language {_STANDING} ORDER BY 1, 2, 3"
            return list(map(Word._make, db.execute(query)))

    def of(self, word: Word | None = None) -> list[Label]:
        """The labels that stand, of one word or of all: each author's last on each context."""
        with self._database.reading() as db:
            return _standing(db, word)

    def at(self, keys: Iterable[str]) -> list[Label]:
        """The same, of the contexts with some keys."""
        with self._database.reading() as db:
            return _standing(db, None, keys)

    def select(self, lemmas: Iterable[str] = (), by: str | None = None) -> list[Label]:
        """The same, of some lemmas in any letter case or of all, and of one author or of all."""
        labels, wanted = self.of(), {tidy(lemma).casefold() for lemma in lemmas}
        if missing := wanted - {label.word.lemma.casefold() for label in labels}:
            raise SensownikError(f"{min(missing)!r} has no labels. See: sensownik words")
        if by is not None and (by := tidy(by)) not in (authors := {label.author for label in labels}):
            raise SensownikError(
                f"No label is by {by!r}. The authors are: {', '.join(sorted(authors)) or 'none'}."
            )
        labels = [each for each in labels if not wanted or each.word.lemma.casefold() in wanted]
        return renumbered((each for each in labels if by in (None, each.author)), self.wordnets())

    def settle(self, lemmas: Sequence[str], prefer: str, author: str | None = None) -> int:
        """Decide each disagreement in which `prefer` has a label by that label. Returns how many."""
        theirs = {label.slot for label in self.select(lemmas, prefer)}
        disputed = (label for own in outcome(self.select(lemmas)).disputed for label in own)
        settling = [settlement(label, label.verdict, author) for label in disputed if label.slot in theirs]
        self.add(settling, author, f"settled {len(settling):,} disagreement(s) as {prefer} has them")
        return len(settling)

    def settle_one(self, seen: Sequence[Label], verdict: Verdict, author: str | None) -> None:
        """Decide the disagreement between the labels `seen`, unless it has changed since."""
        word, key = seen[0].word, seen[0].context.key
        with self._database.writing() as db:
            standing = [{each.made for each in own} for own in outcome(_standing(db, word, [key])).disputed]
            if standing != [{each.made for each in seen}]:
                raise ConflictError(SETTLED)
            _insert(db, [settlement(seen[0], verdict, author)], author, f"{word.lemma}: settled as {verdict}")

    def add(self, labels: Sequence[Label], author: str | None, summary: str) -> int | None:
        """Commit labels as one change by `author`, and return its id."""
        if not labels:
            return None
        with self._database.writing() as db:
            return _insert(db, labels, author, summary)

    def put(self, label: Label, replaces: str | None = None) -> int | None:
        """Commit one label. `Study.label` explains `replaces`."""
        with self._database.writing() as db:
            old = next(
                (each for each in _standing(db, label.word, [label.context.key]) if each.slot == label.slot),
                None,
            )
            if old and label.verdict == SKIP:
                return None
            if (
                old
                and old.verdict != SKIP
                and old.meaning != label.meaning
                and replaces not in (None, old.made)
            ):
                raise ConflictError(
                    f"{old.author} has labelled this context as {old.name} elsewhere, and that was kept. "
                    "Look at it, and label again to replace it.",
                    old.made,
                )
            return _insert(db, [label], label.author, f"{label.word.lemma}: {label.verdict}")

    def revise(
        self, decide: Callable[[list[Label]], list[Label]], author: str | None, summary: Callable[[int], str]
    ) -> int:
        """Commit what `decide` makes of the standing labels, with no change between. Returns how many."""
        with self._database.writing() as db:
            if labels := decide(_standing(db, None)):
                _insert(db, labels, author, summary(len(labels)))
        return len(labels)

    def history(self) -> list[Change]:
        """The changes that stand, the last first."""
        with self._database.reading() as db:
            query = "SELECT id, author, made, summary FROM changes WHERE undone IS NULL ORDER BY id DESC"
            return list(map(Change._make, db.execute(query)))

    def only_label(self, change: int) -> Label | None:
        """The label of a change that has just one."""
        with self._database.reading() as db:
            rows = db.execute("SELECT * FROM labels WHERE change = ? LIMIT 2", [change]).fetchall()
        return _label(rows[0]) if len(rows) == 1 else None

    def undo(self, change: int | None = None, author: str | None = None) -> Change:
        """Take back a change: by default, the last that `author` made."""
        column, value = ("author", author_name(author)) if change is None else ("id", str(change))
        with self._database.writing() as db:
            last = f"SELECT max(id) FROM changes WHERE undone IS NULL AND {column} = ?"
            query = f"UPDATE changes SET undone = ? WHERE id = ({last}) RETURNING id, author, made, summary"
            rows = db.execute(query, [stamp(), value]).fetchall()
        if not rows:
            which = f"by {value}" if change is None else value
            raise SensownikError(f"There is no change {which} to undo. See: sensownik labels history")
        return Change(*rows[0])


def _standing(db: sqlite3.Connection, word: Word | None, keys: Iterable[str] | None = None) -> list[Label]:
    query, values = f"SELECT labels.* {_STANDING}", [*(word or ())]
    query += " AND lemma = ? AND pos = ? AND language = ?" * bool(word)
    if keys is not None:
        query += " AND labels.key IN (SELECT value FROM json_each(?))"
        values.append(json.dumps(list(keys)))
    labels = map(_label, db.execute(f"{query} ORDER BY labels.id", values))
    return list({label.slot: label for label in labels}.values())


def _label(row: Sequence[Any]) -> Label:
    context = Context(row[6], row[7], row[8], Source(row[9]), row[10]).keyed(row[5])
    verdict = SenseName(*row[12:17]) if row[11] == "sense" else row[11]
    return Label(Word(*row[2:5]), context, verdict, row[17], bool(row[18]), bool(row[19]), row[20])


def _insert(db: sqlite3.Connection, labels: Sequence[Label], author: str | None, summary: str) -> int | None:
    row = [author_name(author), stamp(), summary]
    change = db.execute("INSERT INTO changes VALUES (NULL, ?, ?, ?, NULL)", row).lastrowid
    db.executemany(
        f"INSERT INTO labels VALUES (NULL{', ?' * 20})", [(change, *_row(each)) for each in labels]
    )
    return change


def _row(label: Label) -> tuple[object, ...]:
    context, verdict = label.context, label.verdict
    return (
        *label.word,
        *(context.key, context.left, context.word, context.right, context.source.name, context.start),
        *((verdict, *[None] * 5) if isinstance(verdict, str) else ("sense", *verdict)),
        *(label.author, label.automatic, label.settles, label.made),
    )
