"""The accuracy and calibration of `blend` and `neural`, and what each signal earns.

    python benchmarks/blend.py [polish] [english] [ablation] [neural] [--home DIR] [--plot FILE]

With no argument it runs them all, in about an hour. The Polish labels are model-labelled.
"""

import argparse
import sys
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from common import HOME_HELP, add_plwordnet_with_sumo, data, every_core, polish_data, scratch_home

# isort: split
import numpy as np
from coverage_plot import write_plot

import sensownik
from sensownik.arrays import unit_length
from sensownik.disambiguation.blend.spaces import NOTES, Signatures
from sensownik.disambiguation.blend.weights import scaled
from sensownik.evaluation.calibration import calibration, calibration_error
from sensownik.learning.cases import Cases
from sensownik.learning.gold import best_cells, cross_validated, folds_of, predicted, weights_of
from sensownik.learning.vectors import encoder_space, vector_encoder
from sensownik.progress import silent
from sensownik.wordnet.learnt import CORPUS, VECTORS, Learnt

sys.path.append(str(Path(__file__).parents[1] / "training"))
from semcor_split import semcor_files
from train_blend import read_cases, restricted, scales_of, without

KPWR, THIRTEEN = "kpwr-dev", "thirteen-words-dev.tsv"
curves: dict[str, list[dict[str, float]]] = {}


class Remembering:
    """The encoder of the word vectors, which reads no lemma twice for one home."""

    def __init__(self) -> None:
        self._encoder, self._path = vector_encoder(None, silent), sensownik.Catalog().home / "lemmas.npz"
        self.name = self._encoder.name

    def __call__(self, texts: list[str], progress: object) -> np.ndarray:
        known = dict(zip(*np.load(self._path).values(), strict=True)) if self._path.exists() else {}
        if missing := [text for text in texts if text not in known]:
            known |= zip(missing, self._encoder(missing, silent), strict=True)
            np.savez(self._path, list(known), list(known.values()))
        return unit_length(np.array([known[text] for text in texts]))


def with_vectors(name: str, notes: tuple[str, ...] = NOTES, again: bool = False) -> sensownik.Wordnet:
    wordnet = sensownik.open_wordnet(name)
    if again or VECTORS not in Learnt(wordnet).sources():
        space = encoder_space(wordnet, Remembering(), Signatures(wordnet, silent, notes), silent)
        Learnt(wordnet).save(VECTORS, space)
    return wordnet


def polish_wordnet() -> sensownik.Wordnet:
    """The blend leaves its SUMO unused."""
    wordnet = with_vectors(add_plwordnet_with_sumo())
    if CORPUS not in Learnt(wordnet).sources():
        sensownik.add_corpus("pl", polish_data() / "corpus", wordnet=wordnet.name)
        tests = [*polish_data().glob("kpwr-*"), *polish_data().glob("thirteen-words-*")]
        sensownik.learn("pl", wordnet=wordnet.name, exclude=tests)
    return wordnet


def english_wordnet(syntagnet: bool) -> sensownik.Wordnet:
    name, edges = (
        "wordnet30" + "-syntagnet" * syntagnet,
        [data() / "en/ukb/syntagnet.graph.txt.gz"] * syntagnet,
    )
    if name not in sensownik.Catalog().names():
        sensownik.add_wordnet(data() / "en" / "wordnet30", name=name, edges=edges)
    with suppress(sensownik.SensownikError):
        sensownik.forget(CORPUS, wordnet=name)
    return with_vectors(name)


def semcor(scratch: Path) -> Path:
    if not (scratch / "semcor").exists():
        with tarfile.open(data() / "en" / "semcor.tar.gz") as archive:
            archive.extractall(scratch, filter="data")
    return scratch / "semcor"


def fit_to_semcor(wordnet: sensownik.Wordnet, scratch: Path) -> None:
    if "blend" not in Learnt(wordnet).sources():
        sensownik.fit(semcor(scratch), wordnet=wordnet.name)


def scored(cases: Cases, shares: np.ndarray, curve: str = "") -> str:
    """Accuracy, the mean log loss, and the expected calibration error."""
    best = best_cells(cases, shares)
    right = cases.right[best]
    likelihood = np.bincount(np.repeat(np.arange(len(best)), cases.observed.sizes), shares * cases.right)
    if curve:
        curves[curve] = calibration(shares[best], np.column_stack([right | True, right | True, right]))[
            "curve"
        ]
    loss = -np.log(likelihood[likelihood > 0]).mean()
    return f"{100 * right.mean():5.1f} {loss:.3f} {calibration_error(shares[best], right):.3f}"


def evaluated(
    gold: Path, wordnet: sensownik.Wordnet, method: str, curve: str = "", **settings: object
) -> str:
    report = sensownik.evaluate(gold, wordnet=wordnet.name, method=method, **settings)
    own, measured = report["methods"][method], report["calibration"][method]
    if curve:
        curves[curve] = measured["curve"]
    return f"F1 {own['f1']:.1f}, by sense {own['sense_recall']:.1f}, ECE {measured['error']:.3f}"


