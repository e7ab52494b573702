"""Times corpora and LexCSD through the command and the library, and our bisection beside scikit-learn's."""

import argparse
import random
import statistics
import sys
from pathlib import Path

from common import HOME_HELP, every_core, polish_data, run, scratch_home, timed

# isort: split
import numpy as np
import scipy.sparse as sparse
from sklearn.cluster import BisectingKMeans

import sensownik
from sensownik.files import decode, file_blocks
from sensownik.induction.bisection import Rows, warm_up
from sensownik.induction.embedding import embed
from sensownik.induction.gather import from_corpus
from sensownik.wordmodels.classes import Classes
from sensownik.wordmodels.features import Extractor, Features

COMMAND = (sys.executable, "-m", "sensownik")
LABELS = Path(__file__).parent / "data" / "thirteen-words-labels.tsv"
SIZES = (("droga", 3000), ("pan", 100_000), ("mieć", 100_000))


def adding(scratch: Path) -> None:
    """Makes the corpus `pl`, and `large`: that, and its novels twice more with each line's words shuffled."""
    corpus = polish_data() / "corpus"
    for name in {"pl", "large"} & set(sensownik.Corpora().names()):
        sensownik.Corpora().remove(name)
    with every_core():
        for name in ("pl", "large"):
            run(*COMMAND, "corpus", "add", name, corpus)
        stored = sensownik.Corpora().open("pl")
        size = sum(path.stat().st_size for path in stored.folder.iterdir()) / 1e6
        print(f"pl: {stored.counts.tokens:,} tokens, {size:.0f} MB on disk")
        draw = random.Random(0)
        for number, path in enumerate(2 * sorted((corpus / "eltec").iterdir())):
            lines = "".join(decode(file_blocks(path), path.name)).splitlines()
            text = "\n".join(" ".join(draw.sample(words, len(words))) for words in map(str.split, lines))
            (scratch / "shuffled").mkdir(exist_ok=True)
            (scratch / "shuffled" / f"{number}.txt").write_text(text, "utf-8")
        run(*COMMAND, "corpus", "add", "large", scratch / "shuffled")


def searching() -> None:
    for name in ("pl", "large"):
        corpus = sensownik.Corpora().open(name)
        for query in ("zamek", "w tym samym czasie"):
            command, _ = run(*COMMAND, "corpus", "search", name, query)
            found, library = timed(lambda: corpus.search(query, limit=50))  # noqa: B023
            print(f"search {corpus.counts.tokens:,} tokens for {query!r}, {found.total:,} hits: ", end="")
            print(f"command {command:.2f} s, library {library:.2f} s")


def inducing() -> None:
    for lemma, size in SIZES:
        corpus = "pl" if size < 10_000 else "large"
        arguments = (*COMMAND, "induce", lemma, "--corpus", corpus, "--max-contexts", size)
        paper, _ = run(*arguments, "--preset", "paper")
        seconds, megabytes = sorted(run(*arguments) for _ in range(3))[1]
        study = sensownik.study(lemma, corpus=corpus)
        induced, library = timed(lambda: study.induce(max_contexts=size))  # noqa: B023
        label, _ = run(*COMMAND, "label", lemma, "--oracle", "tagger")
        train, _ = run(*COMMAND, "train", lemma)
        study.remove_model()
        print(f"induce {lemma}, {sum(each.size for each in induced.clusters):,} contexts: ", end="")
        print(
            f"command {seconds:.1f} s and {megabytes:,.0f} MB, library {library:.1f} s, paper {paper:.1f} s"
        )
        print(f"  label --oracle tagger {label:.1f} s, train {train:.1f} s")


def bisecting() -> None:
    warm_up()
    for lemma, size in SIZES[:2]:
        study = sensownik.study(lemma)
        corpus = sensownik.Corpora().open("pl" if size < 10_000 else "large")
        extractor = Extractor(
            from_corpus(study.word, corpus, study.wordnet, most=size).contexts, Classes(study.wordnet)
        )
        blocks = extractor.blocks("paper", slice(None))
        words = Features.fit("paper", blocks).views(blocks)[0]
        words = sparse.csr_array(
            (words.data, words.indices.astype("i4"), words.indptr.astype("i4")), words.shape
        )
        for kind, matrix in (("sparse", words), ("dense", embed(extractor, np.random.default_rng(0)))):
            speeds, values = [], []
            for seed in range(5):
                ours, quick = timed(lambda: Rows(matrix).bisect(12, np.random.default_rng(seed)))  # noqa: B023
                theirs, slow = timed(lambda: BisectingKMeans(12, random_state=seed).fit(matrix).labels_)  # noqa: B023
                speeds.append(slow / quick)
                values.append(Rows(matrix).e1(ours) / Rows(matrix).e1(theirs))
            print(f"bisection, {kind} {matrix.shape}: {statistics.median(speeds):.1f} times ", end="")
            print(f"BisectingKMeans's rate, e1 {min(values):.4f} to {max(values):.4f} of its")


def tagging(scratch: Path) -> None:
    """With the models of the thirteen words, and with none."""
    sensownik.import_labels(LABELS, corpus="pl")
    for lemma in {label.word.lemma for label in sensownik.Labels().select(by="model-labelled")}:
        study = sensownik.study(lemma, corpus="pl")
        study.induce(exclude=sorted(polish_data().glob("thirteen-words-*.tsv")))
        study.train()
    for name, arguments in {
        "a sentence": ("--text", "Król wrócił na zamek."),
        "Sejm, Wikipedia": (polish_data() / "corpus" / "sejm", polish_data() / "corpus" / "wikipedia"),
    }.items():
        with_, without = (
            statistics.median(
                run(*COMMAND, "tag", *arguments, "-o", scratch / "out.jsonl", flag)[0] for _ in range(3)
            )
            for flag in ("--word-models", "--no-word-models")
        )
        print(
            f"tag {name}: {with_:.2f} s with 13 word models, {with_ / without:.2f} times as long as without"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", help=HOME_HELP)
    with scratch_home(parser.parse_args().home) as scratch:
        if "plwordnet" not in sensownik.Catalog().names():
            sensownik.add_wordnet(polish_data() / "plwordnet.xml.gz")
        sensownik.Catalog().use("plwordnet")
        adding(scratch)
        searching()
        inducing()
        bisecting()
        tagging(scratch)


if __name__ == "__main__":
    main()
