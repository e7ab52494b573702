"""The packaged weights: a set for each kind of evidence that a tagger may have. training/ fits them."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from sensownik.arrays import Array, shares_of
from sensownik.disambiguation.blend import lessons
from sensownik.disambiguation.blend.signals import ENCODER, GRAPH, NARROW_GRAPH, Signals
from sensownik.disambiguation.ranking import best_of
from sensownik.wordnet.learnt import CORPUS, VECTORS

PACKAGED = Path(__file__).with_name("weights.json")
TUNED, UNTUNED = "tuned encoder", "untuned encoder"
PRIOR, CONTEXT = "prior", "context"

_SOURCES = {
    **dict.fromkeys((GRAPH, NARROW_GRAPH), GRAPH),
    **{f"{kind}: like the context": kind for kind in (VECTORS, CORPUS)},
    **dict.fromkeys(lessons.CONTEXT_SIGNALS, "gold"),
    ENCODER: ENCODER,
}

Weights = Mapping[str, float]


def source_of(signal: str) -> str:
    """What an explanation calls it. Whatever needs no context is part of the prior."""
    return _SOURCES.get(signal, PRIOR)


def set_name(language: str, *evidence: str) -> str:
    """English wordnets order their senses by frequency. Other languages take the weights of Polish."""
    return " + ".join(["en" if language == "en" else "pl", *evidence])


def _packaged(signals: Signals, *evidence: str) -> Weights:
    return json.loads(PACKAGED.read_bytes())[set_name(signals.wordnet.info["language"], *evidence)]


def blend_weights(signals: Signals) -> Weights:
    """A small corpus moves the weights only part of the way to those for a large one."""
    evidence = [VECTORS] * (VECTORS in signals.spaces)
    without = _packaged(signals, *evidence)
    if CORPUS not in signals.spaces:
        return without
    trust, with_ = signals.spaces[CORPUS].header["trust"], _packaged(signals, *evidence, CORPUS)
    return {
        name: (1 - trust) * without.get(name, 0) + trust * with_.get(name, 0) for name in {**without, **with_}
    }


def with_encoder(weights: Weights, signals: Signals) -> Weights:
    """From the weights of `blend`, those of `neural`, if the signals have an encoder."""
    if not signals.reader:
        return weights
    return scaled(weights, _packaged(signals, TUNED if signals.reader.encoder.tuned else UNTUNED))


def scaled(weights: Weights, scales: Weights) -> Weights:
    """`scales` has the encoder's weight, and what the prior and the rest count for beside it."""
    own = {
        name: weight * scales[PRIOR if source_of(name) == PRIOR else CONTEXT]
        for name, weight in weights.items()
    }
    return own | {ENCODER: scales[ENCODER]}


def weighted_sum(signals: Mapping[str, Array], weights: Weights, size: int) -> Array:
    total = np.zeros(size)
    for name, weight in weights.items():
        if name in signals:
            total += weight * signals[name]
    return total


def by_source(signals: Mapping[str, Array], weights: Weights, size: int) -> dict[str, Array]:
    """What each source of evidence adds to each candidate's log probability."""
    return {
        source: weighted_sum(
            signals, {name: weights[name] for name in weights if source_of(name) == source}, size
        )
        for source in dict.fromkeys(map(source_of, weights))
    }


def probabilities(logits: Array, sizes: Array) -> Array:
    return shares_of(np.exp(logits - best_of(logits, sizes)), sizes) if len(sizes) else logits
