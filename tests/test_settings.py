import json
import re
from pathlib import Path

import pytest

import sensownik
from sensownik import SensownikError, Settings
from sensownik.settings import SPECS, make_settings


def test_keywords_override_the_file_and_that_the_preset(tmp_path):
    file = tmp_path / "s.toml"
    file.write_text(
        '\ufeffpreset = "paper"\r\nMethod = "PPR"\r\nwindow = 3\r\n'
        'domains = "d.tsv"\r\n[node-weights]\r\nown = 2'
    )
    assert make_settings(file, window=4) == Settings(
        method="ppr",
        window=4,
        word_models=False,
        context="document",
        sense_weights="equal",
        node_weights={"english": 0, "own": 2},
        domains=tmp_path / "d.tsv",
    )
    assert not make_settings(preset="ukb").indexed
    assert make_settings(preset="ukb", backend="index").indexed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("windows = 3", "no setting 'windows'. Use window"),
        ("window = 'wide'", "window is 'wide'"),
        ("method = ppr", "line 1"),
        ("gloss_links = 1", "true or false"),
        ("[relation_weights]\na = -1", "relation_weights.a is -1"),
    ],
)
def test_a_bad_file_is_named(text, message, tmp_path):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(SensownikError, match=f"s.toml: .*{message}"):
        make_settings(tmp_path / "s.toml")


def test_flags_a_file_and_keywords_give_one_result(run, starter_home, tmp_path):
    text, command = "Zamek i klucz.", ("tag", "-f", "jsonl", "--text")
    (tmp_path / "s.toml").write_text(
        'method = "ppr"\ngloss_links = true\nrelation_weights = {hypernym = 0.5}'
    )
    flags = ("--method", "ppr", "--gloss-links", "--relation-weights", "hypernym=0,5")
    outputs = [
        run(*command, text, *each, home=starter_home).stdout for each in (flags, ("--settings", "s.toml"), ())
    ]
    tagger = sensownik.load(
        home=starter_home, method="ppr", gloss_links=True, relation_weights={"hypernym": 0.5}
    )
    assert outputs[0] == outputs[1] != outputs[2]
    assert json.loads(outputs[0])["tokens"][0]["confidence"] == round(tagger(text)[0].confidence, 4)


def test_every_setting_is_in_the_manual():
    page = (Path(__file__).parents[1] / "docs" / "pagerank.md").read_text("utf-8")
    assert set(SPECS) <= set(re.findall(r"(?m)^\| `(\w+)` \|", page))