def polish(scratch: Path) -> None:
    wordnet = polish_wordnet()
    kpwr, thirteen = (read_cases([polish_data() / name], wordnet) for name in (KPWR, THIRTEEN))
    print("blend: accuracy, log loss and ECE on kpwr-dev, cross-validated, and on the thirteen words")
    for evidence in ([], [VECTORS], [CORPUS], [VECTORS, CORPUS]):
        own, curve = restricted(kpwr, "pl", evidence), "blend, Polish" * (evidence == [VECTORS])
        others = scored(thirteen, predicted(thirteen, weights_of(own, {})))
        print(f"  {evidence!s:24}{scored(own, cross_validated(own, {}), curve)} |{others}")
    for own_lemmas in (False, True):
        report = evaluated(polish_data() / THIRTEEN, wordnet, "blend", adapted=False, own_lemmas=own_lemmas)
        print(f"  eval on the thirteen words, {own_lemmas=}: {report}", flush=True)


def english(scratch: Path) -> None:
    gold = data() / "en" / "all-words" / "ALL"
    for syntagnet in (False, True):
        wordnet = english_wordnet(syntagnet)
        print(f"blend on ALL, {wordnet.name}: {evaluated(gold, wordnet, 'blend', adapted=False)}")
        fit_to_semcor(wordnet, scratch)
        print(f"  fitted to SemCor: {evaluated(gold, wordnet, 'blend', 'blend, English')}", flush=True)


def variants(wordnet: sensownik.Wordnet, gold: list[Path]) -> Iterator[tuple[str, Cases]]:
    language = wordnet.info["language"]

    def cases(**settings: object) -> Cases:
        return restricted(read_cases(gold, wordnet, **settings), language, [VECTORS])

    everything = read_cases(gold, wordnet)
    yield "default", (default := restricted(everything, language, [VECTORS]))
    for name in default.observed.signals:
        signals = {other: values for other, values in default.observed.signals.items() if other != name}
        yield f"- {name}", default._replace(observed=default.observed._replace(signals=signals))
    yield "+ gloss links", cases(gloss_links=True)
    if language == "pl":
        yield "+ narrow graph", restricted(everything, "en", [VECTORS])
        yield "+ SUMO", cases(concepts="graph")
        yield "- English half in the graph", cases(node_weights={"english": 0})
        yield "+ corpus", (learnt := restricted(everything, language, [VECTORS, CORPUS]))
        for name in (name for name in learnt.observed.signals if name.startswith(CORPUS)):
            yield f"  - {name}", without(learnt, name)
    for name in NOTES[: 1 + (language == "en")]:
        with_vectors(wordnet.name, tuple(set(NOTES) - {name}), again=True)
        yield f"- {name} in sense vectors", cases()
    with_vectors(wordnet.name, again=True)


def ablation(scratch: Path) -> None:
    held_out = semcor_files(semcor(scratch), held_out=True)
    for wordnet, gold in ((polish_wordnet(), [polish_data() / KPWR]), (english_wordnet(False), held_out)):
        print(f"{wordnet.name}: accuracy, log loss and ECE, by cross-validation")
        for name, cases in variants(wordnet, gold):
            print(f"  {name:36}{scored(cases, cross_validated(cases, {}))}", flush=True)


def neural(scratch: Path) -> None:
    wordnet = polish_wordnet()
    kpwr = read_cases([polish_data() / KPWR], wordnet, method="neural")
    print(f"neural on kpwr-dev, the encoder alone: {scored(kpwr, predicted(kpwr, {'encoder': 20}))}")
    for evidence in ([], [VECTORS], [VECTORS, CORPUS]):
        folds, shares = folds_of(kpwr), np.empty(len(kpwr.right))
        for fold in np.unique(folds):
            seen = kpwr.take(folds != fold)
            weights = weights_of(restricted(seen, "pl", evidence), {})
            own = predicted(kpwr.take(folds == fold), scaled(weights, scales_of(seen, weights)))
            shares[np.repeat(folds == fold, kpwr.observed.sizes)] = own
        curve = "neural, Polish" * (evidence == [VECTORS])
        print(f"  {evidence!s:24}{scored(kpwr, shares, curve)}")
    for adapted in (False, True):
        report = evaluated(polish_data() / THIRTEEN, wordnet, "neural", adapted=adapted)
        print(f"neural on the thirteen words, {adapted=}: {report}", flush=True)
    wordnet, gold = english_wordnet(True), data() / "en" / "all-words" / "ALL"
    fit_to_semcor(wordnet, scratch)
    print(f"neural on ALL, SyntagNet and fit: {evaluated(gold, wordnet, 'neural', 'neural, English')}")
    print(f"neural on ALL, wordnet30: {evaluated(gold, english_wordnet(False), 'neural', adapted=False)}")


def main() -> None:
    parts = {part.__name__: part for part in (polish, english, ablation, neural)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", type=parts.__getitem__)
    parser.add_argument("--home", help=HOME_HELP)
    parser.add_argument("--plot", type=Path, help="write precision against coverage here, as SVG")
    arguments = parser.parse_args()
    with every_core(), scratch_home(arguments.home) as scratch:
        for part in arguments.parts or parts.values():
            part(scratch)
    if arguments.plot:
        write_plot(curves, arguments.plot)


if __name__ == "__main__":
    main()
