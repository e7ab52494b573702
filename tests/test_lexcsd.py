"""From a corpus to a changed tag, on uses of zamek that conftest.py makes."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sensownik
from sensownik import Context, Corpora, SensownikError, SensownikWarning, formats
from sensownik.contexts import Encoding
from sensownik.disambiguation import taught
from sensownik.induction.clustering import cluster as make_clusters
from sensownik.induction.examples import example_quality
from sensownik.induction.gather import analysed
from sensownik.induction.options import CLASSIFIERS, PRESETS
from sensownik.induction.training import Lesson
from sensownik.wordmodels.classes import Classes
from sensownik.wordmodels.features import Extractor
from sensownik.wordnet.names import SenseName, Word

LOCK = "Dozorca wreszcie użył mosiężnego zamku od furtki."


def decided(text, word="zamku", **settings):
    token = next(token for token in sensownik.load(**settings)(text) if token.text == word)
    return str(token.sense), token.by


def accuracy(rows):
    tagger = sensownik.load(method="first", word_confidence=0)
    answers = (
        next(t for t in text if t.lemma == "zamek") for text in tagger.pipe("".join(r[1:]) for r in rows)
    )
    return np.mean([str(token.sense) == row[0] for token, row in zip(answers, rows, strict=True)])


def corpus_of(tmp_path, name, *texts):
    (tmp_path / name).mkdir()
    for number, text in enumerate(texts):
        (tmp_path / name / f"{number:03}.txt").write_text(text, "utf-8")
    sensownik.add_corpus(name, tmp_path / name)


def test_the_commands_in_turn(zamek, run, uses):
    assert (
        "zamek (noun): 240 uses in 4 clusters"
        in run("induce", "Zamek", "--corpus", "made", "--clusters", "4").stdout
    )
    senses = {left + right: sense for sense, left, _, right in uses}
    answers = [senses[each.example.left + each.example.right][-1] for each in zamek.clusters()]
    result = run("label", "zamek", input="\n".join(["3", "u", "?", *answers]))
    assert "4 of 4 clusters labelled" in result.stdout
    assert "from 4 labels" in run("train", "zamek").stdout
    assert accuracy(uses[240:]) == 1
    table = run("tag", "-t", LOCK, "--method", "first").stdout.splitlines()
    assert table[2].split()[5] == "by"
    assert [line.split()[3::2][:2] for line in table if line.startswith("zamku")] == [
        ["zamek-2", "word-model"]
    ]
    assert run("words").stdout.splitlines()[1].split()[-3:] == ["240", "4", "4"]
    run("train", "zamek", "--remove")
    assert decided(LOCK, method="first") == ("zamek-1", None)


def test_a_cluster_shows_its_collocates_and_clustering_repeats(zamek):
    first = zamek.clusters()
    assert [each.size for each in first] == sorted((each.size for each in first), reverse=True)
    assert any(
        {"klucz", "ślusarz", "dozorca", "zardzewiały", "drzwi"} & set(each.collocates) for each in first
    )
    again = zamek.induce(clusters=4).clusters
    assert [list(each.examples()) for each in again] == [list(each.examples()) for each in first]
    assert len(zamek.induce().clusters) == 2 * len(zamek.senses()) == 12


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_the_papers_method_with_each_classifier(classifier, zamek, prepared, uses):
    zamek.induce(preset="paper", clusters=4)
    zamek.ask_gold(prepared / "gold.tsv")
    trained = zamek.train(classifier)
    assert trained.examples["zamek-1"] + trained.examples["zamek-2"] == pytest.approx(240 * 2 / 3, abs=5)
    assert trained.examples["outlier"] == pytest.approx(240 / 3, abs=6)
    assert accuracy(uses[240:]) > 0.75


def test_repeats_tables_and_test_contexts_are_dropped(zamek, tmp_path):
    table = " ".join(f"{number} | {number * 7}" for number in range(9))
    test = "Pod wieczór zmęczony posłaniec ujrzał zamek , a w zamku nie było już nikogo żywego"
    corpus_of(tmp_path, "c", LOCK, LOCK.upper(), f"{table} zamek {table}", f"Był maj. {test}.", "Oto zamek.")
    (tmp_path / "test.tsv").write_text("left\tword\tright\n" + test.replace(" zamek ", "\tzamek\t"), "utf-8")
    induced = sensownik.study("zamek", corpus="c").induce(exclude=tmp_path / "test.tsv")
    assert (induced.found, induced.dropped) == (6, {"in tables": 1, "repeated": 1, "excluded": 2})
    assert sensownik.study("zamek", corpus="made").induce(max_contexts=50).dropped == {"not sampled": 190}
    assert sensownik.study("zamek", corpus="made").induce(source="texts/00").found == 10


def test_outliers_and_untaught_senses_go_to_the_general_method(zamek, prepared):
    for cluster in zamek.clusters():
        locks = any(word in str(cluster.example) for word in ("Ślusarz", "Włamywacz", "Klucz", "Dozorca"))
        zamek.label(cluster.example, "outlier" if locks else "zamek-1")
    zamek.train()
    assert decided("Rycerz dzielnie bronił starego zamku nad rzeką.") == ("zamek-1", "word-model")
    assert decided(LOCK)[1] == "blend"
    assert decided("Rycerz dzielnie bronił starego zamku kurtki nad rzeką.")[1] == "blend"
    assert decided("Rycerz dzielnie bronił starego zamku. Kurtki nie miał.")[1] == "word-model"
    assert decided("Mam dość zamku.")[1] == "blend"
    assert decided("Bronił warownego zamku.")[1] == "word-model"
    assert decided(LOCK, word_confidence=0) == ("zamek-1", "word-model")


def test_a_model_does_not_speak_for_uses_that_nobody_has_seen(zamek, home):
    zamek.label(zamek.clusters()[0].example, "zamek-5")
    zamek.train()
    tagger = sensownik.load()
    for cluster in zamek.clusters():
        texts = tagger.pipe(each.left + each.word + each.right for each in cluster.examples())
        share = sum(token.by == "word-model" for text in texts for token in text) / cluster.size
        assert share > 0.8 if cluster.number == 1 else share < 0.2
    (home / "words.sqlite").unlink()
    zamek.train()
    assert decided(LOCK)[1] == "blend"


def test_a_labelled_context_keeps_its_label_and_a_pin_beats_the_model(zamek, prepared, uses):
    zamek.ask_gold(prepared / "gold.tsv")
    zamek.label(Context(*uses[250][1:]), "zamek-5")
    zamek.train()
    text = "".join(uses[250][1:])
    assert decided(text) == ("zamek-5", "word-model")
    token = sensownik.load()(LOCK, pins={LOCK.index("zamku"): "zamek-4"})[4]
    assert (token.sense.name, token.by) == ("zamek-4", "pin")
    ranking = sensownik.load()(LOCK)[4].ranking
    assert {sense for sense, _ in ranking} == set(zamek.senses())
    assert sum(share for _, share in ranking) == pytest.approx(1, abs=1e-4)
    assert decided(LOCK, preset="paper")[1] is decided(LOCK, word_models=False)[1] is None


def test_batches_and_threads_change_nothing(zamek, prepared, uses, monkeypatch):
    zamek.ask_gold(prepared / "gold.tsv")
    zamek.train()
    text, tagger = "\n\n".join("".join(row[1:]) for row in uses), sensownik.load(word_confidence=0)
    whole = list(tagger(text))
    monkeypatch.setattr(taught, "BATCH", 150)
    with ThreadPoolExecutor(3) as pool:
        assert all(list(each) == whole for each in pool.map(tagger, [text] * 3))
    assert sum(token.by == "word-model" for token in whole) == 300


def test_a_sense_of_ones_own_reaches_every_format_and_eval(zamek, prepared, tmp_path):
    gold = tmp_path / "gold.tsv"
    gold.write_text((prepared / "gold.tsv").read_text("utf-8").replace("zamek-2", "do drzwi"), "utf-8")
    zamek.ask_gold(gold)
    zamek.train()
    tagger = sensownik.load()
    sentences = tagger(LOCK).sentences
    output = {
        name: b"".join(formats.render(sentences, tagger.wordnet, name, ranking=True)).decode()
        for name in formats.OUTPUT_FORMATS
        if name != "parquet"
    }
    token = json.loads(output["jsonl"])["tokens"][4]
    assert (token["sense"], token["synset"], token["by"]) == ("do drzwi", "own:do_drzwi", "word-model")
    assert "Sense=do drzwi|Synset=own:do_drzwi" in output["conllu"]
    assert "SenseBy=word-model" in output["conllu"]
    assert '<prop key="sense:by">word-model</prop>' in output["ccl"]
    assert " own:do_drzwi/" in output["ukb"]
    assert (
        sensownik.evaluate(gold, word_models=True, word_confidence=0)["methods"]["blend"]["precision"] == 100
    )
    assert sensownik.evaluate(gold)["methods"]["blend"]["precision"] < 67


@pytest.mark.parametrize(
    ("lemma", "form", "span"), [("pomidor", "pomidora", None), ("ryba piła", "ryby piły", (4, 5))]
)
def test_a_word_that_the_wordnet_lacks(lemma, form, span, zamek, tmp_path, uses):
    corpus_of(tmp_path, "c", *(left + form + right for _, left, _, right in uses[:90]), "Ryba pływa.")
    study = sensownik.study(lemma, corpus="c")
    induced = study.induce()
    assert (study.senses(), induced.found) == ([], 90)
    for cluster in study.induce(clusters=4).clusters:
        sense = next(
            row[0]
            for row in uses
            if (row[1], row[3]) == (cluster.example.left, cluster.example.right[-len(row[3]) :])
        )
        study.label(cluster.example, study.new_sense({"zamek-1": "duży", "zamek-2": "mały"}[sense], "opis"))
    study.train()
    tagger = sensownik.load(word_confidence=0)
    token = tagger(LOCK.replace("zamku", form))[4]
    assert (token.sense.name, token.span, token.by) == ("mały", span, "word-model")
    assert sensownik.describe(tagger.wordnet, token.sense).gloss == "opis"
    with pytest.raises(SensownikError, match="no sense to give"):
        study.ask_tagger()


def test_a_reflexive_verb_and_a_multiword_have_uses_of_their_own(home, tmp_path):
    units = {"a": ("v", "brać-1"), "b": ("v", "brać się-1"), "c": ("n", "linia kolejowa-1")}
    toml = "".join(
        f'[synsets.{id_}]\npos = "{pos}"\nunits = ["{unit}"]\n' for id_, (pos, unit) in units.items()
    )
    (tmp_path / "w.toml").write_text(toml, "utf-8")
    sensownik.add_wordnet(tmp_path / "w.toml", language="pl")
    corpus_of(
        tmp_path,
        "c",
        "On bierze leki.",
        "Skąd się to bierze?",
        "Nie ma linii kolejowej.",
        "Linia jest prosta.",
    )
    for lemma, example in [
        ("brać", "On [bierze] leki."),
        ("brać się", "Skąd się to [bierze]?"),
        ("linia kolejowa", "Nie ma [linii] kolejowej."),
    ]:
        assert [str(each.example) for each in sensownik.study(lemma).induce().clusters] == [example]


def test_a_language_with_no_analyser_works_from_conllu(tmp_path, uses, tagger):
    (tmp_path / "w.toml").write_text('[synsets.a]\npos = "n"\nunits = ["zamek-1"]\ngloss = "hrad"')
    tagged = tagger.pipe("".join(row[1:]) for row in uses[:90])
    sensownik.write(
        (each for text in tagged for each in text.sentences), tagger.wordnet, tmp_path / "c.conllu"
    )
    sensownik.add_wordnet(tmp_path / "w.toml", language="cs")
    sensownik.add_corpus("c", tmp_path / "c.conllu")
    study = sensownik.study("zamek")
    for cluster in study.induce(clusters=4).clusters:
        study.label(cluster.example, "1")
    study.label(Context("Dveře nemají ", "zámek", "."), study.new_sense("dveřní"))
    assert study.train().labels == 5
    sentences = sensownik.load().tag_files(tmp_path / "c.conllu")
    assert sum(token.by == "word-model" for sentence in sentences for token in sentence) > 80


def test_the_next_round_finds_a_rare_sense_from_the_wordnet(zamek, prepared, tmp_path):
    zamek.ask_gold(prepared / "gold.tsv")
    (tmp_path / "z.txt").write_text("Król nie zapiął starego zamku w kurtce wieczorem.", "utf-8")
    sensownik.add_corpus("made", tmp_path / "z.txt")
    zamek.induce(clusters=2)
    found = zamek.next_round()
    seeded = next(cluster for cluster in found if cluster.note == "may be zamek-3")
    assert "kurtce" in str(seeded.example)
    assert "doubtful so far" in {cluster.note for cluster in found}
    assert sum(cluster.size for cluster in zamek.clusters()) == 241
    zamek.label(seeded.example, "zamek-3")
    assert zamek.train().examples["zamek-3"] >= 1


def test_the_tagger_is_an_oracle_that_people_overrule(zamek):
    labels = zamek.ask_tagger()
    assert {(label.author, label.name) for label in labels} == {
        ("tagger:blend", "zamek-1"),
        ("tagger:blend", "zamek-2"),
    }
    assert zamek.ask_tagger() == []
    zamek.label(labels[0].context, "zamek-4")
    trained = zamek.train()
    assert (trained.disputed, trained.labels) == (0, 4)
    assert trained.examples["zamek-4"] > 10


@given(
    st.lists(st.text("aż .1|\u00ad\u200b", max_size=12), min_size=2, max_size=8),
    st.sampled_from(list(PRESETS)),
)
def test_any_few_contexts_can_be_clustered_and_learnt_from(tagger, sides, preset):
    texts = [Context(f"{left} ", "\u00adzamek", f" {right}") for left, right in pairwise(sides)]
    contexts, classes = analysed(texts, tagger.wordnet), Classes(tagger.wordnet)
    if preset == "neural":  # made-up vectors, which may all be the same
        vectors = np.eye(13, dtype=np.float16)[[len(side) for side in sides[1:]]]
        contexts = replace(contexts, encoding=Encoding("made", "up"), vectors=vectors)
    clustering = make_clusters(contexts, classes, preset, 3, 0)
    assert sorted(np.concatenate(clustering.members)) == list(range(len(texts)))
    lesson = Lesson(Word("zamek", "n", "pl"), clustering, contexts.take([0]), [SenseName.own("aa")], classes)
    verdicts = lesson.model()(Extractor(contexts, classes), np.arange(len(texts)))
    assert verdicts.shares.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert verdicts.confident(0.6)[0]


def test_a_good_example_is_a_whole_plain_sentence(tagger):
    good = Context("Stary król mieszkał w wielkim ", "zamku", " nad rzeką.")
    bad = [
        Context("", "Zamek", "."),
        Context("§ 4 ust. 2 (Dz.U. 1997) król mieszkał w ", "zamku", " nad rzeką:"),
    ]
    quality = example_quality(Extractor(analysed([good, *bad] * 2, tagger.wordnet), Classes(tagger.wordnet)))
    assert quality[0] > 2 * max(quality[1:3])


def test_a_model_is_not_used_once_the_wordnet_has_lost_its_sense(zamek, prepared, tmp_path):
    zamek.ask_gold(prepared / "gold.tsv")
    zamek.train()
    (tmp_path / "w.toml").write_text('[synsets.x]\npos = "n"\nunits = ["zamek-2"]')
    sensownik.add_wordnet(tmp_path / "w.toml", name="starter", replace=True, language="pl")
    with pytest.warns(SensownikWarning, match="labels map"):
        assert decided(LOCK) == ("zamek-2", "blend")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("induce zamku", "no use of zamku"),
        ("induce zamek --clusters 0", "from 1 to 200, or gap"),
        ("induce zamek --preset x", "no preset 'x'"),
        ("induce zamek --pos x", "no part of speech 'x'"),
        ("induce zamek --next", "No label gives"),
        ("induce smok król", "Not done: smok"),
        ("label król", "Run: sensownik induce król"),
        ("train zamek", "Run: sensownik label zamek"),
        ("train zamek --classifier x", "no classifier 'x'"),
    ],
)
def test_errors_name_the_remedy(arguments, message, zamek, run):
    result = run(*arguments.split())
    assert (result.returncode, message in result.stderr) == (1, True), result.stderr


def test_stores_of_format_1_open(samples, home, starter):
    with zipfile.ZipFile(samples / "lexcsd-v1.zip") as archive:
        archive.extractall(home)
    study = sensownik.study("zamek")
    assert Corpora().open().search("zamek").total == sum(each.size for each in study.clusters()) == 60
    assert sum(len(each.labels) for each in study.clusters()) == len(study.labels()) == 4
    token = sensownik.load()(LOCK)[4]
    assert (token.sense.name, token.by, token.confidence) == (
        "zamek-2",
        "word-model",
        pytest.approx(0.999, abs=1e-3),
    )
    assert sum(len(each.labels) for each in study.induce().clusters) == 4
    assert study.train().labels == 4
