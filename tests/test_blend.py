"""The default method: confidences, explanations, and what it learns from vectors, a corpus and gold."""

import json
import math
import random
import shutil
import zipfile
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sensownik
from sensownik import SensownikError, SensownikWarning
from sensownik.disambiguation import contexts, tagger
from sensownik.evaluation.calibration import calibration_error
from sensownik.learning.regression import fit_weights
from sensownik.wordnet.learnt import Learnt

ZIP = "Mam zamek w kurtce i garniturze."
WORDS = ["zamek", "klucz", "kurtka", "pole", "król", "drzwi", "w", "język", ".", "\n\n"]


def shares(text, **settings):
    return {sense.name: share for sense, share in sensownik.load(**settings)(text)[0].ranking}


@pytest.fixture(scope="module")
def taught_home(prepared, tiny_encoder, tmp_path_factory):
    """With everything that a blend can have."""
    home = shutil.copytree(prepared / "home", tmp_path_factory.mktemp("taught") / "home")
    sensownik.add_vectors(encoder=tiny_encoder, home=home)
    sensownik.add_corpus("field", field_corpus(home.parent), home=home)
    sensownik.learn("field", home=home)
    sensownik.fit(prepared / "gold.tsv", home=home)
    return home


def field_corpus(folder):
    """No relation of the starter joins a mouse to a zip, or a field to a castle. This text does."""
    topics = [
        ["suwak", "kurtka", "garnitur", "mysz", "spodnie"],
        ["twierdza", "król", "rycerz", "pole", "wieża"],
    ]
    draw = random.Random(0)
    (folder / "field").mkdir()
    for number in range(40):
        (folder / "field" / f"{number}.txt").write_text(
            " i ".join(draw.choices(topics[number % 2], k=2000)), "utf-8"
        )
    return folder / "field"


def test_it_is_the_default_but_not_of_the_presets(tagger):
    assert tagger.settings.method == "blend"
    assert [sensownik.load(preset=name).settings.method for name in ("paper", "ukb")] == ["w2w", "w2w"]


def test_the_weights_name_no_lemma_and_every_set_has_what_it_needs(taught_home):
    from sensownik.disambiguation.blend.weights import PACKAGED

    sets = json.loads(PACKAGED.read_bytes())
    own = sensownik.load(home=taught_home)
    measured = set(Learnt(own.wordnet).load("blend").header["weights"])
    blends = [weights for name, weights in sets.items() if "encoder" not in name]
    assert len(blends) == 8
    assert all(set(weights) <= measured and len(weights) < 25 for weights in blends)


def test_the_ids_of_a_wordnet_play_no_part(tmp_path):
    from sensownik.wordnet.sources import PACKAGED

    text = PACKAGED["starter"].read_text("utf-8").replace("zamek-suwak", "a-much-longer-id-for-the-zip")
    (tmp_path / "other.toml").write_text(text, "utf-8")
    before = shares("Zamek w kurtce króla.")
    sensownik.add_wordnet(tmp_path / "other.toml")
    assert shares("Zamek w kurtce króla.") == pytest.approx(before, abs=0.01)


@given(st.lists(st.sampled_from(WORDS), max_size=30), st.floats(0, 1))
def test_confidences_are_shares_and_a_threshold_only_removes(taught_home, words, least):
    load, text = partial(sensownik.load, home=taught_home, window=3), " ".join(words)
    whole = list(load()(text))
    assert all(sum(share for _, share in each.ranking) == pytest.approx(1) for each in whole if each.sense)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tagger, "batches", partial(contexts.batches, size=1))
        kept = list(load(min_confidence=least)(text))
    for before, after in zip(whole, kept, strict=True):
        if before.sense and before.confidence < least:
            assert (after.text, after.sense, after.confidence, after.ranking) == (before.text, None, None, ())
        else:
            assert after == before


@pytest.mark.parametrize("format_", ["table", "jsonl", "ccl", "conllu", "ukb"])
def test_abstaining_in_every_format(format_, run, starter_home):
    text = "Zamek, zamek błyskawiczny i kurtka."
    output = run(
        "tag", "-t", text, "-f", format_, "--min-confidence", "0.999", "--ranking", home=starter_home
    ).stdout
    assert "kurtka" in output
    assert "zamek-2" not in output and "zamek-budowla" not in output


