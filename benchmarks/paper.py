"""Tables 2 and 6 to 10 of Kędzia, Piasecki and Orlińska (2015), on the model-labelled kpwr-dev.

    python benchmarks/paper.py [--home DIR]

As in the paper, the figures are precision in per cent, and All is nouns and verbs together.
"""

import argparse
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from common import HOME_HELP, add_plwordnet_with_sumo, polish_data, scratch_home, timed

# isort: split
import numpy as np

import sensownik
from sensownik import Sentence, Tagger, Wordnet, formats
from sensownik.document import Document
from sensownik.evaluation import Key, read_gold

VARIANTS = ("ppr", "w2w", "static")
ITERATIONS = range(5, 31, 5)
SIZES = (193, 406, 746, 959, 1518)  # the tokens of the paper's five files
EXPERIMENTS = {
    6: ("plWordNet", {"concepts": "off"}),
    7: ("plWordNet + SUMO, both started", {"concepts": "start"}),
    8: ("plWordNet + SUMO, synsets started", {"concepts": "graph"}),
    9: ("Two-step", {"concepts": "graph", "method": "two-step"}),
}


def row(label: object, cells: list[str], width: int = 10) -> None:
    print(f"{label!s:{width}}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def opening(tokens: int) -> Iterator[Sentence]:
    """The first tokens of kpwr-dev, as one document."""
    document = Document("sample")
    for file in sorted((polish_data() / "kpwr-dev").glob("*.xml")):
        for sentence in filter(None, formats.read(str(file))):
            yield Sentence(
                document, sentence.readings[:tokens], sentence.starts[:tokens], sentence.ends[:tokens]
            )
            if (tokens := tokens - len(sentence)) <= 0:
                return


def seconds(tagger: Tagger, file: Path) -> float:
    runs = (
        timed(lambda: list(formats.render(tagger.tag_files(file), tagger.wordnet, "ccl"))) for _ in range(3)
    )
    return statistics.median(spent for _, spent in runs)


def table_2(wordnet: Wordnet, folder: Path) -> None:
    files = [folder / f"{size}.xml" for size in SIZES]
    for size, file in zip(SIZES, files, strict=True):
        sensownik.write(opening(size), wordnet, file)
    columns = [(method, context) for method in VARIANTS for context in ("sentence", "document")]
    for title, solver in (("30 iterations", {"iterations": 30}), ("the index", {})):
        load = partial(sensownik.load, wordnet.name, preset="paper", concepts="off", **solver)
        taggers = [load(method=method, context=context) for method, context in columns]
        for tagger in taggers:
            tagger.warm_up()
        print(f"\nTable 2, with {title}: seconds from CCL to CCL without loading, median of three")
        for label, part in (("", 0), ("tokens", 1)):
            row(label, [column[part] for column in columns])
        for size, file in zip(SIZES, files, strict=True):
            row(size, [f"{seconds(tagger, file):.4f}" for tagger in taggers])


def precision_tables(wordnet: Wordnet) -> None:
    gold = read_gold([polish_data() / "kpwr-dev"], wordnet)
    key = Key(gold, wordnet)
    parts = [key.pos == "v", key.pos == "n", np.isin(key.pos, ["v", "n"])]
    heading = "".join(f"{f'{variant} {part}':>11}" for variant in VARIANTS for part in ("V", "N", "All"))

    def precisions(**settings: object) -> list[float]:
        tallies = key.tallies(gold.answers(sensownik.load(wordnet.name, preset="paper", **settings)))
        return [100 * tallies[part, 2].sum() / tallies[part, 1].sum() for part in parts]

    def line(label: object, figures: list[float], width: int) -> None:
        print(f"{label!s:{width}}" + "".join(f"{figure:11.2f}" for figure in figures), flush=True)

    print(f"\n{parts[0].sum():,} verbs and {parts[1].sum():,} nouns, model-labelled")
    best = {}
    for number, (title, settings) in EXPERIMENTS.items():
        print(f"\nTable {number}: {title}\niterations{heading}")
        rows = []
        for iterations in ITERATIONS:
            each = ({"method": variant, "variant": variant, **settings} for variant in VARIANTS)
            rows.append([figure for chosen in each for figure in precisions(iterations=iterations, **chosen)])
            line(iterations, rows[-1], 10)
        best[title] = np.max(rows, axis=0)
    print(f"\nTable 10: the best of each column\n{'':34}{heading}")
    for title, figures in best.items():
        line(title, figures, 34)
    line("First sense, not in the paper", precisions(method="first"), 34)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", help=HOME_HELP)
    with scratch_home(parser.parse_args().home) as folder:
        wordnet = sensownik.open_wordnet(add_plwordnet_with_sumo())
        table_2(wordnet, folder)
        precision_tables(wordnet)


if __name__ == "__main__":
    main()
