"""Files that a browser sends. Their names are only ever labels: the server chooses where they lie."""

import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from sensownik.errors import SensownikError
from sensownik.files import file_blocks
from sensownik.progress import Progress
from sensownik.web.limits import MB

_LONGEST = 200  # bytes of a name


def bare_name(name: str) -> str:
    """The last part of a path, in any system's spelling. A long one keeps its end, which has the suffix."""
    name = re.split(r"[/\\:]", unicodedata.normalize("NFC", name))[-1]
    name = "".join(filter(str.isprintable, name)).encode()[-_LONGEST:].decode(errors="ignore")
    return name.strip(". ") or "upload"


class Uploads:
    """Each file in a folder of its own, as two may share a name."""

    def __init__(self, files: Iterable[tuple[str, IO[bytes]]]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="sensownik-upload-")
        self.paths: list[str] = []
        for number, (name, stream) in enumerate(files):
            path = Path(self._folder.name, str(number), bare_name(name))
            path.parent.mkdir()
            with path.open("xb") as file:
                shutil.copyfileobj(stream, file)
            self.paths.append(str(path))

    def unplaced(self, message: str) -> str:
        """A message that names the files as the user does."""
        return re.sub(rf"{re.escape(self._folder.name + os.sep)}\d+{re.escape(os.sep)}", "", message)

    def remove(self) -> None:
        self._folder.cleanup()


def require_within(paths: Sequence[str], most: int, progress: Progress) -> None:
    """A damaged file passes, as its reader names it and goes on to the others."""
    size = 0
    for done, path in enumerate(paths):
        progress("Reading the files", done / len(paths))
        try:
            for block in file_blocks(Path(path), 2 * most):
                if (size := size + len(block)) > most:
                    break
        except SensownikError:
            continue
        if size > most:
            raise SensownikError(
                f"Unpacked, this is past the limit of {most // MB:,} MB. Send it in smaller parts."
            )
