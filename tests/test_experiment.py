import json

import numpy as np
import pytest

import sensownik
from sensownik.induction.tables import Run, make_tables
from sensownik.wordnet.names import Word

# The paper's Table 1, and its precision and coverage with the SVM in Tables 3 and 4.
SENSES = (
    "1/9/3/47/10 1/24/30/4/46 28/13/31/9 3/23/49 15/6/12/11/14/31/10/8/1/10/1 13/3/2/2/4/2/11/13/4/3/1/2/21 "
    "1/1/23/25/46 17/25/22 136/122 12/10/2/11/41/19 18/19/36/19 32/7/8/31/9 10/4/28/58/1/20"
)
PRECISION = [55.17, 60.67, 51.43, 73.91, 39.8, 18.06, 69.44, 35, 38.1, 48.75, 52.73, 76.56, 5.71]
COVERAGE = [82.86, 84.76, 86.42, 61.33, 82.35, 88.89, 75, 31.25, 16.28, 84.21, 59.78, 73.56, 57.85]


def test_the_measures_give_the_papers_averages():
    runs = {}
    for number, (senses, precision, coverage) in enumerate(
        zip(SENSES.split(), PRECISION, COVERAGE, strict=True)
    ):
        counts = list(map(int, senses.split("/")))
        answered = round(sum(counts) * coverage / 100)
        columns = {
            "MFB": {"all": np.array([sum(counts), sum(counts), max(counts)])},
            "SVM": {"all": np.array([sum(counts), answered, round(answered * precision / 100)])},
        }
        runs[Word(str(number), "n", "pl")] = [Run(columns, {})]
    tables = make_tables("", {}, runs, {3, 4, 5})["tables"]
    assert tables["3"]["w. avg."] == pytest.approx({"MFB": 44.57, "SVM": 48.09}, abs=0.01)
    assert tables["4"]["w. avg."]["SVM"] == pytest.approx(62.2, abs=0.01)
    assert tables["5"]["F1"]["SVM"] == pytest.approx(54.24, abs=0.01)


def test_one_command_prints_the_four_tables(zamek, prepared, run):
    result = run("experiment", prepared / "gold.tsv", "--seeds", "2", "--folds", "3", "--json")
    report = json.loads(result.stdout)
    tables = {number: next(iter(rows.values())) for number, rows in report["tables"].items()}
    assert (tables["2"]["MFB"], tables["2"]["NB"]) == (pytest.approx(200 / 3), 100)
    assert tables["3"]["default, all"] > 90 > tables["3"]["MFB"] >= tables["3"]["1 cluster"]
    assert tables["4"]["default, all"] == 100 > tables["4"]["SVM"]
    facts = report["lexcsd"]["zamek"]
    assert (facts["default labels"], facts["contexts"] + facts["tests"]) == (4, 300)
    assert zamek.labels() == []


def test_leave_one_out_never_sees_the_context_that_it_tests(starter, tmp_path, uses):
    rows = [f"zamek\tsense {number}\t" + "\t".join(row[1:]) for number, row in enumerate(uses[:8])]
    (tmp_path / "gold.tsv").write_text("\n".join(["lemma\tsense\tleft\tword\tright", *rows]), "utf-8")
    report = sensownik.experiment(tmp_path / "gold.tsv", tables=[2])
    assert set(report["tables"]["2"]["zamek"].values()) == {12.5, 0}
    assert "Leave-one-out" in str(report)


def test_on_a_corpus_the_test_contexts_and_their_labels_are_left_out(zamek, prepared, tmp_path):
    lines = (prepared / "gold.tsv").read_text("utf-8").splitlines()
    (tmp_path / "test.tsv").write_text("\n".join(lines[:41]), "utf-8")
    sensownik.import_labels(tmp_path / "test.tsv")
    with pytest.raises(sensownik.SensownikError, match=r"No use of zamek .* has a label"):
        sensownik.experiment(tmp_path / "test.tsv", corpus="made", tables=[3])
    sensownik.import_labels(prepared / "gold.tsv")
    report = sensownik.experiment(tmp_path / "test.tsv", corpus="made", tables=[3])
    assert report["lexcsd"]["zamek"] | {"runs": 1} == {
        "runs": 1, "contexts": 200, "tests": 40, "clusters": 12, "paper labels": 12, "default labels": 12
    }  # fmt: skip
    assert report["tables"]["3"]["zamek"]["default, all"] > 90
