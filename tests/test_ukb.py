"""UKB's contexts and output."""

import pytest

import sensownik
from sensownik import SensownikError, formats


@pytest.fixture
def convert(english_home, tmp_path):
    def run(text, format_="ukb", ranking=False, wordnet="ukb", **settings):
        (tmp_path / "input").write_text(text)
        tagger = sensownik.load(wordnet, home=english_home, **{"preset": "ukb", **settings})
        sentences = tagger.tag_files(tmp_path / "input")
        return b"".join(formats.render(sentences, tagger.wordnet, format_, ranking=ranking)).decode()

    return run


def test_only_targets_with_a_linked_sense_are_answered(convert, samples):
    text = (samples / "english" / "contexts.txt").read_text()
    assert convert(text).splitlines() == [
        "!! sensownik --wordnet ukb",
        "c1 w1  00000030-n !! bank",
        "c1 w2  00000050-n !! river",
        "c2 w5  00000020-n !! bank",
    ]
    assert convert("\ufeff\n" + text.replace("\n", " \r\n\r\n").replace("#n#", "#N#")) == convert(text)
    assert "c1 w3  00000090-n" in convert(text, isolated="keep")
    assert convert(text, "ukb-contexts") == text


def test_edge_weights_count_unless_the_preset_drops_them(convert):
    text = "c\nbank#n#w#1 river#n#x#0"
    assert convert(text, ranking=True) != convert(text, ranking=True, edge_weights=True)


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("bank#n#w#1 river#n#x#0#9 money#n#y#0#1", "00000030-n"),
        ("bank#n#w#1 river#n#x#0#1e-9 money#n#y#0#9e-9", "00000020-n"),
        ("bank#n#w#1 " + "river#n#x#0 " * 9 + "money#n#y#0", "00000030-n"),
        ("bank#n#w#1 00000030-n##x#2", "00000030-n"),
        ("bank##w#1 money#n#x#0", "00000020-n"),
        ("shore#n#w#3 00000040-n##a#2 00000030-n##b#2 river#n#x#0", "00000030-n"),
        ("shore#n#x#4 00000030-n##a#2#5 00000040-n##b#2#0 bank#n#w#1", "00000030-n"),
    ],
)
@pytest.mark.parametrize("backend", ["exact", "index"])
def test_weights_concepts_and_listed_candidates(words, answer, backend, convert):
    _, line = convert(f"c\n{words}", backend=backend).splitlines()
    assert line.split()[:4] == ["c", "w", answer, "!!"]


def test_raw_text_goes_through_contexts_to_the_same_scores(convert):
    text = "Money is in the savings bank. " + "A goose sat on a bank of the river. " * 12
    contexts = convert(text, "ukb-contexts", wordnet="princeton", isolated="keep")
    lines = contexts.splitlines()
    assert [word.split("#")[::3] for word in lines[1].split()[:3]] == [
        ["money", "1"],
        ["savings_bank", "1"],
        ["goose", "0"],
    ]
    assert (len(lines), len(lines[1].split()), len(lines[-1].split())) == (26, 22, 23)
    settings = {"wordnet": "princeton", "ranking": True}
    short = "Money is in the bank. A goose sat on a bank."
    assert convert(convert(short, "ukb-contexts", **settings), **settings) == convert(short, **settings)


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("c2\nbank#n#w", "line 4: 'bank#n#w' is no word"),
        ("c2\nbank#x#w#1", "line 4: 'bank' has the part of speech 'x'"),
        ("c2\nbank#n#w#1#-2", "line 4: a weight is -2"),
        ("bank#n#w#1", "line 3: a context needs a line with its id"),
        ("c2", "line 3: the context 'c2' has no words"),
    ],
)
def test_bad_contexts(rest, message, convert):
    with pytest.raises(SensownikError, match=f"input, {message}"):
        convert(f"c1\nbank#n#w#1\n{rest}")
