"""Sensownik tells which sense each word of a Polish text has. Start with `load`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sensownik.api import (
        add_corpus,
        add_vectors,
        add_wordnet,
        entry,
        evaluate,
        experiment,
        export_labels,
        fit,
        forget,
        import_labels,
        learn,
        load,
        map_labels,
        open_wordnet,
        study,
        tag,
    )
    from sensownik.contexts import Context
    from sensownik.corpus import Corpora
    from sensownik.disambiguation import Tagger
    from sensownik.document import Sentence, Token
    from sensownik.errors import ConflictError, SensownikError, SensownikWarning
    from sensownik.formats import write
    from sensownik.labels import Labels
    from sensownik.settings import Settings
    from sensownik.tagged import TaggedText
    from sensownik.wordnet import Catalog, Description, Sense, Wordnet, describe

__all__ = [
    "Catalog",
    "ConflictError",
    "Context",
    "Corpora",
    "Description",
    "Labels",
    "Sense",
    "SensownikError",
    "SensownikWarning",
    "Sentence",
    "Settings",
    "TaggedText",
    "Tagger",
    "Token",
    "Wordnet",
    "add_corpus",
    "add_vectors",
    "add_wordnet",
    "describe",
    "entry",
    "evaluate",
    "experiment",
    "export_labels",
    "fit",
    "forget",
    "import_labels",
    "learn",
    "load",
    "map_labels",
    "open_wordnet",
    "study",
    "tag",
    "write",
]

# The lightest first.
_MODULES = (
    "errors",
    "settings",
    "wordnet",
    "document",
    "tagged",
    "api",
    "labels",
    "contexts",
    "corpus",
    "formats",
    "disambiguation",
)


def __getattr__(name: str) -> Any:
    """Public names are imported on first use, so that importing the package does no work."""
    if name in __all__:
        modules = (import_module(f"{__name__}.{module}") for module in _MODULES)
        return next(getattr(module, name) for module in modules if hasattr(module, name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
