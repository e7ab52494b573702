import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pyarrow.parquet as pq
import pytest

import sensownik
from sensownik import Corpora, SensownikError, add_corpus
from sensownik.corpus import adding, shards

pytestmark = pytest.mark.usefixtures("starter")

TEXTS = {
    "novels/a.txt": "Król wrócił do zamku. Miałem zamiar zwiedzić ten zamek królewski.",
    "novels/b.txt": "Zamek w kurtce się zaciął. Biało-czerwona flaga wisi na zamku królewskim.",
    "press/c.txt": "Ślusarz wymienił zamki. Rozmawiano o spotkaniach.",
}


@pytest.fixture
def texts(tmp_path):
    for name, text in TEXTS.items():
        (tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / name).write_text(text, "utf-8")
    return tmp_path / "texts"


def hits(query, name="c", **options):
    return [each.word for each in Corpora().open(name).search(query, **options)]


@pytest.mark.parametrize(
    ("query", "by", "words"),
    [
        ("zamek", None, ["zamku", "zamek", "Zamek", "zamku", "zamki"]),
        ("ZAMKU", None, ["zamku", "zamku"]),
        ("zamek", "form", ["zamek", "Zamek"]),
        ("zamku", "lemma", []),
        ("zamek królewski", None, ["zamek królewski", "zamku królewskim"]),
        ("zamek kro\u0301lewski", "form", ["zamek królewski"]),
        ("miałem zamiar", None, ["Miałem zamiar"]),
        ("biało-czerwona", None, ["Biało-czerwona"]),
        ("zamku.", None, ["zamku."]),
        ("spotkanie", "lemma", ["spotkaniach"]),
        ("królewski . zamek", None, []),  # across two documents
        ("dozamku", None, []),
    ],
)
def test_search(query, by, words, texts):
    add_corpus("c", texts)
    assert hits(query, by=by) == words


def test_a_hit_points_into_its_source_and_stays_in_its_document(texts):
    add_corpus("c", texts)
    found = Corpora().open("c").search("zamek", limit=4)
    assert (len(found), found.total) == (4, 5)
    for hit in found:
        text = TEXTS[hit.source.name.removeprefix("texts/")]
        assert (hit.left, hit.word + hit.right) == (text[: hit.start], text[hit.start :])


def test_contexts_are_whole_across_row_groups_and_long_files_fill_several_shards(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "_GROUPS", {"tokens": 100, "readings": 4})
    monkeypatch.setattr(adding, "SHARD", (20_000, 20_000))
    draw = random.Random(0)
    words = draw.choices(["kot", "pies", "dom", "las", "ryba", "woda", "zamek"], [60] * 6 + [1], k=18_000)
    text = " ".join(f"{' '.join(words[at : at + 9])} !" for at in range(0, len(words), 9)).replace(
        "! ", "!\n\n"
    )
    (tmp_path / "long.txt").write_text(text)
    assert add_corpus("c", tmp_path / "long.txt", workers=1).tokens == 20_000
    corpus, flat = Corpora().open("c"), text.replace("\n\n", " ")
    assert (corpus.counts.documents, len(list(corpus.parts()))) == (1, 3)
    found = corpus.search("zamek")
    assert len(found) == words.count("zamek")
    assert all(
        text.startswith("zamek", hit.start) and hit.left + hit.word + hit.right in flat for hit in found
    )
    assert sum(len(str(hit).split()) == 81 for hit in found) >= len(found) - 2
    assert sum(map(len, (part.uses("woda", lambda _: True) for part in corpus.parts()))) == words.count(
        "woda"
    )


def test_metadata_comes_from_options_a_table_and_conllu(texts, tmp_path, samples):
    table = tmp_path / "meta.csv"
    table.write_text(
        "\ufeffMój korpus;;\r\nPlik;Genre;Date\r\nnovels;powieść;1901\r\n\r\nB;;24.01.1992\r\n", "utf-8"
    )
    add_corpus("c", texts, metadata={"genre": "prasa", "Licence": "CC"}, metadata_file=table)
    sentence = "1\tZamek\tzamek\tNOUN\tsubst\t_\t_\t_\t_\t_\n\n"
    conllu = (
        f"# newdoc id = x\n# meta::genre = blog\n# date = 2020/3/1\n{sentence}# newdoc id = y\n{sentence}"
    )
    (tmp_path / "d.conllu").write_text(conllu)
    add_corpus("c", tmp_path / "d.conllu", samples / "sample.xml")
    assert {name: dict(fields) for name, fields in Corpora().open("c").sources()} == {
        "texts/novels/a.txt": {"genre": "powieść", "date": "1901", "licence": "CC"},
        "texts/novels/b.txt": {"genre": "powieść", "date": "1992-01-24", "licence": "CC"},
        "texts/press/c.txt": {"genre": "prasa", "licence": "CC"},
        "d.conllu#x": {"genre": "blog", "date": "2020-03-01"},
        "d.conllu#y": {},
        "sample.xml": {},
    }
    assert hits("zamek", where={"Genre": ["PRASA", "bl*"]}) == ["zamki", "Zamek"]
    assert (
        hits("zamek", where={"date": "1950..1992"})
        == hits("zamek", where={"date": "1992"})
        == ["Zamek", "zamku"]
    )
    assert hits("zamek", where={"date": "..1992-01-23"}, source="novels") == ["zamku", "zamek"]
    with pytest.raises(SensownikError, match="No document has the field 'autor'"):
        hits("zamek", where={"autor": "x"})
    table.write_text("file,date\na.txt,01/02/1992")
    with pytest.raises(SensownikError, match=r"meta\.csv, line 2: The date is '01/02/1992'"):
        add_corpus("c", texts, metadata_file=table)


