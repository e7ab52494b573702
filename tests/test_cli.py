import gzip
import json
import re
from functools import partial
from pathlib import Path

import pytest

import sensownik

SENTENCE = "Mam zamek w kurtce i garniturze."


@pytest.fixture
def tag(run, starter_home):
    return partial(run, "tag", home=starter_home)


def test_the_first_command_prints_what_the_readme_shows(run):
    result = run("tag", "--text", SENTENCE)
    assert re.search(r"zamek +zamek +n +zamek-3 +0\.[789]\d +zapięcie", result.stdout)
    assert result.stdout.strip() in (Path(__file__).parents[1] / "README.md").read_text("utf-8")
    assert "sensownik wordnet add plwordnet" in result.stderr


def test_standard_input_in_any_format(tag, samples):
    assert json.loads(tag("-f", "jsonl", input=SENTENCE).stdout)["tokens"][1]["sense"] == "zamek-3"
    piped = tag("-", "-f", "ccl", input=(samples / "sample.xml").read_text("utf-8")).stdout
    assert '<sentence id="second">' in piped


def test_a_folder_goes_to_one_file_or_to_a_folder(tag, tmp_path):
    (tmp_path / "moje żółte" / "b").mkdir(parents=True)
    (tmp_path / "moje żółte" / "a.txt").write_text(SENTENCE)
    (tmp_path / "moje żółte" / "b" / "c.txt.gz").write_bytes(gzip.compress("Król ma zamek.".encode()))
    (tmp_path / "moje żółte" / "photo.jpg").write_bytes(b"\xff")
    (tmp_path / "moje żółte" / ".hidden").write_bytes(b"\xff")
    assert "photo.jpg" in tag("moje żółte", "-o", "all.jsonl").stderr
    tag("moje żółte", "-o", "out/", "-f", "jsonl")
    parts = [(tmp_path / "out" / name).read_text("utf-8") for name in ("a.jsonl", "b/c.jsonl")]
    assert (tmp_path / "all.jsonl").read_text("utf-8") == "".join(parts)
    assert json.loads(parts[1])["tokens"][2]["sense"] == "zamek-1"


def test_a_failure_leaves_the_old_output(tag, tmp_path):
    (tmp_path / "good.txt").write_text(f"{SENTENCE} " * 9000)
    (tmp_path / "bad.txt").write_bytes(b"\xff")
    (tmp_path / "out.jsonl").write_text("old")
    (tmp_path / "out.jsonl").chmod(0o600)
    result = tag("good.txt", "bad.txt", "-o", "out.jsonl")
    assert (result.returncode, (tmp_path / "out.jsonl").read_text()) == (1, "old")
    assert "bad.txt, line 1" in result.stderr
    assert "out.jsonl is as it was, and they are in out.incomplete.jsonl" in result.stderr
    names = sorted(path.name for path in tmp_path.iterdir())
    assert names == ["bad.txt", "good.txt", "out.incomplete.jsonl", "out.jsonl"]
    assert (tmp_path / "out.incomplete.jsonl").stat().st_mode & 0o777 == 0o600
    assert tag("good.txt", "-o", "out.jsonl").returncode == 0
    assert len((tmp_path / "out.jsonl").read_bytes().splitlines()) == 9000
    assert (tmp_path / "out.jsonl").stat().st_mode & 0o777 == 0o600


def test_an_input_is_never_the_output(tag, tmp_path, samples):
    original, path = (samples / "sample.xml").read_bytes(), tmp_path / "a.xml"
    path.write_bytes(original)
    (tmp_path / "link").symlink_to(path)
    with path.open() as reading, path.open("a") as appending:
        results = [
            tag("a.xml", "-o", path),
            tag("a.xml", "-o", "link"),
            tag("a.xml", "-o", ".", "-f", "ccl"),
            tag(".", "-o", "a.xml"),
            tag("-o", "a.xml", stdin=reading),
            tag("a.xml", stdout=appending),
        ]
    assert all(result.returncode == 1 and "is also the input" in result.stderr for result in results)
    assert path.read_bytes() == original


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt: there is no such file"),
        (["a.txt", "--text", "x"], "either files or --text"),
        (["a.txt", "-f", "pdf"], "Use table, jsonl, ccl, conllu"),
        (["a.txt", "--encoding", "base64"], "no encoding"),
        (["a.txt", "--method", "best"], "no method 'best'"),
        (["a.txt", "a.md", "-o", "out/"], "would both be written"),
        (["a.txt", "-o", "a.md/out"], "a.md"),
    ],
)
def test_mistakes_are_explained(arguments, message, tag, tmp_path):
    for name in ("a.txt", "a.md"):
        (tmp_path / name).write_text(SENTENCE)
    result = tag(*arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


def test_every_setting_has_a_flag(tag, starter_home, tmp_path):
    settings = {"method": "ppr", "context": "window", "window": 1, "damping": 0.6}
    settings |= {"iterations": 3, "tolerance": 0.1, "backend": "exact"}
    settings |= {"variant": "ppr", "coarse": "domains", "domain_boost": 2, "rerank": 0.1, "concepts": "start"}
    settings |= {"word_weights": "tokens", "sense_weights": "equal", "nodes": "units", "isolated": "drop"}
    settings |= {"scheme": "ukb", "domains": tmp_path / "domains.tsv"}
    settings["domains"].write_text("zamek-3\tmoda\nkurtka-1\tmoda")
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    flags += ["--gloss-links", "--no-edge-weights", "--relation-weights=gloss=0.5", "--node-weights=own=2"]
    flags += ["--no-word-models", "--word-confidence=0.9"]
    settings |= {"word_models": False, "word_confidence": 0.9, "gloss_links": True, "edge_weights": False}
    settings |= {"relation_weights": {"gloss": 0.5}, "node_weights": {"own": 2}}
    flags += ["--min-confidence=0.1", "--explain", "--no-adapted", "--encoder=mine", "--device=cpu"]
    settings |= {"min_confidence": 0.1, "explain": True, "adapted": False, "encoder": "mine", "device": "cpu"}
    assert set(settings) == set(sensownik.Settings.__dataclass_fields__)
    ranking = json.loads(tag("-t", SENTENCE, "-f", "jsonl", "--ranking", *flags).stdout)["tokens"][1][
        "ranking"
    ]
    expected = sensownik.load(home=starter_home, **settings)(SENTENCE)[1].ranking
    assert [(each["sense"], each["score"]) for each in ranking] == [
        (sense.name, score) for sense, score in expected
    ]


def test_managing_wordnets_and_describing_senses(run, samples):
    assert "* starter" in run("wordnet", "list").stdout
    added = run("wordnet", "add", samples / "mini.xml")
    assert "Building the index" in added.stderr
    assert "12 synsets" in added.stdout
    assert "* mini" in run("wordnet", "list").stdout
    described = run("senses", "zamek")
    assert (described.stdout[:15], described.stderr) == ("# wordnet: mini", "")
    assert "is a: budowla < wytwór sztuczny\n  English: castle (a fortified home)" in described.stdout
    assert run("senses", "ZAMEK").stdout == run("senses", "zamku").stdout == described.stdout
    assert "zamek błyskawiczny-1" in run("senses", "zamek", "błyskawiczny").stdout
    assert run("senses", "qwxz").returncode == 1
    run("wordnet", "use", "starter")
    assert run("tag", "-t", "zamek").stdout.startswith("# wordnet: starter")
    assert run("wordnet", "remove", "mini").returncode == 0
    assert "mini" not in run("wordnet", "list").stdout
