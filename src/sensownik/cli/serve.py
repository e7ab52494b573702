"""`sensownik serve`."""

import os
import sys
import webbrowser
from typing import Annotated, Any

import typer

from sensownik.cli.options import with_settings
from sensownik.cli.terminal import AuthorOption, WordnetOption, say, showing_progress
from sensownik.settings import make_settings


@with_settings
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free one.")] = 8000,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS", help="Any but loopback needs a token: SENSOWNIK_TOKEN, or a new one."
        ),
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name that clients reach the server by. Repeatable."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="In a terminal, open the workbench in a browser.")] = True,
    wordnet: WordnetOption = None,
    author: AuthorOption = None,
    *,
    chosen: dict[str, Any],
) -> None:
    """Start the workbench and the HTTP API."""
    from sensownik.web.server import Server
    from sensownik.web.workbench import Workbench

    bench = Workbench(None, make_settings(**chosen), wordnet, author)
    server = Server(bench, host, port, allow_host or (), os.environ.get("SENSOWNIK_TOKEN"))
    with showing_progress() as progress:
        bench.warm_up(progress)
    print(server.url, flush=True)
    say("The workbench is at that address. Ctrl+C stops it.")
    if not server.is_local:
        say("The connection is not encrypted. Beyond a network that you trust, put an HTTPS proxy in front.")
    has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    server.run(
        (lambda: webbrowser.open(server.url)) if browser and sys.stdout.isatty() and has_screen else None
    )
