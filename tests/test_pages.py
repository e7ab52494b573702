"""The pages without a browser: what they show, and the jobs that they start."""

import ast
import gzip
import re
import sqlite3
import string
import tempfile
import threading
import unicodedata
from contextlib import closing
from pathlib import Path

import pytest
from lxml import html

import sensownik
from sensownik import Context, formats
from sensownik.progress import silent
from sensownik.web import limits
from sensownik.web.jobs import LONG
from sensownik.web.wording import wording

WEB = Path(sensownik.__file__).parent / "web"
WORD = "?lemma=zamek&pos=n"
MARKUP = '<i id="planted">"\''


def page(client, url, **options):
    while (answer := client.get(url, **options)).status_code == 202:
        pass
    return html.fromstring(answer.text)


def ended(client, answer):
    """The job that a form started, once it is over."""
    job = client.app.state.bench.jobs.get(answer.json()["go"].rpartition("job=")[2])
    job.future.result(120)
    return job


def shown(client, text=None, **sent):
    answer = client.post("/read", data={"text": text or "", **sent.pop("data", {})}, **sent).json()
    return answer.get("go") or answer["error"]


def test_users_text_is_text_on_every_page(client, zamek, tmp_path):
    sensownik.Corpora().remove("made")
    (tmp_path / "<b id=planted>.txt").write_text(
        "\n".join(f"Król {MARKUP} ma zamek {MARKUP} numer {n}." for n in "abcdef"), "utf-8"
    )
    sensownik.add_corpus("made", tmp_path / "<b id=planted>.txt", metadata={MARKUP: MARKUP})
    example, entry = zamek.induce(clusters=2).clusters[0].example, sensownik.entry("zamek")
    entry.add_sense(MARKUP, MARKUP)
    entry.pick(MARKUP, example)
    zamek.label(example, MARKUP)
    sensownik.study("zamek", author=MARKUP).label(example, "1")
    text = shown(client, f"Mam zamek {MARKUP}")
    urls = [f"{text}?at=0-1", f"/?text={text.rpartition('/')[2]}", "/labels", "/concordance?query=zamek"]
    urls += [f"/{name}{WORD}" for name in ("teach", "teach/map", "entry")]
    urls += [f"/concordance?query={MARKUP}", f"/teach?lemma={MARKUP}", f"/words?corpus={MARKUP}"]
    for url in urls:
        for language in ("pl", "en"):
            root = page(client, url, headers={"accept-language": language})
            assert "planted" in html.tostring(root, encoding="unicode"), url
            assert not root.xpath("//*[@id='planted']"), url


def test_a_file_reads_as_its_text_does(client, samples):
    def senses(url):
        return [each.get("title") for each in page(client, url).find_class("word") if each.get("href")]

    text = "Żółty klucz tkwi w zamku.\n\nKról ma zamek."
    clean = senses(shown(client, text))
    assert len(clean) > 2
    files = {
        ("a.txt", "utf-8"): unicodedata.normalize("NFD", text).replace("\n", "\r\n").encode("utf-8-sig"),
        ("a.txt", "cp1250"): text.encode("cp1250"),
        ("a.txt", "utf-16"): text.encode("utf-16"),
        ("a.txt.gz", "utf-8"): gzip.compress(text.encode()),
    }
    for (name, encoding), content in files.items():
        assert senses(shown(client, data={"encoding": encoding}, files={"files": (name, content)})) == clean
    assert "line 1: this is not utf-8 text. Choose its encoding" in shown(
        client, files={"files": ("a.txt", text.encode("cp1250"))}
    )
    assert "no text" in shown(client, " \n")
    assert senses(shown(client, files={"files": ("a.xml", (samples / "sample.xml").read_bytes())}))


def test_a_download_is_what_tag_writes_until_it_is_corrected(client, tagger, zamek):
    text = "Król ma zamek. " * 400 + "Mam zamek w kurtce."
    url = shown(client, text)
    for format in formats.OUTPUT_FORMATS:
        expected = b"".join(formats.render(tagger(text).sentences, tagger.wordnet, format))
        assert client.get(f"{url}/download?format={format}").content == expected
    last = Context(text[:-15], "zamek", " w kurtce.")
    zamek.label(last, "zamek-4")
    assert [
        each.get("title") for each in page(client, f"{url}?page=2").xpath("//a[@class='word yours']")
    ] == ["zamek-4"]
    for format in ("table", "jsonl", "conllu"):
        assert client.get(f"{url}/download?format={format}").text.count("zamek-4") == 1
    zamek.label(last, "outlier")
    assert "zamek-" not in client.get(f"{url}/download").text.splitlines()[-1]
    assert client.get("/read/gone").status_code == 404


