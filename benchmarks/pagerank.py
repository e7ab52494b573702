"""The index against the exact solver and against plain SciPy, on the ambiguous tokens of kpwr-dev.

    python benchmarks/pagerank.py [--wordnet NAME] [--no-exact]

It uses the default wordnet, which should be the plWordNet that the labels refer to.
"""

import argparse
import csv
import statistics
from collections.abc import Iterator
from functools import partial

from common import polish_data, timed

# isort: split
import numpy as np

import sensownik
from sensownik import Tagger, Token, formats
from sensownik.disambiguation.contexts import batches
from sensownik.disambiguation.scorers import graph_of, make_scorer
from sensownik.graph import Queries
from sensownik.progress import silent
from sensownik.text import language_for


def tokens_with_labels(tagger: Tagger) -> Iterator[tuple[Token, str | None]]:
    for sentence in tagger.tag_files(polish_data() / "kpwr-dev"):
        assert sentence.original is not None
        for token, extra in zip(sentence, sentence.original.annotations(), strict=True):
            yield token, next((value for key, value in extra.items() if key.startswith("sense:wsd_")), None)


def accuracy(pairs: list[tuple[Token, str | None]]) -> float:
    """A labelled token that gets no sense counts as wrong."""
    return 100 * statistics.mean(
        bool(token.sense and token.sense.synset == label) for token, label in pairs if label
    )


def thirteen_words(tagger: Tagger) -> list[tuple[Token, str | None]]:
    with (polish_data() / "thirteen-words-dev.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    texts = tagger.pipe(row["left"] + row["word"] + row["right"] for row in rows)
    return [
        (next(token for token in text if token.end > len(row["left"])), row["synset"])
        for row, text in zip(rows, texts, strict=True)
    ]


def ambiguous_queries(tagger: Tagger) -> Queries:
    language = language_for(tagger.wordnet)
    match = language.matcher(tagger.wordnet, silent)
    files, _ = formats.find_inputs([polish_data() / "kpwr-dev"])
    groups = language.analyse(item for file in files for item in formats.read(file.path))
    [batch] = batches(
        (pair for group in groups for pair in zip(group, match(group), strict=True)), tagger.settings, 10**9
    )
    sequence, targets, starts, stops = batch.queries
    keep = np.diff(tagger.wordnet.arrays["entry.pointer"])[sequence[targets]] > 1
    return Queries(sequence, targets[keep], starts[keep], stops[keep])


def scipy_seconds(tagger: Tagger) -> float:
    """The median time of one solve of 30 rounds, each a CSR matrix-vector product."""
    step = graph_of(tagger.wordnet).transitions() * tagger.settings.damping
    restart = np.zeros(step.shape[0])
    restart[np.random.default_rng(0).integers(len(restart), size=100)] = (1 - tagger.settings.damping) / 100

    def solve() -> None:
        ranks = restart
        for _ in range(30):
            ranks = step @ ranks
            ranks += restart

    return statistics.median(timed(solve)[1] for _ in range(30))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordnet")
    parser.add_argument(
        "--no-exact", action="store_true", help="leave out the exact solver, which takes minutes"
    )
    arguments = parser.parse_args()
    load = partial(sensownik.load, arguments.wordnet)
    tagger = load()
    indexed = list(tokens_with_labels(tagger))
    queries = ambiguous_queries(tagger)
    count, baseline = len(queries.targets), scipy_seconds(tagger)

    def report(name: str, seconds: float) -> None:
        print(f"  {name:44}{seconds / count * 1e6:10.1f} µs a word {baseline * count / seconds:8.1f} × SciPy")

    print(f"w2w on {count:,} ambiguous tokens, one core")
    report("SciPy, 30 rounds", baseline * count)
    report("index", timed(partial(make_scorer(tagger.wordnet, tagger.settings, silent).score, queries))[1])
    report("index, with reading CCL and making tokens", timed(lambda: list(tokens_with_labels(tagger)))[1])
    if not arguments.no_exact:
        exact, seconds = timed(partial(list, tokens_with_labels(load(backend="exact"))))
        report("exact, with reading CCL and making tokens", seconds)
        same = [
            ours.sense == its.sense
            for (ours, _), (its, _) in zip(indexed, exact, strict=True)
            if len(its.ranking) > 1
        ]
        print(f"Agreement with exact: {100 * statistics.mean(same):.2f}% of {len(same):,}")
        print(f"Accuracy, model-labelled: index {accuracy(indexed):.1f}, exact {accuracy(exact):.1f}")

    print("Accuracy, model-labelled: kpwr-dev, thirteen-words-dev from raw text")
    for settings in (
        {"method": "static"},
        {"method": "ppr"},
        {"context": "sentence"},
        *({"window": window} for window in (5, 10, 20, 50)),
        {"context": "document"},
    ):
        tagger = load(**settings)
        kpwr, thirteen = accuracy(list(tokens_with_labels(tagger))), accuracy(thirteen_words(tagger))
        print(f"  {settings!s:26}{kpwr:6.1f}{thirteen:6.1f}")


if __name__ == "__main__":
    main()
