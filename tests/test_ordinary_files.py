"""Every reader, on files as people save them and on files with random damage."""

import csv
import gzip
import random
import re
import unicodedata
import warnings
import zipfile
from itertools import chain, repeat

import pytest
from readers import READERS, TEXT

import sensownik
from sensownik import SensownikError, files
from sensownik.formats import ccl
from sensownik.wordnet import sources

XML = [name for name, reader in READERS.items() if reader.sample.startswith("<?xml")]
TABLES = [name for name, reader in READERS.items() if reader.name.endswith(".tsv")]


@pytest.fixture
def read(tagger, tmp_path):
    folder = tmp_path / "moje żółte pliki"
    folder.mkdir()

    def run(name, content=None, **options):
        reader = READERS[name]
        content = reader.sample if content is None else content
        path = folder / f"gęś {reader.name}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return reader.read(tagger, path, **options)

    return run


@pytest.mark.parametrize("name", READERS)
def test_a_mark_line_ends_and_decomposed_accents_change_nothing(name, read):
    text, clean = READERS[name].sample, read(name)
    assert len(repr(clean)) > 10
    assert read(name, "\ufeff" + text) == clean
    assert read(name, text.replace("\n", "\r\n")) == clean
    assert read(name, text.rstrip()) == clean
    assert read(name, unicodedata.normalize("NFD", text)) == clean


def test_the_table_keeps_its_columns_with_decomposed_accents(tagger, tmp_path):
    for form in ("NFC", "NFD"):
        sensownik.write(tagger(unicodedata.normalize(form, TEXT)).sentences, tagger.wordnet, tmp_path / form)
    assert (tmp_path / "NFD").read_text("utf-8") == (tmp_path / "NFC").read_text("utf-8")


@pytest.mark.parametrize("name", READERS)
def test_another_encoding_is_read_or_named_and_never_garbled(name, read):
    for encoding in ("utf-16", "windows-1250", "iso-8859-2"):
        text = READERS[name].sample.encode(encoding, "replace").decode(encoding)
        clean, content = read(name, text), text.encode(encoding)
        if name in XML and (name, encoding) != ("lmf", "utf-16"):
            assert read(name, re.sub("(?i)utf-8", encoding, text, count=1).encode(encoding)) == clean
        if READERS[name].named:
            assert read(name, content, encoding=encoding) == clean
        try:
            assert read(name, content) == clean
        except SensownikError as error:
            assert re.search(r"(?i)gęś a\.\w+.*(not utf-8|UTF-16|encoding)", str(error)), encoding


@pytest.mark.parametrize("name", [name for name, reader in READERS.items() if reader.named])
@pytest.mark.parametrize(
    ("saved", "named"),
    [("cp1250", "iso-8859-2"), ("iso-8859-2", "cp1250"), ("utf-8", "cp1250"), ("utf-8", "iso-8859-2")],
)
def test_the_wrong_encoding_is_refused(name, saved, named, read):
    with pytest.raises(SensownikError, match=f"this is not {named} text"):
        read(name, READERS[name].sample.encode(saved), encoding=named)


@pytest.mark.parametrize(
    "text", ["Naše škola má tři učitele.", "5 ± 2 cm, a±b: są błędy.", "The tolerance is ± 2."]
)
def test_text_that_is_right_is_not_taken_for_a_misreading(text):
    for encoding in ("cp1250", "iso-8859-2"):
        content = text.encode(encoding, "ignore")
        assert "".join(files.decode([content], "a", encoding)) == content.decode(encoding)


@pytest.mark.parametrize("name", [name for name in READERS if name != "sense map"])
def test_an_empty_file_is_nothing_or_is_named(name, read):
    for content in ("", "\ufeff", "\n \n"):
        try:
            assert read(name, content) in ("[]", [], sensownik.Settings())
        except SensownikError as error:
            assert "gęś a." in str(error)


@pytest.mark.parametrize("name", TABLES)
def test_other_separators_and_a_title_change_nothing(name, read):
    text, clean = READERS[name].sample, read(name)
    header, _, rest = text.partition("\n")
    for separator in ";,":
        assert read(name, text.replace("\t", separator)) == clean
    assert read(name, f"Moja tabela\t\t\n\t\t\n{header.upper()}\n\n{rest}\t\t\n") == clean


