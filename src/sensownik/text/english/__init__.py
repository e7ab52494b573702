"""English: tokens, parts of speech and lemmas."""

from sensownik.text.english.analyser import English

__all__ = ["English"]
