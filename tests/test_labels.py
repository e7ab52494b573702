import csv
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import sensownik
from sensownik import Context, Corpora, Labels, SensownikError
from sensownik.labels import Label, exchange
from sensownik.labels.agreement import kappa, outcome
from sensownik.wordnet.names import SenseName, Word

A, B, C = (Context(f"{left} ", "zamek", ".") for left in ("Król ma", "Drzwi mają", "Kurtka ma"))


def names(study):
    return sorted((label.context.left, label.name) for label in outcome(study.labels()).decided)


def wordnet(tmp_path, name, *synsets):
    toml = "".join(
        f'[synsets.{id_}]\npos = "n"\nunits = ["{unit}"]\ngloss = "{gloss}"\n' for id_, unit, gloss in synsets
    )
    (tmp_path / "w.toml").write_text(toml, "utf-8")
    sensownik.add_wordnet(tmp_path / "w.toml", name=name, language="pl", replace=True)


def test_a_contexts_key_ignores_spacing_case_and_accents_encoding():
    assert A.key == Context("KRO\u0301L  ma\n", "Za\u00admek", " .").key == "ccba4bc4dbed4a80e"
    assert len({A.key, B.key, Context("Król ", "ma", " zamek.").key}) == 3


def test_labels_survive_new_clusters_and_a_grown_or_removed_corpus(zamek, prepared, tmp_path):
    labels = zamek.ask_gold(prepared / "gold.tsv")
    (tmp_path / "more.txt").write_text("Na górze stał zamek.", "utf-8")
    sensownik.add_corpus("made", tmp_path / "more.txt")
    clusters = zamek.induce(clusters=9, seed=3).clusters
    assert sum(cluster.size for cluster in clusters) == 241
    assert sorted(label.context.key for each in clusters for label in each.labels) == sorted(
        each.context.key for each in labels
    )
    Corpora().remove("made")
    assert zamek.train().labels == 4
    sensownik.add_corpus("other", tmp_path / "more.txt")
    assert sum(cluster.size for cluster in zamek.induce().clusters) == 5
    assert zamek.labels() == labels


def test_an_answer_is_on_the_disk_before_the_next_question(zamek):
    command = [sys.executable, "-m", "sensownik", "label", "zamek", "--author", "Ola"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("2", file=process.stdin, flush=True)
        next(line for line in process.stdout if line.startswith("Cluster 2"))
        os.kill(process.pid, signal.SIGKILL)
    ((label),) = zamek.labels()
    assert (label.author, label.word[:2]) == ("Ola", ("zamek", "n"))
    assert label.sense[:4] == ("starter", "zamek-2-n", "zamek-w-drzwiach", "zamek-2")


def test_the_terminal_takes_skips_outliers_new_senses_and_no_typos(zamek, run):
    result = run("label", "zamek", "--author", "Ala", input="s\nm\no\nn hokej: w hokeju\nzamke-1\n1\n")
    assert (result.returncode, "'zamke-1' is no sense" in result.stderr) == (1, True)
    assert [label.name for label in zamek.labels()] == ["skip", "outlier", "hokej"]
    assert zamek.labels()[1].context == list(zamek.clusters()[1].examples())[1]
    result = run("label", "zamek", "--author", "Ala", input="Hokej\nq\n")
    assert "(1 of 2)" in result.stdout
    assert zamek.labels()[-1].context == list(zamek.clusters()[0].examples())[1]
    assert [sense.definition for sense in zamek.senses() if sense.is_own] == ["w hokeju"]
    for name in ("7", "zamek-9", "zamek-suwak", "outlier", ""):
        with pytest.raises(SensownikError, match="name"):
            zamek.new_sense(name)


def test_undo_brings_back_what_was_there_and_leaves_others_alone(zamek, run):
    zamek.label(A, "1")
    zamek.label(A, "zamek-2")
    assert zamek.label(A, "skip") is None
    sensownik.study("zamek", author="Ola").label(B, "2")
    assert "zamek-2" in run("labels", "undo", "--author", "Ala").stdout
    assert names(zamek) == [("Drzwi mają ", "zamek-2"), ("Król ma ", "zamek-1")]
    Labels().undo(author="Ala")
    assert "no change by Ala" in run("labels", "undo", "--author", "Ala").stderr
    assert [line.split()[3] for line in run("labels", "history").stdout.splitlines()[1:]] == ["Ola"]


def test_writers_at_once_lose_nothing(zamek):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: zamek.label(Context(f"{number} ", "zamek", ""), "1"), range(40)))
    assert len(zamek.labels()) == 40


