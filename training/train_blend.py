"""Fits the packaged weights of `blend` and `neural`.

    python training/train_blend.py --polish-gold kpwr-dev --semcor semcor/ --english-gold semeval2007

Both wordnets must have word vectors and a learnt corpus, and the English one no SyntagNet. English is fitted
first, on the SemCor documents that the encoder never saw and on SemEval-2007. The Polish weights start from
zero, but for that of sense counts, which the Polish data lacks: it keeps its English value.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from semcor_split import semcor_files

import sensownik
from sensownik.disambiguation.blend.signals import ENCODER, NARROW_GRAPH, Signals
from sensownik.disambiguation.blend.weights import (
    CONTEXT,
    PACKAGED,
    PRIOR,
    TUNED,
    UNTUNED,
    Weights,
    by_source,
    set_name,
)
from sensownik.disambiguation.network import Network
from sensownik.evaluation import read_gold
from sensownik.learning.cases import Cases, cases_of, pooled
from sensownik.learning.gold import as_if_unseen, weights_of
from sensownik.neural.hub import VECTOR_ENCODER
from sensownik.progress import silent
from sensownik.settings import make_settings
from sensownik.wordnet import Wordnet
from sensownik.wordnet.learnt import CORPUS, VECTORS

EVIDENCE = ([], [VECTORS], [CORPUS], [VECTORS, CORPUS])
ENCODERS = {TUNED: None, UNTUNED: VECTOR_ENCODER}


def read_cases(paths: list[Path], wordnet: Wordnet, **chosen: object) -> Cases:
    settings, gold = make_settings(**chosen), read_gold(paths, wordnet)
    cases = cases_of(gold, Signals(Network(wordnet, settings), settings, silent), settings, silent)
    return as_if_unseen(cases, wordnet, gold.counted, lessons=False)


def with_signals(cases: Cases, signals: dict) -> Cases:
    return cases._replace(observed=cases.observed._replace(signals=signals))


def without(cases: Cases, *beginnings: str) -> Cases:
    signals = cases.observed.signals.items()
    return with_signals(cases, {name: values for name, values in signals if not name.startswith(beginnings)})


def without_counts(cases: Cases, wordnet: Wordnet) -> Cases:
    """As an English wordnet with no sense counts would give them."""
    numbers = np.log(wordnet.arrays["unit.number"][cases.observed.units].astype(float))
    return with_signals(cases, cases.observed.signals | {"count": 0 * numbers, "number": numbers})


def restricted(cases: Cases, language: str, evidence: list[str]) -> Cases:
    """With only the signals of one set of `blend`'s weights."""
    absent = [f"{kind}:" for kind in (VECTORS, CORPUS) if kind not in evidence]
    slow = [NARROW_GRAPH] if language == "pl" and evidence else []  # beside any vectors, it earns nothing
    return without(cases, ENCODER, *absent, *slow)


def scales_of(cases: Cases, weights: Weights) -> dict[str, float]:
    """What `blend`'s prior and its other evidence count for beside the encoder."""
    parts = by_source(cases.observed.signals, weights, len(cases.right))
    signals = {
        PRIOR: parts.pop(PRIOR),
        CONTEXT: sum(parts.values()),
        ENCODER: cases.observed.signals[ENCODER],
    }
    return weights_of(with_signals(cases, signals), {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("polish-gold", "semcor", "english-gold"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--english", default="wordnet30")
    parser.add_argument("--polish", default="plwordnet")
    parser.add_argument("--encoders", choices=ENCODERS, nargs="*", default=ENCODERS, help="refit only these")
    arguments = parser.parse_args()
    english, polish = map(sensownik.open_wordnet, (arguments.english, arguments.polish))
    sets, documents = json.loads(PACKAGED.read_bytes()), semcor_files(arguments.semcor, held_out=True)

    other = read_cases([arguments.english_gold], english)
    cases = {
        "en": pooled([read_cases(documents, english), other, without_counts(other, english)]),
        "pl": read_cases([arguments.polish_gold], polish),
    }
    for evidence in EVIDENCE:
        start = {}
        for language, own in cases.items():
            weights = sets[set_name(language, *evidence)] = weights_of(
                restricted(own, language, evidence), start
            )
            start = {"count": weights["count"]}
    for kind in arguments.encoders:
        # An encoder is slow, and three numbers need few instances.
        for wordnet, gold in (
            (english, [arguments.english_gold, documents[0]]),
            (polish, [arguments.polish_gold]),
        ):
            own = pooled(
                [read_cases([path], wordnet, method="neural", encoder=ENCODERS[kind]) for path in gold]
            )
            language = wordnet.info["language"]
            sets[set_name(language, kind)] = scales_of(own, sets[set_name(language, VECTORS)])
    rounded = {
        name: {key: round(value, 4) for key, value in own.items()} for name, own in sorted(sets.items())
    }
    PACKAGED.write_text(json.dumps(rounded, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
