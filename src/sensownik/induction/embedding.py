"""Contexts as short vectors, from what a word's left neighbours, right neighbours and topic say together.

Within one of these views, most variation is grammar or chance. What varies in step across them is mostly the
sense. So each view is reduced and whitened, and the directions in which the views agree best are kept:
a canonical correlation analysis of three views. Contexts that an encoder has read come with their vectors.
"""

import numpy as np
import scipy.sparse as sparse
from threadpoolctl import threadpool_limits

from sensownik.arrays import Array, owners, unit_length
from sensownik.wordmodels.features import Extractor, Features

SAMPLE = 12_000  # contexts from which the directions are learnt
_WIDTH = 70  # of a reduced view, at most
_ROWS_A_DIRECTION = 12  # with fewer, views agree by chance
_VIEWS = (1.0, 1.0, 2.0)
_DIRECTIONS = 24
_ITERATIONS = 3


def embed(extractor: Extractor, random: np.random.Generator, encoded: bool = False) -> Array:
    """A row of length one for each context."""
    with threadpool_limits(1, "blas"):  # its sums, and so the clusters, would vary with the number of cores
        return _off_centre(
            _principal(extractor.contexts.vectors) if encoded else _canonical(extractor, random)
        )


def _principal(vectors: Array) -> Array:
    """An encoder's vectors, along the directions in which they differ most, half whitened."""
    centred = unit_length(vectors - vectors.mean(axis=0, dtype=np.float32))
    spreads, directions = np.linalg.eigh(centred.T @ centred)
    return centred @ (directions * np.maximum(spreads, 1e-6) ** -0.25)[:, -_DIRECTIONS:]


def _canonical(extractor: Extractor, random: np.random.Generator) -> Array:
    size = len(extractor.contexts)
    order = random.permutation(size)
    blocks = extractor.blocks("rich", order[:SAMPLE])
    features = Features.fit("rich", blocks)
    views = features.views(blocks)[: len(_VIEWS)]
    width = min(_WIDTH, max(size // _ROWS_A_DIRECTION, 3))
    whiteners = [_whitener(view, width, random) * weight for view, weight in zip(views, _VIEWS, strict=True)]

    def reduced(own: list[sparse.csr_array]) -> Array:
        return np.hstack([view @ whitener for view, whitener in zip(own, whiteners, strict=False)])

    sample = reduced(views)
    centre = sample.mean(axis=0)
    view_of = owners(np.array([whitener.shape[1] for whitener in whiteners]))
    across = ((sample - centre).T @ (sample - centre)) * (view_of[:, None] != view_of)
    strengths, directions = np.linalg.eigh(across)
    kept = slice(-min(_DIRECTIONS, width), None)
    directions = directions[:, kept] * np.maximum(strengths[kept], 0)
    points = np.empty((size, directions.shape[1]), np.float32)
    for first in range(0, size, SAMPLE):
        rows = order[first : first + SAMPLE]
        own = reduced(features.views(extractor.blocks("rich", rows))) if first else sample
        points[rows] = (own - centre) @ directions
    return points


def _whitener(view: sparse.csr_array, width: int, random: np.random.Generator) -> Array:
    """Maps a view to its main directions about its mean, each of variance one: a randomised PCA."""
    mean = view.mean(axis=0).astype(np.float32)
    basis = random.standard_normal((view.shape[0], width + 10), np.float32)
    for _ in range(_ITERATIONS):
        loadings = view.T @ (basis - basis.mean(axis=0))
        scores = (view @ loadings - mean @ loadings).astype(np.float64)
        squares, turn = np.linalg.eigh(scores.T @ scores)
        real = squares > 1e-7 * squares.max(initial=0) + 1e-9
        whiten = (turn[:, real] / np.sqrt(squares[real])).astype(np.float32)
        basis = scores.astype(np.float32) @ whiten
    return loadings @ whiten[:, -width:]


def _off_centre(points: Array) -> Array:
    """e1 needs rows whose sum is far from zero, so all get one more coordinate, the same."""
    points = unit_length(points)
    points = np.column_stack([points, np.ones(len(points), np.float32)])
    return points / np.linalg.norm(points, axis=1, keepdims=True)
