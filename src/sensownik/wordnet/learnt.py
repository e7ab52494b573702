"""What is learnt for a wordnet after it is compiled. It is keyed to the store's rows, so it lives there."""

import json
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from sensownik.arrays import Array, ArrayFolder, save_arrays
from sensownik.errors import SensownikError
from sensownik.files import replacing, stamp_of
from sensownik.wordnet.store import Wordnet

FORMAT_VERSION = 1
VECTORS, CORPUS = "vectors", "corpus"
COMMANDS = {VECTORS: "wordnet vectors", CORPUS: "learn", "blend": "fit", "neural": "fit --method neural"}
"""The command that makes each kind. A fit goes by the name of its method."""


def in_words(sources: Mapping[str, str]) -> list[str]:
    """What `Learnt.sources` gives, for people to read."""
    phrases = {VECTORS: "word vectors from", CORPUS: "learnt from"}
    return [f"{phrases.get(kind, f'{kind} fitted to')} {source}" for kind, source in sources.items()]


class Stored(NamedTuple):
    header: Mapping[str, Any]
    arrays: Mapping[str, Array]


class Learnt:
    """A kind is a JSON header that names a folder of arrays. Replacing the header commits a change."""

    def __init__(self, wordnet: Wordnet) -> None:
        self._root = wordnet.folder / "learnt"

    @property
    def stamp(self) -> tuple[int, ...]:
        """It changes with any kind."""
        return stamp_of(self._root)

    def sources(self) -> dict[str, str]:
        """What each kind that there is was made from."""
        return {kind: header["source"] for kind in COMMANDS if (header := self._header(kind))}

    def headers(self) -> list[dict[str, Any] | None]:
        """They differ if anything that was learnt does, as each names a folder of its own."""
        return list(map(self._header, COMMANDS))

    def load(self, kind: str) -> Stored | None:
        header = self._header(kind)
        return (
            Stored(header, ArrayFolder(self._root / header["folder"], self._remedy(kind))) if header else None
        )

    def save(self, kind: str, stored: Stored) -> None:
        folder = self._root / f"{kind}-{secrets.token_hex(4)}"
        header = {**stored.header, "format_version": FORMAT_VERSION, "folder": folder.name}
        self._root.mkdir(exist_ok=True)
        with FileLock(self._root / ".lock"):
            folder.mkdir()
            try:
                save_arrays(folder, stored.arrays)
                with replacing(self._root / f"{kind}.json") as file:
                    file.write(json.dumps(header, indent=1).encode())
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
            self._tidy(kind, folder)

    def remove(self, kind: str) -> None:
        if not (self._root / f"{kind}.json").exists():
            raise SensownikError(f"There is nothing to forget: {COMMANDS[kind]} has not run on this wordnet.")
        with FileLock(self._root / ".lock"):
            (self._root / f"{kind}.json").unlink()
            self._tidy(kind, None)

    def _tidy(self, kind: str, kept: Path | None) -> None:
        for folder in self._root.glob(f"{kind}-*"):
            if folder != kept:
                shutil.rmtree(folder, ignore_errors=True)

    def _remedy(self, kind: str) -> str:
        return f"Run sensownik {COMMANDS[kind]} again, or with --forget."

    def _header(self, kind: str) -> dict[str, Any] | None:
        path = self._root / f"{kind}.json"
        try:
            header = json.loads(path.read_bytes())
            if (version := header["format_version"]) != FORMAT_VERSION:
                raise SensownikError(
                    f"{path} has format version {version}, and this release reads version {FORMAT_VERSION}. "
                    "Upgrade Sensownik."
                )
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError) as error:
            raise SensownikError(f"{path} is damaged. {self._remedy(kind)}") from error
        return header
