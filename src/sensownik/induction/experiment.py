"""The paper's experiments, on any gold corpus. docs/lexcsd-results.md describes the method."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, numbered
from sensownik.contexts import Contexts
from sensownik.induction.clustering import cluster
from sensownik.induction.gold import Sample
from sensownik.induction.options import CLASSIFIERS
from sensownik.induction.tables import Column, Run, Tables, make_tables
from sensownik.induction.training import Choice, Lesson, held_out
from sensownik.progress import Progress
from sensownik.settings import DEFAULTS
from sensownik.wordmodels.classes import Classes
from sensownik.wordmodels.features import Extractor, Features
from sensownik.wordnet import Wordnet
from sensownik.wordnet.names import SenseName, Word
from sensownik.workers import in_parallel

LEAVE_ONE_OUT = 300  # contexts of a word, above which FOLDS are used
FOLDS = 10
_OUTLIER_CLASS_ONLY = 1e-9  # as a least confidence

Answers = Sequence[SenseName | None]


class Setting(NamedTuple):
    """What one run of LexCSD is given, and what it is tested on."""

    pool: Contexts
    known: Mapping[str, SenseName | None]
    """What the oracle would say of a context, by its key. None is an outlier."""
    test: Sample
    clusters: int | None


Design = Callable[[Word, int], Setting]
"""From a word and a seed."""


def run_experiment(
    wordnet: Wordnet,
    samples: Mapping[Word, Sample],
    tables: set[int],
    design: Design,
    seeds: int,
    folds: int | None,
    progress: Progress,
) -> Tables:
    jobs: list[tuple[int, Word, Callable[[], Run]]] = []
    for done, (word, sample) in enumerate(samples.items()):
        progress("Gathering contexts", done / len(samples))
        if 2 in tables:
            jobs.append((2, word, partial(supervised, sample, wordnet, folds)))
        for seed in range(seeds) if tables - {2} else ():
            jobs.append((3, word, partial(lexcsd, word, design(word, seed), wordnet, seed)))
    runs: dict[int, dict[Word, list[Run]]] = {2: {}, 3: {}}
    progress("Training and testing", 0)
    results = in_parallel([job for *_, job in jobs])
    for done, ((table, word, _), run) in enumerate(zip(jobs, results, strict=True), 1):
        runs[table].setdefault(word, []).append(run)
        progress("Training and testing", done / len(jobs))
    return make_tables(wordnet.name, runs[2], runs[3], tables)


def supervised(sample: Sample, wordnet: Wordnet, folds: int | None) -> Run:
    """Table 2. With `folds` of 0, each context is left out in turn, however many there are."""
    size, names = len(sample.ids), [senses[0] for senses in sample.senses]
    classes, senses = numbered(names), list(dict.fromkeys(names))
    count = min(folds or size, size) if folds is not None or size <= LEAVE_ONE_OUT else FOLDS
    fold = np.random.default_rng(0).permutation(size) % count
    extractor = Extractor(sample.contexts, Classes(wordnet))
    columns = {"MFB": _most_frequent(sample)}
    for kind, choices in (("paper", CLASSIFIERS), ("rich", {"svm": "rich SVM"})):
        blocks = extractor.blocks(kind, slice(None))
        best = {heading: np.full(size, -1) for heading in choices.values()}
        for test in (fold == number for number in range(count if size > 1 else 0)):
            known = [block._replace(matrix=block.matrix.take(np.flatnonzero(~test))) for block in blocks]
            matrix = Features.fit(kind, known).matrix(blocks)
            for name, heading in choices.items():
                best[heading][test] = held_out(Choice(name), matrix, classes, np.ones(size), test).argmax(
                    axis=1
                )
        columns |= {heading: _scored(sample, _named(own, senses, own >= 0)) for heading, own in best.items()}
    return Run(columns, {"contexts": size, "folds": count})


def lexcsd(word: Word, setting: Setting, wordnet: Wordnet, seed: int) -> Run:
    """Tables 3 to 5. Of each cluster, the oracle labels the first example that it knows."""
    pool, known, test, count = setting
    classes, rows = Classes(wordnet), np.arange(len(test.ids))
    extractor, facts = Extractor(test.contexts, classes), {"contexts": len(pool), "tests": len(rows)}

    def lesson(preset: str, count: int | None) -> Lesson | None:
        clustering = cluster(pool, classes, preset, count, seed)
        firsts = (
            next((row for row in own.tolist() if pool.keys[row] in known), None) for own in clustering.members
        )
        asked = [row for row in firsts if row is not None]
        verdicts = [known[pool.keys[row]] for row in asked]
        facts.update({"clusters": len(clustering.members), f"{preset} labels": len(asked)})
        return Lesson(word, clustering, pool.take(asked), verdicts, classes) if any(verdicts) else None

    def answers(own: Lesson | None, classifier: str | None, *confidences: float) -> Iterator[Column]:
        verdicts = own.model(classifier)(extractor, rows) if own else None
        for least in confidences:
            given = _named(verdicts.best, own.senses, verdicts.confident(least)) if own and verdicts else []
            yield _scored(test, given or [None] * len(rows))

    columns = {"MFB": _most_frequent(test), "1 cluster": next(answers(lesson("paper", 1), "bayes", 0))}
    paper = lesson("paper", count)
    columns |= {
        heading: next(answers(paper, name, _OUTLIER_CLASS_ONLY)) for name, heading in CLASSIFIERS.items()
    }
    for preset in ("default", "neural") if pool.encoding else ("default",):
        columns[preset], columns[f"{preset}, all"] = answers(
            lesson(preset, count), None, DEFAULTS["word_confidence"], 0
        )
    return Run(columns, facts)


def _named(best: Array, senses: Sequence[SenseName], given: Array) -> Answers:
    return [
        senses[number] if answers else None
        for number, answers in zip(best.tolist(), given.tolist(), strict=True)
    ]


def _most_frequent(test: Sample) -> Column:
    """As in the paper, the baseline knows the commonest sense of the test contexts themselves."""
    commonest = Counter(senses[0] for senses in test.senses).most_common(1)[0][0]
    return _scored(test, [commonest] * len(test.ids))


def _scored(test: Sample, answers: Answers) -> Column:
    column: Column = {}
    for senses, answer in zip(test.senses, answers, strict=True):
        right = answer is not None and any(answer.identity == sense.identity for sense in senses)
        column[senses[0].name] = column.get(senses[0].name, 0) + np.array([1, answer is not None, right])
    return column
