"""The library's entry points. Each imports late what is slow to load."""

from sensownik.api.labels import export_labels, import_labels, map_labels, read_labels
from sensownik.api.learning import add_vectors, fit, forget, learn
from sensownik.api.lexcsd import add_corpus, entry, experiment, study
from sensownik.api.tagging import FIRST_WORDNET, add_wordnet, evaluate, load, open_wordnet, tag

__all__ = [
    "FIRST_WORDNET",
    "add_corpus",
    "add_vectors",
    "add_wordnet",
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
    "read_labels",
    "study",
    "tag",
]
