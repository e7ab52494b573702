"""Wordnets: the source formats, the compiled store, and the user's collection of stores."""

from sensownik.wordnet.catalog import Catalog
from sensownik.wordnet.description import Description, describe, summarise
from sensownik.wordnet.references import find_senses
from sensownik.wordnet.store import Sense, Wordnet

__all__ = ["Catalog", "Description", "Sense", "Wordnet", "describe", "find_senses", "summarise"]
