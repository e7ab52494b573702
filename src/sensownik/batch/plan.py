"""Which input goes to which output."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sensownik.errors import SensownikError
from sensownik.files import File, plain_name
from sensownik.formats import OUTPUT_FORMATS, InputFile, check_format
from sensownik.formats.inputs import STANDARD_INPUT
from sensownik.formats.outputs import format_of


class Target(NamedTuple):
    path: Path | None
    """None is standard output."""
    files: range
    """The numbers of its inputs."""

    @property
    def is_stream(self) -> bool:
        """Unlike a file, it cannot be replaced."""
        return self.path is None or (self.path.exists() and not self.path.is_file())


class Plan(NamedTuple):
    files: list[InputFile]
    targets: list[Target]
    format: str


def make_plan(files: list[InputFile], output: File | None, format_: str | None) -> Plan:
    """With no files, there is one target, for a text that is given as it is."""
    format_, output = format_ and check_format(format_), output and os.fspath(output)
    if not output or output == "-":
        plan = Plan(files, [Target(None, range(len(files)))], format_ or "table")
    elif Path(output).is_dir() or str(output).endswith(("/", os.sep)):
        plan = Plan(files, _in_folder(files, Path(output), format_ or "table"), format_ or "table")
    else:
        plan = Plan(files, [Target(Path(output), range(len(files)))], format_ or format_of(Path(output)))
    sources = {_identity(0 if file.path == STANDARD_INPUT else Path(file.path)): file.path for file in files}
    for path, _ in plan.targets:
        if (identity := _identity(path or 1)) and identity in sources:
            raise SensownikError(
                f"{path or 'Standard output'} is also the input {sources[identity]}, "
                "which would be lost. Write to another place."
            )
    return plan


def _in_folder(files: list[InputFile], folder: Path, format_: str) -> list[Target]:
    suffix = OUTPUT_FORMATS[format_].suffixes[0]
    numbers: dict[Path, int] = {}
    for number, file in enumerate(files):
        path = folder / plain_name(file.relative).with_suffix(suffix)
        if numbers.setdefault(path, number) != number:
            raise SensownikError(
                f"{files[numbers[path]].path} and {file.path} would both be written to {path}. "
                "Rename one, or write to a single file."
            )
    targets = [Target(path, range(number, number + 1)) for path, number in numbers.items()]
    return targets or [Target(folder / f"text{suffix}", range(0))]


def _identity(file: Path | int) -> tuple[int, int] | None:
    """What two names of one ordinary file share, whatever links lead to it."""
    with suppress(OSError):
        if os.path.isfile(file):  # noqa: PTH113 - it may be a descriptor
            status = os.stat(file)  # noqa: PTH116
            return status.st_dev, status.st_ino
    return None
