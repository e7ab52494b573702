"""A word's contexts as points on a plane, near each other where they are alike."""

import numpy as np
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from sensownik.arrays import Array
from sensownik.induction.clustering import Clustering

_ANCHORS = 500
_OF_EACH = 6  # contexts that every cluster has on the map
_NEIGHBOURS = 3


def anchors(points: Array) -> tuple[Array, Array]:
    """A sample of rows, and where t-SNE puts them in the unit square. Neither depends on the clusters."""
    rows = np.random.default_rng(0).permutation(len(points))[:_ANCHORS]
    plane = np.column_stack([np.cos(np.arange(len(rows))), np.sin(np.arange(len(rows)))])
    if len(np.unique(points[rows], axis=0)) > 4:
        with threadpool_limits(1, "openmp"):
            embedder = TSNE(perplexity=min(25, len(rows) / 3), max_iter=400, angle=0.8, random_state=0)
            plane = embedder.fit_transform(points[rows])
    return rows, (plane - plane.min(axis=0)) / np.maximum(np.ptp(plane, axis=0), 1e-9)


def layout(clustering: Clustering, rows: Array, plane: Array) -> tuple[Array, Array]:
    """The anchors, and each cluster's best examples beside the anchors that are most like them."""
    more = np.setdiff1d(np.concatenate([own[:_OF_EACH] for own in clustering.members]), rows)
    nearest = np.argsort(-clustering.points[more] @ clustering.points[rows].T, axis=1)[:, :_NEIGHBOURS]
    return np.append(rows, more), np.vstack([plane, np.median(plane[nearest], axis=1)])
