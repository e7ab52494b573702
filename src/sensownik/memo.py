"""A cache that is as quick as a dict and cannot outgrow its limit."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

LAZY_COLLECTOR = (200_000, 20, 100)
"""Thresholds for processes of our own. At its default pace, the collector takes a seventh of the time."""


class Memo(dict[Key, Value]):
    """`memo[key]` is `compute(key)`. When full it starts again, and the common keys soon return."""

    def __init__(self, compute: Callable[[Key], Value], limit: int = 250_000) -> None:
        self._compute, self._limit = compute, limit

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._compute(key)
        return value
