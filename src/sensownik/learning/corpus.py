"""Learns from a corpus with no labels: word vectors from the words that occur together, and sense priors."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import scipy.sparse as sparse
from sklearn.utils.extmath import randomized_svd

from sensownik.arrays import Array, unit_length
from sensownik.corpus.search import Part
from sensownik.disambiguation.blend.spaces import WIDTH, Signatures
from sensownik.errors import SensownikError
from sensownik.evaluation.unseen import Unseen
from sensownik.learning.vectors import PRIORS
from sensownik.progress import Progress, silent
from sensownik.text import language_for
from sensownik.wordnet import Wordnet
from sensownik.wordnet.learnt import Stored
from sensownik.workers import in_parallel

MAX_TOKENS = 100_000_000  # of a larger corpus, evenly spread shards are read
LEAST_WORDS = 10_000
_WINDOW = 5  # words on each side
_LEAST_USES, _SURE_USES, _COMMON = 4, 30, 2200  # a word is common from one use in this many
_TRUSTED = 3_000_000  # words


class Counted(NamedTuple):
    uses: Array
    """Of each entry."""
    together: sparse.csr_array
    """How often one entry is shortly before another, the nearer counting for more."""


def count(parts: Iterable[Part], wordnet: Wordnet, unseen: Unseen, progress: Progress) -> Counted:
    shards, size = list(parts), len(wordnet.entry_keys)
    tokens = sum(part.size for part in shards)
    shards = shards[:: 1 + tokens // MAX_TOKENS]
    total = Counted(np.zeros(size, np.int64), sparse.csr_array((size, size), dtype=np.float32))
    progress("Reading the corpus", 0)
    for done, own in enumerate(in_parallel([partial(_count, part, wordnet, unseen) for part in shards]), 1):
        total = Counted(total.uses + own.uses, total.together + own.together)
        progress("Reading the corpus", done / len(shards))
    return total


def _count(part: Part, wordnet: Wordnet, unseen: Unseen) -> Counted:
    match, size = language_for(wordnet).matcher(wordnet, silent), len(wordnet.entry_keys)
    sentences, document = unseen(part.sentences()), None
    found: list[int] = []
    while batch := list(islice(sentences, 2000)):
        for sentence, mentions in zip(batch, match(batch), strict=True):
            found += [-1] * _WINDOW * (sentence.document is not document) + mentions.entries
            document = sentence.document
    entries = np.array(found, np.int32)
    together = sparse.csr_array((size, size), dtype=np.float32)
    for distance in range(1, _WINDOW + 1):
        before, after = entries[:-distance], entries[distance:]
        kept = (before >= 0) & (after >= 0)
        weights = np.full(kept.sum(), distance**-0.7, np.float32)
        together += sparse.csr_array((weights, (before[kept], after[kept])), (size, size))
    return Counted(np.bincount(entries[entries >= 0], minlength=size), together)


def corpus_space(wordnet: Wordnet, counted: Counted, name: str, progress: Progress) -> Stored:
    uses, words = counted.uses, int(counted.uses.sum())
    if words < LEAST_WORDS:
        raise SensownikError(
            f"The corpus {name} has {words:,} words that {wordnet.name} knows, and learning needs at least "
            f"{LEAST_WORDS:,}. Add more text, or check the filters."
        )
    progress("Learning word vectors", None)
    signatures = Signatures(wordnet, progress)
    together = counted.together + counted.together.T
    known = np.flatnonzero(uses >= _LEAST_USES)
    reduced = _reduced(together[known][:, known])
    vectors = np.zeros((len(signatures.kin.polysemy), reduced.shape[1]), np.float32)
    vectors[known] = reduced * np.minimum(uses[known, None] / _SURE_USES, 1) ** 0.3
    arrays = signatures.space(vectors, (1 + uses * _COMMON / words) ** -0.5, np.sqrt(uses, dtype=np.float32))
    arrays["use of relatives"] = signatures.use_of_relatives(uses / words).astype(np.float16)
    trust = float(np.clip(np.log(words / LEAST_WORDS) / np.log(_TRUSTED / LEAST_WORDS), 0, 1))
    priors = [*PRIORS, "use of relatives"]
    return Stored(
        {"source": name, "words": words, "known": len(known), "trust": trust, "priors": priors}, arrays
    )


def _reduced(together: sparse.csr_array) -> Array:
    """The main directions of positive pointwise mutual information."""
    sums, pairs = together.sum(axis=1), together.tocoo()
    smoothed = sums**0.75
    pairs.data = np.maximum(np.log(pairs.data * smoothed.sum() / sums[pairs.row] / smoothed[pairs.col]), 0)
    pairs.eliminate_zeros()
    left, values, _ = randomized_svd(pairs.tocsr(), min(WIDTH, pairs.shape[0]), n_iter=4, random_state=0)
    vectors = left * values**0.3
    return unit_length(vectors - vectors.mean(axis=0))
