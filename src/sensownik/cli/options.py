"""Gives a command a flag for each setting, and reads options that hold names and values."""

import inspect
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from sensownik.cli.completion import among
from sensownik.errors import SensownikError
from sensownik.settings import DEFAULTS, PRESETS, SPECS, Spec

_SPECS = {
    "preset": Spec("Method", "Settings that follow the paper, or UKB.", str, tuple(PRESETS)),
    "settings": Spec("Method", "A TOML file of settings. Flags override it.", Path),
    **SPECS,
}
_METAVARS = {str: "NAME", int: "N", float: "X", Path: "FILE", dict: "NAME=X"}
_TYPES: dict[type, Any] = {Path: str, dict: list[str]}
_WEIGHT = re.compile(r"\s*(.+?)\s*=\s*(\d*[.,]?\d+(?:[eE]-?\d+)?)\s*(?:[,;]|$)")


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces the parameter `chosen` with flags, and passes in it those that the user set.

    A setting that `command` has as a parameter of its own is left to it.
    """
    own = inspect.signature(command).parameters
    added = [name for name in _SPECS if name not in own]

    @wraps(command)
    def run(**arguments: Any) -> None:
        chosen = {name: value for name in added if (value := arguments.pop(name)) not in (None, [])}
        chosen |= {name: _weights(name, value) for name, value in chosen.items() if isinstance(value, list)}
        command(**arguments, chosen=chosen)

    parameters = [each for each in own.values() if each.name != "chosen"] + list(map(_parameter, added))
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _parameter(name: str) -> inspect.Parameter:
    spec, default = _SPECS[name], DEFAULTS.get(name)
    shown = "" if default in (None, {}) else f" Default: {str(default).lower()}."
    flag = name.replace("_", "-")
    option = typer.Option(
        f"--{flag}/--no-{flag}" if spec.kind is bool else f"--{flag}",
        help=spec.help + (f" One of {', '.join(spec.choices)}." if spec.choices else "") + shown,
        metavar=_METAVARS.get(spec.kind),
        show_default=False,
        autocompletion=among(spec.choices) if spec.choices else None,
        rich_help_panel=spec.group,
    )
    kind: Any = _TYPES.get(spec.kind, spec.kind)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


def _weights(name: str, values: list[str]) -> dict[str, float]:
    for value in values:
        if not value or _WEIGHT.sub("", value):
            raise SensownikError(f"--{name.replace('_', '-')} is {value!r}. Write it as NAME=0.5.")
    return {key: float(weight.replace(",", ".")) for each in values for key, weight in _WEIGHT.findall(each)}
