"""Writes tagged sentences in the format that a user names."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sensownik.document import Sentence
from sensownik.errors import SensownikError
from sensownik.files import plain_name, replacing
from sensownik.formats.ccl import write_ccl
from sensownik.formats.conllu import write_conllu
from sensownik.formats.jsonl import write_jsonl
from sensownik.formats.table import write_table
from sensownik.formats.ukb import write_ukb, write_ukb_contexts
from sensownik.wordnet import Wordnet


class OutputFormat(NamedTuple):
    writer: Callable[[Iterable[Sentence], Wordnet, bool], Iterator[str] | Iterator[bytes]]
    suffixes: tuple[str, ...]


OUTPUT_FORMATS = {
    "table": OutputFormat(write_table, (".table",)),
    "jsonl": OutputFormat(write_jsonl, (".jsonl", ".ndjson", ".json")),
    "ccl": OutputFormat(write_ccl, (".xml", ".ccl")),
    "conllu": OutputFormat(write_conllu, (".conllu", ".conll")),
    "ukb": OutputFormat(write_ukb, (".ukb",)),
    "ukb-contexts": OutputFormat(write_ukb_contexts, (".ctx",)),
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
    """The output in UTF-8, piece by piece. With `ranking`, it lists every candidate."""
    pieces = OUTPUT_FORMATS[check_format(format)].writer(sentences, wordnet, ranking)
    return (piece.encode() if isinstance(piece, str) else piece for piece in pieces)


def write(
    sentences: Iterable[Sentence],
    wordnet: Wordnet,
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    ranking: bool = False,
) -> None:
    """Write UTF-8 to `path`, which is replaced only once all is written."""
    pieces = render(sentences, wordnet, format or format_of(Path(path)), ranking=ranking)
    with replacing(Path(path)) as stream:
        stream.writelines(pieces)
