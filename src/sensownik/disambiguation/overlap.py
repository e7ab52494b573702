"""Methods that score a sense by what it has in common with the senses of the words around it."""

from typing import TYPE_CHECKING

import numpy as np

from sensownik.arrays import Array, shares_of
from sensownik.disambiguation.layers import Layer
from sensownik.disambiguation.words import Words
from sensownik.graph import Index, Queries, index
from sensownik.progress import Progress
from sensownik.wordnet import Wordnet

if TYPE_CHECKING:
    import scipy.sparse as sparse


class Overlap:
    """Sums the dot products of a candidate's row with the rows of the other words' senses."""

    def __init__(self, wordnet: Wordnet, arrays: dict[str, Array], row_of_unit: Array) -> None:
        self._index, self._row_of_unit = Index(arrays, len(wordnet.arrays["entry.units"])), row_of_unit

    def score(self, words: Words, queries: Queries) -> Array:
        return self._index.rank(words.groups(self._row_of_unit), queries, True)


def lesk(wordnet: Wordnet, progress: Progress) -> Overlap:
    """A synset's row holds its signature's words, each by its inverse frequency, scaled to length one."""

    def build() -> dict[str, Array]:
        import scipy.sparse as sparse

        from sensownik.disambiguation.glosses import signatures
        from sensownik.graph.index_builder import index_of_rows

        rows = _incidence(signatures(wordnet, progress), wordnet.counts["synsets"])
        rows = rows @ sparse.diags_array(np.log(1 + rows.shape[0] / np.maximum(rows.sum(axis=0), 1)))
        rows = rows.tocsr()
        rows.data = np.sqrt(shares_of(rows.data**2, np.diff(rows.indptr)))
        return index_of_rows(rows)

    arrays = wordnet.derived(f"lesk-{index.VERSION}", build)
    return Overlap(wordnet, arrays, wordnet.arrays["unit.synset"].astype(np.int64))


def domain_evidence(wordnet: Wordnet, layer: Layer) -> Overlap:
    """A sense scores its domains' share of the context over their share of the wordnet."""

    def build() -> dict[str, Array]:
        from sensownik.graph.index_builder import index_of_rows

        rows = _incidence(layer.mapping, wordnet.counts["units"])
        rows.data = (
            np.repeat(np.diff(rows.indptr), np.diff(rows.indptr)) * rows.sum(axis=0)[rows.indices]
        ) ** -0.5
        return index_of_rows(rows)

    arrays = wordnet.derived(f"evidence-{index.VERSION}-{layer.key}", build)
    return Overlap(wordnet, arrays, np.arange(wordnet.counts["units"]))


def _incidence(pairs: Array, rows: int) -> "sparse.csr_array":
    import scipy.sparse as sparse

    matrix = sparse.csr_array((np.ones(len(pairs)), tuple(pairs.T)), (rows, 1 + pairs[:, 1].max()))
    matrix.data[:] = 1
    return matrix
