"""What is known of a document beyond its text: where that comes from, and filters on it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from sensownik.contexts import Source
from sensownik.document import Sentence
from sensownik.errors import SensownikError
from sensownik.files import decode, file_blocks, plain_name
from sensownik.formats.conllu import ConlluOriginal
from sensownik.tables import cell, header_naming, records

Wanted = str | Iterable[str]
"""A pattern, or several of which any will do."""

_COMMENT = re.compile(r"#\s*(?:meta::([\w-]+)|(?:newdoc\s+)?(genre|date|author|title))\s*=\s*(.*\S)", re.I)
_FILE_COLUMNS = ("file", "filename", "path", "plik")
_YEAR_FIRST = re.compile(r"(\d{3,4})(?:[-./](\d\d?)(?:[-./](\d\d?))?)?(?:[ T]\d\d?:\d\d\S*)?")
_DAY_FIRST = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold()


def _iso_date(text: str) -> str | None:
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day = found.groups()
    elif found := _DAY_FIRST.fullmatch(text):
        day, month, year = found.groups()
    else:
        return None
    valid = 1 <= int(month or 1) <= 12 and 1 <= int(day or 1) <= 31
    return "-".join([year.zfill(4), *(part.zfill(2) for part in (month, day) if part)]) if valid else None


def checked(metadata: Mapping[str, object], place: str = "") -> dict[str, str]:
    """Lower-case fields, no empty values, and the date in the one form that sorts."""
    clean = {
        _folded(key): unicodedata.normalize("NFC", str(value).strip().encode(errors="replace").decode())
        for key, value in metadata.items()
    }
    if date := clean.get("date"):
        if (iso := _iso_date(date)) is None:
            raise SensownikError(f"{place}The date is {date!r}. Write it as 1992-01-24, 1992-01 or 1992.")
        clean["date"] = iso
    return {key: value for key, value in clean.items() if key and value}


def own_metadata(first: Sentence) -> dict[str, str]:
    """What the comments of a CoNLL-U document's first sentence say, or the other cells of a row."""
    comments = first.original.comments if isinstance(first.original, ConlluOriginal) else []
    found = {(each[1] or each[2]).lower(): each[3] for each in map(_COMMENT.match, comments) if each}
    found |= {_folded(key): unicodedata.normalize("NFC", own) for key, own in first.document.metadata.items()}
    return found | ({"date": iso} if (iso := _iso_date(found.get("date", ""))) else {})


def read_table(path: Path, files: Sequence[str]) -> list[dict[str, str]]:
    """The metadata of each of `files`. A row names a file or a folder by any end of its path."""
    text = "".join(decode(file_blocks(path), str(path)))
    header, synonyms = header_naming("|".join(_FILE_COLUMNS)), dict.fromkeys(_FILE_COLUMNS, "file")
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for line, row in records(text, str(path), header, "file, and a field such as genre", synonyms):
        name = PurePosixPath(_folded(cell(row, "file")).replace("\\", "/")).parts
        own = checked(row | {"file": ""}, f"{path}, line {line}: ")
        if rows.setdefault(name, own) != own:
            raise SensownikError(f"{path}, line {line}: {cell(row, 'file')} has an earlier row. Keep one.")
    found = [
        {key: value for name in _names(file) for key, value in rows.get(name, {}).items()} for file in files
    ]
    if not any(found):
        raise SensownikError(
            f"{path}: no row names any of the files, such as {files[0]}. Check its file column."
        )
    return found


def _names(file: str) -> Iterable[tuple[str, ...]]:
    """The ways to name a file or its folders, the most general first."""
    path = Path(_folded(file))
    for each in (*reversed(path.parents), path.with_name(plain_name(path).stem), plain_name(path), path):
        yield from (each.parts[first:] for first in reversed(range(len(each.parts))))


def pairs(flag: str, values: list[str] | None) -> dict[str, list[str]]:
    """The values of a repeatable NAME=VALUE option, by name."""
    found: dict[str, list[str]] = {}
    for each in values or ():
        name, _, value = map(str.strip, each.partition("="))
        if not name or not value:
            raise SensownikError(f"{flag} is {each!r}. Write it as NAME=VALUE.")
        found.setdefault(name, []).append(value)
    return found


def source_filter(
    sources: Sequence[Source], names: Wanted, where: Mapping[str, Wanted]
) -> Callable[[Source], bool]:
    """A source passes if its name and each of the fields match one of their patterns."""
    parts = [f"*{pattern}*" for pattern in _patterns(names)]
    tests = {_folded(key): _patterns(value) for key, value in where.items()}
    known = {key for source in sources for key in source.metadata}
    if unknown := set(tests) - known:
        raise SensownikError(
            f"No document has the field {min(unknown)!r}. Theirs are: {', '.join(sorted(known)) or 'none'}."
        )
    if "date" in tests:
        ends = ((pattern.split("..") * 2)[:2] for pattern in tests["date"])
        tests["date"] = ["..".join(checked({"date": end}).get("date", "") for end in each) for each in ends]

    def passes(source: Source) -> bool:
        return (not parts or any(fnmatchcase(_folded(source.name), part) for part in parts)) and all(
            key in source.metadata and any(_matches(_folded(source.metadata[key]), each) for each in patterns)
            for key, patterns in tests.items()
        )

    return passes


def _patterns(wanted: Wanted) -> list[str]:
    """Only * and ? are special."""
    return [_folded(each).replace("[", "[[]") for each in ([wanted] if isinstance(wanted, str) else wanted)]


def _matches(value: str, pattern: str) -> bool:
    low, is_range, high = pattern.partition("..")
    if not is_range:
        return fnmatchcase(value, pattern)
    if (value + low + high).isdecimal():
        return int(low or value) <= int(value) <= int(high or value)
    return low <= value and value[: len(high)] <= high
