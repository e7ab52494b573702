"""JSON Lines and Parquet as input: each row is a document, whose text is in one column."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import IO, Any, NamedTuple

from sensownik.document import Document, RawText
from sensownik.errors import SensownikError
from sensownik.files import file_blocks, lines

PARQUET_MAGIC = b"PAR1"
OUR_PARQUET = "sensownik.tokens"
"""The key in the metadata of the Parquet files that `tag` writes."""

_OUR_JSONL = re.compile(rb'\{"doc":"(?:[^"\\]|\\.)*+","wordnet":"[^"]*+","tokens":\[')
_USUAL = {"text": ("text", "tekst"), "id": ("id",)}
_LONGEST_FIELD = 300  # characters of a cell that is kept as metadata
_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can spell half of a character
_BATCH = 4_000_000  # bytes of Parquet rows that are read at once
MAX_ROW_GROUP = 4_000_000_000  # bytes of a Parquet row group's text column, unpacked


class Columns(NamedTuple):
    """The columns that a user named. With `fields`, the other short cells are a document's metadata."""

    text: str | None = None
    id: str | None = None
    fields: bool = False

    def find(self, role: str, names: Collection[str]) -> str | None:
        wanted = _USUAL[role] if (named := getattr(self, role)) is None else (named.strip().casefold(),)
        if named in names:
            return str(named)
        return next((name for each in wanted for name in names if name.strip().casefold() == each), None)

    def among(self, names: Collection[str], place: str) -> tuple[str, str | None]:
        text, id_ = self.find("text", names), self.find("id", names)
        if text is not None and (id_ is not None or self.id is None):
            return text, id_
        role, wanted = ("text", self.text or "text") if text is None else ("id", self.id)
        listed = ", ".join(repr(name[:40]) for name in list(names)[:20])
        raise SensownikError(
            f"{place}: there is no column {wanted!r}, only {listed or 'none'}. Name one with --{role}-column."
        )


def is_own_output(path: Path) -> bool:
    try:
        head = next(file_blocks(path), b"")
        if not head.startswith(PARQUET_MAGIC):
            return bool(_OUR_JSONL.match(head))
        import pyarrow.parquet as pq

        with path.open("rb") as file:
            return OUR_PARQUET.encode() in (pq.read_schema(file).metadata or {})
    except (SensownikError, OSError, ValueError):  # reading it will say what is wrong
        return False


def _already_tagged(name: str) -> SensownikError:
    return SensownikError(f"{name} is Sensownik's own output, which it does not read. Name the text itself.")


def read_jsonl(pieces: Iterable[str], name: str, columns: Columns) -> Iterator[RawText]:
    filled = (pair for pair in lines(pieces, name) if pair[1].strip())
    for row, (number, line) in enumerate(filled, 1):
        place = f"{name}, line {number}"
        try:
            if not isinstance(cells := json.loads(line, strict=False), dict):
                raise ValueError("it is no object")
        except (ValueError, RecursionError) as error:
            raise SensownikError(
                f"{place}: this is not JSON Lines ({getattr(error, 'msg', error)}). Write each document on "
                'one line, as in {"text": "…"}, or pass --input-format text.'
            ) from error
        if row == 1 and _OUR_JSONL.match(line.encode()):
            raise _already_tagged(name)
        yield _document(cells, *columns.among(cells, place), columns.fields, f"{name}#{row}", place)


def read_parquet(file: IO[bytes], name: str, columns: Columns) -> Iterator[RawText]:
    import pyarrow as pa  # it would slow every start
    import pyarrow.parquet as pq

    row = 0
    try:
        with pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False) as table:
            schema = table.schema_arrow
            if OUR_PARQUET.encode() in (schema.metadata or {}):
                raise _already_tagged(name)
            text, id_ = columns.among(schema.names, name)
            plain = [each.name for each in schema if columns.fields and not pa.types.is_nested(each.type)]
            wanted = list(dict.fromkeys([text, *([id_] if id_ else []), *plain]))
            for group in range(table.num_row_groups):
                facts = table.metadata.row_group(group)
                chunks = map(facts.column, range(facts.num_columns))
                size = sum(each.total_uncompressed_size for each in chunks if each.path_in_schema in wanted)
                if size > MAX_ROW_GROUP:
                    raise SensownikError(
                        f"{name}: a row group is past the limit of {MAX_ROW_GROUP // 10**9} GB. Write the "
                        "file again with smaller row groups."
                    )
                rows = min(max(_BATCH * facts.num_rows // max(size, 1), 1), 256)
                for batch in table.iter_batches(rows, [group], wanted, use_threads=False):
                    for cells in batch.to_pylist():
                        row += 1
                        yield _document(
                            cells, text, id_, columns.fields, f"{name}#{row}", f"{name}, row {row}"
                        )
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise SensownikError(
            f"{name}: this is not Parquet with UTF-8 text, or it is damaged or cut short ({error}). "
            "Copy or write it again."
        ) from error


def _document(
    cells: Mapping[str, Any], text: str, id_: str | None, fields: bool, name: str, place: str
) -> RawText:
    content = cells[text]
    if isinstance(content, bytes):  # Parquet's, from writers that do not mark text
        content = content.decode()
    elif content is None or content != content:  # pandas leaves NaN for a missing cell
        content = ""
    if not isinstance(content, str):
        raise SensownikError(
            f"{place}: {text!r} holds a {type(content).__name__}, and not text. Mend the row, or name "
            "another column with --text-column."
        )
    others = (pair for pair in cells.items() if pair[0] not in (text, id_)) if fields else ()
    metadata = {
        _whole(key).strip().lower(): shown
        for key, value in others
        if 0 < len(shown := _shown(value)) <= _LONGEST_FIELD
    }
    return RawText(Document((id_ and _shown(cells[id_], True)) or name, metadata=metadata), [_whole(content)])


def _shown(value: Any, anything: bool = False) -> str:
    """Empty for a missing cell and, unless `anything`, for a list and the like."""
    if value is None or value != value or not (anything or isinstance(value, str | int | float | date)):
        return ""
    return _whole(value.decode(errors="replace") if isinstance(value, bytes) else str(value)).strip()


def _whole(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)
