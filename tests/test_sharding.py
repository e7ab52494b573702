"""Files cut into very small parts, in this process, against the same files as one stream."""

import gzip
import json
import random
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sensownik
from sensownik import SensownikError, formats
from sensownik.batch import run as running
from sensownik.corpus import adding
from sensownik.document import Cursor, Document, RawText
from sensownik.sharding import parts, raw
from sensownik.text.sentences import split_sentences

pytestmark = pytest.mark.usefixtures("starter", "small_shards")


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(running, "SHARD", 4000)
    monkeypatch.setattr(adding, "SHARD", (4000, 4000))
    for module in (running, parts):
        monkeypatch.setattr(module, "MARGIN", 1200)
    monkeypatch.setattr(running, "_WORD", 60)
    monkeypatch.setattr(formats.ukb, "_RECORD", 3000)


def prose(uses, count, seed):
    draw = random.Random(seed)
    return "".join(
        "".join(row[1:]) + draw.choice([" "] * 4 + ["\n", "\n\n"]) for row in draw.choices(uses, k=count)
    )


@pytest.fixture(scope="module")
def inputs(tagger, uses, tmp_path_factory):
    """A file of each format, each of several parts, and some small ones between them."""
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "a.txt").write_text(prose(uses, 520, 0), "utf-8")
    (folder / "b empty.txt").touch()
    (folder / "c.txt").write_text("Mam zamek w kurtce.", "utf-8")
    texts = [prose(uses, count, count) for count in (1, 0, 170, 3, 90)]
    for name in ("d.conllu", "e.xml"):
        tagged = (sentence for text in tagger.pipe(texts) for sentence in text.sentences)
        sensownik.write(tagged, tagger.wordnet, folder / name)
    nameless = (folder / "d.conllu").read_text("utf-8").replace("# newdoc id = text\n", "", 1)
    (folder / "d.conllu").write_text(nameless.replace(" id = text", ""), "utf-8")
    sensownik.write(tagger(texts[4]).sentences, tagger.wordnet, folder / "f.ctx")
    rows = [{"id": "same", "text": text} for text in [*texts, prose(uses, 450, 1)]]
    (folder / "g.jsonl").write_text("\n".join(map(json.dumps, rows)))
    pq.write_table(pa.table({"text": texts}), folder / "h.parquet")
    return folder


def streamed(paths, format_, **settings):
    tagger = sensownik.load(**settings)
    return b"".join(formats.render(tagger.tag_files(*paths), tagger.wordnet, format_, ranking=True))


def cut(paths, output, **options):
    result = sensownik.tag(*paths, output=output, ranking=True, workers=1, **options)
    return result, output.read_bytes() if output.is_file() else None


def test_the_inputs_are_cut(inputs, tagger):
    counts = {
        path.name: len(
            list(
                parts.parts_of(
                    0, str(path), formats.ReadOptions(), parts.Cutting(4000, 1200), tagger.language
                )
            )
        )
        for path in inputs.iterdir()
    }
    assert {name for name, count in counts.items() if count < 2} == {"b empty.txt", "c.txt"}


@pytest.mark.parametrize("format_", formats.OUTPUT_FORMATS)
def test_parts_join_into_the_streams_bytes(format_, inputs, tmp_path):
    paths = [inputs / "d.conllu", inputs]
    assert cut(paths, tmp_path / "out", format=format_)[1] == streamed(paths, format_)


@pytest.mark.parametrize(
    "settings",
    [
        {"context": "document"},
        {"context": "sentence", "min_confidence": 0.9},
        {"method": "two-step", "coarse": "domains"},
        {"method": "w2w", "window": 60},
    ],
    ids=str,
)
def test_a_context_reaches_over_a_cut(settings, inputs, tmp_path):
    paths = [inputs / "a.txt", inputs / "d.conllu"]
    assert cut(paths, tmp_path / "out.jsonl", **settings)[1] == streamed(paths, "jsonl", **settings)