@pytest.mark.parametrize(
    ("left", "right"),
    [('Rzekł: "Mam ', ' w kurtce", i wyszedł.'), ('"Mam ', ' w kurtce."'), ("Mam ", " w kurt-\nce.")],
)
def test_quotes_between_tabs_are_a_spreadsheets_or_the_texts_own(left, right, starter, tmp_path):
    rows = [["lemma", "sense", "left", "word", "right"], ["zamek", "zamek-3", left, "zamek", right]]
    with (tmp_path / "saved.tsv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, "excel-tab").writerows(rows)
    (tmp_path / "typed.tsv").write_text("\n".join(map("\t".join, rows)), "utf-8")
    for name in ("saved",) if "\n" in right else ("saved", "typed"):
        sensownik.import_labels(tmp_path / f"{name}.tsv", author=name)
        context = sensownik.Labels().select()[-1].context
        assert (context.left, context.word, context.right) == (left, "zamek", right)


@pytest.mark.parametrize(
    "typed",
    [
        lambda text: text.replace("zam", "za\u00adm").replace("kurt", "kurt\u00ad"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: unicodedata.normalize("NFD", text).replace("\n", "\r\n"),
        str.upper,
    ],
    ids=["soft hyphens", "no-break spaces", "decomposed", "capitals"],
)
def test_typography_changes_no_sense_and_offsets_still_point_at_the_text(typed, tagger, tmp_path):
    text = typed(TEXT)
    (tmp_path / "a.txt").write_bytes(text.encode("utf-8-sig"))
    tokens = [token for sentence in tagger.tag_files(tmp_path / "a.txt") for token in sentence]
    assert [token.sense for token in tokens] == [token.sense for token in tagger(TEXT)]
    assert all(text[token.start : token.end] == token.text for token in tokens)
    for name in ("a.xml", "a.conllu"):
        sensownik.write(tagger(text).sentences, tagger.wordnet, tmp_path / name)
        again = [token.sense for sentence in tagger.tag_files(tmp_path / name) for token in sentence]
        assert again == [token.sense for token in tokens]


@pytest.mark.parametrize("name", XML)
def test_no_xml_reader_resolves_an_external_entity(name, read, tmp_path):
    (tmp_path / "private").write_text("hidden")
    (tmp_path / "private.dtd").write_text('<!ENTITY e "hidden">')
    declaration, body = re.sub("<!DOCTYPE[^>]*>", "", READERS[name].sample).split("\n", 1)
    place = body.index("</")
    for doctype in (
        f'[<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]',
        f'SYSTEM "{tmp_path / "private.dtd"}"',
    ):
        content = f"{declaration}\n<!DOCTYPE x {doctype}>{body[:place]}&e;{body[place:]}"
        if name == "lmf":  # its parser passes over an entity that it does not know
            assert read(name, content.replace("&e;", "<Definition>&e;</Definition>")) == read(name)
        else:
            with pytest.raises(SensownikError, match="not well-formed"):
                read(name, content)


_JUNK = [*"\t\n\r ;,\"'#<>&=|()[]{}\\-_.:0\0\ufeff\u0301²", "-1", "1e999", "nan", "9" * 30, "\n\n", "null"]


def damaged(text, draw):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(draw.randint(1, 3)):
        at = draw.randrange(len(pieces) or 1)
        stop = at + draw.choice([0, 1, 1, 1, 2, 5, 20, len(pieces)])
        pieces[at:stop] = draw.choice(
            [[], [draw.choice(_JUNK)], [draw.choice(pieces or [""])], pieces[at:stop] * 2]
        )
    return "".join(pieces)


@pytest.mark.parametrize("name", READERS)
def test_random_damage_is_read_or_refused(name, read, request):
    """Any other exception fails the test. `--fuzz N` tries more files."""
    refused = 0
    for seed in range(count := request.config.getoption("--fuzz")):
        content = damaged(READERS[name].sample, random.Random(seed))
        try:
            with warnings.catch_warnings(action="ignore", category=sensownik.SensownikWarning):
                read(name, content)
        except SensownikError:
            refused += 1
    assert refused < count


def test_what_is_read_whole_has_a_limit(tagger, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_WHOLE", 1_000_000)
    monkeypatch.setattr(sources, "MAX_SOURCE", 1_000_000)
    content = b"<array-list>" + b"\n" * 2_000_000
    (tmp_path / "a.gz").write_bytes(gzip.compress(content))
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.xml", content)
    for name, file in [("gold table", "a.gz"), ("metadata", "a.gz"), ("lmf", "a.gz"), ("lmf", "a.zip")]:
        with pytest.raises(SensownikError, match="unpacked, it is past the limit of 1 MB"):
            READERS[name].read(tagger, tmp_path / file)


def test_an_endless_ccl_sentence_is_refused(monkeypatch):
    monkeypatch.setattr(ccl, "MAX_SENTENCE", 1_000_000)
    blocks = chain([b"<chunkList><chunk><sentence>"], repeat(b"<tok><orth>a</orth></tok>" * 2000))
    with pytest.raises(SensownikError, match="a sentence is past the limit of 1 MB"):
        list(ccl.read_ccl(blocks, "endless"))
