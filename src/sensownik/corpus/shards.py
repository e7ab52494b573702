"""A shard is two Parquet files: its tokens in order, and its distinct readings with where each occurs."""

import io
import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sensownik.arrays import Array, pointers
from sensownik.contexts import windows
from sensownik.document import Reading
from sensownik.errors import SensownikError
from sensownik.tape import Tape
from sensownik.text.spelling import bare_lemma, headword, normalise

FORMAT_VERSION = 1
FORM_KEYS, HEADWORD_KEYS = ("form_key",), ("headword_key",)
LEMMA_KEYS = ("lemma_key", *HEADWORD_KEYS)
_GROUPS = {"tokens": 1 << 16, "readings": 1 << 12}  # rows in a row group, the least that can be read
_MARGINS = "sensownik.margins"

Margins = list[tuple[int, int, int, int]]
"""For each part of a cut file: where its left context starts, it starts, it ends, and its right one ends."""


def search_key(text: str) -> str:
    return normalise(text).lower()


def pack_shard(tape: Tape, margins: Margins) -> dict[str, bytes]:
    """Its two files, by the ends of their names."""
    readings = tape.readings
    heads = [headword(reading).lower() for reading in readings]
    order = sorted(range(len(heads)), key=heads.__getitem__)  # which leaves the empty reading first
    ids, readings = np.argsort(order).astype(np.int32)[np.asarray(tape.ids)], [readings[at] for at in order]
    tokens = {"reading": ids, "start": np.asarray(tape.starts), "flags": np.asarray(tape.flags)}
    bounds = pointers(np.bincount(ids, minlength=len(readings))).astype(np.int32)
    index = {
        **dict(zip(Reading._fields, zip(*readings, strict=True), strict=True)),
        "form_key": [search_key(reading.text) for reading in readings],
        "lemma_key": [search_key(bare_lemma(reading.lemma)) for reading in readings],
        "headword_key": sorted(heads),
        "positions": pa.ListArray.from_arrays(bounds, np.argsort(ids, kind="stable").astype(np.int32)),
    }
    return {
        "tokens.parquet": _packed("tokens", tokens, "start", {_MARGINS: json.dumps(margins)}),
        "readings.parquet": _packed("readings", index, "positions.list.element", {}),
    }


def _packed(part: str, columns: dict[str, Any], rising: str, metadata: dict[str, str]) -> bytes:
    file = io.BytesIO()
    pq.write_table(
        pa.table(columns, metadata={"sensownik.format_version": str(FORMAT_VERSION), **metadata}),
        file,
        compression="lz4",
        use_dictionary=["tag", "upos", "flags"],
        column_encoding={rising: "DELTA_BINARY_PACKED"},
        write_page_checksum=True,
        row_group_size=_GROUPS[part],
    )
    return file.getvalue()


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

    def _rows(self, part: str, rows: Array, columns: Sequence[str]) -> tuple[Any, Callable[[Array], Array]]:
        """The row groups that have any of `rows`, and what turns a row into its place among those."""
        size = _GROUPS[part]
        groups = np.unique(rows // size)
        with self._open(part) as file:
            table = file.read_row_groups(groups.tolist(), columns)
        return table, lambda own: np.searchsorted(groups, own // size) * size + own % size

    def find(self, keys: Collection[str], columns: Sequence[str]) -> dict[str, set[int]]:
        """The numbers of the readings that have each of `keys` in any of `columns`."""
        found: dict[str, set[int]] = {}
        with self._open("readings") as file:
            groups = range(file.num_row_groups)
            if columns == HEADWORD_KEYS:  # they are in order, so a group's least and greatest rule most out
                place = file.schema.names.index(*columns)
                ranges = [file.metadata.row_group(group).column(place).statistics for group in groups]
                near = [
                    at
                    for at, own in enumerate(ranges)
                    if not own.has_min_max or any(own.min <= key <= own.max for key in keys)
                ]
                groups = range(near[0], near[-1] + 1) if near else range(0)
            table = file.read_row_groups(groups, columns)
        for column in table.combine_chunks().columns if groups else ():
            rows = pc.indices_nonzero(pc.is_in(column, pa.array(list(keys), pa.string())))
            for row, key in zip(rows.to_pylist(), column.take(rows).to_pylist(), strict=True):
                found.setdefault(key, set()).add(groups.start * _GROUPS["readings"] + row)
        return found

    def readings(self, numbers: Array) -> list[Reading]:
        table, place = self._rows("readings", numbers, Reading._fields)
        columns = (column.to_numpy().tolist() for column in table.take(place(numbers)).columns)
        return list(map(tuple.__new__, repeat(Reading), zip(*columns, strict=True)))  # quicker than Reading()

    def positions(self, numbers: Collection[int]) -> Array:
        """Where any of the readings occurs, in order."""
        rows = np.array(list(numbers), np.int64)
        table, place = self._rows("readings", rows, ["positions"])
        return np.sort(pc.list_flatten(table[0].take(place(rows))).to_numpy()).astype(np.int64)

    def whole(self) -> tuple[list[Reading], Array, Array, Array]:
        """The readings, and every token's reading, start and flags."""
        with self._open("tokens") as file:
            ids, starts, flags = (
                each.to_numpy() for each in file.read(["reading", "start", "flags"]).columns
            )
        return self.readings(np.arange(ids.max() + 1)), ids, starts, flags

    def widened(self, firsts: Array, stops: Array) -> tuple[Array, Array]:
        """How far the contexts of some documents reach: beyond their own rows, where they were cut."""
        with self._open("tokens") as file:
            margins = json.loads(file.metadata.metadata.get(_MARGINS.encode(), "[]"))
        for start, first, stop, end in margins:
            firsts, stops = np.where(firsts == first, start, firsts), np.where(stops == stop, end, stops)
        return firsts, stops

    def around(self, places: Array, first: Array, stop: Array, reach: int) -> list[Array]:
        """The `windows` of readings and of flags, and each place's start. Only their row groups are read."""
        edges = np.maximum(first, places - reach), np.minimum(stop - 1, places + reach)
        table, place = self._rows("tokens", np.concatenate(edges), ["reading", "start", "flags"])
        ids, starts, flags = (column.to_numpy() for column in table.columns)
        skipped = places - place(places)
        places, first, stop = places - skipped, first - skipped, stop - skipped
        return [*(windows(column, places, first, stop, reach) for column in (ids, flags)), starts[places]]
