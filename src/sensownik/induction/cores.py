"""From a few labels to training examples: the cores of the labelled clusters, and the outlier class."""

from collections.abc import Mapping

import numpy as np

from sensownik.arrays import Array
from sensownik.induction.clustering import Clustering, ranks_within

OUTLIERS = -1
"""The class beside the senses, which count from 0."""

_PAPER_CORE, _PAPER_OUTLIERS = 200, 100
_FRINGE, _FARTHEST = 0.15, 0.04  # shares of a cluster: not trained on, and taken for outliers
_MOST = 6000  # examples


def spread(clustering: Clustering, answers: Mapping[int, int]) -> Array:
    """Each context's class, from the labelled rows of its cluster.

    Of several that differ, the nearest decides, or under the paper's preset the most central.
    A cluster with no label counts as outliers, so that the model abstains on uses that nobody has looked at.
    """
    classes = np.full(len(clustering.clusters), OUTLIERS)
    for members in clustering.members:
        if len(labelled := members[np.isin(members, list(answers))]):
            own, points = np.array([answers[row] for row in labelled.tolist()]), clustering.points
            classes[members] = own[(points[members] @ points[labelled].T).argmax(axis=1)]
    classes[list(answers)] = list(answers.values())
    return classes


def cores(clustering: Clustering, answers: Mapping[int, int]) -> tuple[Array, Array]:
    """The rows to train on beside the labelled ones, and their classes. Clusters of one sense merge."""
    classes, typicality = spread(clustering, answers), clustering.typicality
    if clustering.preset == "paper":
        sizes = np.bincount(classes - OUTLIERS)[classes - OUTLIERS]
        from_centre = np.rint((1 - ranks_within(typicality, classes - OUTLIERS)) * sizes)
        kept = (classes >= 0) & (from_centre < np.minimum(_PAPER_CORE, 2 * sizes / 3))
        rejected = np.flatnonzero(~kept)
        # Those marked as outliers come first, the most typical first, and then those farthest from a centre.
        order = np.where(classes == OUTLIERS, -typicality, typicality)[rejected]
        outliers = rejected[np.argsort(order, kind="stable")[:_PAPER_OUTLIERS]]
    else:
        kept = typicality > _FRINGE
        outliers = np.flatnonzero(typicality <= _FARTHEST)
    classes[outliers], kept[outliers] = OUTLIERS, True
    kept[list(answers)] = False
    rows = np.flatnonzero(kept)
    if len(rows) > _MOST:  # small clusters stay whole
        sizes = np.bincount(clustering.clusters[rows])[clustering.clusters[rows]]
        rows = rows[np.random.default_rng(0).random(len(rows)) < _MOST / len(rows) + 20 / sizes]
    return rows, classes[rows]
