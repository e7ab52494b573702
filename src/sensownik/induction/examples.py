"""What a lexicographer is shown of a cluster: its best examples, and its typical collocates."""

from collections.abc import Callable

import numpy as np

from sensownik.arrays import Array
from sensownik.wordmodels.features import OFFSETS, Extractor

_BEST_LENGTH = (8, 25)  # tokens
_COLLOCATE_REACH = 5
_BACKGROUND = 15  # tokens from the word, past which text says what is common anyway


def example_quality(extractor: Extractor) -> Array:
    """From 0 to 1: how well each context's sentence would serve in a dictionary.

    A good one is whole, of middling length, has a verb, and has few rare words, names, numbers, symbols or
    pronouns that point outside it.
    """
    readings, ids, inside = (
        extractor.contexts.readings,
        extractor.contexts.ids,
        extractor.contexts.in_sentence(),
    )
    length, rows = inside.sum(axis=1), np.arange(len(ids))
    first = inside.argmax(axis=1)

    upos = np.array([reading.upos for reading in readings])
    capital = np.array([reading.text[:1].isupper() for reading in readings])
    stop = np.array([reading.text in (".", "!", "?") for reading in readings])
    odd = np.array([not (reading.text.isalpha() or reading.text in ".,!?") for reading in readings])
    lemmas = extractor.lemmas.matrix.indices
    rare = (
        np.bincount(lemmas, np.bincount(ids.ravel(), minlength=len(lemmas)))[lemmas] <= 1 + len(ids) // 1000
    )

    def count(kind: Array) -> Array:
        return (kind[ids] & inside).sum(axis=1)

    faults = (
        0.4 * ~(capital[ids[rows, first]] & (first > 0))
        + 0.4 * ~stop[ids[rows, first + length - 1]]
        + 0.5 * (count(np.isin(upos, ("VERB", "AUX"))) == 0)
        + 0.15 * np.maximum(_BEST_LENGTH[0] - length, 0)
        + 0.04 * np.maximum(length - _BEST_LENGTH[1], 0)
        + 0.15 * count(odd)
        + 0.1 * count(rare | (upos == "PROPN"))
        + 0.05 * count(upos == "PRON")
    )
    return np.exp(-faults)


def collocates(extractor: Extractor, clusters: Array, most: int = 8) -> list[list[str]]:
    """For each cluster, the content words near the word that set it apart from the other clusters."""

    def scores(here: Array, everywhere: Array, _: Array, size: int) -> Array:
        return here * np.log(here / (everywhere * size / (len(clusters) + size)) / 2 + 1e-9)

    return _best_near(extractor, clusters, most, scores)


def sense_collocates(extractor: Extractor, senses: Array, most: int) -> list[list[str]]:
    """For each sense, the words that are commoner near it than at the contexts' edges, by likelihood ratio.

    Against the other senses alone, one that has most of the uses would get the language's commonest words.
    """
    far = extractor.contexts.ids[:, abs(OFFSETS) > _BACKGROUND]
    counts = np.bincount(extractor.lemmas.matrix.indices[far[far > 0]], minlength=len(extractor.lemmas.keys))
    rates = (counts + 0.5) / max(counts.sum(), 10_000)

    def scores(here: Array, _: Array, lemmas: Array, size: int) -> Array:
        expected = rates[lemmas] * size * 2 * _COLLOCATE_REACH
        return (here * np.log(here / expected) - here + expected) * (here > 1.5 * expected)

    return _best_near(extractor, senses, most, scores)


def _best_near(
    extractor: Extractor, groups: Array, most: int, score: Callable[[Array, Array, Array, int], Array]
) -> list[list[str]]:
    """`score` gets some lemmas' counts in a group and in all groups, those lemmas, and the group's size."""
    ids = extractor.contexts.ids[:, abs(OFFSETS) <= _COLLOCATE_REACH]
    columns = extractor.lemmas.matrix.indices
    lemmas, width = columns[ids].astype(np.int64), len(extractor.lemmas.keys)
    kept = extractor.content[ids] & (lemmas != lemmas[:, [_COLLOCATE_REACH]])
    rows, lemmas = np.divmod(np.unique(np.nonzero(kept)[0] * width + lemmas[kept]), width)
    names = dict(zip(columns[ids[kept]].tolist(), ids[kept].tolist(), strict=True))
    everywhere, found = np.bincount(lemmas, minlength=width), []
    for group, size in enumerate(np.bincount(groups).tolist()):
        own, here = np.unique(lemmas[groups[rows] == group], return_counts=True)
        scores = score(here, everywhere[own], own, size) * (here >= min(2, size - 2))
        best = np.lexsort((-here, -scores))[:most]
        found.append([extractor.headwords[names[lemma]] for lemma in own[best[scores[best] > 0]].tolist()])
    return found
