"""Fit the CRF that chooses among Morfeusz's analyses, and write it into the package.

    SENSOWNIK_DATA=... python training/train_chooser.py

It learns from the KPWr press documents (CC BY 3.0) and UD Polish PUD (CC BY-SA 4.0), and from nothing else.
Each sentence is rebuilt as raw text and tokenised as in use. A state is right if it has the treebank's
lemma and, as far as any such state does, its class, case, number and gender.
"""

import gzip
import json
import os
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import scipy.optimize
import scipy.sparse as sparse
from numba import njit

from sensownik.arrays import Array, pointers
from sensownik.document import Reading, Sentence
from sensownik.formats import read
from sensownik.text.polish import chooser
from sensownik.text.polish.chooser import CELLS, CUE_WORDS, Chooser, pair_cells
from sensownik.text.polish.features import count_key, is_whole_name, name_twins, trait_features, word_features
from sensownik.text.polish.morphology import Analysis, Morphology
from sensownik.text.polish.tags import CASES, GENDERS, NUMBERS, TITLES, expand, value_of, word_class
from sensownik.text.polish.tokens import Tokeniser
from sensownik.text.polish.vocabulary import Vocabulary

L2 = 1.0
FOLDS = 20
SMALLEST_WEIGHT = 0.02


def treebank_sentences(folder: Path) -> Iterator[Sentence]:
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(folder / "kpwr-press-ccl.tar.gz") as archive:
        archive.extractall(scratch, filter="data")
        for path in [*sorted(Path(scratch).rglob("*.xml")), folder / "pl_pud-ud-test.conllu.gz"]:
            yield from (item for item in read(str(path)) if isinstance(item, Sentence) and item.readings)


def right_states(length: int, analyses: list[Analysis], gold: Reading | None) -> list[bool]:
    """All states count as right where the treebank's token is not among them."""
    options = [(analysis, tag) for analysis in analyses for tag in expand(analysis.tag)]
    if gold is None or not gold.tag:
        return [True for _ in options]
    gold_class = word_class(expand(gold.tag)[0])

    def likeness(analysis: Analysis, tag: str) -> tuple[bool, ...]:
        return (
            length - sum(segment.length for segment in analysis.tail) == len(gold.text),
            word_class(tag) == gold_class == "brev",  # KPWr often leaves these unexpanded
            analysis.lemma.lower() == gold.lemma.lower(),
            word_class(tag) == gold_class,
            # KPWr writes many names in lower case, so only its capitals count.
            analysis.lemma == gold.lemma
            and (bool(gold.upos) or gold.lemma[0].isupper() or gold.text.islower()),
            *(value_of(tag, values) == value_of(gold.tag, values) for values in (CASES, NUMBERS, GENDERS)),
        )

    scores = [likeness(*option) for option in options]
    return [score == max(scores) for score in scores]


@njit(cache=False)
def expectations(
    pointer: Array, states: Array, scores: Array, words: Array, bounds: Array, cells: Array
) -> tuple[float, Array, Array]:
    """Forward-backward: the log partition function, each state's marginal and each cell's expected count."""
    edge = len(states) - 1
    forward, backward = np.zeros(len(states)), np.zeros(len(states))
    gain = np.append(np.exp(scores), 1.0)
    marginals, counts, log_total = np.zeros(len(scores)), np.zeros(len(cells)), 0.0
    factors = np.exp(cells)
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        layers = [(edge, edge + 1, 0)] + [(pointer[i], pointer[i + 1], words[i]) for i in range(first, stop)]
        layers.append((edge, edge + 1, 0))
        scale = np.ones(len(layers))
        for step in range(1, len(layers)):
            (a0, a1, word_a), (b0, b1, word_b) = layers[step - 1], layers[step]
            forward[edge] = 1
            for b in range(b0, b1):
                total = 0.0
                for a in range(a0, a1):
                    weight = forward[a]
                    for cell in pair_cells(states, a, b, word_a, word_b):
                        weight *= factors[cell]
                    total += weight
                forward[b] = total * gain[b]
            scale[step] = forward[b0:b1].sum()
            forward[b0:b1] /= scale[step]
        log_total += np.log(scale).sum()
        backward[edge] = forward[edge] = 1
        for step in range(len(layers) - 1, 0, -1):
            (a0, a1, word_a), (b0, b1, word_b) = layers[step - 1], layers[step]
            for a in range(a0, a1):
                total = 0.0
                for b in range(b0, b1):
                    weight = gain[b] * backward[b] / scale[step]
                    used = pair_cells(states, a, b, word_a, word_b)
                    for cell in used:
                        weight *= factors[cell]
                    for cell in used:
                        counts[cell] += forward[a] * weight
                    total += weight
                if a != edge:
                    backward[a], marginals[a] = total, forward[a] * total
    return log_total, marginals, counts


def raw_text(sentence: Sentence) -> str:
    return "".join(" " * (not sentence.is_joined(i)) + each.text for i, each in enumerate(sentence.readings))[
        1:
    ]


def is_first_person(analysis: Analysis) -> bool:
    return analysis.tag.startswith("fin:sg:pri") or (analysis.tag.startswith("praet") and bool(analysis.tail))


