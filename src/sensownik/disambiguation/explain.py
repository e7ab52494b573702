"""Why a method chose as it did. Its scorer is asked again, with one word at a time for a context."""

from functools import cached_property

import numpy as np

from sensownik.arrays import Array, owners, pointers, shares_of
from sensownik.disambiguation.blend.scorer import Blend
from sensownik.disambiguation.blend.weights import PRIOR, probabilities
from sensownik.disambiguation.ranking import or_priors, target_cells
from sensownik.disambiguation.scorers import Scorer
from sensownik.disambiguation.words import Words
from sensownik.document import Explanation
from sensownik.graph import WHOLE, Queries
from sensownik.wordnet import Wordnet
from sensownik.wordnet.paths import Paths

_REACH = 20  # words on each side that are tried
_SHOWN = 3
_LEAST = 0.05  # support


class Explainer:
    def __init__(self, wordnet: Wordnet, scorer: Scorer, method: str) -> None:
        self._wordnet, self._scorer, self._method = wordnet, scorer, method

    @cached_property
    def paths(self) -> Paths:
        return Paths(self._wordnet)

    def __call__(
        self, words: Words, queries: Queries, chosen: Array, confidences: Array
    ) -> list[Explanation | None]:
        """One for each target that had a choice to make. `chosen` are the units that won."""
        result: list[Explanation | None] = [None] * len(chosen)
        if not len(rows := np.flatnonzero(words.sizes[queries.sequence[queries.targets]] > 1)):
            return result
        queries, chosen = queries._replace(targets=queries.targets[rows]), chosen[rows]
        priors, evidence = self._sources(words, queries, chosen, confidences[rows])
        for at, (row, helpers) in enumerate(
            zip(rows.tolist(), self._helpers(words, queries, chosen), strict=True)
        ):
            lemmas = [self._wordnet.sense_at(words.units[words.pointer[word]]).lemma for word, _ in helpers]
            paths = (
                self.paths(chosen[at], words.units[slice(*words.pointer[word : word + 2])])
                for word, _ in helpers
            )
            result[row] = Explanation(
                round(float(priors[at]), 4),
                {source: round(float(values[at]), 2) for source, values in evidence.items()},
                [(lemma, round(support, 2)) for lemma, (_, support) in zip(lemmas, helpers, strict=True)],
                next(filter(None, paths), ()),
            )
        return result

    def _sources(
        self, words: Words, queries: Queries, chosen: Array, confidences: Array
    ) -> tuple[Array, dict[str, Array]]:
        """The priors, and what each source adds to those before it. Together they make the confidence."""
        cells, sizes = target_cells(words.pointer, queries), words.sizes[queries.sequence[queries.targets]]
        won = words.units[cells] == np.repeat(chosen, sizes)
        if not isinstance(self._scorer, Blend):
            priors = words.priors[cells][won]
            return priors, {self._method: _odds(confidences) - _odds(priors)}
        parts = self._scorer.logits(words, queries)
        total = parts.pop(PRIOR)
        steps = [probabilities(total, sizes)[won]]
        for logits in parts.values():
            total = total + logits
            steps.append(probabilities(total, sizes)[won])
        return steps[0], dict(zip(parts, np.diff(_odds(np.array(steps)), axis=0), strict=True))

    def _helpers(self, words: Words, queries: Queries, chosen: Array) -> list[list[tuple[int, float]]]:
        """For each target, the words of its context that support its sense most, and by how much."""
        targets, offsets = queries.targets[:, None], np.arange(-_REACH, _REACH + 1)
        inside = (targets + offsets >= queries.starts[targets]) & (targets + offsets < queries.stops[targets])
        places = np.where(inside, targets + offsets, targets)
        owner, column = np.nonzero((queries.weights[places] > 0) | (offsets == 0))
        own, other = queries.sequence[queries.targets][owner], queries.sequence[places[owner, column]]
        size = len(words.sizes)
        pairs, pair = np.unique(own * size + other, return_inverse=True)
        starts = np.arange(2 * len(pairs)) // 2 * 2
        sequence = np.column_stack([pairs // size, pairs % size]).ravel()
        asked = Queries(sequence, np.full(len(sequence), WHOLE), starts, starts + 2, starts[::2].copy())
        scores = or_priors(
            self._scorer.score(words._replace(text=None), asked), words.pointer, words.priors, asked
        )
        shares, firsts = shares_of(scores, words.sizes[pairs // size]), pointers(words.sizes[pairs // size])
        cells, sizes = target_cells(words.pointer, queries), words.sizes[queries.sequence[queries.targets]]
        rank = (np.arange(len(cells)) - pointers(sizes)[owners(sizes)])[
            words.units[cells] == np.repeat(chosen, sizes)
        ]
        odds = _odds(shares[firsts[pair] + rank[owner]])
        support = np.zeros(places.shape)
        support[owner, column] = (
            odds - odds[offsets[column] == 0][owner]
        )  # a word beside itself has no context
        support *= np.maximum(abs(offsets), 1) ** -0.35
        result = []
        for values, found in zip(support, queries.sequence[places], strict=True):
            order = np.argsort(-values, kind="stable")[: (values > _LEAST).sum()]
            best = dict(zip(found[order[::-1]].tolist(), values[order[::-1]].tolist(), strict=True))
            result.append(sorted(best.items(), key=lambda item: -item[1])[:_SHOWN])
        return result


def _odds(shares: Array) -> Array:
    shares = np.clip(shares, 1e-4, 1 - 1e-4)
    return np.log(shares / (1 - shares))
