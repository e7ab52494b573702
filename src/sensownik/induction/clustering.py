"""A word's contexts in clusters."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sensownik.arrays import Array, nested, pointers, within
from sensownik.contexts import Contexts
from sensownik.errors import ConflictError
from sensownik.wordmodels.classes import Classes
from sensownik.wordmodels.features import Extractor, Features
from sensownik.wordmodels.store import Packed

_QUALITY = 0.1


@dataclass(frozen=True, eq=False)
class Clustering:
    """The arrays have a row for each context. Cluster 0 is the largest of the first round."""

    preset: str
    contexts: Contexts
    clusters: Array
    typicality: Array
    """The share of its cluster that is no nearer to the centre: 1 for the most central."""
    merit: Array
    """Within a cluster, the context with the most is shown first."""
    points: Array
    """The vectors that were clustered. The paper's are too long to keep, so it has no columns."""
    collocates: list[list[str]]
    notes: list[str]
    """Why each cluster of a later round is asked about. Empty for those of the first."""

    @cached_property
    def members(self) -> list[Array]:
        """The rows of each cluster, in the order in which they are shown."""
        order = np.lexsort((-self.merit, self.clusters))
        return np.split(order, pointers(np.bincount(self.clusters))[1:-1])

    @cached_property
    def rows(self) -> Mapping[str, int]:
        """By the contexts' keys."""
        return {key: row for row, key in enumerate(self.contexts.keys)}

    @cached_property
    def version(self) -> str:
        """It changes when the clusters' numbers come to mean something else."""
        return hashlib.blake2b(self.clusters.tobytes() + self.merit.tobytes(), digest_size=6).hexdigest()

    def require(self, version: str | None) -> "Clustering":
        if version not in (None, self.version):
            raise ConflictError("The clusters have been made anew elsewhere. Look at the new ones.")
        return self

    def pack(self) -> Packed:
        arrays = {name: getattr(self, name) for name in ("clusters", "typicality", "merit", "points")}
        header = {"preset": self.preset, "collocates": self.collocates, "notes": self.notes}
        return Packed(
            header | {"contexts": len(self.contexts)}, arrays | nested("contexts", self.contexts.pack())
        )

    @staticmethod
    def unpack(packed: Packed) -> "Clustering":
        header, arrays = packed
        return Clustering(
            header["preset"],
            Contexts.unpack(within("contexts", arrays)),
            arrays["clusters"],
            arrays["typicality"],
            arrays["merit"],
            arrays["points"],
            header["collocates"],
            header["notes"],
        )


def cluster(contexts: Contexts, classes: Classes, preset: str, count: int | None, seed: int) -> Clustering:
    """Into `count` clusters, or with None as many as the gap statistic picks."""
    from sensownik.induction.bisection import Rows  # Numba is slow to import, and labelling needs none
    from sensownik.induction.embedding import embed
    from sensownik.induction.examples import collocates, example_quality
    from sensownik.induction.gap import by_gap

    random, extractor = np.random.default_rng(seed), Extractor(contexts, classes)
    if preset == "paper":
        blocks = extractor.blocks("paper", slice(None))
        rows, points = Rows(Features.fit("paper", blocks).views(blocks)[0]), np.empty((len(contexts), 0))
    else:
        rows = Rows(points := embed(extractor, random, preset == "neural"))
    clusters = rows.bisect(count or by_gap(rows, random), random)
    if preset != "paper":
        rows.improve(np.arange(len(clusters)), clusters, int(clusters.max()) + 1, passes=30, settled=0.002)
    clusters = np.argsort(np.argsort(-np.bincount(clusters), kind="stable"))[clusters]
    typicality = ranks_within(rows.typicality(clusters), clusters)
    merit = typicality if preset == "paper" else merit_of(typicality, example_quality(extractor))
    words = collocates(extractor, clusters)
    return Clustering(preset, contexts, clusters, typicality, merit, points, words, [""] * len(words))


def merit_of(typicality: Array, quality: Array) -> Array:
    """A good dictionary example wins only among the most typical, as its label speaks for the cluster."""
    return typicality + _QUALITY * quality


def ranks_within(values: Array, groups: Array) -> Array:
    """Each value's rank within its group, over the group's size. The greatest has 1."""
    sizes, order = np.bincount(groups), np.lexsort((values, groups))
    ranks = np.empty(len(values))
    ranks[order] = np.arange(1, len(values) + 1) - pointers(sizes)[groups[order]]
    return ranks / sizes[groups]
