import gzip
import json
import re

import conllu
import pytest
from lxml import etree

import sensownik
from sensownik import SensownikError, formats
from sensownik.formats import conllu as our_conllu

TEXT = "Zawiodłam się na zamku błyskawicznym <w> kurtce & \x1b[.\n\nKról ma zamek."


@pytest.fixture
def convert(tagger, tmp_path):
    def run(content, format_, name="input", ranking=False, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        sentences = tagger.tag_files(tmp_path / name, **options)
        return b"".join(formats.render(sentences, tagger.wordnet, format_, ranking=ranking)).decode()

    return run


def tokens_of(jsonl, *keys):
    tokens = [token for line in jsonl.splitlines() for token in json.loads(line)["tokens"]]
    return [tuple(map(token.get, keys)) for token in tokens] if keys else tokens


def test_jsonl(convert):
    first, second = map(json.loads, convert(TEXT, "jsonl", "a.txt").splitlines())
    assert (first["doc"][-5:], first["wordnet"]) == ("a.txt", "starter")
    assert first["tokens"][3] == {"text": "na", "start": 14, "end": 16, "lemma": "na", "pos": None}
    assert first["tokens"][4] == {
        "text": "zamku",
        "start": 17,
        "end": 22,
        "lemma": "zamek",
        "pos": "n",
        "sense": "zamek błyskawiczny-1",
        "synset": "zamek-suwak",
        "confidence": 1,
        "span": [4, 5],
    }
    assert all(TEXT[token["start"] : token["end"]] == token["text"] for token in second["tokens"])


@pytest.mark.parametrize(
    "format_", [name for name in formats.OUTPUT_FORMATS if name not in ("ukb-contexts", "parquet")]
)
def test_every_format_names_the_wordnet_and_can_rank(format_, convert, tagger):
    output = convert("Król ma zamek.", format_, ranking=True)
    assert "starter" in output
    assert all(each.name in output or each.synset in output for each in tagger.wordnet.senses("zamek"))
    assert "\x1b" not in convert(TEXT, format_)
    assert "zamek" not in convert("", format_).replace("input", "")


@pytest.mark.parametrize("format_", ["ccl", "conllu"])
def test_our_own_output_reads_back_with_the_same_senses(format_, convert):
    written = convert(TEXT, format_)
    keys = ("text", "lemma", "pos", "sense", "confidence", "span")
    assert tokens_of(convert(written, "jsonl"), *keys) == tokens_of(convert(TEXT, "jsonl"), *keys)
    assert convert(written, format_) == written


def test_conllu_from_raw_text_is_what_another_parser_expects(convert):
    first, second = conllu.parse(convert(TEXT, "conllu"))
    assert [token["form"] for token in first[:3]] == ["Zawiodłam", "Zawiodła", "m"]
    assert first[5]["misc"] == {
        "Sense": "zamek błyskawiczny-1",
        "Synset": "zamek-suwak",
        "SenseConf": "1.0000",
        "SenseSpan": "5,6",
    }
    assert second.metadata["text"] == "Król ma zamek."


def test_conllu_keeps_all_it_had(convert, samples):
    given = (samples / "sample.conllu").read_text("utf-8")
    output = convert(given, "conllu")
    without = re.sub(r"\|Sense=.*|# wordnet = starter\n", "", re.sub(r"\tSense=.*", "\t_", output))
    assert without == given
    assert re.findall(r"Sense=([^|]*)", output) == ["zapiąć-1", "zamek-3", "kurtka-1", "zamek-1", "król-1"]


def test_conllu_documents_and_offsets(convert, samples):
    output = convert((samples / "sample.conllu").read_bytes(), "jsonl")
    assert [json.loads(line)["doc"] for line in output.splitlines()] == ["first", "second"]
    assert tokens_of(output, "start", "end")[:7] == [
        (0, 7),
        (7, 8),
        (9, 14),
        (15, 16),
        (17, 23),
        (23, 24),
        (0, 5),
    ]
    assert tokens_of(output)[2]["annotations"].items() >= {"deprel": "obj", "Note": "a=b", "Flag": ""}.items()


def test_conllu_keeps_a_sense_that_the_user_wrote(convert):
    line = "1\tzamek\tzamek\tNOUN\t_\t_\t_\t_\t_\tSense=zamek-5\n"
    assert line in convert(line, "conllu")
    assert "Sense=zamek-3|" in convert(line.replace("-5", "-5|SenseConf=0.5"), "conllu")


def test_ccl_keeps_all_it_had_and_gains_three_props(convert, samples):
    def parsed(text):
        root = etree.fromstring(text.encode(), etree.XMLParser(remove_blank_text=True, remove_pis=True))
        props = [prop for prop in root.iter("prop") if prop.get("key").startswith("sense:ukb")]
        for prop in props:
            prop.getparent().remove(prop)
        root.find("chunk[@id='empty']").text = None
        return etree.tostring(root, method="c14n"), [(prop.get("key"), prop.text) for prop in props]

    given = (samples / "sample.xml").read_text("utf-8")
    rest, props = parsed(convert(given, "ccl"))
    assert rest == parsed(given)[0]
    assert props[0] == ("sense:ukb:syns_id", "zamek-suwak")
    assert re.fullmatch(r"zamek-suwak/0\.\d+( [\w-]+/0\.\d+){5}", props[1][1])
    assert props[2] == ("sense:ukb:unitsstr", "zamek.3(3:wytw) zamek_błyskawiczny.1(3:wytw) suwak.1(3:wytw)")


def test_ccl_with_open_or_missing_analyses_is_completed_in_context(convert, samples):
    output = convert((samples / "sample.xml").read_bytes(), "jsonl")
    assert [token["lemma"] for token in tokens_of(output)] == [
        "zamek",
        "w",
        "kurtka",
        ".",
        "Ala",
        "mieć",
        "kot",
    ]
    assert tokens_of(output, "start", "end")[2:5] == [(8, 14), (14, 15), (16, 19)]
    assert "ann:chunk_np=1|head:chunk_np=1" in convert((samples / "sample.xml").read_bytes(), "conllu")


@pytest.mark.parametrize("sample", ["sample.conllu", "sample.xml", None])
@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.rstrip(),
        lambda data: data.replace(b"\n\n", b"\n \n\n"),
    ],
)
def test_files_as_people_save_them(sample, save, convert, samples):
    data, name = ((samples / sample).read_bytes(), sample) if sample else (TEXT.encode(), "a.txt")
    expected = tokens_of(convert(data, "jsonl", name), "text", "sense")
    assert tokens_of(convert(save(data), "jsonl", name), "text", "sense") == expected
    assert tokens_of(convert(gzip.compress(save(data)), "jsonl", f"{name}.gz"), "text", "sense") == expected