_PIECES = ["Ala ma kota", "bardzo długie zdanie o niczym " * 4, "x " * 1400, "ż" * 6000, "prof.", "1.", "II."]
_GAPS = [" ", ". ", ". ", "! Kot ", ".\n", "\n\n", "\r\n", " " * 700, "\u00ad\n\n", "… ", "\n– Tak"]


@given(st.integers(0, 10**6), st.integers(300, 9000), st.integers(1000, 70_000))
def test_raw_text_is_cut_where_its_sentences_begin(tagger, seed, size, block):
    draw = random.Random(seed)
    weights = [draw.random() ** 3 * 30 / len(piece) for piece in _PIECES]
    text = ""
    while len(text) < 30_000:
        text += draw.choices(_PIECES, weights)[0] + draw.choice(_GAPS)
    dot_ends, pieces = tagger.language.dot_ends, (text[at : at + block] for at in range(0, len(text), block))
    records = raw.raw_records(RawText(Document("a"), pieces), dot_ends, size, size)
    items = [item for record in records for item in record.read(Cursor())]
    spans = [span for item in items for span in split_sentences(item.pieces, dot_ends, item.excerpt)]
    assert spans == list(split_sentences([text], dot_ends))


@pytest.mark.parametrize("name", ["out.xml.gz", "out.conllu", "out.parquet"])
def test_a_bad_file_leaves_no_trace_among_the_rest(name, inputs, tmp_path, uses):
    (tmp_path / "late.txt").write_bytes(prose(uses, 1600, 5).encode() + b"\xff")
    (tmp_path / "late.conllu").write_bytes((inputs / "d.conllu").read_bytes() + b"1\tbroken\n")
    (tmp_path / "gone.txt").symlink_to("nowhere")
    good = [inputs / "c.txt", inputs / "e.xml"]
    result, content = cut(
        [tmp_path / "late.txt", good[0], tmp_path / "late.conllu", good[1]], tmp_path / name
    )
    lines = (tmp_path / "late.conllu").read_bytes().count(b"\n")
    assert (result.done, len(result.failed)) == (2, 2)
    assert re.search(
        rf"late\.txt, line \d+: this is not utf-8.*late\.conllu, line {lines}:", " ".join(result.failed)
    )
    format_ = formats.outputs.format_of(tmp_path / name)
    assert (gzip.decompress(content) if name.endswith(".gz") else content) == streamed(good, format_)


def test_a_file_that_is_given_up_shifts_no_offset_of_the_next(inputs, tmp_path):
    content = (inputs / "e.xml").read_text("utf-8")
    (tmp_path / "bad.xml").write_text(
        content.replace("<orth>", "<x>", 1).replace("</orth>", "</x>", 1), "utf-8"
    )
    result, written = cut([tmp_path / "bad.xml", inputs / "e.xml"], tmp_path / "out.jsonl")
    assert re.search(r"bad\.xml, line \d+: a <tok> with no <orth>", result.failed[0])
    assert written == streamed([inputs / "e.xml"], "jsonl")


def test_a_folder_gets_the_good_files_and_keeps_the_old_output_of_a_bad_one(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "out").mkdir()
    (tmp_path / "in" / "a.txt").write_bytes(b"\xff")
    (tmp_path / "in" / "b.txt").symlink_to("nowhere")
    (tmp_path / "in" / "c.txt").write_text("Zamek.")
    (tmp_path / "out" / "a.table").write_text("old")
    result, _ = cut([tmp_path / "in"], tmp_path / "out")
    assert (len(result.failed), result.outputs) == (2, [tmp_path / "out" / "c.table"])
    assert {path.name: path.read_text()[:3] for path in (tmp_path / "out").iterdir()} == {
        "a.table": "old",
        "c.table": "# w",
    }


