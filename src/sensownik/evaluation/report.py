"""Scores each system's answers against the gold labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from sensownik.arrays import Array, numbered
from sensownik.errors import SensownikError
from sensownik.evaluation.calibration import calibration
from sensownik.evaluation.gold import Gold
from sensownik.evaluation.layout import as_table
from sensownik.evaluation.measures import difference, intervals, measure
from sensownik.wordnet import Sense, Wordnet, find_senses
from sensownik.wordnet.store import PARTS_OF_SPEECH, fold

_LISTED = 20  # confusions and unusable labels

Answers = Sequence[Sense | str | None]


class Report(dict[str, Any]):
    """What `eval --json` prints. As a string, it is the table."""

    def __str__(self) -> str:
        return as_table(self)


class Key:
    """The gold labels as senses of one wordnet. A label that the wordnet lacks cannot be matched.

    `taught` are the senses of the user's own that word models can give.
    """

    def __init__(self, gold: Gold, wordnet: Wordnet, taught: Sequence[Sense] = ()) -> None:
        self._instances, self._wordnet = gold.instances, wordnet
        self.senses: list[list[Sense]] = []
        self.words: list[tuple[str, str]] = []
        unknown, misfits, ambiguous = [], [], []
        known: dict[tuple[str, str, tuple[str, ...]], tuple[list[Sense], set[str]]] = {}
        for _, lemma, pos, labels, _, guessed in gold.instances:
            if (lemma, pos, labels) not in known:
                senses = [sense for label in labels for sense in find_senses(wordnet, label, lemma, pos)]
                own = wordnet.senses(lemma, pos or None) or wordnet.senses(lemma.lower(), pos or None)
                if named := [sense for sense in taught if sense.lemma.lower() == lemma.lower()]:
                    senses, own = senses + [sense for sense in named if sense.name in labels], own + named
                known[lemma, pos, labels] = senses, {sense.synset for sense in own}
            senses, candidates = known[lemma, pos, labels]
            if not senses:
                unknown.append(labels[0])
            elif candidates.isdisjoint(sense.synset for sense in senses):
                if guessed:  # an inflected form, a gerund or part of a multiword
                    lemma = senses[0].lemma
                    candidates = {sense.synset for sense in wordnet.senses(lemma, senses[0].pos)}
                else:
                    misfits.append(f"{labels[0]} on {lemma}")
            self.senses.append(senses)
            name = fold(lemma if wordnet.senses(lemma) else lemma.lower(), wordnet.info["language"])
            self.words.append((name.replace("_", " "), pos or (senses[0].pos if senses else "?")))
            ambiguous.append(len(candidates) > 1)
        self.unknown, self.misfits = _listed(unknown), _listed(misfits)
        if len(unknown) == len(gold.instances):
            raise SensownikError(
                f"The wordnet {wordnet.name} lacks the gold label of all {len(unknown):,} instances, such as "
                f"{', '.join(list(self.unknown['commonest'])[:5])}. Choose the corpus's own version with "
                "--wordnet, or say what its labels mean with --sense-map."
            )
        self.ambiguous = np.array(ambiguous)
        self.pos = np.array([pos for _, pos in self.words])
        documents = (instance.document for instance in gold.instances)
        self.clusters = numbered(list(zip(documents, self.words, strict=True)))

    def as_senses(self, answers: Answers) -> list[Sense | str | None]:
        """An answer that is no sense of the wordnet stays as it is."""
        return [
            next(iter(find_senses(self._wordnet, answer, each.lemma, each.pos)), answer)
            if isinstance(answer, str)
            else answer
            for answer, each in zip(answers, self._instances, strict=True)
        ]

    def tallies(self, answers: Answers) -> Array:
        """For each instance: one, whether it has an answer, and whether that is right."""
        right = [
            isinstance(answer, Sense) and any(answer.synset == sense.synset for sense in senses)
            for answer, senses in zip(answers, self.senses, strict=True)
        ]
        return np.column_stack([np.ones(len(right), np.int64), [each is not None for each in answers], right])


def make_report(
    gold: Gold,
    key: Key,
    wordnet: Wordnet,
    systems: Mapping[str, Answers],
    confidences: Mapping[str, Sequence[float]],
    learnt: Mapping[str, str],
) -> Report:
    """`confidences` are those of the systems that claim to be calibrated."""
    answers = {name: key.as_senses(own) for name, own in systems.items()}
    tallies = {name: key.tallies(own) for name, own in answers.items()}
    by_cluster = {name: _summed(own, key.clusters) for name, own in tallies.items()}
    return Report(
        wordnet=wordnet.name,
        learnt=dict(learnt),
        instances=len(gold.instances),
        documents=len({instance.document for instance in gold.instances}),
        unlabelled=gold.unlabelled,
        unknown_labels=key.unknown,
        misfit_labels=key.misfits,
        methods={name: _system(key, answers[name], tallies[name]) for name in systems},
        calibration={
            name: calibration(np.array(own)[key.ambiguous], tallies[name][key.ambiguous])
            for name, own in confidences.items()
        },
        comparisons=[
            {"method": a, "against": b, **difference(by_cluster[a], by_cluster[b])._asdict()}
            for a, b in combinations(systems, 2)
        ],
    )


def _system(key: Key, answers: Answers, tallies: Array) -> dict[str, Any]:
    def part(chosen: Array) -> dict[str, Any]:
        clusters = _summed(tallies[chosen], numbered(key.clusters[chosen].tolist()))
        return {**measure(clusters.sum(axis=0))._asdict(), "intervals": intervals(clusters)}

    words = dict(zip(dict.fromkeys(key.words), _summed(tallies, numbered(key.words)), strict=True))
    labels = [(word, senses[0].synset) for word, senses in zip(key.words, key.senses, strict=True) if senses]
    by_sense = _summed(tallies[list(map(bool, key.senses))], numbered(labels))
    confusions = Counter(
        (senses[0], answer)
        for senses, answer, right in zip(key.senses, answers, tallies[:, 2].tolist(), strict=True)
        if senses and isinstance(answer, Sense) and not right
    )
    return {
        **part(tallies[:, 0] > 0),
        "sense_recall": float(100 * np.mean(by_sense[:, 2] / by_sense[:, 0])),
        "ambiguous": part(key.ambiguous) if key.ambiguous.any() else None,
        "by_pos": {pos: part(key.pos == pos) for pos in (*PARTS_OF_SPEECH, "?") if pos in key.pos},
        "by_word": [
            {"lemma": lemma, "pos": pos, **measure(tally)._asdict()}
            for (lemma, pos), tally in sorted(words.items(), key=lambda pair: (-pair[1][0], pair[0]))
        ],
        "confusions": [
            {"pos": gold.pos, "gold": gold.name, "answer": answer.name, "count": count}
            for (gold, answer), count in confusions.most_common(_LISTED)
        ],
    }


def _listed(labels: list[str]) -> dict[str, Any]:
    counts = Counter(labels)
    return {"instances": len(labels), "distinct": len(counts), "commonest": dict(counts.most_common(_LISTED))}


def _summed(tallies: Array, groups: Array) -> Array:
    return np.column_stack([np.bincount(groups, column) for column in tallies.T]).astype(np.int64)
