"""Fits the blend's weights: a conditional logistic regression, drawn towards where it starts."""

from collections.abc import Mapping

import numpy as np
from scipy.optimize import minimize

from sensownik.arrays import Array, owners, pointers
from sensownik.disambiguation.blend.weights import Weights, probabilities

PULL = 12.0  # in instances: how many it takes to move a weight halfway


def fit_weights(
    signals: Mapping[str, Array], sizes: Array, right: Array, start: Weights, pull: float = PULL
) -> dict[str, float]:
    """`right` marks the cells of gold senses. A signal that never varies keeps its weight from `start`."""
    owner, firsts = owners(sizes), pointers(sizes)[:-1]
    matrix = np.column_stack(list(signals.values()))
    matrix -= (np.add.reduceat(matrix, firsts) / sizes[:, None])[owner]
    spread = matrix.std(axis=0)
    spread[spread < 1e-6] = 1
    matrix /= spread
    centre = np.array([start.get(name, 0.0) for name in signals]) * spread
    wanted = right / np.bincount(owner, right)[owner]

    def loss(weights: Array) -> tuple[float, Array]:
        shares, moved = probabilities(matrix @ weights, sizes), weights - centre
        value = pull * moved @ moved / 2 - wanted @ np.log(shares + 1e-300)
        return value, pull * moved + (shares - wanted) @ matrix

    found = minimize(loss, centre, jac=True, method="L-BFGS-B").x / spread
    return dict(zip(signals, found.tolist(), strict=True))
