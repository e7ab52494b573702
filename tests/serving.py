"""The real server, as a process of its own."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager


@contextmanager
def serving(home, *options, **environment):
    """Yields the process and the address that it printed."""
    command = [sys.executable, "-m", "sensownik", "serve", "--port", "0", "--author", "Ala", *options]
    environment = os.environ | {"SENSOWNIK_HOME": str(home)} | environment
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as log,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.terminate()
            process.wait(30)
            log.seek(0)
            print(said := log.read())
    assert "Traceback" not in said
