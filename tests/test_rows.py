"""JSONL and Parquet in, and Parquet out."""

import datetime
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sensownik
from sensownik import SensownikError, formats
from sensownik.formats import parquet

TEXTS = ["Król ma zamek. Zawiodłam się na zamku błyskawicznym.", "", "Mam zamek w kurtce."]


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def as_parquet(rows, **columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns) if columns else pa.Table.from_pylist(rows), file, row_group_size=2)
    return file.getvalue()


@pytest.fixture
def read(tagger, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, content, **options):
        (tmp_path / name).write_bytes(content)
        return [(each.document.name, list(each)) for each in tagger.tag_files(name, **options)]

    return run


def expected(tagger, names):
    texts = zip(names, tagger.pipe(TEXTS), strict=True)
    return [(name, list(sentence)) for name, text in texts for sentence in text.sentences]


@pytest.mark.parametrize("saved", [jsonl, as_parquet])
def test_each_row_is_a_document(saved, read, tagger):
    rows = [{"n": number, "Tekst": text or None} for number, text in enumerate(TEXTS, 7)]
    assert read("a", saved(rows)) == expected(tagger, ["a#1", "a#2", "a#3"])
    assert read("a.gz", gzip.compress(saved(rows)), id_column="N") == expected(tagger, "789")
    rows = [{"id": f"d{number}", "treść": text, "text": "x"} for number, text in enumerate(TEXTS)]
    assert read("a", saved(rows), text_column="treść") == expected(tagger, ["d0", "d1", "d2"])


@pytest.mark.parametrize("type_", [pa.large_string(), pa.binary(), pa.dictionary(pa.int8(), pa.string())])
def test_any_of_parquets_kinds_of_text(type_, read, tagger):
    content = as_parquet([], id=[1, 2, 3], text=pa.array(TEXTS).cast(type_))
    assert read("a.parquet", content) == expected(tagger, "123")


def test_what_python_and_pandas_write_into_jsonl(read):
    content = b'{"text": NaN}\n\n{"text": "\\ud83d zamek\\u0000 ma"}\n'
    [(name, tokens)] = read("a.jsonl", content)
    assert (name, [(token.text, token.start) for token in tokens]) == (
        "a.jsonl#2",
        [("\ufffd", 0), ("zamek", 2), ("ma", 9)],
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.jsonl",
            b'{"text": "a"}\n{"body": "b"}',
            "line 2: there is no column 'text', only 'body'.*--text-column",
        ),
        ("a.jsonl", b'{"text": "a"}\n{"text": "b', "line 2: this is not JSON Lines"),
        ("a.json", b'[{"text": "a"}]', "line 1: this is not JSON Lines"),
        ("a.jsonl", b'{"text": ["a"]}', "line 1: 'text' holds a list"),
        ("a.jsonl", b'{"text": ' + b"[" * 100_000, "line 1: this is not JSON Lines"),
        ("a.parquet", as_parquet([{"body": "a"}]), "there is no column 'text', only 'body'"),
        ("a.parquet", as_parquet([{"text": "a"}])[:-9], "cut short"),
        ("a.parquet", as_parquet([{"text": "żółw".encode("cp1250")}]), "not Parquet with UTF-8 text"),
        ("a.parquet", as_parquet([{"text": 5}]), "row 1: 'text' holds a int"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_rows_are_named(name, content, message, read):
    with pytest.raises(SensownikError, match=f"{name}.*{message}"):
        read(name, content)


def test_our_own_output_is_passed_over_in_a_folder_and_refused_by_name(starter, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.jsonl").write_bytes(jsonl([{"text": TEXTS[0]}]))
    for name in ("out.jsonl.gz", "out.parquet") * 2:
        result = sensownik.tag(folder, output=folder / name)
        assert (result.done, result.failed) == (1, [])
    for output in result.passed_over:
        assert "Sensownik's own output" in sensownik.tag(output, output=tmp_path / "x").failed[0]
    assert len(result.passed_over) == 2


def test_a_corpus_takes_the_other_cells_as_metadata(starter, tmp_path):
    rows = [
        {"id": "x", "text": TEXTS[0], "Genre": "prasa", "date": datetime.date(1992, 1, 24), "tags": ["a"]}
    ]
    (tmp_path / "a.parquet").write_bytes(as_parquet(rows))
    (tmp_path / "b.jsonl").write_bytes(jsonl([{"text": TEXTS[2], "date": "3.05.1791", "html": "x" * 999}]))
    sensownik.add_corpus("c", tmp_path / "a.parquet", tmp_path / "b.jsonl")
    assert dict(sensownik.Corpora().open("c").sources()) == {
        "a.parquet#x": {"genre": "prasa", "date": "1992-01-24"},
        "b.jsonl#1": {"date": "1791-05-03"},
    }


def test_parquet_says_what_jsonl_does(taught, samples, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH", 9)
    monkeypatch.setattr(parquet, "_ROW_GROUP", 7)
    taught.train()
    (tmp_path / "a.jsonl").write_bytes(jsonl({"id": "same", "text": text} for text in TEXTS))
    tagger, paths = sensownik.load(), [tmp_path / "a.jsonl", samples / "sample.conllu"]
    for name in ("out.parquet", "out.jsonl"):
        sensownik.write(tagger.tag_files(*paths), tagger.wordnet, tmp_path / name, ranking=True)
    rows = pq.read_table(tmp_path / "out.parquet").to_pylist(maps_as_pydicts="strict")
    lines = list(map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines()))
    tokens = [
        {"doc": line["doc"], "wordnet": "starter", "sentence": number, "position": position, **token}
        for line, number in zip(lines, [0, 1, 0, 0, 0], strict=True)
        for position, token in enumerate(line["tokens"])
    ]
    for row, token in zip(rows, tokens, strict=True):
        assert row == dict.fromkeys(row) | {"tag": row["tag"]} | token
    assert all(any(row[name] for row in rows) for name in ("span", "by", "annotations", "ranking", "tag"))


def test_no_text_gives_an_empty_table(tagger):
    table = pq.read_table(io.BytesIO(b"".join(formats.render([], tagger.wordnet, "parquet"))))
    assert (len(table), table.column_names[:2]) == (0, ["doc", "sentence"])
