"""Sets an experiment up: which gold, which corpus and whose labels."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from sensownik.contexts import Contexts
from sensownik.corpus import Corpus
from sensownik.errors import SensownikError
from sensownik.induction.experiment import Design, Setting
from sensownik.induction.gather import Gathered, from_corpus
from sensownik.induction.gold import Sample, within_any
from sensownik.induction.options import cluster_count
from sensownik.labels import Label
from sensownik.labels.agreement import outcome
from sensownik.labels.mapping import require_mapped
from sensownik.wordnet import Wordnet
from sensownik.wordnet.names import Word


def held_out_quarter(samples: Mapping[Word, Sample], clusters: int | str | None, resplit: bool) -> Design:
    """The gold, less a quarter and any repeat of that, is the corpus and the oracle.

    A hash of its id says whether an instance is held out. With `resplit`, the seed does.
    """

    def design(word: Word, seed: int) -> Setting:
        sample, keys = samples[word], np.array(samples[word].contexts.keys)
        hashed = np.array([zlib.crc32(id_.encode()) for id_ in sample.ids])
        held = (np.random.default_rng(seed).permutation(len(keys)) if resplit else hashed) % 4 == 0
        pool = Gathered(sample.contexts, len(keys))
        pool.drop("excluded", np.isin(keys, keys[held]))
        pool.clean()
        if not (len(pool.contexts) and held.any()):
            raise SensownikError(f"The gold has too few instances of {word} to hold any out. Use --tables 2.")
        known = {key: senses[0] for key, senses in zip(sample.contexts.keys, sample.senses, strict=True)}
        count = cluster_count(clusters, len({senses[0] for senses in sample.senses}))
        return Setting(pool.contexts, known, sample.take(np.flatnonzero(held)), count)

    return design


def on_a_corpus(
    samples: Mapping[Word, Sample],
    clusters: int | str | None,
    corpus: Corpus,
    labels: Iterable[Label],
    excluded: Sequence[Contexts],
    wordnet: Wordnet,
    prepared: Callable[[Contexts], Contexts],
) -> Design:
    """The paper's design: induce on a corpus less the gold's contexts, and test on all the gold."""
    decided = [label for label in outcome(labels).decided if label.word in samples]
    require_mapped(decided, wordnet)
    tests = Contexts.joined([*(sample.contexts for sample in samples.values()), *excluded])

    @cache
    def setting(word: Word) -> Setting:
        pool = from_corpus(word, corpus, wordnet)
        pool.clean()
        pool.drop("excluded", within_any(pool.contexts, tests))
        pool.require_some(word)
        known = {label.context.key: label.sense for label in decided if label.word == word}
        if known.keys().isdisjoint(pool.contexts.keys):
            raise SensownikError(
                f"No use of {word} in {corpus.name} has a label. Run induce with --exclude and the gold, "
                "and then label."
            )
        count = cluster_count(clusters, len(wordnet.senses(word.lemma, word.pos)))
        return Setting(prepared(pool.contexts), known, samples[word], count)

    return lambda word, _: setting(word)
