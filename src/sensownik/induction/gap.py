"""The number of clusters, by the gap statistic."""

from itertools import islice

import numpy as np
import scipy.sparse as sparse

from sensownik.induction.bisection import Rows
from sensownik.wordmodels.lean import Lean

MOST = 30
_SAMPLE = 2000
_REFERENCES = 8


def by_gap(rows: Rows, random: np.random.Generator) -> int:
    """The least k whose gap is within a standard error of that of k + 1.

    The gap is how much lower log e1 is than in reference data, whose columns are each shuffled on their own.
    """
    sample = rows.matrix[random.permutation(rows.matrix.shape[0])[:_SAMPLE]]

    def curve(matrix: sparse.csr_array) -> list[float]:
        own = Rows(matrix)
        return [np.log(own.e1(labels) + 1e-9) for labels in islice(own.splits(random, 2), MOST)]

    references = np.array([curve(_shuffled(sample, random)) for _ in range(_REFERENCES)])
    gaps = references.mean(axis=0) - curve(sample)
    errors = references.std(axis=0) * np.sqrt(1 + 1 / _REFERENCES)
    enough = np.append(gaps[:-1] >= gaps[1:] - errors[1:], True)
    return 1 + int(enough.argmax())


def _shuffled(matrix: sparse.csr_array, random: np.random.Generator) -> sparse.csr_array:
    columns = matrix.tocsc()
    sizes = np.diff(columns.indptr)
    places = [random.choice(matrix.shape[0], size, replace=False) for size in sizes[sizes > 0].tolist()]
    columns.indices[:] = np.concatenate(places) if places else 0
    return Lean.from_scipy(columns.tocsr()).unit_rows().scipy()
