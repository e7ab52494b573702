"""Kohavi's decision table: the majority class for each combination of a few chosen features."""

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array
from sensownik.wordmodels.lean import Lean
from sensownik.wordmodels.predictors import Predictor, cells_of

_CANDIDATES = 200
_MOST = 40
_PATIENCE = 5  # features that may be added with no gain


def fit_table(matrix: sparse.csr_array, classes: Array, weights: Array) -> Predictor:
    """Adds, one at a time, the feature whose presence most raises leave-one-out accuracy."""
    count, totals = int(classes.max()) + 1, np.bincount(classes)
    present = (matrix > 0).astype(np.float32)
    seen = (Lean.one_hot(classes, count).scipy().T @ present).toarray()
    expected = np.outer(totals / len(classes), seen.sum(axis=0)) + 1e-9
    candidates = np.argsort(-((seen - expected) ** 2 / expected).sum(axis=0), kind="stable")[:_CANDIDATES]
    dense = present[:, candidates].toarray()

    chosen: list[int] = []
    cells = np.zeros(len(classes), np.int64)
    best, kept = _right(totals[None, :, None], totals)[0], 0
    while len(chosen) < min(_MOST, len(candidates), kept + _PATIENCE):
        groups = Lean.one_hot(cells * count + classes, (int(cells.max()) + 1) * count).scipy().T
        having = (groups @ dense).reshape(-1, count, len(candidates))
        scores = _right(having, totals) + _right(groups.sum(axis=1).reshape(-1, count, 1) - having, totals)
        scores[chosen] = -1
        chosen.append(int(scores.argmax()))
        cells = np.unique(2 * cells + (dense[:, chosen[-1]] > 0), return_inverse=True)[1]
        if scores.max() > best:
            best, kept = scores.max(), len(chosen)

    features = candidates[chosen[:kept]]
    keys, cells = np.unique(cells_of(matrix, features), return_inverse=True)
    votes = np.bincount(cells * count + classes, weights, len(keys) * count).reshape(-1, count)
    votes = np.vstack([votes, votes.sum(axis=0)])
    return Predictor(
        "table", {"features": features, "cells": keys, "votes": votes / votes.sum(axis=1, keepdims=True)}
    )


def _right(counts: Array, totals: Array) -> Array:
    """How many rows their own cell gets right without them. `counts` is by cell, class and candidate.

    A tie, and so an empty cell, goes to the commoner class.
    """
    ranks = np.argsort(np.argsort(totals, kind="stable"))
    counts_ = counts + (ranks / (2 * len(totals)))[:, None]
    second = np.partition(counts_, -2, axis=1)[:, [-2]]
    return (counts * (counts_ - 1 > second)).sum(axis=(0, 1))
