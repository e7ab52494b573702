"""Which words of a corpus are most worth teaching: the common ones that the tagger is unsure of."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sensownik.corpus import Corpus
from sensownik.corpus.search import Part
from sensownik.disambiguation import Tagger
from sensownik.progress import Progress
from sensownik.wordnet.names import Word

_SAMPLE, _NEURAL_SAMPLE = 400_000, 30_000  # tokens
_RUN = 500  # tokens that are taken together
_SHARDS = 16


class Candidate(NamedTuple):
    word: Word
    senses: int
    uses: int
    uncertainty: float
    """One less the mean confidence."""
    seen: int
    """The uses that this is the mean of."""

    @property
    def doubtful(self) -> float:
        """How many of its uses the tagger expects to get wrong."""
        return self.uses * self.uncertainty


class Census(NamedTuple):
    words: list[Candidate]
    """The ambiguous ones, the most doubtful first."""
    sampled: bool
    """The counts are estimates."""


def census(corpus: Corpus, tagger: Tagger, progress: Progress) -> Census:
    """Of the general method, so that a word keeps its place once it is taught."""
    corpus.require_language(tagger.wordnet)
    tagger, parts = tagger.with_models(None).reporting(False, 0), list(corpus.parts())
    tokens, most = _size(parts), _NEURAL_SAMPLE if tagger.settings.method == "neural" else _SAMPLE
    if tokens > most:
        parts = parts[:: 1 + len(parts) // (_SHARDS + 1)]
        parts = list(_thinned(parts, _size(parts) / most))
    uses: Counter[tuple[str, str]] = Counter()
    confidences: defaultdict[tuple[str, str], float] = defaultdict(float)
    seen = 0
    for done, part in enumerate(parts):
        progress("Tagging a sample", done / len(parts))
        for sentence in tagger.tag(part.sentences()):
            seen += len(sentence)
            for sense, confidence in zip(*sentence.choices[1:3], strict=True):
                uses[sense.lemma, sense.pos] += 1
                confidences[sense.lemma, sense.pos] += confidence
    wordnet = tagger.wordnet
    sizes, language = np.diff(wordnet.arrays["entry.pointer"]), wordnet.info["language"]
    words = [
        Candidate(
            Word(*word, language), senses, round(count * tokens / seen), 1 - confidences[word] / count, count
        )
        for word, count in uses.items()
        if (entry := wordnet.entry(*word)) is not None and (senses := int(sizes[entry])) > 1
    ]
    return Census(sorted(words, key=lambda each: (-each.doubtful, each.word)), tokens > most)


def _size(parts: list[Part]) -> int:
    return sum(part.size for part in parts)


def _thinned(parts: list[Part], step: float) -> Iterator[Part]:
    """One run of tokens in `step`. A document shorter than a run is one."""
    random = np.random.default_rng(0)
    for part in parts:
        firsts = np.concatenate(
            [np.arange(*extent, _RUN) for extent in zip(part.firsts, part.stops, strict=True)]
        )
        if len(firsts := firsts[random.random(len(firsts)) * step < 1]):
            owners = part.owners(firsts)
            stops = np.minimum(firsts + _RUN, part.stops[owners])
            yield Part(part.shard, firsts, stops, [part.sources[owner] for owner in owners.tolist()])
