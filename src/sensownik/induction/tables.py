"""The results of an experiment, laid out as the paper's Tables 2 to 5."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sensownik.arrays import Array
from sensownik.evaluation.measures import coverage_f1, measure
from sensownik.formats.table import columns, printable
from sensownik.wordnet.names import Word

Column = dict[str, Array]
"""For each gold sense: its instances, how many were answered, and how many rightly."""
_TITLES = {
    "2": "Table 2. Precision with every label, by cross-validation (%)",
    "3": "Table 3. Precision of LexCSD (%)",
    "4": "Table 4. Coverage of LexCSD (%)",
    "5": "Table 5. F1 of the weighted precision and coverage (%)",
}


class Run(NamedTuple):
    columns: dict[str, Column]
    facts: dict[str, int]


class Tables(dict[str, Any]):
    """What `experiment --json` prints. As a string, it is the tables."""

    def __str__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def _lines(self) -> Iterator[str]:
        yield f"# wordnet: {self['wordnet']}"
        for number, rows in self["tables"].items():
            headings = ["word", *next(iter(rows.values()))]
            cells = [[name, *(f"{value:.2f}" for value in row.values())] for name, row in rows.items()]
            yield from ("", _TITLES[number], *columns(headings, cells, 1))
            if number == "2":
                for word, facts in self["supervised"].items():
                    if facts["folds"] < facts["contexts"]:
                        yield f"{word}: {facts['folds']} folds of {facts['contexts']:,} contexts"
                if any(facts["folds"] == facts["contexts"] for facts in self["supervised"].values()):
                    yield "Leave-one-out, where no folds are named."
        if runs := self["lexcsd"]:
            cells = [[word, *(f"{value:,}" for value in facts.values())] for word, facts in runs.items()]
            yield from (
                "",
                "The first run of each word",
                *columns(["word", *next(iter(runs.values()))], cells, 1),
            )


def make_tables(
    wordnet: str, supervised: Mapping[Word, list[Run]], lexcsd: Mapping[Word, list[Run]], wanted: set[int]
) -> Tables:
    tables = {"2": _table(supervised, "precision")} if supervised else {}
    if lexcsd:
        precision, coverage = _table(lexcsd, "precision"), _table(lexcsd, "coverage")
        f1 = {
            name: coverage_f1(value, coverage["w. avg."][name])
            for name, value in precision["w. avg."].items()
        }
        tables |= {"3": precision, "4": coverage, "5": {"F1": f1}}
    return Tables(
        wordnet=wordnet,
        tables={number: table for number, table in tables.items() if int(number) in wanted},
        supervised={_name(word, supervised): runs[0].facts for word, runs in supervised.items()},
        lexcsd={_name(word, lexcsd): {"runs": len(runs)} | runs[0].facts for word, runs in lexcsd.items()},
    )


def _name(word: Word, words: Mapping[Word, Any]) -> str:
    return word.lemma if sum(other.lemma == word.lemma for other in words) == 1 else str(word)


def _table(words: Mapping[Word, Sequence[Run]], rate: str) -> dict[str, dict[str, float]]:
    """A word's runs are pooled. The weighted average pools the words too."""
    table: dict[str, dict[str, float]] = {}
    for heading in next(iter(words.values()))[0].columns:
        tallies = {word: _by_sense([run.columns[heading] for run in runs]) for word, runs in words.items()}
        rows = {_name(word, words): getattr(measure(own.sum(axis=0)), rate) for word, own in tallies.items()}
        senses = np.vstack(list(tallies.values()))
        rows |= {
            "w. avg.": getattr(measure(senses.sum(axis=0)), rate),
            "mean of words": np.mean([*rows.values()]),
        }
        if rate == "precision":
            rows["recall by sense"] = 100 * np.mean(senses[:, 2] / senses[:, 0])
        for name, value in rows.items():
            table.setdefault(name, {})[heading] = float(value)
    return table


def _by_sense(runs: Sequence[Column]) -> Array:
    senses = dict.fromkeys(sense for run in runs for sense in run)
    return np.array([sum(run[sense] for run in runs if sense in run) for sense in senses])