@pytest.mark.parametrize("name", ["sample.xml", "sample.conllu"])
def test_downloads_of_a_tagged_file_do_not_change_each_other(client, tagger, samples, monkeypatch, name):
    monkeypatch.chdir(samples)
    url = shown(client, files={"files": (name, Path(name).read_bytes())})
    for format in ("ccl", "jsonl", "conllu", "ccl"):
        expected = b"".join(formats.render(tagger.tag_files(name), tagger.wordnet, format))
        assert client.get(f"{url}/download?format={format}").content == expected


def test_an_upload_names_its_bad_file_keeps_the_rest_and_leaves_nothing(client, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    files = [
        ("../../a.txt", "Król ma zamek.".encode()),
        ("C:\\x\\a.txt", b"Mam zamek."),
        ("żółw.txt", "Żółw.".encode("cp1250")),
    ]
    job = ended(
        client,
        client.post(
            "/corpora", data={"name": "new", "genre": "bajka"}, files=[("files", each) for each in files]
        ),
    )
    assert [tuple(each) for each in sensownik.Corpora().open("new").sources()] == [
        ("a.txt", {"genre": "bajka"})
    ] * 2
    said = (
        page(client, "/corpora", headers={"accept-language": "pl-PL,en"})
        .get_element_by_id("jobs")
        .text_content()
    )
    assert "żółw.txt, wiersz 1: to nie jest tekst w kodowaniu utf-8" in said
    assert job.problems[0].startswith("żółw.txt")

    monkeypatch.setattr(limits, "UNPACKED", limits.MB)
    bomb = {"files": ("a.txt.gz", gzip.compress(b"a " * limits.MB))}
    assert (
        "limit of 1 MB"
        in ended(client, client.post("/corpora", data={"name": "bomb"}, files=bomb)).problems[0]
    )
    assert sensownik.Corpora().names() == ["made", "new"]
    client.app.state.bench.jobs.close()
    assert not list(scratch.iterdir())


def test_a_long_job_blocks_nothing_else_and_can_be_stopped(client):
    release, jobs = threading.Event(), client.app.state.bench.jobs
    first = jobs.start(LONG, "Long", lambda job, _: (job.progress("Half", 0.5), release.wait(120)))
    waiting = client.post("/corpora", data={"name": "new"}, files={"files": ("a.txt", b"Mam zamek.")})
    assert page(client, shown(client, "Mam zamek.")).xpath("//*[@id='jobs']//progress/@value") == ["0.500"]
    assert "Label a cluster first" in wording("en").message(
        ended(client, client.post(f"/teach/train{WORD}")).problems[0]
    )
    assert first.active
    client.post(f"/jobs/{waiting.json()['go'].rpartition('=')[2]}/stop")
    assert "Stopped before it was done" in page(client, "/corpora").get_element_by_id("jobs").text_content()
    release.set()
    assert sensownik.Corpora().names() == ["made"]


def test_a_page_made_while_its_job_ends_will_look_again(client, monkeypatch):
    bench, release = client.app.state.bench, threading.Event()
    job, names = bench.jobs.start(LONG, "Long", lambda *_: release.wait(60)), bench.corpora.names

    def then_the_job_ends():
        found = names()
        release.set()
        job.future.result()
        return found

    monkeypatch.setattr(bench.corpora, "names", then_the_job_ends)
    assert [page(client, "/corpora").find_class("job")[0].get("class") for _ in "ab"] == [
        "job active",
        "job done",
    ]


def test_cards_store_nothing_hide_other_answers_and_notice_new_clusters(client, zamek):
    sensownik.study("zamek", author="Ola").label(zamek.clusters()[0].example, "zamek-4")
    root = page(client, f"/teach{WORD}")
    card, version = root.get_element_by_id("card-1"), root.get_element_by_id("board").get("data-version")
    assert "Labels by others: 1" in card.text_content()
    assert "zamek-4" not in card.text_content()
    assert [each.author for each in zamek.labels()] == ["Ola"]
    zamek.split(2)
    assert client.post(f"/teach/split{WORD}", json={"number": 3, "version": version}).status_code == 409
    assert client.get(f"/teach/card{WORD}&number=3&version={version}").status_code == 409


def test_the_words_are_ranked_by_uses_times_uncertainty(client, prepared):
    rows = [
        [cell.text_content().split() for cell in row[:5]]
        for row in page(client, "/words/ranked?corpus=made").xpath("//tr[td]")
    ]
    own = [
        each.confidence
        for sentence in sensownik.load().tag_files(prepared / "texts")
        for each in sentence
        if each.lemma == "zamek"
    ]
    (zamek,) = [row for row in rows if row[0][0] == "zamek"]
    assert (zamek[2], zamek[4]) == (["240"], [f"{240 - sum(own):.0f}"])
    doubtful = [int(row[4][0]) for row in rows]
    assert doubtful == sorted(doubtful, reverse=True)


def test_labels_are_settled_exchanged_and_moved_with_no_terminal(client, zamek, samples):
    example = zamek.clusters()[0].example
    zamek.label(example, "1")
    sensownik.study("zamek", author="Ola").label(example, "2")
    settlement = {"key": example.key, "sense": "zamek-2"}
    assert len(page(client, "/labels").find_class("dispute")) == 1
    assert [client.post(f"/labels/settle{WORD}", json=settlement).status_code for _ in "ab"] == [200, 409]

    table = client.get("/labels/export").content
    for change in sensownik.Labels().history():
        client.delete(f"/api/labels/changes/{change.id}")
    assert (
        "Labels added: 3"
        in ended(client, client.post("/labels/import", files={"files": ("a.csv", table)})).notes[0]
    )

    job = ended(
        client, client.post("/wordnets", files={"files": ("mini.xml", (samples / "mini.xml").read_bytes())})
    )
    assert (job.problems, job.notes[-1]) == ([], "mini is now in use.")
    fields = page(client, "/labels").xpath("//form[@action='/labels/map']//select/@name")
    assert client.post("/labels/map", json={fields[0]: "zamek-1"}).status_code == 400
    assert client.post("/labels/map", json=dict.fromkeys(fields, "zamek-1")).status_code == 200
    assert {each.sense.wordnet for each in sensownik.Labels().select()} == {"mini"}
    client.post("/wordnets/use", json={"name": "starter"})
    client.post("/settings/author", json={"name": "Żaneta"})
    assert page(client, "/settings").find_class("who")[0].text == "Żaneta · starter"


def test_every_page_opens_with_nothing_stored(client):
    assert "no use of this word" in page(client, "/entry?lemma=samolot").text_content()
    client.post("/corpora/made/remove")
    for url in (
        "/corpora",
        "/concordance?query=a",
        "/words",
        "/teach?lemma=rzeka",
        "/entry?lemma=xyz",
        "/labels",
    ):
        assert page(client, url).find_class("empty"), url
    assert client.get("/api/entry?lemma=zamek").json()["corpus"] is None


def test_a_damaged_word_model_does_not_keep_the_server_from_starting(client, taught, home):
    taught.train()
    with closing(sqlite3.connect(home / "words.sqlite")) as db, db:
        db.execute("UPDATE items SET arrays = x'00' WHERE kind = 'model'")
    client.app.state.bench.warm_up(silent)
    assert "is damaged" in client.post("/api/tag", json={"text": "Mam zamek."}).json()["error"]
    client.post(f"/teach/forget{WORD}")
    assert client.post("/api/tag", json={"text": "Mam zamek."}).status_code == 200


def test_every_text_of_the_pages_is_in_polish():
    def fields(text):
        return {name for _, name, *_ in string.Formatter().parse(text) if name}

    used = {
        text
        for path in WEB.glob("templates/*")
        for text in re.findall(r"_\('([^']*)'", path.read_text("utf-8"))
    }
    assert used == set(wording("pl").pages)
    assert all(fields(english) == fields(polish) for english, polish in wording("pl").pages.items())


def messages(path):
    """The texts that a module raises, with 7 for each value."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
            "SensownikError",
            "ConflictError",
            "Refusal",
        ):
            parts = getattr(node.args[0], "values", node.args[:1])
            if any(isinstance(each, ast.Constant) for each in parts):
                yield "".join(each.value if isinstance(each, ast.Constant) else "7" for each in parts)


def test_every_error_of_the_pages_is_in_polish():
    paths = [path for path in WEB.rglob("*.py") if path.name != "server.py"] + [
        WEB.parent / "lexicography" / "entry.py"
    ]
    found = [text for path in paths for text in messages(path)]
    assert len(found) > 20
    assert [text for text in found if wording("pl").message(text) == text] == []


@pytest.mark.parametrize(
    "fail",
    [
        lambda zamek: zamek.train(),
        lambda zamek: zamek.remove_model(),
        lambda zamek: zamek.induce(source="nothing"),
        lambda zamek: zamek.new_sense("zamek-9"),
        lambda _: sensownik.study("rzeka").clusters(),
        lambda _: sensownik.Corpora().open("none"),
        lambda _: sensownik.open_wordnet("none"),
        lambda _: sensownik.Labels().undo(5),
        lambda _: sensownik.learn(),
    ],
)
def test_the_librarys_errors_are_in_polish_and_advise_no_command(zamek, fail):
    with pytest.raises(sensownik.SensownikError) as caught:
        fail(zamek)
    english, polish = (wording(each).message(str(caught.value)) for each in ("en", "pl"))
    assert english != polish
    assert not re.search("sensownik |--", english + polish)
