"""A cache that is as quick as a dict and cannot outgrow its limit."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

LAZY_COLLECTOR = (200_000, 20, 100)
"""Thresholds for processes of our own. At its default pace, the collector takes a seventh of the time."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """For a short step that makes many objects, in a process whose thresholds are not ours to set."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class Memo(dict[Key, Value]):
    """`memo[key]` is `compute(key)`. When full it starts again, and the common keys soon return."""

    def __init__(self, compute: Callable[[Key], Value], limit: int = 250_000) -> None:
        self._compute, self._limit = compute, limit

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._compute(key)
        return value
