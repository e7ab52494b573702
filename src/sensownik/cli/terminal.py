"""Messages and progress. Both go to standard error, so that output can be piped."""

import shlex
import shutil
import sys
import textwrap
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Annotated

import typer

from sensownik.cli.completion import among, wordnets
from sensownik.contexts import Context
from sensownik.errors import SensownikError
from sensownik.formats import INPUT_FORMATS
from sensownik.formats.table import printable
from sensownik.progress import Progress
from sensownik.wordnet import Wordnet

_PATIENCE = 0.7  # seconds before a job shows progress

WordnetOption = Annotated[
    str | None,
    typer.Option(
        "--wordnet",
        "-w",
        metavar="NAME",
        help="An installed wordnet other than the default.",
        autocompletion=wordnets,
    ),
]
PosOption = Annotated[str | None, typer.Option(metavar="n|v|a|r", help="The part of speech.")]
AuthorOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Who you are. By default SENSOWNIK_AUTHOR, or your login.")
]
InputFormatOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help=f"{', '.join(INPUT_FORMATS)}. By default, as the content says.",
        autocompletion=among(INPUT_FORMATS),
    ),
]
ForgetOption = Annotated[bool, typer.Option("--forget", help="Delete what this command stored before.")]
EncodingOption = Annotated[
    str,
    typer.Option(
        help="The encoding of text files. XML declares its own.",
        autocompletion=among(["utf-8", "cp1250", "iso-8859-2", "utf-16"]),
    ),
]
TextColumnOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The text of JSONL or Parquet rows. By default, text.")
]
IdColumnOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="What names a row. By default id, or else its number.")
]
WorkersOption = Annotated[int | None, typer.Option(min=1, metavar="N", help="By default, every core.")]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster. It may be a scheduler file.")
]


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def show(*lines: str) -> None:
    """Print results, in which there may be users' text."""
    for line in lines:
        print(printable(line))


def show_context(context: Context, remark: str) -> None:
    width = min(shutil.get_terminal_size().columns - 1, 110)
    text = "\n".join(
        textwrap.wrap(printable(str(context)), width, initial_indent="  ", subsequent_indent="  ")
    )
    word = printable(f"[{context.word}]")
    print(text.replace(word, typer.style(word, bold=True, reverse=True)) if sys.stdout.isatty() else text)
    show(f"  {remark}")


def ask(prompt: str) -> str | None:
    """A line of input, or None at its end."""
    try:
        answer = input(prompt).encode().decode("utf-8-sig").strip()
    except EOFError:
        answer = None
    except UnicodeError as error:
        raise SensownikError("The answer is not UTF-8. Set the terminal to UTF-8.") from error
    if answer is None or not sys.stdin.isatty():
        show(answer or "")
    return answer


def typed(lemma: str) -> str:
    """As it would stand in a command."""
    return lemma if lemma.replace("-", "").isalnum() else shlex.quote(lemma)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else noun + 's'}"


def show_notice(wordnet: Wordnet) -> None:
    if notice := wordnet.info.get("notice"):
        say(f"Wordnet {wordnet.name}: {notice}")


@contextmanager
def showing_progress(at_once: bool = False) -> Iterator[Progress]:
    """A bar on a terminal, unless the job is quick. With `at_once`, always, and elsewhere one line a step."""
    begin = time.monotonic() + (0 if at_once else _PATIENCE)
    current, draw = "", None

    def report(step: str, done: float | None) -> None:
        nonlocal current, draw
        if time.monotonic() < begin:
            return
        if sys.stderr.isatty():
            draw = draw or stack.enter_context(_bar())
            draw(step, done)
        elif at_once and step != current:
            say(f"{step}...")
        current = step

    with ExitStack() as stack:
        yield report


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import progress as rich
    from rich.console import Console

    text = rich.TextColumn("{task.description}", markup=False)
    columns = (text, rich.BarColumn(), rich.TaskProgressColumn(), rich.TimeElapsedColumn())
    with rich.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        tasks: dict[str, rich.TaskID] = {}

        def draw(step: str, done: float | None) -> None:
            if step not in tasks:
                if tasks:
                    bar.remove_task(tasks.popitem()[1])
                tasks[step] = bar.add_task(printable(step), total=None if done is None else 1)
            bar.update(tasks[step], completed=done)

        yield draw