@pytest.mark.parametrize("method", ["blend", "w2w", "lesk", "two-step"])
def test_an_explanation_adds_up_and_changes_nothing(method, starter_home):
    settings = {"home": starter_home, "method": method, "coarse": "domains" if method == "two-step" else None}
    plain, explained = (list(sensownik.load(explain=each, **settings)(ZIP)) for each in (False, True))
    assert [token._replace(explanation=None) for token in explained] == plain
    assert [token.text for token in explained if token.explanation] == [
        token.text for token in plain if len(token.ranking) > 1
    ]
    token = explained[1]
    odds = math.log(token.explanation.prior / (1 - token.explanation.prior)) + sum(
        token.explanation.evidence.values()
    )
    assert 1 / (1 + math.exp(-odds)) == pytest.approx(token.confidence, abs=0.01)


def test_an_explanation_has_the_words_and_the_path(run, starter_home, tmp_path):
    tag = partial(run, "tag", "-t", ZIP, "--explain", home=starter_home)
    why = json.loads(tag("-f", "jsonl").stdout)["tokens"][1]["explanation"]
    assert [word for word, _ in why["words"]] == ["kurtka", "garnitur"]
    assert why["path"] == [["part of", "kurtka"]]
    assert "path: [part of] kurtka" in tag().stdout
    assert "Use --format jsonl" in tag("-o", "a.conllu").stderr
    assert not (tmp_path / "a.conllu").exists()


def test_calibration_error():
    confidences = np.array([0.25] * 4 + [1.0] * 4)
    assert calibration_error(confidences, np.array([1, 0, 0, 0, 1, 1, 1, 1])) == 0
    assert calibration_error(confidences, np.array([1, 1, 0, 0, 1, 1, 0, 0])) == pytest.approx(0.375)


def test_regression_finds_the_weights_that_made_the_data():
    draw, sizes = np.random.default_rng(0), np.full(4000, 3)
    a, b = draw.normal(size=(2, 12_000))
    utility = (2 * a - b + draw.gumbel(size=12_000)).reshape(-1, 3)
    right = (utility == utility.max(axis=1, keepdims=True)).ravel()
    found = fit_weights({"a": a, "b": b, "still": 0 * a}, sizes, right, {"still": 7})
    assert found == pytest.approx({"a": 2, "b": -1, "still": 7}, abs=0.12)


def test_a_corpus_teaches_what_the_wordnet_lacks(starter, run, tmp_path):
    before = shares("Zamek i mysz."), shares("Zamek i pole.")
    run("corpus", "add", "field", field_corpus(tmp_path))
    assert "words of field" in run("learn").stdout
    assert "learnt from field" in run("wordnet", "list").stdout
    mouse, field = shares("Zamek i mysz."), shares("Zamek i pole.")
    assert mouse["zamek-3"] / field["zamek-3"] > 1.3 * before[0]["zamek-3"] / before[1]["zamek-3"]
    assert shares("Zamek i mysz.", adapted=False) == before[0]
    run("learn", "--forget")
    assert shares("Zamek i mysz.") == before[0]
    assert "nothing to forget" in run("learn", "--forget").stderr


def test_learning_leaves_out_test_text_and_refuses_too_little(zamek, prepared, tmp_path):
    with pytest.raises(SensownikError, match=r"has \d{3} words .* at least 10,000"):
        sensownik.learn("made")
    with pytest.raises(SensownikError, match=r"has \d\d? words"):
        sensownik.learn("made", exclude=prepared / "gold.tsv")
    assert Learnt(zamek.wordnet).sources() == {}


def test_a_fit_learns_from_gold_and_says_how_well(starter, prepared, uses, run, tmp_path):
    rows = (prepared / "gold.tsv").read_text("utf-8").splitlines()
    (tmp_path / "train.tsv").write_text("\n".join(rows[:200]), "utf-8")
    (tmp_path / "test.tsv").write_text("\n".join([rows[0], *rows[200:]]), "utf-8")
    before = sensownik.evaluate(tmp_path / "test.tsv")
    assert "Fitted blend to 199 ambiguous instances" in run("fit", "train.tsv").stdout
    after = sensownik.evaluate(tmp_path / "test.tsv")
    assert after["methods"]["blend"]["f1"] > 98 > before["methods"]["blend"]["f1"]
    assert "blend fitted to train.tsv" in str(after).splitlines()[0]
    assert after["calibration"]["blend"]["curve"][0]["coverage"] == 100
    assert sensownik.evaluate(tmp_path / "test.tsv", adapted=False) == before
    run("fit", "--forget")
    assert sensownik.evaluate(tmp_path / "test.tsv") == before


