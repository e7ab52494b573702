"""Small tables, as users type them or save them from a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, dropwhile, islice
from pathlib import Path

from sensownik.errors import SensownikError
from sensownik.files import LINE_END, file_lines

_OPENING = 20  # lines in which the separator and the names of the columns are looked for
_FORMULA = re.compile(r"'*\s*[-=+@]")
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"(?:[^"\t]++|"")*+"(?![^\t\n])')


def table_rows(path: Path, *columns: str) -> Iterator[tuple[int, list[str]]]:
    """For a table of ids: the line number and the trimmed cells of each row that has data.

    Empty rows, # comments and a title are left out.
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


def header_naming(*columns: str) -> re.Pattern[str]:
    """Finds the line that has a cell for each pattern in `columns`. Its group is the separator."""
    wanted = "".join(rf"""(?=(?:.*[\t;,])?[ "]*(?:{column})[ "]*(?:[\t;,]|$))""" for column in columns)
    return re.compile(rf"(?im)^{wanted}[^\t;,\n]*([\t;,])")


def records(
    text: str,
    name: str,
    header: re.Pattern[str],
    needs: str,
    synonyms: Mapping[str, str],
    any_of: Collection[str] = (),
) -> Iterator[tuple[int, dict[str, str]]]:
    """For a table of text: the line number of each row, and its cells as they stand, by lower-case column.

    Quotes are plain text between tabs, unless the names of the columns are quoted too, or every quote is
    where a spreadsheet would put it.
    `needs` says in words what `header` looks for, and that one of the columns `any_of` must be there too.
    """
    text = LINE_END.sub("\n", text)
    if not (found := header.search(text, 0, 10_000)):
        raise SensownikError(f"{name}: no line at the top names the columns. They must include {needs}.")
    table = text[found.start() :]
    quoted = found[1] != "\t" or table.startswith('"') or '"' not in _QUOTED_CELL.sub("", table)
    rows = csv.reader(
        io.StringIO(table),
        delimiter=found[1],
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    above = text.count("\n", 0, found.start())
    try:
        columns = [unicodedata.normalize("NFC", column.strip().lower()) for column in next(rows)]
        columns = [synonyms.get(column, column) for column in columns]
        if any_of and set(any_of).isdisjoint(columns):
            raise csv.Error(f"the columns must include {needs}")
        for cells in rows:
            if any(map(str.strip, cells[len(columns) :])):
                raise csv.Error(f"there are {len(cells)} cells under {len(columns)} columns")
            if any(map(str.strip, cells)):
                row = dict.fromkeys(columns, "") | dict(zip(columns, cells, strict=False))
                yield above + rows.line_num, row
    except csv.Error as error:
        raise SensownikError(f"{name}, line {above + rows.line_num}: {error}. Mend the table.") from error


def cell(row: Mapping[str, str], column: str) -> str:
    """A cell of `records` that holds a name or an id. Empty if there is no such column."""
    return unicodedata.normalize("NFC", row.get(column, "").strip())


def for_spreadsheet(rows: Iterable[Iterable[str]], separator: str) -> str:
    """A cell that a spreadsheet would take for a formula gets an apostrophe in front."""
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows(["'" * bool(_FORMULA.match(each)) + each for each in row] for row in rows)
    return stream.getvalue()


def unguarded(text: str) -> str:
    """A cell less the apostrophe that `for_spreadsheet` gave it."""
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text
