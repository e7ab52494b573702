import re
from pathlib import Path

import pytest

import sensownik

ROOT = Path(__file__).parents[1]


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[1]


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_python_example_runs(page, starter_home, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SENSOWNIK_HOME", str(starter_home))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_text("Mam zamek.")
    exec(example(page, "python"), {})
    assert "zamek zamek-3 [(Sense('zamek-3')" in capsys.readouterr().out


def test_the_example_of_teaching_a_word_runs(starter, prepared, monkeypatch, capsys):
    monkeypatch.chdir(prepared)
    code = re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text("utf-8"), re.DOTALL)[1]
    exec(code, {"input": lambda _: "zamek-2"})
    assert "labels=12" in capsys.readouterr().out
    assert sensownik.load()("Król mieszkał w starym zamku na wzgórzu.")[4].sense.name == "zamek-2"


def test_the_example_of_an_entry_runs(zamek, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example("docs/entries.md", "python"), {})
    assert 'subtype="picked"' in (tmp_path / "zamek.xml").read_text("utf-8")


def test_the_settings_example_loads(starter_home, tmp_path):
    (tmp_path / "mine.toml").write_text(example("docs/pagerank.md", "toml"), "utf-8")
    tagger = sensownik.load(home=starter_home, settings=tmp_path / "mine.toml")
    assert (tagger.settings.method, tagger("Mam zamek w kurtce.")[1].sense.name) == ("ppr", "zamek-3")


def test_the_toml_example_is_a_wordnet(tmp_path):
    (tmp_path / "terms.toml").write_text(example("docs/wordnets.md", "toml"), "utf-8")
    wordnet = sensownik.add_wordnet(tmp_path / "terms.toml")
    assert sensownik.describe(wordnet, wordnet.senses("zamek")[0]).relations == {"part of": ["kurtka"]}