def test_disagreements_are_listed_left_out_and_settled(zamek, run):
    ola = sensownik.study("zamek", author="Ola")
    for context, hers, mine in [(A, "1", "1"), (B, "2", "6"), (C, "3", "2")]:
        ola.label(context, hers)
        zamek.label(context, mine)
    assert (zamek.train().labels, zamek.train().disputed) == (1, 2)
    assert "Ola: zamek-2 of starter; Ala: zamek-6" in run("labels", "disagreements").stdout
    compared = run("labels", "compare", "Ala", "Ola").stdout
    assert compared.splitlines()[1].split() == ["zamek", "n", "3", "1", "0.143"]
    assert "1 still open" in run("labels", "settle", "--author", "Ewa", input="5\ns\n").stdout
    assert "0 still open" in run("labels", "settle", "zamek", "--prefer", "Ola").stdout
    assert [name for _, name in names(zamek)] == ["zamek-5", "zamek-1", "zamek-3"]
    run("labels", "export", "--by", "Ola", "-o", "ola.csv")
    assert run("labels", "compare", "Ala", "ola.csv").stdout.splitlines()[1] == compared.splitlines()[1]
    ola.label(B, "4")
    assert len(outcome(zamek.labels()).disputed) == 1


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_kappa_is_cohens(pairs):
    first, second = zip(*pairs, strict=True)
    if len({*first, *second}) == 1:
        assert kappa(first, second) is None
    else:
        assert kappa(first, second) == pytest.approx(cohen_kappa_score(first, second))


TEXT = st.text("=+-@'\",;\tzżA1 ", max_size=8)


@given(TEXT, TEXT, TEXT, st.sampled_from("\t,"))
def test_any_text_goes_out_as_text_and_comes_back(tagger, tmp_path_factory, left, right, name, separator):
    name = " ".join(f"{name}xx".split())
    label = Label(
        Word("zamek", "n", "pl"), Context(f"{left} ", "zamek", f" {right}"), SenseName.own(name, name), name
    )
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text(exchange.as_table([label], separator), "utf-8")
    with path.open(encoding="utf-8", newline="") as file:
        assert not any(
            cell.lstrip().startswith(tuple("=+-@"))
            for row in csv.reader(file, delimiter=separator)
            for cell in row
        )
    assert exchange.read_table(path, tagger.wordnet, None, None) == [label]


@pytest.mark.parametrize("text", [True, False])
def test_an_export_imports_whole_and_once(text, zamek, prepared, tmp_path, home):
    zamek.ask_gold(prepared / "gold.tsv")
    examples = zamek.clusters()[0].examples()
    zamek.label(next(examples), "outlier", settles=True)
    zamek.label(next(examples), zamek.new_sense("nowy", "opis" * text))
    before, file = zamek.labels(), tmp_path / "labels.csv"
    assert sensownik.export_labels(file, text=text) == 6
    assert ("zamku" in file.read_text("utf-8")) == text
    with pytest.raises(SensownikError, match="there already"):
        sensownik.export_labels(file)
    (home / "labels.sqlite").unlink()
    assert sensownik.import_labels(file) == (6, 0, 0)
    assert zamek.labels() == before
    assert [label.context.start for label in zamek.labels()] == [label.context.start for label in before]
    zamek.label(before[-1].context, "4")
    assert sensownik.import_labels(file) == (0, 5, 1)


