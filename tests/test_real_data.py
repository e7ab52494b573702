"""The real wordnet and corpora. Rates are in benchmarks/; these check the answers."""

import gzip
import re
import runpy
import shlex
from pathlib import Path

import pytest
from lxml import etree

import sensownik
from sensownik import formats


@pytest.fixture(scope="module")
def home_with_plwordnet(polish_data, tmp_path_factory):
    home = tmp_path_factory.mktemp("plwordnet")
    sumo = polish_data.parent / "sumo"
    mapping = sumo / "plwordnet-to-sumo.csv.gz"
    sensownik.add_wordnet(
        polish_data / "plwordnet.xml.gz", sumo=sumo.glob("*.kif"), sumo_mapping=mapping, home=home
    )
    return home


@pytest.fixture(scope="module")
def tagger(home_with_plwordnet):
    return sensownik.load(home=home_with_plwordnet)


def test_the_whole_wordnet_is_kept_and_its_senses_differ_without_glosses(tagger):
    wordnet = tagger.wordnet
    assert (wordnet.name, wordnet.counts["synsets"]) == ("plwordnet", 163_357 + 117_347)
    assert wordnet.counts["units"] - wordnet.counts["foreign_units"] == 219_087
    descriptions = [sensownik.describe(wordnet, sense) for sense in wordnet.senses("zamek")]
    assert len({(*each.hypernyms, *each.english) for each in descriptions}) == 7
    assert "suwak" in descriptions[5].synonyms


def test_the_index_agrees_with_the_exact_solver(home_with_plwordnet, polish_data):
    files = sorted((polish_data / "kpwr-dev").glob("*.xml"))[::8]
    taggers = (
        sensownik.load(home=home_with_plwordnet, method="w2w", backend=each) for each in ("index", "exact")
    )
    ours, its = ([token for sentence in each.tag_files(*files) for token in sentence] for each in taggers)
    same = [a.sense == b.sense for a, b in zip(ours, its, strict=True) if len(b.ranking) > 1]
    assert len(same) > 1000
    assert sum(same) / len(same) >= 0.98


def test_labelled_tokens_have_their_label_among_the_candidates(tagger, polish_data):
    """The labels are for single words, also inside a multiword unit, on three pronouns and on a name."""
    found, missed = 0, []
    for sentence in tagger.tag_files(polish_data / "kpwr-dev"):
        in_multiword = {position for token in sentence for position in token.span or ()}
        for position, (token, extra) in enumerate(
            zip(sentence, sentence.original.annotations(), strict=True)
        ):
            for label in (value for key, value in extra.items() if key.startswith("sense:wsd_")):
                if label in {sense.synset for sense, _ in token.ranking}:
                    found += 1
                elif position not in in_multiword or (
                    token.sense and token.sense.lemma == f"{token.lemma} się"
                ):
                    missed.append(token.lemma)
    assert found > 1000
    assert sorted(missed) == ["kanton", "ktoś", "nic", "pewien"]


def test_sumo_and_the_gold_corpus_fit_the_wordnet(tagger, home_with_plwordnet, polish_data):
    assert "Lock" in tagger.wordnet.senses("zamek")[1].concepts
    report = sensownik.evaluate(polish_data / "kpwr-dev", home=home_with_plwordnet, method="two-step")
    assert (report["instances"], report["unknown_labels"]["instances"]) == (1098, 0)
    assert (round(report["methods"]["first"]["f1"], 1), report["methods"]["two-step"]["coverage"]) == (
        47.4,
        100,
    )


def test_the_blend_beats_pagerank_on_words_that_it_was_not_fitted_to(home_with_plwordnet, polish_data):
    gold = polish_data / "thirteen-words-dev.tsv"
    report = sensownik.evaluate(gold, home=home_with_plwordnet, method=["blend", "w2w"], adapted=False)
    blend, w2w, first = (own["f1"] for own in report["methods"].values())
    assert blend > w2w > first
    assert report["calibration"]["blend"]["error"] < 0.08


