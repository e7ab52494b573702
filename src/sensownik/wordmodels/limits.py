"""Contexts on which a word model has no say, as it would answer from the corpus's proportions alone."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, among
from sensownik.contexts import REACH
from sensownik.wordmodels.classes import hashes
from sensownik.wordmodels.features import OFFSETS, Extractor

_NEAR = abs(OFFSETS) <= 5
_COMMON = 0.05  # a word near this share of the training contexts vetoes nothing
_SHORT = 10  # content words


class Limits(NamedTuple):
    vetoes: Array
    """The hashes of lemmas that point to a sense which the model was never shown."""
    familiar: Array
    """The hashes of lemmas that were near the word at least twice."""
    short: Array
    """One number: a context with fewer content words is shorter than those that the model knows."""

    @staticmethod
    def fit(extractor: Extractor, rivals: Iterable[str]) -> "Limits":
        """From the training contexts, and the lemmas that the wordnet ties to senses with no label."""
        lemmas, content = _words(extractor, np.arange(len(extractor.contexts)))
        near, counts = np.unique(lemmas[content & _NEAR], return_counts=True)
        vetoes = np.setdiff1d(hashes(rivals), near[counts > _COMMON * len(lemmas)])
        short = min(_SHORT, int(np.percentile(content.sum(axis=1), 5)))
        return Limits(vetoes, near[counts > 1], np.array(short))

    def exceeded(self, extractor: Extractor, rows: Array) -> Array:
        """Whether each context has a veto near its word, or is short and at least half unfamiliar."""
        lemmas, content = _words(extractor, rows)
        vetoed = among(lemmas, self.vetoes) & extractor.contexts.in_sentence(rows) & _NEAR
        words, known = content.sum(axis=1), (content & among(lemmas, self.familiar)).sum(axis=1)
        return vetoed.any(axis=1) | ((words < self.short) & (2 * known <= words))


NO_LIMITS = Limits(hashes(()), hashes(()), np.array(0))


def _words(extractor: Extractor, rows: Array) -> tuple[Array, Array]:
    """Each token's lemma as a hash, and whether it is a content word other than the context's own."""
    ids, (table, keys) = extractor.contexts.ids[rows], extractor.lemmas
    lemmas = keys[table.indices[ids]]
    return lemmas, extractor.content[ids] & (lemmas != lemmas[:, [REACH]])
