"""`sensownik tag`."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from sensownik import formats
from sensownik.api import load
from sensownik.cli.options import with_settings
from sensownik.cli.terminal import (
    EncodingOption,
    InputFormatOption,
    WordnetOption,
    say,
    show_notice,
    showing_progress,
)
from sensownik.document import Document, RawText, Sentence
from sensownik.errors import SensownikError
from sensownik.files import plain_name
from sensownik.formats import OUTPUT_FORMATS, InputFile
from sensownik.formats.inputs import STANDARD_INPUT, check_options
from sensownik.formats.outputs import format_of, require_explainable
from sensownik.progress import Progress, silent
from sensownik.settings import make_settings


@with_settings
def tag(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE|DIR|-]...",
            help="Raw text, CCL, CoNLL-U or UKB contexts. By default, standard input.",
        ),
    ] = None,
    text: Annotated[str | None, typer.Option("--text", "-t", help="Tag this text.")] = None,
    wordnet: WordnetOption = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file, or a folder/ for one file an input."),
    ] = None,
    format_: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            metavar="NAME",
            help=f"{', '.join(OUTPUT_FORMATS)}. By default, as -o's suffix says.",
        ),
    ] = None,
    ranking: Annotated[
        bool, typer.Option("--ranking", help="List every candidate sense with its score.")
    ] = False,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = "utf-8",
    pin_labels: Annotated[
        bool, typer.Option("--pin-labels", help="Keep the senses that a gold CCL corpus gives.")
    ] = False,
    *,
    chosen: dict[str, Any],
) -> None:
    """Give each word of a text its sense."""
    if text is not None and paths:
        raise SensownikError("Give either files or --text. Put a text of several words in quotes.")
    if text is None and not paths and sys.stdin.isatty():
        raise SensownikError('There is nothing to tag. Name a file, or pass --text "Mam zamek w kurtce."')
    if text is not None and text.encode(errors="ignore").decode() != text:
        raise SensownikError("--text is not UTF-8. Set the terminal to UTF-8, or put the text in a file.")
    check_options(input_format, encoding)
    if format_ is not None:
        format_ = formats.check_format(format_)
    files, skipped = formats.find_inputs(paths or [STANDARD_INPUT]) if text is None else ([], [])
    jobs = _plan(files, output, format_)
    written = {format_ or (format_of(target) if target else "table") for target in jobs}
    if make_settings(**chosen).explain:
        require_explainable(written)
    with showing_progress() as progress:
        tagger = load(wordnet, progress=progress, **chosen)
    show_notice(tagger.wordnet)
    if skipped:
        say(f"Passed over {len(skipped):,} file(s), such as {skipped[0]}. Name them to tag them.")

    def items(inputs: list[InputFile], progress: Progress) -> Iterator[RawText | Sentence]:
        if text is not None:
            yield RawText(Document("text"), [text])
        for file in inputs:
            progress("Tagging", places[file] / len(files) if len(files) > 1 else None)
            yield from formats.read(file.path, input_format, encoding, pin_labels)

    places = {file: place for place, file in enumerate(files)}
    with showing_progress() as progress:
        for target, inputs in jobs.items():
            sentences = tagger.tag(items(inputs, progress if target and sys.stderr.isatty() else silent))
            if target is None:
                sys.stdout.buffer.writelines(
                    formats.render(sentences, tagger.wordnet, format_ or "table", ranking=ranking)
                )
                sys.stdout.flush()
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                formats.write(sentences, tagger.wordnet, target, format_, ranking=ranking)


def _plan(
    files: list[InputFile], output: str | None, format_: str | None
) -> dict[Path | None, list[InputFile]]:
    """The inputs of each output. None is standard output."""
    jobs: dict[Path | None, list[InputFile]] = {}
    if output is None or output == "-":
        jobs[None] = files
    elif Path(output).is_dir() or output.endswith(("/", os.sep)):
        suffix = OUTPUT_FORMATS[format_ or "table"].suffixes[0]
        if not files:
            jobs[Path(output, "text" + suffix)] = []
        for file in files:
            target = Path(output, plain_name(file.relative).with_suffix(suffix))
            if target in jobs:
                raise SensownikError(
                    f"{jobs[target][0].path} and {file.path} would both be written to {target}. "
                    "Rename one, or write to a single file."
                )
            jobs[target] = [file]
    else:
        jobs[Path(output)] = files

    sources = {_identity(0 if file.path == STANDARD_INPUT else Path(file.path)): file.path for file in files}
    for destination in jobs:
        if (identity := _identity(destination or 1)) and identity in sources:
            raise SensownikError(
                f"{destination or 'Standard output'} is also the input {sources[identity]}, "
                "which would be lost. Write to another place."
            )
    return jobs


def _identity(file: Path | int) -> tuple[int, int] | None:
    """What two names of one ordinary file share, whatever links lead to it."""
    with suppress(OSError):
        if os.path.isfile(file):  # noqa: PTH113 - it may be a descriptor
            status = os.stat(file)  # noqa: PTH116
            return status.st_dev, status.st_ino
    return None
