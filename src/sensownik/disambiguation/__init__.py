"""Scorers, and the tagger that gives each word its best-scoring sense."""

from sensownik.disambiguation.tagger import Tagger

__all__ = ["Tagger"]