def interrupting(shards):
    def progress(step, done):
        nonlocal shards
        shards -= step.startswith(("Tagging", "Analysing"))
        if shards < 0:
            raise KeyboardInterrupt

    return progress


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["out.xml.gz", "out.parquet", ""])
def test_a_run_that_is_stopped_again_and_again_ends_the_same(name, inputs, tmp_path):
    (tmp_path / "bad.txt").write_bytes(b"\xff")
    paths, stops = [tmp_path / "bad.txt", *sorted(inputs.iterdir())[:5]], 0
    for folder in ("whole", "resumed"):
        (tmp_path / folder).mkdir()
    whole, _ = cut(paths, tmp_path / "whole" / name)
    while True:
        try:
            resumed, _ = cut(paths, tmp_path / "resumed" / name, progress=interrupting(3))
            break
        except KeyboardInterrupt:
            stops += 1
            for draft in (tmp_path / "resumed").glob(
                ".*/*.part"
            ):  # as if it had died in the middle of writing
                draft.write_bytes(draft.read_bytes() + b"half a shard")
            assert stops < 20
    assert (stops >= 2, resumed.resumed, resumed.failed) == (True, True, whole.failed)
    assert contents(tmp_path / "resumed") == contents(tmp_path / "whole")


@pytest.mark.parametrize("change", ["nothing", "input", "settings", "draft"])
def test_only_the_same_run_is_taken_up(change, uses, tmp_path):
    source, output = tmp_path / "a.txt", tmp_path / "out.jsonl"
    source.write_text(prose(uses, 520, 0), "utf-8")
    with pytest.raises(KeyboardInterrupt):
        cut([source], output, progress=interrupting(1))
    assert not output.exists()
    settings = {"method": "first"} if change == "settings" else {}
    if change == "input":
        source.write_text(source.read_text("utf-8").replace("Król", "Kral"), "utf-8")
    if change == "draft":
        next(tmp_path.glob(".*/*.part")).write_bytes(b"")
    result, content = cut([source], output, **settings)
    assert (result.resumed, content) == (change == "nothing", streamed([source], "jsonl", **settings))


def test_two_runs_cannot_write_one_output(inputs, tmp_path):
    def again(step, done):
        if step == "Tagging":
            cut([inputs / "c.txt"], tmp_path / "out")

    with pytest.raises(SensownikError, match="Another process is writing"):
        cut([inputs / "c.txt"], tmp_path / "out", progress=again)


def found(name):
    return [(hit, hit.source, hit.start) for hit in sensownik.Corpora().open(name).search("zamek")]


def test_a_corpus_of_cut_files_has_the_same_contexts_and_resumes_inside_a_file(inputs, monkeypatch):
    paths, stops = [path for path in sorted(inputs.iterdir()) if path.suffix != ".ctx"], 0
    sensownik.add_corpus("cut", *paths, workers=1)
    while True:
        try:
            sensownik.add_corpus("resumed", *paths, workers=1, progress=interrupting(2))
            break
        except KeyboardInterrupt:
            stops += 1
            assert stops < 30
    monkeypatch.setattr(adding, "SHARD", (10**7, 10**7))
    sensownik.add_corpus("whole", *paths, workers=1)
    cut_, resumed, whole = map(sensownik.Corpora().open, ("cut", "resumed", "whole"))
    assert len(list(cut_.parts())) > 6 * len(list(whole.parts()))
    assert stops > 3
    assert cut_.counts == resumed.counts == whole.counts
    assert found("cut") == found("resumed") == found("whole")
    assert contents(cut_.folder).keys() == contents(resumed.folder).keys()


@pytest.mark.parametrize(
    ("content", "settings"),
    [("Kot. " * 20_000, {"context": "document"}), (" " * 99_000, {})],
    ids=["whole", "blank"],
)
def test_what_cannot_be_cut_has_a_limit(content, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(raw, "MAX_HELD", 50_000)
    (tmp_path / "a.txt").write_text(content)
    result, written = cut([tmp_path / "a.txt"], tmp_path / "out", **settings)
    assert ("past the limit of 50,000 characters" in result.failed[0], written) == (True, None)
