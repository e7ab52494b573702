"""Where the parts of the pages' pictures go."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array
from sensownik.induction.clustering import Clustering
from sensownik.lexicography.reading import Steps

TREE_WIDTH, _ROW, _LETTER = 360, 46, 6.8
MAP_SIZE, _MARGIN = 320, 12


class Node(NamedTuple):
    text: str
    short: str
    x: float
    y: float
    width: float
    in_context: bool
    relation: str
    """To its parent. Empty where the wordnet has no path."""
    parent: tuple[float, float] | None


def tree(sense: str, paths: Sequence[tuple[str, Steps]]) -> list[Node]:
    """From the sense down to each word of the context. Paths that begin alike share their nodes."""
    routes = [tuple(steps) or (("", lemma),) for lemma, steps in paths]
    ends = {route: lemma for route, (lemma, _) in zip(routes, paths, strict=True)}
    leaves = sorted(
        route for route in ends if not any(other[: len(route)] == route != other for other in ends)
    )
    column = TREE_WIDTH / len(leaves)
    nodes: dict[tuple[tuple[str, str], ...], Node] = {}
    for route in dict.fromkeys(leaf[:size] for leaf in leaves for size in range(len(leaf) + 1)):
        under = [at for at, leaf in enumerate(leaves) if leaf[: len(route)] == route]
        text = ends.get(route) or (route[-1][1] if route else sense)
        room = int((column * len(under) - 20) / _LETTER)
        short = text if len(text) <= room else text[: room - 1].rstrip(", ") + "…"
        x, y = column * (sum(under) / len(under) + 0.5), 16 + _ROW * len(route)
        parent = (nodes[route[:-1]].x, nodes[route[:-1]].y) if route else None
        nodes[route] = Node(
            text, short, x, y, len(short) * _LETTER + 16, route in ends, route[-1][0] if route else "", parent
        )
    return list(nodes.values())


class Cloud(NamedTuple):
    """A cluster on the map."""

    number: int
    centre: list[int]
    dots: list[tuple[int, int, str]]
    """Each with a few words of its context."""


def clouds(clustering: Clustering, rows: Array, plane: Array) -> list[Cloud]:
    places = np.rint(_MARGIN + plane * (MAP_SIZE - 2 * _MARGIN)).astype(int)
    found = []
    for at in range(len(clustering.members)):
        own = clustering.clusters[rows] == at
        texts = ("".join(clustering.contexts.texts(row, 6)) for row in rows[own].tolist())
        dots = [(x, y, text) for (x, y), text in zip(places[own].tolist(), texts, strict=True)]
        distances = np.linalg.norm(places[own][:, None] - places[own], axis=2).sum(axis=1)
        found.append(Cloud(at + 1, places[own][distances.argmin()].tolist(), dots))
    return found
