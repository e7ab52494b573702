"""Chooses among a sentence's analyses with a linear-chain CRF. training/train_chooser.py fits it."""

import gzip
import json
import struct
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array
from sensownik.compiled import kernel
from sensownik.memo import Memo
from sensownik.text.polish.features import Traits, ruled_out, state_class, trait_features, word_features
from sensownik.text.polish.morphology import Analysis
from sensownik.text.polish.tags import (
    CASES,
    GENDERS,
    NUMBERS,
    UPOS_OF_CLASS,
    expand,
    value_of,
)

# A state is four bytes: its class, case, number and gender. Class 0 is the edge of the sentence.
_CLASSES = ["", *UPOS_OF_CLASS, "PROPN", "PRON", "DET", "AUX"]
_N_CLASSES = len(_CLASSES)
_N_KINDS = _N_CLASSES * 8  # a kind is a class and a case
CUE_WORDS = 256
"""The commonest words also speak for their neighbours. Word 0 stands for all others."""

_KIND_PAIRS = 0
_CLASS_PAIRS = _KIND_PAIRS + _N_KINDS * _N_KINDS
_AGREEMENT = _CLASS_PAIRS + _N_CLASSES * _N_CLASSES
_AFTER_WORD = _AGREEMENT + _N_CLASSES * _N_CLASSES * 8
_BEFORE_WORD = _AFTER_WORD + CUE_WORDS * _N_KINDS
_ALONE = _BEFORE_WORD + CUE_WORDS * _N_KINDS
CELLS = _ALONE + _N_KINDS * 3


_FLOAT = struct.Struct("f").pack


class Lattice(NamedTuple):
    """Sentences in columns. Position `i` has the states `pointer[i]:pointer[i + 1]`."""

    pointer: Array
    states: Array
    scores: Array
    words: Array


@cache
def _states(class_: str, tag: str) -> bytes:
    number = _CLASSES.index(class_ if class_ in _CLASSES else "ign")
    return b"".join(
        bytes(
            [number, *(("", *values).index(value_of(each, values)) for values in (CASES, NUMBERS, GENDERS))]
        )
        for each in expand(tag)
    )


class Chooser:
    def __init__(
        self, words: Sequence[str], counts: Mapping[str, int], features: Mapping[str, float], cells: Array
    ) -> None:
        self._words = {word: number for number, word in enumerate(words, 1)}
        self._counts, self._features, self._cells = counts, features, cells
        self._trait_scores = Memo[Traits, float](lambda traits: self._weigh(trait_features(traits)), 100_000)

    def _weigh(self, features: Sequence[str]) -> float:
        return sum(filter(None, map(self._features.get, features)))

    @classmethod
    def shipped(cls) -> "Chooser":
        model = json.loads(
            gzip.decompress(resources.files(__package__).joinpath("chooser.json.gz").read_bytes())
        )
        cells = np.zeros(CELLS, np.float32)
        cells[model["cells"]] = model["cell_weights"]
        return cls(model["words"], model["counts"], model["features"], cells)

    def score(self, word: str, opening: bool, analyses: list[Analysis]) -> tuple[bytes, bytes, int]:
        """A form's states, the score of each as float32, and its number as a cue word."""
        states = [_states(state_class(analysis.lemma, analysis.tag), analysis.tag) for analysis in analyses]
        cue = self._words.get(word.lower(), 0)
        if len(analyses) == 1:
            return states[0], bytes(len(states[0])), cue
        described = word_features(word, opening, analyses, self._counts)
        values = [self._trait_scores[traits] + self._weigh(own) for traits, own in described]
        if not word.islower():
            losers = ruled_out(word, opening, analyses, self._counts)
            values = [
                value - 20 * (each.lemma in losers) for value, each in zip(values, analyses, strict=True)
            ]
        scores = b"".join(
            [_FLOAT(value) * (len(each) // 4) for value, each in zip(values, states, strict=True)]
        )
        return b"".join(states), scores, cue

    def choose(self, lattice: Lattice, bounds: Array) -> Array:
        """Which of its states is best at each position. Sentence `s` is `bounds[s]:bounds[s + 1]`."""
        return _viterbi(*lattice, bounds, self._cells)


@kernel(inline="always")
def pair_cells(
    states: Array, a: int, b: int, word_a: int, word_b: int
) -> tuple[int, int, int, int, int, int]:
    """Where the weights lie for state `b` following state `a`."""
    class_a, class_b = int(states[a, 0]), int(states[b, 0])
    kind_a, kind_b = class_a * 8 + int(states[a, 1]), class_b * 8 + int(states[b, 1])
    agreement = 0
    for category in range(1, 4):
        agreement = agreement * 2 + int(states[a, category] == states[b, category])
    return (
        _KIND_PAIRS + kind_a * _N_KINDS + kind_b,
        _CLASS_PAIRS + class_a * _N_CLASSES + class_b,
        _AGREEMENT + (class_a * _N_CLASSES + class_b) * 8 + agreement,
        _AFTER_WORD + word_a * _N_KINDS + kind_b,
        _BEFORE_WORD + word_b * _N_KINDS + kind_a,
        _ALONE + kind_b * 3 + int(states[b, 2]),
    )


@kernel()
def _viterbi(
    pointer: Array, states: Array, scores: Array, words: Array, bounds: Array, cells: Array
) -> Array:
    edge = len(states) - 1
    best = np.zeros(len(states))
    back = np.zeros(len(states), np.int64)
    chosen = np.zeros(len(words), np.int64)
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        before, word_before = range(edge, edge + 1), 0
        for position in range(first, stop + 1):
            inside = position < stop
            here = range(pointer[position], pointer[position + 1]) if inside else range(edge, edge + 1)
            word = words[position] if inside else 0
            for b in here:
                top = -np.inf
                for a in before:
                    score = best[a]
                    for cell in pair_cells(states, a, b, word_before, word):
                        score += cells[cell]
                    if score > top:
                        top, back[b] = score, a
                best[b] = top + scores[b] if inside else 0.0
            before, word_before = here, word
        state = back[edge]
        for position in range(stop - 1, first - 1, -1):
            chosen[position] = state - pointer[position]
            state = back[state]
    return chosen
