"""Builds the rows of `Index`.

Y is the inverse Cholesky factor of I - cN, with the hubs eliminated last. Y[s, j] measures the walks from
s that reach j before any node more central than j. A row therefore leads inwards only, and a few hundred
entries hold nearly all that two rows have in common. The rest is restored, on average, by a rank-one term.
"""

import numpy as np
import scipy.linalg
import scipy.sparse as sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spsolve_triangular

from sensownik.arrays import Array, owners, pointers, ragged_positions
from sensownik.compiled import kernel
from sensownik.errors import SensownikError
from sensownik.graph.adjacency import Graph
from sensownik.graph.elimination import Elimination, eliminate
from sensownik.graph.index import ONE, level_bits
from sensownik.progress import Progress, silent

MAX_NODES = 2**21  # leaves 11 bits of an entry for its value
_SMALLEST, _LARGEST = 2.0**-20, 16.0  # the range of stored values
_DROP = 1e-6
_CHUNK = 4096


def build_index(
    graph: Graph,
    damping: float,
    wanted: Array,
    progress: Progress = silent,
    *,
    width: int = 320,
    core_size: int = 8192,
) -> dict[str, Array]:
    """The arrays of an `Index` that can rank, and start from, the nodes where `wanted` is true.

    A row keeps at most `width` entries of 4 bytes. The last `core_size` nodes are factored as a dense matrix.
    """
    levels = _levels(graph.size)
    progress("Factoring the graph", None)
    factor = eliminate(graph, damping, core_size=core_size, max_degree=np.inf, drop=_DROP)
    core_rows = _core_rows(factor)
    root = np.sqrt(graph.degree)
    _, component = connected_components(graph.adjacency, directed=False)
    # The top eigenvector of N on the main component. The other components are small enough to keep whole.
    stationary = root * (component == np.bincount(component).argmax())
    typical = _project(factor, core_rows, stationary[factor.nodes])
    worth = np.sqrt(_project(factor, core_rows, root[factor.nodes]))

    bits = int(level_bits(levels))
    pointer = np.zeros(graph.size + 1, np.int64)
    entries = np.empty(graph.size * width, np.uint32)
    kept_typical = np.zeros(graph.size)
    parents = (factor.parents.indptr, factor.parents.indices, factor.parents.data)
    for first in range(0, graph.size, _CHUNK):
        progress("Building the index", first / graph.size)
        stop = min(first + _CHUNK, graph.size)
        _fill_rows(first, stop, *parents, factor.pivots, core_rows, worth, width, levels, pointer, entries)
        chunk = entries[pointer[first] : pointer[stop]]
        products = levels[chunk & (2**bits - 1)] / ONE * typical[chunk >> bits]
        kept_typical[first:stop] = np.bincount(
            owners(np.diff(pointer[first : stop + 1])), products, stop - first
        )

    place = np.argsort(factor.nodes)
    # What full rows, and what the kept entries, give for a typical context. The index adds the difference.
    tails = np.column_stack([stationary / (1 - damping), kept_typical[place]])
    tails *= ONE / np.sqrt(stationary @ stationary / (1 - damping))
    pieces = np.array_split(place[wanted], graph.size // _CHUNK + 1)
    return {
        "pointer": pointers(np.diff(pointer)[place] * wanted),
        "entries": np.concatenate([entries[ragged_positions(pointer, piece)] for piece in pieces]),
        "levels": levels,
        "root_degree": root,
        "tails": np.rint(tails).astype(np.int32),
        "damping": np.array([damping]),
    }


def index_of_rows(rows: sparse.csr_array) -> dict[str, Array]:
    """The arrays of an `Index` whose Y is `rows`, so that it scores by their overlap. Values are up to 1."""
    size = max(rows.shape)
    levels = _levels(size)
    picked = np.searchsorted(levels, rows.data * ONE).astype(np.uint32)
    return {
        "pointer": rows.indptr.astype(np.int64),
        "entries": rows.indices.astype(np.uint32) << level_bits(levels) | picked,
        "levels": levels,
        "root_degree": np.ones(size),
        "tails": np.zeros((size, 2), np.int32),
        "damping": np.zeros(1),
    }


def _levels(size: int) -> Array:
    if size > MAX_NODES:
        raise SensownikError(
            f"The graph has {size:,} nodes, and the index holds at most {MAX_NODES:,}. Use a smaller wordnet."
        )
    return np.rint(np.geomspace(_SMALLEST, _LARGEST, 2 ** min(32 - size.bit_length(), 13)) * ONE).astype(
        np.int32
    )


def _core_rows(factor: Elimination) -> Array:
    """The rows of Y for the core, as a dense lower triangle."""
    if not factor.core_size:
        return np.zeros((0, 0), np.float32)
    matrix = -factor.core.toarray()
    np.fill_diagonal(matrix, factor.pivots[: factor.core_size])
    upper = scipy.linalg.cholesky(matrix[::-1, ::-1], overwrite_a=True)
    inverse, _ = scipy.linalg.lapack.dtrtri(upper, overwrite_c=True)
    return np.ascontiguousarray(inverse[::-1, ::-1], np.float32)


def _project(factor: Elimination, core_rows: Array, vector: Array) -> Array:
    """Y^T vector, with full rows."""
    upper = (sparse.eye_array(len(vector)) - factor.parents.T).tocsr()
    inward = spsolve_triangular(upper, vector, lower=False)
    result = inward / np.sqrt(factor.pivots)
    result[: factor.core_size] = inward[: factor.core_size] @ core_rows
    return result


@kernel()
def _fill_rows(
    first: int,
    stop: int,
    parent_pointer: Array,
    parents: Array,
    weights: Array,
    pivots: Array,
    core_rows: Array,
    worth: Array,
    width: int,
    levels: Array,
    pointer: Array,
    entries: Array,
) -> None:
    """Y[i] = e_i / sqrt(pivot_i) + sum of W[i, p] · Y[p], cut to the entries that are worth most."""
    bits, mask = level_bits(levels), len(levels) - 1
    per_log = mask / np.log(_LARGEST / _SMALLEST)
    core = len(core_rows)
    row = np.zeros(len(pivots))
    touched = np.empty(len(pivots), np.int64)
    keys = np.empty(len(pivots), np.float32)
    for place in range(first, stop):
        count, dense = 0, place < core
        if dense:
            row[:core] = core_rows[place]
        else:
            row[place] = 1 / np.sqrt(pivots[place])
            touched[0], count = place, 1
        for link in range(parent_pointer[place], parent_pointer[place + 1]):
            parent, weight = parents[link], weights[link]
            if parent < core:  # its full row is at hand
                dense = True
                for column in range(parent + 1):
                    row[column] += weight * core_rows[parent, column]
                continue
            for entry in entries[pointer[parent] : pointer[parent + 1]]:
                column = entry >> bits
                if column >= core and row[column] == 0:
                    touched[count] = column
                    count += 1
                dense |= column < core
                row[column] += weight * levels[entry & mask] / ONE
        for column in range(core if dense else 0):
            if row[column] > 0:
                touched[count] = column
                count += 1
        for item in range(count):
            keys[item] = row[touched[item]] * worth[touched[item]]
        # Equal entries stay or go together, so that twin nodes still tie.
        floor = np.partition(keys[:count], count - width - 1)[count - width - 1] if count > width else 0.0
        filled = pointer[place]
        for item in range(count):
            column = touched[item]
            if keys[item] > floor and row[column] >= _SMALLEST:
                level = min(round(np.log(row[column] / _SMALLEST) * per_log), mask)
                entries[filled] = column << bits | level
                filled += 1
            row[column] = 0
        pointer[place + 1] = filled