@pytest.mark.parametrize("encoding", ["cp1250", "iso-8859-2", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(encoding, convert):
    with pytest.raises(SensownikError, match=r"input, line 1: .*--encoding"):
        convert(TEXT.encode(encoding), "jsonl")
    assert convert(TEXT.encode(encoding), "jsonl", encoding=encoding) == convert(TEXT, "jsonl")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"dobrze\n" * 20_000 + b"\xff", "line 20001: this is not utf-8"),
        ("a.txt", b"a\nb\0", "line 2: a NUL byte"),
        ("a.txt.gz", gzip.compress(b"zamek " * 99)[:-9], "cut short"),
        ("a.conllu", b"# a\n1 zamek zamek\n", "line 2: found 1 columns"),
        ("a.xml", b"<chunkList>\n<chunk>", "line 2: the XML is not well-formed"),
        ("a.xml", b'<chunkList xmlns:a="b(:c"><chunk/>', "line 1: Invalid namespace"),
        ("a.xml", b"<html/>", "the root is <html>"),
        (
            "a.xml",
            b"<chunkList><chunk><sentence>\n<tok/></sentence></chunk></chunkList>",
            "line 2: .* no <orth>",
        ),
        (
            "a.xml",
            b"<chunkList><chunk>\n<tok/></chunk></chunkList>",
            "line 2: in CCL a <tok> is in a <sentence>",
        ),
        ("a.xml", b"<chunkList>" + b"<a>" * 5000, "not well-formed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_place(name, content, message, convert):
    with pytest.raises(SensownikError, match=f"{name}.*{message}"):
        convert(content, "jsonl", name)


def test_an_endless_conllu_line_is_refused():
    with pytest.raises(SensownikError, match="past the limit"):
        list(our_conllu.read_conllu(iter(lambda: "x" * 2**20, None), "endless"))


def test_an_external_entity_is_not_read(convert, tmp_path):
    (tmp_path / "private").write_text("hidden")
    doctype = f'<!DOCTYPE chunkList [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    with pytest.raises(SensownikError, match="not well-formed"):
        convert(
            f"{doctype}<chunkList><chunk><sentence><tok><orth>&e;</orth></tok></sentence></chunk></chunkList>",
            "ccl",
        )


def test_mixed_inputs_make_one_well_formed_file(tagger, samples, tmp_path):
    (tmp_path / "a?>.txt").write_text(TEXT, "utf-8")
    inputs = [tmp_path / "a?>.txt", samples / "sample.xml", samples / "sample.conllu", samples / "sample.xml"]
    for name in ("out.xml", "out.conllu.gz"):
        sensownik.write(tagger.tag_files(*inputs), tagger.wordnet, tmp_path / name)
    assert len(etree.parse(tmp_path / "out.xml").findall("chunk/sentence")) == 8
    assert gzip.decompress((tmp_path / "out.conllu.gz").read_bytes()).count(b"# newdoc") == 5
