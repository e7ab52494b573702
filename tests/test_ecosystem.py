"""spaCy, notebooks, data frames and the shell."""

import copy
import subprocess
import sys

import pytest
from lxml import html

import sensownik

pytestmark = pytest.mark.usefixtures("starter")

TEXT = "Mam  zamek w kurtce.\n\nKról mieszka w zamku. Zepsuł się zamek błyskawiczny."


@pytest.fixture
def nlp():
    nlp = pytest.importorskip("spacy").blank("pl")
    nlp.add_pipe("sensownik")  # through the entry point
    return nlp


def senses(doc):
    return [
        (token.idx, token._.sense, token._.sense_confidence, token._.sense_ranking)
        for token in doc
        if token._.sense
    ]


def test_spacy_gets_the_librarys_senses_on_its_own_tokens(nlp, tagger):
    doc = nlp(TEXT)
    assert [token.text for token in doc] == [token.text for token in nlp.make_doc(TEXT)]
    expected = [
        (each.start, each.sense, each.confidence, each.ranking) for each in tagger(TEXT) if each.sense
    ]
    assert senses(doc) == expected
    assert [doc[at].text for at in doc[-3]._.sense_span] == ["zamek", "błyskawiczny"]
    assert (doc[3]._.sense, doc[3]._.sense_ranking, len(nlp(""))) == (None, [], 0)


def test_the_pipelines_tokens_lemmas_and_sentences_count(nlp):
    from spacy.tokens import Doc

    def tagged(**options):
        doc = Doc(
            nlp.vocab, ["Mam", "xyz", "w", "kurtce"], lemmas=["mama", "zamek", "w", "kurtka"], **options
        )
        return [token._.sense and token._.sense.name for token in nlp(doc)]

    parts = ["NOUN", "NOUN", "ADP", "NOUN"]
    assert tagged(pos=parts)[1] == "zamek-3"
    assert tagged(pos=parts)[0] != "mieć-1"
    nlp.replace_pipe("sensownik", "sensownik", config={"settings": {"context": "sentence"}})
    assert tagged(pos=parts, sent_starts=[True, False, True, False])[1] != "zamek-3"
    nlp.replace_pipe("sensownik", "sensownik", config={"own_lemmas": True})
    assert tagged(pos=parts)[:2] == ["mieć-1", None]


def test_documents_and_pipelines_can_be_saved_and_sent(nlp, tmp_path):
    import spacy

    doc = nlp(TEXT)
    saved = spacy.tokens.DocBin(docs=[doc], store_user_data=True).to_bytes()
    assert senses(next(spacy.tokens.DocBin().from_bytes(saved).get_docs(nlp.vocab))) == senses(doc)
    assert doc[7:].as_doc(copy_user_data=True)[3]._.sense == doc[10]._.sense is not None
    nlp.to_disk(tmp_path / "pipeline")
    assert senses(spacy.load(tmp_path / "pipeline")(TEXT)) == senses(doc)
    assert senses(copy.deepcopy(nlp.get_pipe("sensownik"))(nlp.make_doc(TEXT))) == senses(doc)
    assert list(map(senses, nlp.pipe([TEXT, "", TEXT], batch_size=2))) == [senses(doc), [], senses(doc)]


def test_a_pipeline_in_another_language_is_refused():
    with pytest.raises(
        sensownik.SensownikError, match="pipeline is in 'de', and the wordnet starter in 'pl'"
    ):
        pytest.importorskip("spacy").blank("de").add_pipe("sensownik")


def test_a_notebook_shows_the_text_with_its_senses_and_no_markup_of_its_own(tagger):
    text = f'{TEXT} <script>"zamek"</script> &amp;'
    page = html.fromstring(tagger(text)._repr_html_())
    assert page.xpath("//rt/text()")[:3] == ["mieć-1", "zamek-3", "kurtka-1"]
    assert "zapięcie" in page.xpath("//ruby/@title")[1]
    assert "".join(page.xpath("//text()[not(parent::rt)]")) == text
    assert "and 1,000 more tokens" in tagger("Król ma. " * 1000)._repr_html_()


def test_a_data_frame_has_a_row_a_token(tagger):
    pytest.importorskip("pandas")
    text = tagger(TEXT)
    frame = text.to_frame(ranking=True)
    assert list(frame.text) == [token.text for token in text]
    assert list(frame.sense.dropna()) == [token.sense.name for token in text if token.sense]
    assert (frame.sentence.max(), len(frame.ranking[1])) == (2, len(text[1].ranking))
    assert list(tagger("").to_frame().columns) == list(frame.columns[:-1])


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("tag --wordnet st", "starter"), ("tag --method tw", "two-step"), ("corpus se", "search")],
)
def test_the_shell_completes(typed, offered, run, monkeypatch):
    monkeypatch.setenv("_SENSOWNIK_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"sensownik {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert run().stdout.split() == [offered]


def test_a_pipe_that_closes_early_gets_no_complaint(samples, tmp_path):
    sensownik.add_wordnet(samples / "mini.xml")
    (tmp_path / "a.txt").write_text("Mam zamek w kurtce. " * 110_000)
    command = [sys.executable, "-m", "sensownik", "tag", tmp_path / "a.txt", "-f", "jsonl", "--workers", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b'{"doc"')
        process.stdout.close()
        assert process.stderr.read() == b""
