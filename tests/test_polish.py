"""Sentences, tokens and lemmas."""

import unicodedata
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensownik.text.polish import analyser
from sensownik.text.polish.morphology import Morphology
from sensownik.text.polish.stops import dot_ends
from sensownik.text.sentences import INVISIBLE, MAX_SENTENCE, split_sentences
from sensownik.text.spelling import is_plain

PIECES = [
    *(
        "zamek",
        "Zawiodłam",
        "żebyś",
        "coś",
        "biało-czerwony",
        "prof.",
        "r.",
        "m.in.",
        "Kowalski",
        "się",
        "nań",
    ),
    *("12,5", "XIV", "www.a.pl", "z\u0307ebys\u0301", "za\u00admek", "kom-\nputer", "PRL-u", "x" * 70, "😀"),
    *(" ", " ", " ", "\n", "\r\n", "\n\n", ". ", "? ", "...", "-", "— ", "„", "”", "1. ", "\u00a0", "\0"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join)


@pytest.fixture(scope="module")
def morphology():
    return Morphology()


@pytest.mark.parametrize(
    "marked",
    [
        "Ala ma kota.| Kot ma Alę!| Czy to prawda?| Tak...| Chyba.",
        "Prof. Nowak i dr hab. J. K. Wiśniewska mieszkają przy ul. Długiej, tzn. m.in. tam.",
        "Było to w 1999 r.| Potem wyjechał.",
        "W 1999 r. Kowalski wyjechał.",
        "Zgodnie z art. 5 ust. 3 stawka wynosi 7 proc. ceny.",
        "Art. 5. 1. Minister określi wzór.|\n2. Wzór ogłasza się.",
        "— Idziesz? — spytał.| — Nie.| „Nigdy!”| I wyszedł.",
        "ceny biletów wzrosły.| komitet ogłosił wyniki.",
        "Ustawa określa, co obowiązuje w Rzeczypospolitej\nPolskiej od dnia ogłoszenia aż do odwołania.",
        "Rozdział pierwszy|\nNa początku tej historii nic nie zapowiadało kłopotów.",
        "Bez kropki|\n\nnowy akapit",
        "Organami są:|\n1) rada,\n2) zarząd.",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_sentences(marked, line_end, morphology):
    marked = marked.replace("\n", line_end)
    assert [
        span.text for span in split_sentences([marked.replace("|", "")], partial(dot_ends, morphology))
    ] == marked.split("|")


@given(texts, st.integers(1, 12), st.integers(1, 700))
def test_sentences_do_not_depend_on_the_pieces(morphology, text, repeats, size):
    text *= repeats
    pieces = [text[start : start + size] for start in range(0, len(text), size)]
    assert list(split_sentences(pieces, partial(dot_ends, morphology))) == list(
        split_sentences([text], partial(dot_ends, morphology))
    )


@pytest.mark.parametrize("unit", ["słowo ", "x"])
def test_an_endless_sentence_is_cut(unit, morphology):
    text = unit * 30_000
    spans = list(
        split_sentences(
            [text[start : start + 999] for start in range(0, len(text), 999)], partial(dot_ends, morphology)
        )
    )
    assert spans == list(split_sentences([text], partial(dot_ends, morphology)))
    assert "".join(span.text for span in spans) == text
    assert max(len(span.text) for span in spans) <= MAX_SENTENCE


@given(texts)
def test_tokens_cover_the_text_with_exact_offsets(tagger, text):
    end = 0
    for token in tagger(text):
        assert token.start >= end
        assert text[token.start : token.end] == token.text != ""
        assert all(
            each.isspace() or each in INVISIBLE or not each.isprintable() for each in text[end : token.start]
        )
        end = token.end
    assert not any(each.isalnum() for each in text[end:])


@given(
    st.lists(
        st.sampled_from([*filter(is_plain, PIECES), "miałem", "tobym"]) | st.text("aąbyśmIV1", min_size=1)
    )
)
def test_words_analysed_together_match_words_analysed_alone(morphology, words):
    assert list(morphology.analyse_all(words)) == [morphology.analyse(word) for word in words]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("zawiodłam", "zawiodła/zawieść m/być"),
        ("Zakupy", "Zakupy/zakup"),
        ("kruszcu", "kruszcu/kruszec"),
        ("sportowcom", "sportowcom/sportowiec"),
        ("Jakie życie", "Jakie/jaki życie/życie"),
        ("Ala ma kota", "Ala/Ala ma/mieć kota/kot"),
        ("Nie miałem czasu", "Nie/nie miał/mieć em/być czasu/czas"),
        ("Chciałbym coś", "Chciał/chcieć by/by m/być coś/coś"),
        ("biało-czerwona flaga", "biało/biały -/- czerwona/czerwony flaga/flaga"),
        ("z PRL-u", "z/z PRL-u/PRL"),
        ("w ust. 3 i 2,5 proc.", "w/w ust/ustęp ./. 3/3 i/i 2,5/2,5 proc/procent ./."),
        ("w Łodzi i w łodzi", "w/w Łodzi/Łódź i/i w/w łodzi/łódź"),
        ("xyzzy na https://a.pl/b?c=1.", "xyzzy/xyzzy na/na https://a.pl/b?c=1/https://a.pl/b?c=1 ./."),
    ],
)
def test_lemmas(text, expected, tagger):
    assert " ".join(f"{token.text}/{token.lemma}" for token in tagger(text)) == expected


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", " \r\n  "),
        lambda text: text.replace("zamek", "za\u00admek").replace("łaś", "ła\u00adś"),
        lambda text: text.replace("kurtce", "kurt-\nce"),
        lambda text: "\ufeff" + text,
        str.upper,
        str.lower,
    ],
)
def test_text_as_people_type_it(retype, tagger):
    def result(text):
        return [(token.lemma.lower(), token.sense) for token in tagger(text)]

    text = "Zapięłaś zamek w kurtce i żółty zamek błyskawiczny."
    assert result(retype(text)) == result(text)


def test_a_full_vocabulary_starts_again_with_the_same_results(tagger, monkeypatch):
    text = "Zawiodłam się na prof. Nowaku. Ala ma kota i zamek w kurtce. " * 20
    expected = list(tagger(text))
    monkeypatch.setattr(analyser, "_MAX_FORMS", 3)
    monkeypatch.setattr(analyser, "_BATCH", 50)
    assert list(tagger(text)) == expected
