"""The user's wordnets: one folder each under `SENSOWNIK_HOME/wordnets`, and which is the default."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from sensownik.errors import SensownikError
from sensownik.files import replacing, stamp_of
from sensownik.home import NAME, Home, home_folder
from sensownik.wordnet.store import METADATA, Wordnet

_OLD = ".old-"


class Catalog:
    """Changes take a lock and end in a rename, so a crash leaves the old state or the new."""

    def __init__(self, home: Home = None) -> None:
        self.home = home_folder(home)
        self._root = self.home / "wordnets"

    def names(self) -> list[str]:
        folders = (path.name.removeprefix(_OLD) for path in self._root.glob("*") if path.is_dir())
        return sorted(set(filter(NAME.fullmatch, folders)))

    def default(self) -> str | None:
        """The wordnet last added or chosen, while it is installed."""
        marker = self._root / ".default"
        name = marker.read_text("utf-8").strip() if marker.exists() else ""
        return name if self._place(name) else None

    def open(self, name: str) -> Wordnet:
        return Wordnet(self._folder(name), name)

    def stamp(self, name: str) -> tuple[int, ...]:
        """It changes when the wordnet is replaced."""
        return stamp_of(self._folder(name) / METADATA)

    def use(self, name: str) -> None:
        """Make `name` the default."""
        self.open(name)
        with replacing(self._root / ".default") as file:
            file.write(name.encode())

    def remove(self, name: str) -> None:
        self._folder(name)
        with self._changing() as scratch:
            self._folder(name).rename(scratch / "removed")

    @contextmanager
    def adding(self, name: str, replace: bool) -> Iterator[Path]:
        """An empty folder that becomes the wordnet `name` if the block ends without an error."""
        if not NAME.fullmatch(name):
            raise SensownikError(
                f"{name!r} cannot name a wordnet. Give --name up to 64 letters, digits, dots and hyphens."
            )
        with self._changing() as scratch:
            final, old, new = self._root / name, self._root / f"{_OLD}{name}", scratch / "new"
            if final.exists() and not replace:
                raise SensownikError(
                    f"There is a wordnet named {name!r} already. Choose another --name, or pass --replace."
                )
            new.mkdir()
            yield new
            if final.exists():
                final.rename(old)
            new.rename(final)

    def _place(self, name: str) -> Path | None:
        folders = (self._root / f"{prefix}{name}" for prefix in ("", _OLD) if NAME.fullmatch(name))
        return next(filter(Path.is_dir, folders), None)

    def _folder(self, name: str) -> Path:
        if (folder := self._place(name)) is None:
            raise SensownikError(
                f"There is no wordnet named {name!r}. Installed: {', '.join(self.names()) or 'none'}. "
                "Add one with: sensownik wordnet add SOURCE"
            )
        return folder

    @contextmanager
    def _changing(self) -> Iterator[Path]:
        """The lock, and a scratch folder on the same disk."""
        self._root.mkdir(parents=True, exist_ok=True)
        scratch = self._root / ".scratch"
        with FileLock(self._root / ".lock"):
            self._tidy(scratch)
            scratch.mkdir()
            try:
                yield scratch
            finally:
                self._tidy(scratch)

    def _tidy(self, scratch: Path) -> None:
        """Finish or undo what an earlier change left half done."""
        shutil.rmtree(scratch, ignore_errors=True)
        for old in self._root.glob(f"{_OLD}*"):
            final = old.with_name(old.name.removeprefix(_OLD))
            if final.exists():
                old.rename(scratch)
                shutil.rmtree(scratch, ignore_errors=True)
            else:
                old.rename(final)