def test_the_default_encoder_is_tuned_and_beats_the_blend(home_with_plwordnet, polish_data, tmp_path):
    pytest.importorskip("torch").set_num_threads(1)  # the other core has other tests
    rows = (polish_data / "thirteen-words-dev.tsv").read_text("utf-8").split("\n")
    (gold := tmp_path / "third.tsv").write_text("\n".join(rows[::3]), "utf-8")
    report = sensownik.evaluate(gold, home=home_with_plwordnet, method=["neural", "blend"], adapted=False)
    assert report["comparisons"][0]["f1"] > 10


def test_lemmas_from_raw_text(polish_data):
    measure = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "lemmas.py"))["measure"]
    figures, _ = measure(str(polish_data / "treebanks" / "pl_pdb-ud-dev.conllu.gz"))
    assert figures["lemmas"] > 97
    assert figures["sentence ends, F1"] > 97


def test_real_ccl_keeps_every_annotation(tagger, polish_data):
    def without_senses(data):
        root = etree.fromstring(data, etree.XMLParser(remove_blank_text=True, remove_pis=True))
        for prop in root.xpath("//prop[starts-with(@key, 'sense:ukb:') or @key='sense:sumo']"):
            prop.getparent().remove(prop)
        return etree.tostring(root, method="c14n")

    paths = list((polish_data / "ccl-samples").iterdir())
    assert len(paths) == 3
    for path in paths:
        output = b"".join(formats.render(tagger.tag_files(path), tagger.wordnet, "ccl"))
        assert b"sense:ukb:unitsstr" in output
        assert without_senses(output) == without_senses(path.read_bytes())


def test_a_real_treebank_keeps_every_annotation(tagger, polish_data):
    path = polish_data / "treebanks" / "pl_lfg-ud-dev.conllu.gz"
    output = b"".join(formats.render(tagger.tag_files(path), tagger.wordnet, "conllu")).decode()
    without = re.sub(r"\|Sense=.*|# wordnet = plwordnet\n", "", re.sub(r"\tSense=.*", "\t_", output))
    assert output.count("Sense=") > 3000
    assert without.splitlines() == gzip.decompress(path.read_bytes()).decode().splitlines()


def test_the_walk_through_and_the_polish_experiment(home_with_plwordnet, polish_data, home, run):
    (home / "wordnets").mkdir(parents=True)
    (home / "wordnets" / "plwordnet").symlink_to(home_with_plwordnet / "wordnets" / "plwordnet")
    run("wordnet", "use", "plwordnet")
    root, blind = Path(__file__).parents[1], polish_data / "thirteen-words-blind.tsv"
    page = (
        (root / "docs" / "lexcsd.md").read_text("utf-8").replace("$SENSOWNIK_DATA", str(polish_data.parent))
    )
    add, induce, label, train, tag = (
        shlex.split(line)[1:] for line in re.findall("(?m)^sensownik .*", page)[:5]
    )
    assert "1,293 documents" in run(*add).stdout
    assert "in 14 clusters" in run(*induce, "--exclude", blind).stdout
    locks = ["klucz" in cluster.collocates for cluster in sensownik.study("zamek").clusters()]
    assert "14 of 14" in run(*label, input="\n".join("2" if lock else "1" for lock in locks)).stdout
    assert run(*train).returncode == 0
    assert re.search(r"zamku .* zamek-2 .* word-model", run(*tag).stdout)
    assert sensownik.load()("Mam zamek w kurtce.")[1].by == "blend"

    labels = root / "benchmarks" / "data" / "thirteen-words-labels.tsv"
    report = sensownik.experiment(
        polish_data / "thirteen-words-dev.tsv", corpus="pl", labels=labels, exclude=blind, tables=[3]
    )
    average = report["tables"]["3"]["w. avg."]
    assert average["default"] > average["MFB"] + 5

    gold = polish_data / "kpwr-dev"
    assert "lemmas from" in run("learn", "pl", "--source", "*/eltec/*0*", "--exclude", gold).stdout
    learnt, plain = (
        sensownik.evaluate(gold, adapted=each)["methods"]["blend"]["f1"] for each in (True, False)
    )
    sensownik.forget("corpus")
    assert learnt > plain + 1