def test_a_table_as_people_make_it(zamek, tmp_path):
    file = tmp_path / "mine.csv"
    file.write_text(
        "\ufeffEtykiety;;;;\r\n\r\nLemma;Left;Word;Right;Sense\r\n"
        "Zamek;Król ma;zamek;.;Zamek-1\r\nzamek;To;zamek;;\r\n",
        "utf-8",
    )
    assert sensownik.import_labels(file, author="Ola").added == 1
    assert (zamek.labels()[0].context, zamek.labels()[0].name) == (A, "zamek-1")
    file.write_text("lemma,sense,left,word,right\nzamek,zamek-2,a,zamek,b\nzamek,zamek-9,b,zamek,c\n")
    with pytest.raises(SensownikError, match=r"mine\.csv, line 3: 'zamek-9' is no sense"):
        sensownik.import_labels(file)
    sensownik.export_labels(file, replace=True)
    assert sensownik.import_labels(file).known == 1
    file.write_text(file.read_text("utf-8").replace('"zamek-1"', '"zamek-2"', 1), "utf-8")
    assert sensownik.import_labels(file).added == 1
    assert [label.sense.synset for label in zamek.labels()] == ["zamek-w-drzwiach"]


def test_another_wordnet_reinterprets_nothing_until_one_step_maps_it(zamek, tmp_path, run):
    for context, sense in [(A, "1"), (B, "2"), (C, "3")]:
        zamek.label(context, sense)
    zamek.train()
    wordnet(tmp_path, "big", ("x", "zamek-1", "zamyka drzwi na klucz"), ("y", "zamek-2", "warowna siedziba"))
    big = sensownik.study("zamek")
    assert sensownik.load()("Król ma zamek.")[2].by is None
    assert "lacks the senses of 3 labels" in run("wordnet", "use", "big").stderr
    with pytest.raises(SensownikError, match="labels map"):
        big.train()
    assert "zamek-1 of starter" in run("induce", "zamek", "--clusters", "1").stdout
    result = run("labels", "map", input="2\n")
    assert (result.returncode, "The most alike is zamek-2." in result.stdout) == (1, True)
    assert {label.sense.wordnet for label in big.labels()} == {"starter"}

    (tmp_path / "map.csv").write_text("Old;New\nzamek-1;zamek-2\n")
    assert (
        run("labels", "map", "--file", "map.csv", "--set", "zamek-2=zamek-1", input="own\n").returncode == 0
    )
    assert [name for _, name in names(big)] == ["zamek-1", "zamek-2", "zamek-3-starter"]
    assert {label.author for label in big.labels()} == {"Ala"}
    big.train()
    assert sensownik.load()("Król ma zamek.")[2].sense.synset == "y"
    Labels().undo()
    assert [name for _, name in names(zamek)] == ["zamek-2", "zamek-1", "zamek-3"]


def test_a_rebuilt_wordnet_keeps_labels_and_a_changed_sense_is_noticed(starter, tmp_path, samples):
    sensownik.add_wordnet(samples / "mini.xml", name="w")
    study = sensownik.study("zamek", "n", author="Ala")
    first, second = study.senses()[:2]
    study.label(A, first)
    study.label(B, second)
    sensownik.export_labels(tmp_path / "before.tsv")
    renumbered = (samples / "mini.xml").read_text("utf-8").replace('variant="1"', 'variant="9"')
    (tmp_path / "w.xml").write_text(renumbered, "utf-8")
    sensownik.add_wordnet(tmp_path / "w.xml", name="w", replace=True)
    assert set(sensownik.study("zamek").train().examples) == {"zamek-9", second.name, "outlier"}
    assert Labels().select()[0].name == "zamek-9"
    assert sensownik.import_labels(tmp_path / "before.tsv") == (0, 2, 0)
    sensownik.add_wordnet(tmp_path / "w.xml", name="copy")
    assert [target.name for _, target in sensownik.map_labels({})] == ["zamek-9", second.name]
    wordnet(tmp_path, "copy", ("x", "zamek-9", ""), ("y", "zamek-2", ""))
    with pytest.raises(SensownikError, match="Nothing was mapped"):
        sensownik.map_labels({"zamek-9": "zamek-9"})
    sensownik.map_labels({"zamek-9": "zamek-2", second.name: "drop"})
    assert names(sensownik.study("zamek")) == [("Król ma ", "zamek-2")]


def test_a_damaged_store_is_named_and_kept(home, starter, run):
    (home / "labels.sqlite").write_bytes(b"not a database" * 100)
    result = run("labels", "list")
    assert (result.returncode, "labels.sqlite is damaged" in result.stderr) == (1, True)
    assert (home / "labels.sqlite").stat().st_size == 1400
