import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import sensownik
from sensownik import formats
from sensownik.web import schemas

TEXT = "Mam zamek w kurtce. Król ma zamek na wzgórzu."
LABEL = {"lemma": "zamek", "sense": "zamek-2", "left": "Klucz tkwi w ", "word": "zamku", "right": "."}


def senses(answer):
    return [
        each.get("sense")
        for line in answer["sentences"]
        for each in line["tokens"]
        if each["lemma"] == "zamek"
    ]


@pytest.mark.parametrize("format", formats.OUTPUT_FORMATS)
def test_tagging_gives_what_the_library_writes(client, tagger, format):
    expected = b"".join(formats.render(tagger(TEXT).sentences, tagger.wordnet, format, ranking=True))
    answer = client.post("/api/tag", json={"text": TEXT, "format": format, "ranking": True})
    kind = "application/vnd.apache.parquet" if format == "parquet" else "text/plain; charset=utf-8"
    assert (answer.content, answer.headers["content-type"]) == (expected, kind)


def test_options_hold_for_one_request(client):
    def tag(**options):
        return client.post("/api/tag", json={"text": TEXT, **options}).json()

    plain, full = tag(), tag(explain=True, ranking=True)
    assert schemas.Tagged(**full).model_dump(mode="json", exclude_unset=True) == full
    assert full["sentences"][0]["tokens"][1]["explanation"]["words"]
    assert senses(tag(min_confidence=1)) == [None, None]
    assert senses(tag(pins={"4": "zamek-4"}))[0] == "zamek-4"
    assert tag() == plain
    assert "explanations" in tag(explain=True, format="ccl")["error"]
    assert "no output format" in tag(format="pdf")["error"]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.lists(st.sampled_from(["zamek", " ", "\n", ". ", "Król", "klucz"]) | st.text(max_size=3)).map(
            "".join
        ),
        max_size=4,
    )
)
def test_a_batch_is_its_texts_one_by_one(client, texts):
    results = client.post("/api/tag/batch", json={"texts": texts}).json()["results"]
    assert results == [client.post("/api/tag", json={"text": text}).json() for text in texts]
    for text, result in zip(texts, results, strict=True):
        assert all(
            text[each["start"] : each["end"]] == each["text"]
            for line in result["sentences"]
            for each in line["tokens"]
        )


def test_the_server_follows_what_other_programs_store(client, zamek, samples):
    def tag(**query):
        return client.post(
            "/api/tag", json={"text": "Król mieszkał w starym zamku na wzgórzu."}, params=query
        ).json()

    assert senses(tag()) == ["zamek-1"]
    for cluster in zamek.clusters():
        zamek.label(cluster.example, "zamek-4")
    zamek.train()
    assert senses(tag()) == ["zamek-4"]
    zamek.remove_model()
    assert senses(tag()) == ["zamek-1"]
    sensownik.add_wordnet(samples / "mini.xml")
    assert (tag()["wordnet"], tag(wordnet="starter")["wordnet"]) == ("mini", "starter")


def test_senses_include_ones_own(client):
    sensownik.entry("zamek").add_sense("hokej", "gra w przewadze")
    found = client.get("/api/senses", params={"lemma": " Zamek"}).json()
    assert [each["sense"] for each in found] == [*map(str, sensownik.open_wordnet().senses("zamek")), "hokej"]
    assert ("suwak" in found[2]["synonyms"], found[-1]["gloss"]) == (True, "gra w przewadze")
    assert client.get("/api/senses", params={"lemma": "xyz"}).json() == []


def test_the_concordance_has_the_senses_of_tag_and_pages_through_a_filter(client, taught, prepared):
    taught.train()

    def lines(**query):
        found, start = [], 0
        while start is not None:
            page = client.get("/api/concordance", params={"query": "zamek", "start": start, **query}).json()
            found, start = found + page["lines"], page["next"]
        return found

    everything = lines(limit=1000)
    tokens = [
        each
        for sentence in sensownik.load().tag_files(prepared / "texts")
        for each in sentence
        if each.lemma == "zamek"
    ]
    assert [each["sense"] for each in everything] == [each.sense.name for each in tokens]
    assert all(
        each["confidence"] == pytest.approx(token.confidence, abs=1e-4)
        for each, token in zip(everything, tokens, strict=True)
    )
    assert sum(each["by"] == "label" for each in everything) == 4
    locks = [each for each in everything if each["sense"] == "zamek-2"]
    assert 60 < len(locks) < 100
    assert lines(sense="zamek-2", limit=33) == lines(sense=locks[0]["synset"], limit=len(locks)) == locks
    assert lines(sense="zamek-2", source="texts/01") == [
        each for each in locks if "texts/01" in each["source"]
    ]
    assert lines(limit=70) == everything
    assert "No document has the field" in client.get("/api/concordance?query=a&where=b=c").json()["error"]


def test_a_label_is_replaced_only_by_someone_who_has_seen_it(client, zamek):
    first = client.post("/api/labels", json=LABEL).json()
    refused = client.post("/api/labels", json=LABEL | {"sense": "1"})
    assert (refused.status_code, refused.json()["replaces"]) == (409, first["label"]["made"])
    assert client.post("/api/labels", json=LABEL | {"sense": "skip"}).json()["change"] is None
    assert client.get("/api/labels").json() == [first["label"]]

    second = client.post(
        "/api/labels", json=LABEL | {"sense": "1", "replaces": first["label"]["made"]}
    ).json()
    assert (
        client.post(
            "/api/labels", json=LABEL | {"sense": "3", "replaces": first["label"]["made"]}
        ).status_code
        == 409
    )
    assert client.post("/api/labels", json=LABEL | {"sense": "3", "author": "Ola"}).status_code == 200
    assert [each["sense"] for each in client.get("/api/labels?lemma=Zamek&author=Ala").json()] == ["zamek-1"]
    assert client.delete(f"/api/labels/changes/{second['change']}").status_code == 200
    assert [(each.author, each.name) for each in zamek.labels()] == [("Ala", "zamek-2"), ("Ola", "zamek-3")]
    assert client.delete(f"/api/labels/changes/{second['change']}").status_code == 400
    assert "no sense of zamek" in client.post("/api/labels", json=LABEL | {"sense": "99"}).json()["error"]


def test_the_terminal_does_not_overwrite_a_label_made_meanwhile(client, zamek, monkeypatch, capsys):
    from sensownik.cli.label import label

    example, kept = zamek.clusters()[0].example, []

    def answers():
        body = LABEL | {"left": example.left, "right": example.right}
        client.post("/api/labels", json=body).raise_for_status()
        yield "1"
        kept.extend(each.name for each in zamek.labels())
        yield from ("1", "q")

    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _, typed=answers(): next(typed))  # noqa: B008
    label(["zamek"], author="Ala")
    assert "as zamek-2 elsewhere" in capsys.readouterr().out
    assert (kept, [each.name for each in zamek.labels()]) == (["zamek-2"], ["zamek-1"])


def test_the_documented_calls_are_all_there_is(client):
    page = (Path(__file__).parents[1] / "docs" / "http.md").read_text("utf-8")
    paths = client.get("/api/openapi.json").json()["paths"]
    served = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert served == set(re.findall(r"(?m)^\| `([A-Z]+ /api/\S+)`", page))
