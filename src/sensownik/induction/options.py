"""The names and limits of LexCSD's options."""

from collections.abc import Collection
from typing import NamedTuple

from sensownik.errors import SensownikError

AUTO, GAP = "auto", "gap"
CLASSIFIERS = {
    "table": "DT",
    "svm": "SVM",
    "forest": "RF",
    "adaboost": "AB",
    "1nn": "1-NN",
    "tree": "C4.5",
    "bayes": "NB",
}
"""Each with its heading in the paper's tables."""
CONTEXTS = 100_000
ENCODED_CONTEXTS = 3000
MAX_CONTEXTS = 300_000
MAX_CLUSTERS = 200


class Preset(NamedTuple):
    features: str
    classifier: str


PRESETS = {
    "default": Preset("rich", AUTO),
    "neural": Preset("encoder", "svm"),
    "paper": Preset("paper", "forest"),
}


def one_of(option: str, value: str, names: Collection[str]) -> str:
    if str(value).lower() not in names:
        raise SensownikError(f"There is no {option} {value!r}. Use {', '.join(names)}.")
    return value.lower()


def in_range(option: str, value: object, low: int, high: int, other: str = "") -> int:
    if isinstance(value, bool) or not str(value).isdecimal() or not low <= int(str(value)[:20]) <= high:
        raise SensownikError(f"{option} is {value!r}. Give a whole number from {low:,} to {high:,}{other}.")
    return int(str(value))


def cluster_count(clusters: int | str | None, senses: int) -> int | None:
    """None stands for the gap statistic, which also serves for a word with no sense."""
    if clusters is None:
        return min(2 * senses, MAX_CLUSTERS) or None
    return (
        None
        if str(clusters).lower() == GAP
        else in_range("clusters", clusters, 1, MAX_CLUSTERS, f", or {GAP}")
    )


def context_count(most: int | None, preset: str) -> int:
    default = ENCODED_CONTEXTS if preset == "neural" else CONTEXTS
    return default if most is None else in_range("max_contexts", most, 1, MAX_CONTEXTS)


def checked_seed(seed: int) -> int:
    return in_range("seed", seed, 0, 2**32)