def test_adding_again_doubles_nothing_and_an_edited_file_replaces_itself(texts, home):
    add_corpus("c", texts, metadata={"genre": "x"})
    shutil.copy(texts / "press/c.txt", texts / "copy.txt")
    (texts / "novels/a.txt").write_text("Kupiłem dwa zamki i trzy klucze.", "utf-8")
    (texts / "new.txt").write_text("Nie ma zamków.", "utf-8")
    added = add_corpus("c", texts)
    assert (added.new, added.replaced, added.known) == (1, 1, 3)
    assert sorted(hits("zamek")) == ["Zamek", "zamki", "zamki", "zamku", "zamków"]
    assert hits("klucz", where={"genre": "x"}) == ["klucze"]
    assert add_corpus("c", texts).tokens == 0


def test_a_bad_file_is_named_and_the_rest_are_added(texts, run):
    (texts / "novels/aa.txt").write_bytes(("Stary zamek. " * 20_000).encode() + "Żółw".encode("cp1250"))
    result = run("corpus", "add", "c", "texts")
    assert result.returncode == 1
    assert "aa.txt, line 1: this is not utf-8" in result.stderr
    assert (len(hits("zamek")), hits("stary")) == (5, [])
    assert run("corpus", "add", "c", "texts", "--encoding", "cp1250").returncode == 0
    assert (hits("żółw"), hits("ślusarz")) == (["Żółw"], ["Ślusarz"])


def test_a_killed_run_resumes_and_any_number_of_workers_gives_the_same(tmp_path, home, uses):
    (tmp_path / "big").mkdir()
    for number in range(12):
        rows = random.Random(number).choices(uses, k=5000)
        (tmp_path / "big" / f"{number:02}.txt").write_text(
            " ".join("".join(row[1:]) for row in rows), "utf-8"
        )
    command = [sys.executable, "-m", "sensownik", "corpus", "add", "c", tmp_path / "big", "--workers", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (Corpora().names() and Corpora().open("c").counts.files):
            time.sleep(0.01)
        os.kill(process.pid, signal.SIGKILL)
        process.communicate(timeout=60)  # the workers share the pipe, so they have stopped too
    kept = Corpora().open("c").counts.files
    assert 0 < kept < 12
    with pytest.warns(sensownik.SensownikWarning, match="not complete"):
        hits("zamek", limit=1)
    assert add_corpus("c", tmp_path / "big", workers=2).known == kept
    add_corpus("whole", tmp_path / "big", workers=1)
    resumed, whole = (Corpora().open(name) for name in ("c", "whole"))
    assert resumed.counts == whole.counts
    places = ([(hit, hit.source, hit.start) for hit in each.search("od furtki")] for each in (resumed, whole))
    assert next(places) == next(places) != []
    assert len(list(resumed.folder.iterdir())) == 1 + 2 * len(list(resumed.parts()))


def test_the_commands(texts, run, home):
    assert (
        "Added 3 files"
        in run("corpus", "add", "c", "texts", "--genre", "test\x1b[2J", "--date", "1999").stdout
    )
    assert "date: 1999 (3)" in run("corpus", "list").stdout
    result = run("corpus", "search", "c", "zamek", "--source", "press", "--width", "9")
    assert result.stdout == " wymienił  zamki  . Rozmawi  texts/press/c.txt:17 (test[2J, 1999)\n"
    line = json.loads(run("corpus", "search", "c", "zamek", "królewski", "--json", "-n", "1").stdout)
    assert (line["word"], line["right"], line["source"]) == ("zamek królewski", ".", "texts/novels/a.txt")
    for arguments, message in [
        (["add", "../x", "texts"], "cannot name a corpus"),
        (["add", "d", "missing"], "no such file"),
        (["add", "d", "-"], "not from a pipe"),
        (["search", "d", "zamek"], "no corpus named 'd'. Stored: c"),
        (["search", "c", "a" * 201], "at most 200"),
        (["search", "c", "a", "--where", "genre"], "NAME=VALUE"),
    ]:
        result = run("corpus", *arguments)
        assert (result.returncode, message in result.stderr) == (1, True)
    run("corpus", "remove", "c")
    assert not [path for path in (home / "corpora").iterdir() if path.is_dir()]
    assert (texts / "press/c.txt").exists()


def test_stores_have_versions_and_damage_is_named(texts, samples):
    add_corpus("c", texts)
    corpus = Corpora().open("c")
    tokens = next(corpus.folder.glob("*.tokens.parquet"))
    assert pq.read_schema(tokens).metadata[b"sensownik.format_version"] == b"1"
    sensownik.add_wordnet(samples / "english" / "dict", name="en")
    with pytest.raises(SensownikError, match="is in 'pl', and the wordnet en in 'en'"):
        add_corpus("c", texts)
    tokens.write_bytes(tokens.read_bytes()[:100])
    with pytest.raises(SensownikError, match=r"tokens\.parquet is missing or damaged"):
        hits("zamek")
    with closing(sqlite3.connect(corpus.catalogue.path)) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(SensownikError, match="format version 2"):
        add_corpus("c", texts, wordnet="starter")
    assert tokens.exists()
    Corpora().remove("c")
    assert Corpora().names() == []
