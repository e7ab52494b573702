"""PageRank over arrays. Nothing here knows of words.

`Index` answers from precomputed rows and needs only NumPy and Numba. The modules that build it, and the
exact solvers, load SciPy, so callers import those when they need them and start-up stays short.
"""

from sensownik.graph.index import Index
from sensownik.graph.queries import WHOLE, Groups, Queries, Ranker

__all__ = ["WHOLE", "Groups", "Index", "Queries", "Ranker"]
