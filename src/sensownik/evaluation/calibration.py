"""Whether confidences mean what they say."""

from typing import Any

import numpy as np

from sensownik.arrays import Array
from sensownik.evaluation.measures import measure

BINS = 10


def calibration_error(confidences: Array, right: Array) -> float:
    """The mean gap between confidence and precision, over ten bins of equal width."""
    bins = np.minimum(confidences * BINS, BINS - 1).astype(int)
    return float(abs(np.bincount(bins, confidences - right)).sum() / max(len(right), 1))


def calibration(confidences: Array, tallies: Array) -> dict[str, Any]:
    """The expected calibration error of the answers, and what each `min_confidence` would leave of them."""
    answered, curve = tallies[:, 1] > 0, []
    for least in (np.arange(BINS) / BINS).tolist():
        left = measure(np.array([len(tallies), *tallies[confidences >= least, 1:].sum(axis=0)]))
        curve.append({"min_confidence": least, "precision": left.precision, "coverage": left.coverage})
    return {"error": calibration_error(confidences[answered], tallies[answered, 2]), "curve": curve}
