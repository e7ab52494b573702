import csv
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

import sensownik
from sensownik import ConflictError, Context, SensownikError
from sensownik.contexts import Source

TEI = {"t": "http://www.tei-c.org/ns/1.0"}
SHARED = settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def entry(zamek):
    return sensownik.entry("zamek", author="Ala")


def by_name(entry):
    return {each.sense.name: each for each in entry.article().sections}


def test_frequencies_collocates_and_examples_follow_the_model_and_the_labels(entry, taught, prepared):
    taught.train()
    tags = [
        each.sense.name
        for sentence in sensownik.load().tag_files(prepared / "texts")
        for each in sentence
        if each.lemma == "zamek"
    ]
    sections = by_name(entry)
    assert {name: each.uses for name, each in sections.items() if each.uses} == {
        name: tags.count(name) for name in tags
    }
    assert {"klucz", "drzwi", "ślusarz", "piwnica", "furtka"} & set(sections["zamek-2"].collocates)
    best = sections["zamek-2"].candidates[0]
    assert (prepared / best.source.name).read_text("utf-8")[best.start :] == best.word + best.right

    taught.label(sections["zamek-1"].candidates[-1], "zamek-4")
    taught.label(best, "outlier")
    article = entry.article()
    assert (article.other, article.sections[3].uses, article.sections[3].labelled) == (1, 1, 1)
    assert sum(each.uses for each in article.sections) + article.other == article.uses == 240


def test_an_example_is_its_sentence(starter, tmp_path):
    (tmp_path / "a.txt").write_text(
        "Był maj. Król (stary) ma zamek, i to duży. Koniec. Tu zamek " + "i tak " * 40, "utf-8"
    )
    sensownik.add_corpus("a", tmp_path / "a.txt")
    found = {
        str(each) for section in sensownik.entry("zamek").article().sections for each in section.candidates
    }
    assert found == {"Król (stary) ma [zamek], i to duży.", "Tu [zamek]" + " i tak" * 20 + "…"}


def test_a_definition_is_not_overwritten_unseen(entry):
    entry.define("1", " warownia\n króla ", replaces="")
    with pytest.raises(ConflictError, match="warownia króla") as caught:
        entry.define("1", "twierdza", replaces="")
    assert by_name(entry)["zamek-1"].definition == "warownia króla"
    entry.define("1", "twierdza", replaces=caught.value.found)
    assert by_name(entry)["zamek-1"].definition == "twierdza"


def test_an_added_sense_can_be_labelled_and_then_not_removed(entry, zamek):
    entry.add_sense("literówka")
    entry.remove_sense("literówka")
    entry.add_sense("hokej", "gra w przewadze")
    with pytest.raises(SensownikError, match="already"):
        entry.add_sense("Hokej")
    zamek.label(zamek.clusters()[0].example, "hokej")
    entry.define("hokej", "oblężenie bramki")
    assert [(each.name, each.definition) for each in zamek.senses() if each.is_own] == [
        ("hokej", "oblężenie bramki")
    ]
    for name in ("hokej", "zamek-1"):
        with pytest.raises(SensownikError, match="Merge it"):
            entry.remove_sense(name)


def test_any_merges_keep_every_use_and_example_and_can_be_undone(entry, zamek):
    names, surveyed = ["zamek-1", "zamek-2", "zamek-3", "hokej"], entry._survey()
    entry._survey = lambda: surveyed
    entry.add_sense("hokej")
    for name in names:
        entry.define(name, f"o {name}")
        entry.pick(name, Context(name, "zamek", ""))
    before = entry.article().sections

    @SHARED
    @given(st.lists(st.tuples(st.sampled_from(names), st.sampled_from(names)), max_size=5))
    def check(merges):
        for pair in merges:
            with suppress(SensownikError):
                entry.merge(*pair)
                assert pair[0] not in by_name(entry)
        sections = entry.article().sections
        assert sum(each.uses for each in sections) == sum(each.uses for each in before)
        assert sorted(each.left for section in sections for each in section.picked) == sorted(names)
        for name in names:
            entry.separate(name)
        assert entry.article().sections == before

    check()
    assert zamek.labels() == []


def test_notes_on_another_wordnets_senses_are_shown_and_can_be_moved(entry, samples):
    entry.define("zamek-2", "zamknięcie")
    sensownik.add_wordnet(samples / "mini.xml")
    new = sensownik.entry("zamek")
    assert not any(each.definition for each in new.article().sections)
    (note,) = new.article().stranded
    new.merge(note.sense, "zamek-1")
    assert ([each.definition for each in by_name(new)["zamek-1"].merged], new.article().stranded) == (
        ["zamknięcie"],
        [],
    )
    assert by_name(entry)["zamek-2"].definition == "zamknięcie"


def test_the_exports_agree_and_keep_text_as_text(entry, tmp_path):
    entry.define("1", "=SUM(A1) <b>&\x01")
    entry.pick("1", Context("", "Zamek", "-@ stoi.", Source("+a.txt", {"author": "Prus"}), 7))
    entry.merge("zamek-4", "zamek-1")
    for name in ("a.json", "a.csv", "a.xml"):
        entry.export(tmp_path / name)
    senses = json.loads((tmp_path / "a.json").read_bytes())["senses"]
    assert [[each["picked"] for each in sense["examples"]] for sense in senses[:2]] == [[True], [False] * 3]
    assert senses[0]["merged"][0]["sense"] == "zamek-4"

    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert not [cell for row in rows for cell in row.values() if cell.lstrip().startswith(tuple("=+-@"))]
    assert (rows[0]["definition"], rows[0]["metadata"]) == ("'=SUM(A1) <b>&\x01", "author=Prus")
    assert {row["sense"]: int(row["uses"]) for row in rows} == {
        each["sense"]: each["uses"] for each in senses
    }

    tei = etree.parse(tmp_path / "a.xml")
    assert tei.xpath("//t:sense/t:usg/@norm", namespaces=TEI) == [str(each["uses"]) for each in senses]
    assert tei.xpath("string(//t:def)", namespaces=TEI) == "=SUM(A1) <b>&\ufffd"
    assert tei.xpath("string(//t:cit[@subtype='picked']/t:quote)", namespaces=TEI) == "Zamek-@ stoi."
    with pytest.raises(SensownikError, match="json, csv, tei"):
        entry.export(tmp_path / "a.pdf")


def test_a_split_halves_one_cluster_and_keeps_the_rest(taught):
    def members():
        return [{each.key for each in cluster.examples()} for cluster in taught.clusters()]

    before, halves = members(), taught.split(2)
    after = members()
    assert [each.number for each in halves] == [2, 3]
    assert [after[0], after[1] | after[2], *after[3:]] == before
    assert sorted(len(each.labels) for each in halves) == [0, 1]
    with pytest.raises(SensownikError, match="from 1 to 5"):
        taught.split(6)


def test_the_store_of_format_version_1_opens(starter, home, samples):
    with zipfile.ZipFile(samples / "entries-v1.zip") as archive:
        archive.extractall(home)
    sections = by_name(sensownik.entry("zamek"))
    castle, (example,) = sections["zamek-1"], sections["zamek-1"].picked
    assert (castle.definition, castle.merged[0].sense.name) == ("warowna siedziba", "zamek-4")
    assert (str(example), example.source, example.start) == (
        "Król ma [zamek].",
        ("a.txt", {"genre": "bajka"}),
        8,
    )
    assert sections["hokej"].definition == "gra w przewadze"
