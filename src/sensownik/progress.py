"""How long jobs report what they are doing."""

from collections.abc import Callable

Progress = Callable[[str, float | None], None]
"""Called with the name of the current step and the share of it done, or None where that is unknown."""


def silent(step: str, done: float | None) -> None:
    """The `Progress` that reports nothing."""
