"""The user's labels: their store, what they add up to, and their ways in, out and on to another wordnet."""

from sensownik.labels.label import OUTLIER, SKIP, Label, Verdict
from sensownik.labels.store import Labels

__all__ = ["OUTLIER", "SKIP", "Label", "Labels", "Verdict"]
