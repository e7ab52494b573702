"""Polish, on Morfeusz 2."""

from sensownik.text.polish.analyser import Polish

__all__ = ["Polish"]
