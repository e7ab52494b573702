"""One output, as its parts come in. A file grows as a draft, from which a bad input can be taken back."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import asdict
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, Any

from sensownik.batch.job import Job, Written
from sensownik.batch.plan import Target
from sensownik.files import compressed, make_durable, naming, plain_name, replacing
from sensownik.formats import OUTPUT_FORMATS
from sensownik.formats.sheet import Joiner

_BLOCK = 1 << 22


def draft_of(target: Target, folder: Path) -> Path:
    return folder / f"{target.files.start}.part"


class Output:
    """`state` is what `checkpoint` gave in an earlier run, or empty. `folder` is where drafts are kept."""

    def __init__(self, target: Target, job: Job, folder: Path | None, state: dict[str, Any]) -> None:
        self._path, self._job, self._format = target.path, job, OUTPUT_FORMATS[job.format]
        self._draft = draft_of(target, folder) if folder and not target.is_stream else None
        self._direct = not (self._draft or self._format.finish)
        self._file: IO[bytes]
        with self._naming():
            if self._draft:
                self._file = self._draft.open("r+b" if state else "w+b")
            else:
                self._file = self._stream() if self._direct else tempfile.TemporaryFile()  # noqa: SIM115
        self._joiner = Joiner()
        self._start: dict[str, Any] = state.get("start") or self._mark()
        if state:
            self._return_to(state["now"])

    def _naming(self) -> AbstractContextManager[None]:
        return naming(self._path, self._draft) if self._path else nullcontext()

    def _stream(self) -> IO[bytes]:
        sys.stdout.flush()
        return self._path.open("wb") if self._path else sys.stdout.buffer

    def _mark(self) -> dict[str, Any]:
        return {"size": 0 if self._direct else self._file.tell(), "joiner": asdict(self._joiner)}

    def _return_to(self, mark: dict[str, Any]) -> None:
        self._file.seek(mark["size"])
        self._file.truncate()
        self._joiner = Joiner(mark["joiner"]["opened"], dict(mark["joiner"]["counts"]))

    def begin_input(self) -> None:
        self._start = self._mark()

    def add(self, written: Written) -> None:
        content = self._joiner(written.content, written.gaps)
        with self._naming():
            self._file.write(compressed(content, self._job.compression) if written.gaps.mark else content)

    def take_back_input(self) -> bool:
        """Returns whether that could be done: what a stream has had is gone."""
        if not self._direct:
            with self._naming():
                self._return_to(self._start)
        return not self._direct

    def checkpoint(self) -> dict[str, Any]:
        with self._naming():
            make_durable(self._file) if self._draft else self._file.flush()
        return {"start": self._start, "now": self._mark()}

    def finish(self, whole: bool) -> Path | None:
        """Returns where it went. One that lacks an input never replaces a file, and goes beside it."""
        path = self._path
        if self._draft and path and not whole and path.exists():
            path = _beside(path)
        with self._naming():
            if ending := self._format.ending(self._job.tagger.wordnet, self._joiner.opened):
                self._file.write(compressed(ending.encode(), self._job.compression))
            self._file.flush()
            if self._draft and path:
                path.parent.mkdir(parents=True, exist_ok=True)
                self._publish(self._draft, path)
            elif self._format.finish:
                with self._stream() if path else nullcontext(self._stream()) as stream:
                    stream.writelines(self._finished())
                    stream.flush()
        self.discard()
        return path

    def _finished(self) -> Iterator[bytes]:
        assert self._format.finish is not None
        self._file.seek(0)
        return self._format.finish(iter(partial(self._file.read, _BLOCK), b""), self._job.ranking)

    def _publish(self, draft: Path, path: Path) -> None:
        """It gets the rights of the file that it replaces, or goes beside."""
        if self._format.finish:
            draft = draft.with_name(f"finished{path.suffix}")
            with naming(path, draft), replacing(draft) as file:
                file.writelines(self._finished())
        else:
            make_durable(self._file)
        self._file.close()
        if self._path and self._path.exists():
            shutil.copymode(self._path, draft)
        shutil.move(draft, path.resolve())

    def close(self) -> None:
        """The draft stays, for a run that takes it up."""
        if self._path or not self._direct:
            with suppress(OSError):  # a full disk has been reported already
                self._file.close()

    def discard(self) -> None:
        self.close()
        if self._draft:
            self._draft.unlink(missing_ok=True)


def _beside(path: Path) -> Path:
    """A name that no file has."""
    stem = plain_name(path).stem
    names = (f"{stem}.incomplete{f'-{number}' * (number > 1)}{path.name[len(stem) :]}" for number in count(1))
    return next(each for each in map(path.with_name, names) if not os.path.lexists(each))