def mend_kpwr(sentence: Sentence, morphology: Morphology) -> None:
    """Correct, or else drop, the labels that KPWr gets wrong as a rule."""
    offered = sentence.original.candidates() if sentence.original else []
    for position, candidates in enumerate(offered):
        if len({lemma.lower() for lemma, _ in candidates}) != 1:
            continue
        text = sentence.readings[position].text
        named = position > 0 and not text.islower()
        reading = Reading(text, *(min if named else max)(candidates))  # often both "Warszawa" and "warszawa"
        analyses = morphology.analyse(text)
        twins = name_twins(analyses).get(reading.lemma, [])
        if is_whole_name(twins) and not text.islower() and reading.lemma not in TITLES:
            reading = (
                reading._replace(lemma=twins[0].lemma) if named else Reading(text)
            )  # the city, not the car
        elif reading.tag.startswith("subst") and any(map(is_first_person, analyses)):
            reading = Reading(text)  # its "miałem" is always coal dust, and its "mam" mothers
        sentence.readings[position] = reading


def lemma_counts(sentences: list[Sentence]) -> Counter[str]:
    readings = (reading for sentence in sentences for reading in sentence.readings)
    return Counter(count_key(reading.lemma, reading.tag) for reading in readings if reading.lemma.isalpha())


def train(sentences: list[Sentence]) -> dict[str, object]:
    morphology = Morphology()
    for sentence in sentences:
        mend_kpwr(sentence, morphology)
    frequency = Counter(reading.text.lower() for sentence in sentences for reading in sentence.readings)
    words = [word for word, _ in frequency.most_common(CUE_WORDS - 1)]
    untrained = Chooser(words, {}, {}, np.zeros(CELLS))
    asked: list[tuple[str, bool, list[Analysis]]] = []  # by form

    def record(word: str, opening: bool, analyses: list[Analysis]) -> tuple[bytes, bytes, int]:
        asked.append((word, opening, analyses))
        return untrained.score(word, opening, analyses)

    # A sentence sees only the counts of the other folds, as new text would.
    counts, fold_size = lemma_counts(sentences), len(sentences) // FOLDS + 1
    unseen = [
        counts - lemma_counts(sentences[first : first + fold_size])
        for first in range(0, len(sentences), fold_size)
    ]
    vocabulary = Vocabulary(record)
    forms, starts, bounds = Tokeniser(morphology, vocabulary).tokenise(
        list(map(raw_text, sentences)), [sentence.starts[0] for sentence in sentences]
    )
    names: dict[str, int] = {}
    right, rows = [], []
    for number, sentence in enumerate(sentences):
        gold = dict(zip(sentence.starts, sentence.readings, strict=True))
        for place in range(bounds[number], bounds[number + 1]):
            word, opening, analyses = asked[forms[place]]
            right += right_states(len(word), analyses, gold.get(starts[place]))
            described = word_features(word, opening, analyses, unseen[number // fold_size])
            for analysis, (traits, own) in zip(analyses, described, strict=True):
                features = [*trait_features(traits), *own]
                rows += [[names.setdefault(feature, len(names)) for feature in features]] * len(
                    expand(analysis.tag)
                )

    pointer = pointers(map(len, rows))
    design = sparse.csr_array((np.ones(pointer[-1]), [column for row in rows for column in row], pointer))
    columns = vocabulary.lattice(forms)
    penalty = np.where(right, 0, -200.0)
    # Most cells stand for pairs that never occur, and would only slow the optimiser.
    arguments = (
        columns.pointer,
        columns.states,
        np.zeros(len(right)),
        columns.words,
        bounds,
        np.zeros(CELLS),
    )
    live = np.flatnonzero(expectations(*arguments)[2])

    def loss(weights: Array) -> tuple[float, Array]:
        scores, cells = design @ weights[: len(names)], np.zeros(CELLS)
        cells[live] = weights[len(names) :]
        free, bound = (
            expectations(columns.pointer, columns.states, each, columns.words, bounds, cells)
            for each in (scores, scores + penalty)
        )
        gradient = np.concatenate([(free[1] - bound[1]) @ design, (free[2] - bound[2])[live]])
        return free[0] - bound[0] + L2 * weights @ weights / 2, gradient + L2 * weights

    start = np.zeros(len(names) + len(live))
    weights = scipy.optimize.minimize(
        loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}
    ).x.round(2)
    kept = np.abs(weights) >= SMALLEST_WEIGHT
    return {
        "credit": "Trained on KPWr (CC BY 3.0) and UD Polish PUD (CC BY-SA 4.0). Licence: CC BY-SA 4.0.",
        "words": words,
        "counts": dict(sorted(counts.items())),
        "features": {name: float(weights[number]) for name, number in names.items() if kept[number]},
        "cells": live[kept[len(names) :]].tolist(),
        "cell_weights": weights[len(names) :][kept[len(names) :]].tolist(),
    }


def main() -> None:
    model = train(list(treebank_sentences(Path(os.environ["SENSOWNIK_DATA"]) / "pl" / "treebanks")))
    path = Path(chooser.__file__).with_name("chooser.json.gz")
    path.write_bytes(gzip.compress(json.dumps(model, ensure_ascii=False).encode(), mtime=0))
    print(f"Wrote {path} ({path.stat().st_size:,} bytes)")


if __name__ == "__main__":
    main()
