"""Writes tagged sentences in the format that a user names."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sensownik.document import Sentence
from sensownik.errors import SensownikError
from sensownik.files import plain_name, replacing
from sensownik.formats.ccl_out import end_ccl, write_ccl
from sensownik.formats.conllu import write_conllu
from sensownik.formats.jsonl import write_jsonl
from sensownik.formats.sheet import Sheet
from sensownik.formats.table import write_table
from sensownik.formats.ukb import write_ukb, write_ukb_contexts
from sensownik.wordnet import Wordnet


class OutputFormat(NamedTuple):
    writer: Callable[[Iterable[Sentence], Wordnet, bool, Sheet], Iterator[str] | Iterator[bytes]]
    suffixes: tuple[str, ...]
    ending: Callable[[Wordnet, bool], str] = lambda wordnet, opened: ""
    finish: Callable[[Iterable[bytes], bool], Iterator[bytes]] | None = None
    """For a binary format whose parts cannot be laid end to end: makes the file of what `writer` gave."""
    has_offsets: bool = False
    quotes_neighbours: bool = False
    """The writer needs the senses of the sentences on either side of a part."""

    def pieces(
        self, sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool, sheet: Sheet
    ) -> Iterator[bytes]:
        written = self.writer(sentences, wordnet, ranking, sheet)
        return (piece.encode() if isinstance(piece, str) else piece for piece in written)


def _write_parquet(
    sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool, sheet: Sheet
) -> Iterator[bytes]:
    from sensownik.formats.parquet import write_batches  # PyArrow would slow every start

    return write_batches(sentences, wordnet, ranking, sheet)


def _finish_parquet(blocks: Iterable[bytes], ranking: bool) -> Iterator[bytes]:
    from sensownik.formats.parquet import finish

    return finish(blocks, ranking)


OUTPUT_FORMATS = {
    "table": OutputFormat(write_table, (".table",)),
    "jsonl": OutputFormat(write_jsonl, (".jsonl", ".ndjson", ".json"), has_offsets=True),
    "ccl": OutputFormat(write_ccl, (".xml", ".ccl"), end_ccl),
    "conllu": OutputFormat(write_conllu, (".conllu", ".conll")),
    "parquet": OutputFormat(_write_parquet, (".parquet", ".pq"), finish=_finish_parquet, has_offsets=True),
    "ukb": OutputFormat(write_ukb, (".ukb",)),
    "ukb-contexts": OutputFormat(write_ukb_contexts, (".ctx",), quotes_neighbours=True),
}


def format_of(path: Path) -> str:
    """The format that a file's suffix stands for. Any other suffix gets the table."""
    suffix = plain_name(path).suffix.lower()
    return next((name for name, format_ in OUTPUT_FORMATS.items() if suffix in format_.suffixes), "table")


def check_format(format: str) -> str:
    if format.lower() not in OUTPUT_FORMATS:
        raise SensownikError(f"There is no output format {format!r}. Use {', '.join(OUTPUT_FORMATS)}.")
    return format.lower()


def require_explainable(formats: Iterable[str]) -> None:
    if set(formats) - {"table", "jsonl"}:
        raise SensownikError("Only the table and JSONL hold explanations. Use --format jsonl.")


def render(
    sentences: Iterable[Sentence], wordnet: Wordnet, format: str, *, ranking: bool = False
) -> Iterator[bytes]:
    """The output, piece by piece. With `ranking`, it lists every candidate."""
    chosen, sheet = OUTPUT_FORMATS[check_format(format)], Sheet()

    def pieces() -> Iterator[bytes]:
        yield from chosen.pieces(sentences, wordnet, ranking, sheet)
        if ending := chosen.ending(wordnet, sheet.opened):
            yield ending.encode()

    return chosen.finish(pieces(), ranking) if chosen.finish else pieces()


def write(
    sentences: Iterable[Sentence],
    wordnet: Wordnet,
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    ranking: bool = False,
) -> None:
    """Write to `path`, which is replaced only once all is written. Text is UTF-8."""
    pieces = render(sentences, wordnet, format or format_of(Path(path)), ranking=ranking)
    with replacing(Path(path)) as stream:
        stream.writelines(pieces)
