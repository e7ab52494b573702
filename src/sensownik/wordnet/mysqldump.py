"""Rows from the output of mysqldump or mariadb-dump, as a stream and with no server."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sensownik.errors import SensownikError

MAX_STATEMENT = 64 << 20  # the dump tools start a new statement after about 1 MB

_STRING = rb"'(?:[^'\\]++|\\.|'')*+'"
_COMMENT = rb"--(?=\s)[^\n]*+\n|#[^\n]*+\n|/\*.*?\*/"
_ROUTINES = rb"DELIMITER ;;.*?\nDELIMITER ;(?=\s)"
_GAP = re.compile(rb"(?:\s++|\xef\xbb\xbf|%s|%s)*+" % (_COMMENT, _ROUTINES), re.DOTALL)
_STATEMENT = re.compile(
    rb"""(?!DELIMITER )(?:[^;'"`/#-]++|%s|"(?:[^"\\]++|\\.)*+"|`[^`]*+`|%s|/(?!\*)|-(?!-\s))*+;"""
    % (_STRING, _COMMENT),
    re.DOTALL,
)
_TABLE = rb"(?:[`\"]?\w+[`\"]?\.)?[`\"]?(\w+)[`\"]?\s*"
_CREATE = re.compile(rb"CREATE\s+TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?" + _TABLE + rb"\(", re.IGNORECASE)
_COLUMN = re.compile(rb"(?:^|,)\s*[`\"](\w+)[`\"]\s+\w")
_INSERT = re.compile(
    rb"(?:INSERT|REPLACE)\s+(?:IGNORE\s+)?INTO\s+" + _TABLE + rb"(?:\(([^()]*)\)\s*)?VALUES", re.IGNORECASE
)
_VALUE = rb"\s*+((?:_binary |b)?%s|[^,()'\s]++)\s*+" % _STRING
_ESCAPE = re.compile(rb"\\(.)|''", re.DOTALL)
_ESCAPED = {b"0": b"\0", b"b": b"\b", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"Z": b"\x1a", None: b"'"}
_REMEDY = "Download or export the dump again."


def read_rows(
    blocks: Iterable[bytes], name: str, wanted: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, list[str]]]:
    """(table, values) for each row of the `wanted` tables, with the values of the named columns.

    Names are in lower case. A column whose name ends in `?` may be absent. NULL reads as an empty string.
    """
    layouts: dict[str, list[bytes]] = {}
    for line, statement in _statements(blocks, name):
        if created := _CREATE.match(statement):
            layouts[created[1].decode().lower()] = _COLUMN.findall(statement[created.end() :])
        elif (insert := _INSERT.match(statement)) and (table := insert[1].decode().lower()) in wanted:
            listed = re.findall(rb"\w+", insert[2]) if insert[2] else layouts.get(table, [])
            columns = [column.decode().lower() for column in listed]
            for column in wanted[table]:
                if column not in columns and not column.endswith("?"):
                    raise SensownikError(
                        f"{name}, line {line}: no column {column} is declared for the table {table}. "
                        "Use a dump of plWordNet 4 that has its CREATE TABLE statements."
                    )
            groups = {column: group for group, column in enumerate(columns, 1)}
            picks = [groups.get(column.rstrip("?")) for column in wanted[table]]
            pattern = re.compile(rb"\s*+\(%s\)\s*+[,;]" % b",".join([_VALUE] * len(columns)), re.DOTALL)
            position = insert.end()
            try:
                while position < len(statement):
                    if not (row := pattern.match(statement, position)):
                        raise ValueError(f"it should have {len(columns)} values")
                    yield table, [_text(row[pick]) if pick else "" for pick in picks]
                    position = row.end()
            except ValueError as error:
                line += statement.count(b"\n", 0, position + 1)
                if isinstance(error, UnicodeError):
                    raise SensownikError(
                        f"{name}, line {line}: this is not utf-8 text. Export the dump with "
                        "--default-character-set=utf8mb4."
                    ) from error
                raise SensownikError(
                    f"{name}, line {line}: a bad row of {table} ({error}). {_REMEDY}"
                ) from error


def _text(value: bytes) -> str:
    if value.endswith(b"'"):
        value = value[value.index(b"'") + 1 : -1]
        return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), value).decode()
    if value.startswith(b"0x"):
        return bytes.fromhex(value[2:].decode()).decode()
    return "" if value.upper() == b"NULL" else value.decode()


def _statements(blocks: Iterable[bytes], name: str) -> Iterator[tuple[int, bytes]]:
    """Each statement, without the comments before it, and the line that it starts on."""
    source = iter(blocks)
    buffer, position, line, more, locked = b"", 0, 1, True, False
    while True:
        gap = _GAP.match(buffer, position)
        assert gap is not None  # it can match nothing
        if statement := _STATEMENT.match(buffer, gap.end()):
            line += buffer.count(b"\n", position, gap.end())
            text, position = statement[0], statement.end()
            yield line, text
            line += text.count(b"\n")
            locked = text.startswith(b"LOCK TABLES") or (locked and not text.startswith(b"UNLOCK TABLES"))
        elif more:
            parts, size = [buffer[position:]], 0
            if len(parts[0]) > MAX_STATEMENT:
                raise SensownikError(
                    f"{name}, line {line}: a statement is over {MAX_STATEMENT >> 20} MB long. {_REMEDY}"
                )
            while more and size < max(len(parts[0]), 8 << 20):
                block = next(source, None)
                more = block is not None
                parts.append(b"\n" if block is None else block)
                size += len(parts[-1])
            buffer, position = b"".join(parts), 0
        elif locked or gap.end() < len(buffer):
            raise SensownikError(f"{name}, line {line}: the dump is cut short. {_REMEDY}")
        else:
            return
