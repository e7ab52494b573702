"""A shard is two Parquet files: its tokens in order, and its distinct readings with where each occurs."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sensownik.arrays import Array, pointers
from sensownik.contexts import Tape, windows
from sensownik.document import Reading
from sensownik.errors import SensownikError
from sensownik.files import replacing
from sensownik.text.spelling import bare_lemma, headword, normalise

FORMAT_VERSION = 1
FORM_KEYS, LEMMA_KEYS = ("form_key",), ("lemma_key", "headword_key")
_GROUP = 1 << 16  # tokens in a row group, which is the least that can be read


def search_key(text: str) -> str:
    return normalise(text).lower()


def write_shard(stem: Path, tape: Tape) -> None:
    ids, readings = np.asarray(tape.ids), tape.readings
    tokens = {"reading": ids, "start": np.asarray(tape.starts), "flags": np.asarray(tape.flags)}
    _write(f"{stem}.tokens.parquet", tokens, "start", row_group_size=_GROUP)
    bounds = pointers(np.bincount(ids, minlength=len(readings))).astype(np.int32)
    index = {
        **dict(zip(Reading._fields, zip(*readings, strict=True), strict=True)),
        "form_key": [search_key(reading.text) for reading in readings],
        "lemma_key": [search_key(bare_lemma(reading.lemma)) for reading in readings],
        "headword_key": [headword(reading).lower() for reading in readings],
        "positions": pa.ListArray.from_arrays(bounds, np.argsort(ids, kind="stable").astype(np.int32)),
    }
    _write(f"{stem}.readings.parquet", index, "positions.list.element")


def _write(path: str, columns: dict[str, Any], rising: str, **options: Any) -> None:
    table = pa.table(columns, metadata={"sensownik.format_version": str(FORMAT_VERSION)})
    with replacing(Path(path)) as file:
        pq.write_table(
            table,
            file,
            compression="zstd",
            use_dictionary=["tag", "upos", "flags"],
            column_encoding={rising: "DELTA_BINARY_PACKED"},
            write_page_checksum=True,
            **options,
        )


@dataclass
class Shard:
    _stem: Path
    _remedy: str

    @contextmanager
    def _open(self, part: str) -> Iterator[Any]:
        path = f"{self._stem}.{part}.parquet"
        try:
            with pq.ParquetFile(path, page_checksum_verification=True) as file:
                yield file
        except (OSError, pa.ArrowException) as error:
            raise SensownikError(f"{path} is missing or damaged. {self._remedy}") from error

    @cached_property
    def _index(self) -> Any:
        with self._open("readings") as file:
            return file.read()

    def find(self, keys: Collection[str], columns: Collection[str]) -> dict[str, set[int]]:
        """The numbers of the readings that have each of `keys` in any of `columns`."""
        found: dict[str, set[int]] = {}
        for column in map(self._index.column, columns):
            rows = pc.indices_nonzero(pc.is_in(column, pa.array(list(keys), pa.string())))
            for row, key in zip(rows.to_pylist(), column.take(rows).to_pylist(), strict=True):
                found.setdefault(key, set()).add(row)
        return found

    def readings(self, numbers: Array) -> list[Reading]:
        return list(map(Reading, *(self._index[name].take(numbers).to_pylist() for name in Reading._fields)))

    def positions(self, numbers: Collection[int]) -> Array:
        """Where any of the readings occurs, in order."""
        lists = self._index["positions"].take(np.array(list(numbers), np.int64))
        return np.sort(pc.list_flatten(lists).to_numpy()).astype(np.int64)

    def around(self, places: Array, first: Array, stop: Array, reach: int) -> list[Array]:
        """The `windows` of readings and of flags, and each place's start. Only their row groups are read."""
        edges = np.maximum(first, places - reach), np.minimum(stop - 1, places + reach)
        groups = np.unique(np.concatenate(edges) // _GROUP)
        with self._open("tokens") as file:
            ids, starts, flags = (
                column.to_numpy() for column in file.read_row_groups(groups.tolist()).columns
            )
        skipped = (places // _GROUP - np.searchsorted(groups, places // _GROUP)) * _GROUP
        places, first, stop = places - skipped, first - skipped, stop - skipped
        return [*(windows(column, places, first, stop, reach) for column in (ids, flags)), starts[places]]
