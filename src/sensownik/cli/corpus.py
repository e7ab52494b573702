"""`sensownik corpus`."""

import sys
from collections import Counter
from typing import Annotated

import orjson
import typer

from sensownik.api import add_corpus
from sensownik.cli.completion import corpora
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
    show,
    showing_progress,
)
from sensownik.contexts import Context
from sensownik.corpus import Corpora, Corpus
from sensownik.corpus.metadata import pairs
from sensownik.errors import SensownikError
from sensownik.formats.table import printable

app = typer.Typer(no_args_is_help=True, help="Add, list, search and remove corpora.")

SourceOption = Annotated[
    list[str] | None,
    typer.Option(metavar="TEXT", help="Only documents with this in their name. * is anything. Repeatable."),
]
WhereOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FIELD=VALUE", help="Only documents with genre=press or date=1990..1999. Repeatable."
    ),
]
_VALUES = 8  # of a field, in a listing


def _summary(corpus: Corpus) -> str:
    _, documents, tokens = corpus.counts
    return (
        f"{counted(tokens, 'token')} in {counted(documents, 'document')} ({corpus.language})"
        + ", unfinished" * corpus.unfinished.exists()
    )


@app.command()
def add(
    name: Annotated[str, typer.Argument(help="A new corpus, or one to add to.", autocompletion=corpora)],
    paths: Annotated[
        list[str], typer.Argument(metavar="FILE|DIR...", help="Raw text, CCL, CoNLL-U, JSONL or Parquet.")
    ],
    genre: Annotated[str | None, typer.Option(help="The genre of all these files.")] = None,
    date: Annotated[str | None, typer.Option(help="Their date: 1992-01-24, 1992-01 or 1992.")] = None,
    meta: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=VALUE", help="Any other field. Repeatable.")
    ] = None,
    metadata: Annotated[
        str | None, typer.Option(metavar="FILE", help="A table with a file column, and one for each field.")
    ] = None,
    wordnet: WordnetOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = "utf-8",
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Analyse files and store them. After an interruption, the same command goes on from where it was."""
    fields = {key: values[-1] for key, values in pairs("--meta", meta).items()}
    with showing_progress() as progress:
        added = add_corpus(
            name,
            *paths,
            wordnet=wordnet,
            metadata=fields | {key: value for key, value in (("genre", genre), ("date", date)) if value},
            metadata_file=metadata,
            input_format=input_format,
            encoding=encoding,
            text_column=text_column,
            id_column=id_column,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    if added.passed_over:
        say(f"Passed over {counted(len(added.passed_over), 'file')}, such as {added.passed_over[0]}.")
    for message in added.failed:
        say(f"Error: {message}")
    if name in Corpora().names():
        outcomes = {"Added": added.new, "Replaced": added.replaced, "Already had": added.known}
        done = "".join(f"{verb} {counted(number, 'file')}. " for verb, number in outcomes.items() if number)
        show(f"{done}{name} has {_summary(Corpora().open(name))}.")
    if added.failed:
        raise SensownikError(f"{counted(len(added.failed), 'file')} could not be added. Mend and add again.")


@app.command("list")
def list_() -> None:
    """List the corpora, with the commonest values of their fields."""
    stored = Corpora().all()
    for corpus in stored:
        try:
            show(f"{corpus.name}  {_summary(corpus)}")
            sources = corpus.sources()
        except SensownikError as error:
            show(f"{corpus.name}  {error}")
            continue
        for key in sorted({key for source in sources for key in source.metadata}):
            values = Counter(source.metadata[key] for source in sources if key in source.metadata)
            common = ", ".join(f"{value} ({count:,})" for value, count in values.most_common(_VALUES))
            many = len(values) > _VALUES
            show(
                f"  {key}: {min(values)} to {max(values)}"
                if many and key == "date"
                else f"  {key}: {common}{', …' * many}"
            )
    if not stored:
        say("There is no corpus. Add one with: sensownik corpus add NAME FILE...")


@app.command()
def search(
    name: Annotated[str, typer.Argument(help="The corpus.", autocompletion=corpora)],
    query: Annotated[list[str], typer.Argument(help="A lemma, a form or a phrase.")],
    by: Annotated[str | None, typer.Option(metavar="lemma|form", help="By default, either matches.")] = None,
    source: SourceOption = None,
    where: WhereOption = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, metavar="N", help="0 shows all.")] = 50,
    width: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Characters a side.")] = 40,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """Print a concordance."""
    corpus = Corpora().open(name)
    found = corpus.search(
        " ".join(query), by=by, source=source or (), where=pairs("--where", where), limit=limit or None
    )
    if as_json:
        sys.stdout.buffer.writelines(map(_json_line, found))
    else:
        widest = max((len(context.word) for context in found), default=0)
        for context in found:
            left, right = printable(context.left.strip())[-width:], printable(context.right.strip())[:width]
            show(
                f"{left:>{width}}  {printable(context.word):^{widest}}  {right:{width}}  {place_of(context)}"
            )
    sys.stdout.flush()
    more = f", of which {len(found):,} shown. --limit 0 shows all" * (len(found) < found.total)
    say(f"{counted(found.total, 'hit')}{more}.")


def place_of(context: Context) -> str:
    fields = ", ".join(context.source.metadata.values())
    return printable(f"{context.source.name}:{context.start}" + f" ({fields})" * bool(fields))


def _json_line(context: Context) -> bytes:
    line = {name: getattr(context, name) for name in ("left", "word", "right", "start")}
    line |= {"source": context.source.name, "metadata": context.source.metadata}
    return orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)


@app.command()
def remove(name: Annotated[str, typer.Argument(autocompletion=corpora)]) -> None:
    """Delete a corpus. Its source files, and all labels and word models, stay."""
    Corpora().remove(name)
    show(f"Removed {name}.")
