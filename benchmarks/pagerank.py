"""On Polish: the index against the exact solver and plain SciPy, and the accuracy of each setting.

python benchmarks/pagerank.py [--home DIR] [--no-exact]
"""

import argparse
import statistics
from functools import partial
from typing import Any

from common import HOME_HELP, add_plwordnet_with_sumo, polish_data, scipy_seconds, scratch_home, timed

# isort: split
import sensownik
from sensownik import Tagger, Token

SETTINGS: list[dict[str, Any]] = [
    {"method": "first"},
    {"method": "lesk"},
    {"method": "static"},
    {"method": "ppr"},
    {},
    {"window": 5},
    {"context": "sentence"},
    {"context": "document"},
    {"word_weights": "tokens"},
    {"rerank": 0.3},
    {"domain_boost": 1},
    {"node_weights": {"english": 0}},
    {"relation_weights": {"hypernym": 0.5}},
    {"gloss_links": True},
    {"nodes": "units"},
    {"concepts": "graph"},
    {"concepts": "start"},
    {"concepts": "graph", "method": "two-step"},
    {"method": "two-step", "coarse": "domains"},
]


def tokens(tagger: Tagger) -> list[Token]:
    return [token for sentence in tagger.tag_files(polish_data() / "kpwr-dev") for token in sentence]


def scoring_seconds(tagger: Tagger) -> float:
    """The time that tagging kpwr-dev spends in the scorer."""
    spent, score = [], tagger._scorer.score

    def timed_score(*arguments: Any) -> Any:
        scores, seconds = timed(partial(score, *arguments))
        spent.append(seconds)
        return scores

    tagger._scorer.score = timed_score
    tokens(tagger)
    return sum(spent)


def speed(load: Any, exact: bool) -> None:
    tagger = load()
    indexed = tokens(tagger)
    count, baseline = sum(len(token.ranking) > 1 for token in indexed), scipy_seconds(tagger)

    def report(name: str, seconds: float) -> None:
        print(f"  {name:44}{seconds / count * 1e6:10.1f} µs a word {baseline * count / seconds:8.1f} × SciPy")

    print(f"w2w on {count:,} ambiguous tokens, one core")
    report("SciPy, 30 rounds", baseline * count)
    report("index", scoring_seconds(load()))
    report("index, with reading CCL and making tokens", timed(partial(tokens, tagger))[1])
    if exact:
        solved, seconds = timed(partial(tokens, load(backend="exact")))
        report("exact, with reading CCL and making tokens", seconds)
        same = [a.sense == b.sense for a, b in zip(indexed, solved, strict=True) if len(b.ranking) > 1]
        print(f"Agreement with exact: {statistics.mean(same):.2%} of {len(same):,}")


def accuracy(wordnet: str) -> None:
    print("F1, model-labelled: kpwr-dev, thirteen-words-dev, and there the recall averaged over senses")
    for settings in SETTINGS:
        kpwr, thirteen = (
            next(
                iter(
                    sensownik.evaluate(
                        gold, wordnet=wordnet, **{"method": "w2w", "concepts": "off", **settings}
                    )["methods"].values()
                )
            )
            for gold in (polish_data() / "kpwr-dev", polish_data() / "thirteen-words-dev.tsv")
        )
        print(
            f"  {settings!s:52}{kpwr['f1']:6.1f}{thirteen['f1']:6.1f}{thirteen['sense_recall']:6.1f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", help=HOME_HELP)
    parser.add_argument(
        "--no-exact", action="store_true", help="leave out the exact solver, which takes minutes"
    )
    arguments = parser.parse_args()
    with scratch_home(arguments.home):
        wordnet = add_plwordnet_with_sumo()
        speed(partial(sensownik.load, wordnet, method="w2w", concepts="off"), not arguments.no_exact)
        accuracy(wordnet)


if __name__ == "__main__":
    main()
