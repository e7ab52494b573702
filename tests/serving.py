"""Servers on loopback: the real one as a process of its own, and one to download a wordnet from."""

import hashlib
import http.server
import io
import os
import subprocess
import sys
import tempfile
import threading
import zipfile
from contextlib import contextmanager

from sensownik.wordnet.download import RELEASES


@contextmanager
def serving(home, *options, program=(sys.executable, "-m", "sensownik"), **environment):
    """Yields the process and the address that it printed."""
    command = [*program, "serve", "--port", "0", "--author", "Ala", *options]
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


@contextmanager
def downloading(source, monkeypatch):
    """`plwordnet` is a zip of `source`. Yields the class that answers."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.write(source, f"wordnet_work_4_5{source.suffix}")

    class Handler(http.server.BaseHTTPRequestHandler):
        status, body, length = 200, archive.getvalue(), len(archive.getvalue())

        def do_GET(self):
            self.send_response(self.status)
            self.send_header("Content-Length", str(self.length))
            self.end_headers()
            self.wfile.write(self.body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        url, digest = (
            f"http://127.0.0.1:{running.server_port}/content",
            hashlib.sha256(Handler.body).hexdigest(),
        )
        monkeypatch.setitem(RELEASES, "plwordnet", RELEASES["plwordnet"]._replace(url=url, sha256=digest))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        try:
            yield Handler
        finally:
            running.shutdown()
