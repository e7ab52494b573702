"""The `sensownik` command: a thin shell over the library."""

import gc
import io
import signal
import sys
import warnings
from typing import Annotated

import typer

from sensownik.cli import (
    corpus,
    evaluate,
    experiment,
    induce,
    label,
    labels,
    learn,
    senses,
    serve,
    tag,
    wordnet,
)
from sensownik.cli.terminal import say
from sensownik.errors import SensownikError, explained
from sensownik.memo import LAZY_COLLECTOR

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(tag.tag)
app.command("eval")(evaluate.evaluate)
app.command()(senses.senses)
app.command()(serve.serve)
app.add_typer(wordnet.app, name="wordnet")
app.add_typer(corpus.app, name="corpus")
app.command()(learn.learn)
app.command()(learn.fit)
app.command()(induce.induce)
app.command()(label.label)
app.command()(induce.train)
app.command()(induce.words)
app.command()(experiment.experiment)
app.add_typer(labels.app, name="labels")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"sensownik {version('sensownik')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Tell which sense each word of a Polish text has."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    # Leave by an exception, so that half-written files are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    gc.set_threshold(*LAZY_COLLECTOR)
    warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
    try:
        app(prog_name="sensownik")
    except (SensownikError, OSError) as error:
        say(f"Error: {explained(error)}")
        sys.exit(1)
    except MemoryError:
        say("Error: Out of memory. Try fewer --workers, a smaller input, or no --context document.")
        sys.exit(1)
    finally:
        gc.freeze()  # spares the interpreter a last walk over all the caches
