"""What is computed from a word's contexts and labels: its clusters, and its model for each wordnet."""

import hashlib
import json
import zipfile
from collections.abc import Mapping
from typing import Any, NamedTuple

from sensownik.arrays import Array, from_bytes, to_bytes
from sensownik.database import Database
from sensownik.errors import SensownikError
from sensownik.files import stamp_of
from sensownik.home import Home, home_folder
from sensownik.wordnet.names import Word

FORMAT_VERSION = 1
MODEL, CLUSTERS = "model", "clusters"
_SCHEMA = """
CREATE TABLE items (
    kind TEXT NOT NULL, wordnet TEXT NOT NULL, lemma TEXT NOT NULL, pos TEXT NOT NULL, language TEXT NOT NULL,
    header TEXT NOT NULL, arrays BLOB NOT NULL, PRIMARY KEY (kind, wordnet, lemma, pos, language)
)
"""
_ONE = "kind = ? AND wordnet = ? AND lemma = ? AND pos = ? AND language = ?"
_REMEDY = "Delete it, and run induce and train again. The labels are in another file."


class Packed(NamedTuple):
    header: dict[str, Any]
    arrays: Mapping[str, Array]


class WordStore:
    """Clusters serve any wordnet, so theirs is named by the empty string."""

    def __init__(self, home: Home = None) -> None:
        self._database = Database(home_folder(home) / "words.sqlite", FORMAT_VERSION, _SCHEMA, _REMEDY)

    @property
    def stamp(self) -> tuple[int, ...]:
        """It changes with any word's clusters or model."""
        return stamp_of(self._database.path)

    def headers(self, kind: str, wordnet: str = "") -> dict[Word, dict[str, Any]]:
        query = "SELECT lemma, pos, language, header FROM items WHERE kind = ? AND wordnet = ?"
        with self._database.reading() as db:
            return {Word(*word): json.loads(header) for *word, header in db.execute(query, [kind, wordnet])}

    def digest(self, kind: str, wordnet: str = "") -> str:
        """It differs if any of those items does."""
        query = "SELECT * FROM items WHERE kind = ? AND wordnet = ? ORDER BY lemma, pos, language"
        digest = hashlib.sha256()
        with self._database.reading() as db:
            for *fields, arrays in db.execute(query, [kind, wordnet]):
                digest.update(repr(fields).encode() + arrays)
        return digest.hexdigest()

    def header(self, kind: str, word: Word, wordnet: str = "") -> dict[str, Any]:
        """Empty if there is no such item."""
        with self._database.reading() as db:
            row = db.execute(f"SELECT header FROM items WHERE {_ONE}", [kind, wordnet, *word]).fetchone()
        return json.loads(row[0]) if row else {}

    def load(self, kind: str, word: Word, wordnet: str = "") -> Packed | None:
        with self._database.reading() as db:
            row = db.execute(
                f"SELECT header, arrays FROM items WHERE {_ONE}", [kind, wordnet, *word]
            ).fetchone()
        try:
            return Packed(json.loads(row[0]), from_bytes(row[1])) if row else None
        except (ValueError, zipfile.BadZipFile) as error:
            raise SensownikError(f"{self._database.path} is damaged at {word}. {_REMEDY}") from error

    def save(self, kind: str, word: Word, packed: Packed, wordnet: str = "") -> None:
        row = [kind, wordnet, *word, json.dumps(packed.header), to_bytes(packed.arrays)]
        with self._database.writing() as db:
            db.execute("INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def remove(self, kind: str, word: Word, wordnet: str = "") -> bool:
        with self._database.writing() as db:
            return db.execute(f"DELETE FROM items WHERE {_ONE}", [kind, wordnet, *word]).rowcount > 0
