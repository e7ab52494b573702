"""Analysed text in Parquet shards, and searches in it."""

from sensownik.corpus.store import Corpora, Corpus

__all__ = ["Corpora", "Corpus"]
