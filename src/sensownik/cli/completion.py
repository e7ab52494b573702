"""What the shell offers for an option's value."""

from collections.abc import Callable, Iterable

from sensownik.corpus import Corpora
from sensownik.wordnet import Catalog


def among(names: Iterable[str]) -> Callable[[], list[str]]:
    return lambda: list(names)


def wordnets() -> list[str]:
    return Catalog().names()


def corpora() -> list[str]:
    return Corpora().names()
