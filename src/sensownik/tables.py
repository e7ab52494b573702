"""Small tables of ids, as users type them or save them from a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path

from sensownik.errors import SensownikError
from sensownik.files import file_lines

_OPENING = 20  # lines in which the separator and the names of the columns are looked for


def table_rows(path: Path, *columns: str) -> Iterator[tuple[int, list[str]]]:
    """The line number and the trimmed cells of each row that is not empty, a # comment or a title.

    `columns` are patterns for the columns' names, of which two are required. If the table names its
    columns, a row has just those cells, in that order. Otherwise it has all, as they stand.
    """
    found = (pair for pair in file_lines(path) if pair[1].strip(' \t;,"') and not pair[1].startswith("#"))
    opening = list(islice(found, _OPENING))
    common = (each for each in "\t;," if 2 * sum(each in line for _, line in opening) >= len(opening))
    separator = next(common, " ")

    def split(pair: tuple[int, str]) -> tuple[int, list[str]]:
        line = unicodedata.normalize("NFC", pair[1]).rstrip(f"{separator} ")
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise SensownikError(f"{path}, line {pair[0]}: {error}. Mend the line.") from error
        return pair[0], [cell.strip() for cell in cells]

    first, rest = list(map(split, opening)), map(split, found)
    for above, (_, names) in enumerate(first, 1):
        places = [
            next((at for at, name in enumerate(names) if re.fullmatch(column, name, re.IGNORECASE)), None)
            for column in columns
        ]
        if None not in places[:2] and places[0] != places[1]:
            for number, cells in chain(first[above:], rest):
                yield number, [cells[at] if at is not None and at < len(cells) else "" for at in places]
            return
    yield from chain(list(dropwhile(lambda row: len(row[1]) < 2, first)) or first, rest)
