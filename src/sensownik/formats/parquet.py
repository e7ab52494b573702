"""A row a token: Parquet, and the table behind a data frame."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sensownik.arrays import Array, owners, pointers
from sensownik.document import POS_OF_UPOS, Document, Sentence, in_batches
from sensownik.formats.rows import OUR_PARQUET
from sensownik.formats.sheet import Sheet
from sensownik.wordnet import Wordnet

_BATCH = 30_000  # tokens
_ROW_GROUP = 200_000
_TEXT = pa.string()
_RANKING = pa.field("ranking", pa.list_(pa.struct({"sense": _TEXT, "synset": _TEXT, "score": pa.float64()})))
_COLUMNS = {
    "doc": _TEXT,
    "sentence": pa.int64(),
    "position": pa.int32(),
    "text": _TEXT,
    "start": pa.int64(),
    "end": pa.int64(),
    "lemma": _TEXT,
    "pos": _TEXT,
    "tag": _TEXT,
    "sense": _TEXT,
    "synset": _TEXT,
    "confidence": pa.float64(),
    "span": pa.list_(pa.int32()),
    "by": _TEXT,
    "concepts": pa.list_(_TEXT),
    "annotations": pa.map_(_TEXT, _TEXT),
    "wordnet": _TEXT,
}


def _schema(ranking: bool) -> Any:
    schema = pa.schema(_COLUMNS, {OUR_PARQUET: "1"})
    return schema.append(_RANKING) if ranking else schema


def token_table(sentences: Sequence[Sentence], wordnet: str, ranking: bool) -> Any:
    """The tokens of whole documents."""
    return _Numberer()(_table(list(filter(None, sentences)), wordnet, ranking, None))


def _table(sentences: Sequence[Sentence], wordnet: str, ranking: bool, document: Document | None) -> Any:
    """`sentence` is 0 in the first of a document, and else 1. `document` is that of the sentence before."""
    bounds = pointers(map(len, sentences))
    owner, size = owners(np.diff(bounds)), int(bounds[-1])
    columns: dict[str, Any] = {}

    def place(name: str, rows: Sequence[int] | Array, values: Any) -> None:
        """A column that is null but in `rows`."""
        index = np.full(size, -1)
        index[np.asarray(rows, np.int64)] = np.arange(len(rows))
        columns[name] = pa.array(values, _schema(True).field(name).type).take(pa.array(index, mask=index < 0))

    def flat(lists: Iterable[Iterable[Any]]) -> list[Any]:
        return list(chain.from_iterable(lists))

    readings, choices = flat(each.readings for each in sentences), [each.choices for each in sentences]
    texts, lemmas, tags, parts = zip(*readings, strict=True) if readings else [()] * 4
    documents = [document, *(each.document for each in sentences)]
    placed = list(zip(bounds.tolist(), choices, strict=False))
    rows = [first + position for first, own in placed for position in own.positions]
    senses, pos = flat(own.senses for own in choices), list(map(POS_OF_UPOS.get, parts))
    for row, sense in zip(rows, senses, strict=True):
        pos[row] = sense.pos
    columns |= {
        "doc": pa.array([each.document.name for each in sentences], _TEXT).take(owner),
        "sentence": np.array([a is b for a, b in pairwise(documents)], np.int64)[owner],
        "position": np.arange(size) - bounds[owner],
        "text": texts,
        "start": flat(each.starts for each in sentences),
        "end": flat(each.ends for each in sentences),
        "lemma": lemmas,
        "pos": pos,
        "tag": tags,
        "wordnet": pa.repeat(wordnet, size),
    }
    place("sense", rows, [sense.name for sense in senses])
    place("synset", rows, [sense.synset for sense in senses])
    place("concepts", rows, [sense.concepts or None for sense in senses])
    place("confidence", rows, np.rint(np.array(flat(own.confidences for own in choices)) * 10_000) / 10_000)
    sparse: dict[str, dict[int, Any]] = {
        "span": {first + at: span for first, own in placed for at, span in own.spans.items()},
        "by": {first + at: own.by[at] for first, own in placed if own.by for at in own.positions},
        "annotations": {
            first + at: list(extra.items())
            for (first, _), sentence in zip(placed, sentences, strict=True)
            if sentence.original
            for at, extra in enumerate(sentence.original.annotations())
            if extra
        },
    }
    for name, values in sparse.items():
        place(name, list(values), list(values.values()))
    if ranking:
        ranked = (each for own in choices for each in own.rankings())
        place(
            "ranking", rows, [[(sense.name, sense.synset, score) for sense, score in each] for each in ranked]
        )
    return pa.table(columns, _schema(ranking))


class _Numberer:
    """Numbers the sentences of each document from 0, in tables that come in order."""

    def __init__(self) -> None:
        self._last = -1

    def __call__(self, table: Any) -> Any:
        opens = table["position"].to_numpy() == 0
        counted = self._last + np.cumsum(opens)
        restarts = opens & (table["sentence"].to_numpy() == 0)
        numbers = counted - np.maximum.accumulate(np.where(restarts, counted, 0))
        self._last = numbers[-1] if len(numbers) else self._last
        return table.set_column(table.column_names.index("sentence"), "sentence", [numbers])


def write_batches(
    sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool, sheet: Sheet
) -> Iterator[bytes]:
    """Arrow streams, each after its length. They can be laid end to end, which Parquet files cannot."""
    document = sheet.document
    for batch in filter(None, in_batches(filter(None, sentences), _BATCH)):
        table, sink = _table(batch, wordnet.name, ranking, document), io.BytesIO()
        options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        with pa.ipc.new_stream(sink, table.schema, options=options) as stream:
            stream.write_table(table)
        yield sink.tell().to_bytes(8) + sink.getvalue()
        document = batch[-1].document


def _batches(blocks: Iterable[bytes]) -> Iterator[Any]:
    held = bytearray()
    for block in blocks:
        held += block
        while len(held) >= (stop := 8 + int.from_bytes(held[:8])):
            yield pa.ipc.open_stream(bytes(held[8:stop])).read_all()
            del held[:stop]


class _Tap(io.RawIOBase):
    """A file whose content is taken away as it is written."""

    def __init__(self) -> None:
        self._held: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._held.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        held, self._held = self._held, []
        return b"".join(held)


def finish(blocks: Iterable[bytes], ranking: bool) -> Iterator[bytes]:
    """The Parquet file of what `write_batches` gave. Its bytes do not depend on the sizes of the batches."""
    tap, held = _Tap(), _schema(ranking).empty_table()
    repeated = [name for name, type_ in _COLUMNS.items() if type_ in (_TEXT, pa.float64(), pa.int32())]
    rising = dict.fromkeys(("sentence", "start", "end"), "DELTA_BINARY_PACKED")
    options = {"compression": "zstd", "use_dictionary": repeated, "column_encoding": rising}
    with pq.ParquetWriter(tap, held.schema, write_statistics=["doc", "wordnet"], **options) as writer:
        for table in map(_Numberer(), _batches(blocks)):
            held = pa.concat_tables([held, table])
            while len(held) >= _ROW_GROUP:
                writer.write_table(held[:_ROW_GROUP].combine_chunks())
                held = held[_ROW_GROUP:]
                yield tap.drain()
        if len(held):
            writer.write_table(held.combine_chunks())
    yield tap.drain()
