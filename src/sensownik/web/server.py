"""Listens on an address, and decides who may call."""

import gc
import ipaddress
import re
import secrets
import socket
import sys
import threading
from collections.abc import Callable, Sequence

import uvicorn

from sensownik.errors import SensownikError
from sensownik.web.app import create_app
from sensownik.web.guard import Access
from sensownik.web.workbench import Workbench


class Server:
    def __init__(
        self, bench: Workbench, host: str, port: int, names: Sequence[str], token: str | None
    ) -> None:
        """`names` are host names to answer to. They mean a proxy or a network, so they need a token too."""
        if token and not re.fullmatch(r"[A-Za-z0-9_-]{16,}", token):
            raise SensownikError(
                "SENSOWNIK_TOKEN needs 16 or more ASCII letters, digits, - and _. Set another."
            )
        self._bench, self._socket = bench, _listen(host.strip("[]"), port)
        address, port = self._socket.getsockname()[:2]
        own = ipaddress.ip_address(address)
        self.is_local = own.is_loopback
        token = token or (None if self.is_local and not names else secrets.token_urlsafe(24))
        known = {"localhost", host, *names, *(() if self.is_local else (socket.gethostname(),))}
        self._access = Access(frozenset(name.lower() for name in known), not self.is_local, token)
        shown = (
            socket.gethostname() if own.is_unspecified else f"[{address}]" if own.version == 6 else address
        )
        self.url = f"http://{shown}:{port}/" + (f"?token={token}" if token else "")

    def run(self, when_ready: Callable[[], object] | None = None) -> None:
        """Until a signal stops it. There is no access log, as addresses hold users' words."""
        sys.setswitchinterval(0.0005)  # a short request then waits less for a thread that tags a long text
        config = uvicorn.Config(
            create_app(self._bench, self._access),
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=5,
            ws="none",
        )
        gc.freeze()  # the collector would pause a request to walk over the loaded tagger
        if when_ready:
            threading.Thread(target=when_ready, daemon=True).start()
        try:
            uvicorn.Server(config).run([self._socket])
        finally:
            self._bench.jobs.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise SensownikError(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply's body waits 40 ms
    return listener
