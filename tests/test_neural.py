"""The encoder, in tagging and in LexCSD. All but the passages need the extra `neural`."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny_encoder import write_encoder

import sensownik
from sensownik import SensownikError
from sensownik.arrays import unit_length
from sensownik.document import Document, Reading, Sentence, Use
from sensownik.neural.lemmas import Bert
from sensownik.neural.passages import Passage, passages_of, with_passages
from sensownik.progress import silent

needs_torch = pytest.mark.skipif(not find_spec("transformers"), reason="the extra neural is not installed")
TEXTS = [
    "Mam zamek w kurtce. Król ma zamek i klucz.",
    "",
    "Pole " * 400,
    "Język \u00ad zamek " + "x" * 900 + " pole.",
]


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 250)), max_size=8), st.booleans(), st.randoms())
def test_each_token_is_in_one_short_passage_of_its_own_document(shapes, alone, draw):
    document, sentences = Document(""), []
    for number, (opens, size) in enumerate(shapes):
        document = Document(str(number)) if opens else document
        sentences.append(Sentence(document))
        for at in range(size):
            sentences[-1].append(Reading(f"d{document.name}s{number}t{at}"), 20 * at, 10)
    assert list(with_passages(sentences, alone)) == sentences
    uses = [Use(sentence, at, None) for sentence in sentences for at in range(len(sentence))]
    uses = uses[draw.randrange(2) :: -1] + uses[2:]
    passages, rows = passages_of(uses)
    spelt = [text[start:end] for text, spans in passages for start, end in spans]
    assert [spelt[row] for row in rows] == [sentence.readings[at].text for sentence, at, _ in uses]
    for text, _ in passages:
        assert len(text.split()) <= 110
        assert len({word.partition("t" if alone else "s")[0] for word in text.split()}) == 1


@needs_torch
def test_numpy_and_pytorch_agree(tiny_encoder):
    import torch
    import transformers

    lemmas = ["zamek", "żółw błotny", "a", "klucz"]
    tokenizer, model = (
        each.from_pretrained(tiny_encoder) for each in (transformers.AutoTokenizer, transformers.AutoModel)
    )
    with torch.no_grad():
        its = [model(**tokenizer(each, return_tensors="pt")).last_hidden_state[0].mean(0) for each in lemmas]
    assert Bert(tiny_encoder, "tiny")(lemmas, silent) == pytest.approx(np.array(its), abs=0.005)


@needs_torch
def test_a_span_has_the_same_vector_in_any_batch(tiny_encoder):
    from sensownik.neural.encoder import load_encoder

    encoder = load_encoder(tiny_encoder)
    passages = [
        Passage(f"{'słowo ' * size}zamek króla", [(6 * size, 6 * size + 5), (0, 3)])
        for size in (40, 1, 90, 7) * 4
    ]
    together, apart = encoder(passages), np.vstack([encoder([each]) for each in passages])
    assert np.vecdot(together, unit_length(apart)).min() > 0.999
    assert np.vecdot(together[::2], together[1::2]).max() < 0.9


@needs_torch
def test_it_tags_pins_explains_and_shares_threads(starter, tiny_encoder):
    tagger = sensownik.load(method="neural", encoder=tiny_encoder, explain=True)
    with ThreadPoolExecutor(4) as pool:
        singly = list(pool.map(tagger, TEXTS))
    for one, other in zip(singly, tagger.pipe(TEXTS), strict=True):
        assert [each.confidence or 0 for each in one] == pytest.approx(
            [each.confidence or 0 for each in other], abs=0.03
        )
    assert singly[0][1].explanation.evidence["encoder"] != 0
    assert tagger("Król ma zamek.", pins={10: "zamek-2"})[2].ranking[0][1] == 1


@needs_torch
def test_sense_vectors_are_computed_on_need_and_once(starter, tiny_encoder, home, monkeypatch):
    def stored():
        (path,) = (home / "wordnets" / "starter" / "cache").glob("senses-*.sqlite")
        with closing(sqlite3.connect(path)) as db:
            return {unit for (unit,) in db.execute("SELECT unit FROM senses")}

    tagger = sensownik.load(method="neural", encoder=tiny_encoder)
    before, first = stored(), list(tagger("Mam zamek."))
    assert stored() == before | {sense.row for sense in tagger.wordnet.senses("zamek")}
    monkeypatch.setattr("sensownik.neural.senses.portrait", None)
    copy = shutil.copytree(tiny_encoder, home / "copy")
    assert list(sensownik.load(method="neural", encoder=copy)("Mam zamek.")) == first


@needs_torch
def test_it_builds_on_a_fitted_blend_and_can_be_fitted_itself(starter, prepared, tiny_encoder, tmp_path):
    def score(**settings):
        report = sensownik.evaluate(prepared / "gold.tsv", method="neural", encoder=tiny_encoder, **settings)
        return report["methods"]["neural"]["f1"]

    plain = score()
    sensownik.fit(prepared / "gold.tsv")
    assert score() > plain == score(adapted=False)
    assert sensownik.fit(prepared / "gold.tsv", method="neural", encoder=tiny_encoder).after > 97
    assert score() > 98
    with pytest.warns(sensownik.SensownikWarning, match="fit --method neural"):
        sensownik.load(method="neural", encoder=write_encoder(tmp_path / "other", seed=1))


@needs_torch
def test_a_bad_encoder_or_device_is_named(starter, tiny_encoder, tmp_path, run, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert (
        "could not be fetched"
        in run("tag", "-t", "zamek", "--method", "neural", "--encoder", "no/such").stderr
    )
    deeper = shutil.copytree(tiny_encoder, tmp_path / "deeper") / "config.json"
    deeper.write_text(deeper.read_text().replace('"num_hidden_layers": 2', '"num_hidden_layers": 3'))
    with pytest.raises(SensownikError, match=r"lack encoder\.layer\.2"):
        sensownik.load(method="neural", encoder=deeper.parent)
    with pytest.raises(SensownikError, match="Try --device cpu"):
        sensownik.load(method="neural", encoder=tiny_encoder, device="abacus")
    (shutil.copytree(tiny_encoder, tmp_path / "cut") / "model.safetensors").write_text("cut")
    with pytest.raises(SensownikError, match="cannot be read"):
        sensownik.load(method="neural", encoder=tmp_path / "cut")


@needs_torch
def test_lexcsd_clusters_and_classifies_with_the_encoder(zamek, prepared, tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "mine")
    assert len(zamek.induce(preset="neural", encoder=folder, clusters=12).clusters) == 12
    zamek.ask_gold(prepared / "gold.tsv")
    zamek.label(sensownik.Context("Klucz tkwi w ", "zamku", " od dawna."), "zamek-2")
    assert zamek.train().classifier == "svm"
    report = sensownik.evaluate(prepared / "gold.tsv", word_models=True, word_confidence=0)
    assert report["methods"]["blend"]["f1"] > 70
    assert zamek.next_round()
    with pytest.raises(SensownikError, match="bayes needs counts"):
        zamek.train("bayes")
    with pytest.raises(SensownikError, match="Add --preset neural"):
        zamek.induce(encoder=folder)

    tables = sensownik.experiment(prepared / "gold.tsv", encoder=folder, tables=[4], seeds=1)["tables"]
    assert tables["4"]["w. avg."]["neural, all"] == 100
