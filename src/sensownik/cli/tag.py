"""`sensownik tag`."""

import sys
from typing import IO, Annotated, Any

import typer

from sensownik import formats
from sensownik.api import load
from sensownik.api.tagging import planned
from sensownik.batch.plan import Plan
from sensownik.cli.completion import among
from sensownik.cli.options import with_settings
from sensownik.cli.terminal import (
    EncodingOption,
    IdColumnOption,
    InputFormatOption,
    SchedulerOption,
    TextColumnOption,
    WordnetOption,
    WorkersOption,
    counted,
    say,
    show_notice,
    showing_progress,
)
from sensownik.errors import SensownikError
from sensownik.formats import OUTPUT_FORMATS, ReadOptions
from sensownik.formats.inputs import STANDARD_INPUT
from sensownik.formats.rows import Columns
from sensownik.home import home_folder
from sensownik.progress import silent
from sensownik.tagged import TaggedText
from sensownik.wordnet import Wordnet


@with_settings
def tag(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE|DIR|-]...",
            help="Raw text, CCL, CoNLL-U, JSONL, Parquet or UKB contexts. By default, standard input.",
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
            autocompletion=among(OUTPUT_FORMATS),
        ),
    ] = None,
    ranking: Annotated[
        bool, typer.Option("--ranking", help="List every candidate sense with its score.")
    ] = False,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = "utf-8",
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    pin_labels: Annotated[
        bool, typer.Option("--pin-labels", help="Keep the senses that a gold CCL corpus gives.")
    ] = False,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    *,
    chosen: dict[str, Any],
) -> None:
    """Give each word of a text its sense. After an interruption, the same command resumes."""
    if text is not None and paths:
        raise SensownikError("Give either files or --text. Put a text of several words in quotes.")
    if text is None and not paths and sys.stdin.isatty():
        raise SensownikError('There is nothing to tag. Name a file, or pass --text "Mam zamek w kurtce."')
    if text is not None and text.encode(errors="ignore").decode() != text:
        raise SensownikError("--text is not UTF-8. Set the terminal to UTF-8, or put the text in a file.")
    options = ReadOptions(input_format, encoding, pin_labels, Columns(text_column, id_column))
    plan, skipped = planned((paths or [STANDARD_INPUT]) if text is None else [], output, format_, chosen)
    printed = plan.targets[0].path is None
    if printed and plan.format == "parquet" and sys.stdout.isatty():
        raise SensownikError("Parquet is not for a terminal. Name a file with -o.")
    with showing_progress() as progress:
        tagger = load(wordnet, progress=progress, **chosen)
    show_notice(tagger.wordnet)
    if text is not None:
        _write(tagger(text), tagger.wordnet, plan, ranking)
        return
    if skipped:
        say(f"Passed over {len(skipped):,} file(s), such as {skipped[0]}. Name them to tag them.")

    from sensownik.batch.run import run_plan  # it loads Numba, which other commands can do without

    with showing_progress() as progress:
        result = run_plan(
            plan,
            tagger,
            home_folder(None),
            options,
            ranking=ranking,
            workers=workers,
            scheduler=scheduler,
            progress=silent if printed and not _is_file(sys.stdout) else progress,
        )
    if result.failed and len(plan.files) == 1:
        raise SensownikError(result.failed[0])
    for message in result.failed:
        say(f"Error: {message}")
    if result.failed:
        moved = set(result.outputs) - {target.path for target in plan.targets}
        kept = "".join(f" {plan.targets[0].path} is as it was, and they are in {path}." for path in moved)
        raise SensownikError(
            f"{counted(len(result.failed), 'file')} could not be read. {result.done:,} of "
            f"{len(plan.files):,} were tagged.{kept}"
        )


def _is_file(stream: IO[str]) -> bool:
    """A bar would get in the way of a terminal's output, or of a pager's."""
    return stream.seekable() and not stream.isatty()


def _write(tagged: TaggedText, wordnet: Wordnet, plan: Plan, ranking: bool) -> None:
    if path := plan.targets[0].path:
        path.parent.mkdir(parents=True, exist_ok=True)
        formats.write(tagged.sentences, wordnet, path, plan.format, ranking=ranking)
    else:
        sys.stdout.buffer.writelines(formats.render(tagged.sentences, wordnet, plan.format, ranking=ranking))
        sys.stdout.flush()