def test_cross_validation_cannot_learn_random_labels(starter, uses, tmp_path):
    draw = random.Random(1)
    rows = ["\t".join(["zamek", draw.choice(["zamek-1", "zamek-2"]), *row[1:]]) for row in uses]
    (tmp_path / "noise.tsv").write_text("\n".join(["lemma\tsense\tleft\tword\tright", *rows]), "utf-8")
    assert sensownik.fit(tmp_path / "noise.tsv").after < 58


def test_bad_fits_store_nothing(starter, prepared, run, tmp_path):
    (tmp_path / "few.tsv").write_text(
        "\n".join((prepared / "gold.tsv").read_text("utf-8").splitlines()[:9]), "utf-8"
    )
    assert "few.tsv has 8 labels" in run("fit", "few.tsv").stderr
    assert "w2w has nothing to fit" in run("fit", prepared / "gold.tsv", "--method", "w2w").stderr
    assert run("fit").returncode == run("fit", "few.tsv", "--forget").returncode == 1
    assert Learnt(sensownik.open_wordnet()).sources() == {}


def test_a_fit_is_set_aside_when_its_evidence_changes(starter, prepared, tiny_encoder):
    sensownik.fit(prepared / "gold.tsv")
    sensownik.add_vectors(encoder=tiny_encoder)
    with pytest.warns(SensownikWarning, match="that fit is not used"):
        assert shares("Zamek króla.") == shares("Zamek króla.", adapted=False)
    with pytest.warns(SensownikWarning, match="was blend fitted to gold.tsv"):
        sensownik.add_wordnet("starter", replace=True)


def test_word_vectors_need_no_pytorch_and_then_no_encoder(starter, tiny_encoder, run, tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text("raise ImportError('there is none')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    before = shares("Zamek w kurtce.")
    assert (
        run("wordnet", "vectors", "--encoder", shutil.copytree(tiny_encoder, tmp_path / "copy")).returncode
        == 0
    )
    shutil.rmtree(tmp_path / "copy")
    assert "vectors" in run("tag", "-t", ZIP, "--explain").stdout
    assert shares("Zamek w kurtce.") != before
    assert "pip install '.[neural]'" in run("tag", "-t", ZIP, "--method", "neural").stderr
    run("wordnet", "vectors", "--forget")
    assert shares("Zamek w kurtce.") == before


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", None, "no weights in safetensors form"),
        ("model.safetensors", "cut", "need a BERT model"),
        ("config.json", '{"model_type": "gpt2", "hidden_act": "gelu"}', "its type is gpt2"),
        ("tokenizer.json", "{", "need a BERT model"),
    ],
)
def test_a_bad_encoder_is_named(file, content, message, starter, tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "bad")
    (folder / file).write_text(content) if content else (folder / file).unlink()
    with pytest.raises(SensownikError, match=message):
        sensownik.add_vectors(encoder=folder)


def test_a_damaged_or_newer_store_says_what_to_do(starter, prepared, home, run):
    sensownik.fit(prepared / "gold.tsv")
    header = home / "wordnets" / "starter" / "learnt" / "blend.json"
    header.write_text(header.read_text().replace('"format_version": 1', '"format_version": 2'))
    assert "Upgrade Sensownik" in run("tag", "-t", ZIP).stderr
    header.write_text("{")
    assert "Run sensownik fit again, or with --forget" in run("tag", "-t", ZIP).stderr
    assert run("fit", "--forget").returncode == run("tag", "-t", ZIP).returncode == 0


def test_what_was_learnt_in_format_1_still_opens(samples, home):
    with zipfile.ZipFile(samples / "learnt-v1.zip") as archive:
        archive.extractall(home)
    expected = json.loads((home / "expected.json").read_text("utf-8"))
    assert set(Learnt(sensownik.open_wordnet("mini")).sources()) == {"vectors", "corpus", "blend"}
    assert shares(expected["text"], wordnet="mini") == pytest.approx(expected["shares"], abs=0.01)


def test_semcor_is_gold(english_home, tmp_path):
    words = (
        '<wf cmd="done" rdf="group" pos="NNP" lemma="group" lexsn="1:03:00::" pn="group">First_Trust</wf>'
        '<wf cmd="done" pos="NN" lemma="bank" lexsn="1:14:00::">banks</wf><punc>,</punc>'
        '<wf cmd="tag" pos="NN">money</wf>'
    )
    (tmp_path / "br-a.xml").write_text(
        f'<contextfile><context><p><s snum="1">{words}</s></p></context></contextfile>'
    )
    report = sensownik.evaluate(tmp_path / "br-a.xml", home=english_home)
    assert (report["instances"], report["methods"]["blend"]["correct"]) == (1, 1)
