"""What a method is, and the one that the settings name."""

import warnings
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from sensownik.arrays import Array, owners
from sensownik.disambiguation.blend.scorer import Blend
from sensownik.disambiguation.blend.signals import Signals
from sensownik.disambiguation.layers import make_layer
from sensownik.disambiguation.network import Network
from sensownik.disambiguation.overlap import domain_evidence, lesk
from sensownik.disambiguation.pagerank import PageRank, TwoStep
from sensownik.disambiguation.ranking import best_of, or_priors, target_cells
from sensownik.disambiguation.words import Words
from sensownik.errors import SensownikWarning
from sensownik.graph import Queries
from sensownik.progress import Progress
from sensownik.settings import Settings


class Scorer(Protocol):
    def score(self, words: Words, queries: Queries) -> Array:
        """A non-negative score for each candidate of each target, in one flat array.

        `queries.sequence` holds places in `words`. A target's scores depend on its own context alone.
        """
        ...


class FirstSense:
    """The nth candidate scores 1 / n."""

    def score(self, words: Words, queries: Queries) -> Array:
        place = np.arange(len(words.units)) - words.pointer[owners(words.sizes)]
        return 1 / (1 + place[target_cells(words.pointer, queries)])


@dataclass(frozen=True)
class Boosted:
    """Multiplies a score by up to 1 + `boost`, which the candidate with the most `evidence` gets."""

    scorer: Scorer
    evidence: Scorer
    boost: float

    def score(self, words: Words, queries: Queries) -> Array:
        scores = or_priors(self.scorer.score(words, queries), words.pointer, words.priors, queries)
        evidence = self.evidence.score(words, queries)
        most = best_of(evidence, words.sizes[queries.sequence[queries.targets]])
        return scores * (1 + self.boost * evidence / np.where(most > 0, most, 1))


def make_scorer(network: Network, settings: Settings, progress: Progress) -> Scorer:
    """Builds the indexes that it needs, unless they are in the wordnet's cache."""
    wordnet = network.wordnet
    uses_concepts = settings.method == "two-step" or settings.merges_concepts
    if (settings.domains or settings.coarse == "domains") and not (uses_concepts or settings.domain_boost):
        warnings.warn(
            f"{settings.method} makes no use of domains. Add --domain-boost 1 or --concepts graph.",
            SensownikWarning,
            stacklevel=1,
        )
    scorer: Scorer
    if settings.blends:
        scorer = Blend(Signals(network, settings, progress), settings)
    elif settings.method == "first":
        scorer = FirstSense()
    elif settings.method == "lesk":
        scorer = lesk(wordnet, progress)
    elif settings.method == "two-step":
        layer = network.layer if settings.merges_concepts else None
        scorer = TwoStep(layer or make_layer(wordnet, settings, "sumo"), network, settings, progress)
    else:
        scorer = PageRank(settings.method, network, settings, progress)
    if settings.domain_boost:
        evidence = domain_evidence(wordnet, make_layer(wordnet, settings, "domains"))
        return Boosted(scorer, evidence, settings.domain_boost)
    return scorer
