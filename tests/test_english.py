import pytest
from hypothesis import given
from hypothesis import strategies as st

import sensownik


@pytest.fixture(scope="module")
def english(english_home):
    return sensownik.load(home=english_home)


@pytest.mark.parametrize("spelt", [str, str.upper])
def test_raw_text(spelt, english):
    tokens = english(spelt("Geese often sat on the damp banks of the rivers."))
    senses = ["goose-1", "often-1", "damp-1", "bank-2", "river-1"]
    assert [token.sense.name for token in tokens if token.sense] == senses


def test_the_context_gives_the_part_of_speech(english):
    tokens = english("They will bank the money. It is in the bank.")
    assert [(token.lemma, token.pos) for token in tokens if token.sense] == [
        ("bank", "v"),
        ("money", "n"),
        ("bank", "n"),
    ]


def test_multiwords(english):
    found = {
        token.sense.lemma: token.span
        for token in english("She pays in money at savings banks.")
        if token.span
    }
    assert found == {"pay in": (1, 2), "savings bank": (5, 6)}


def test_sentences_and_tokens(english):
    text = english("Mr. J. Smith didn’t pay $3.50, e.g. in the U.S. today. His well-read dog's gone!\n\nNo")
    assert [" ".join(token.text for token in sentence) for sentence in text.sentences] == [
        "Mr. J . Smith did n’t pay $ 3.50 , e.g. in the U.S. today .",
        "His well - read dog 's gone !",
        "No",
    ]


@given(
    st.lists(st.sampled_from([*"aZ9.'’-\n\r \t\u00ad\u0301!", "n't", "bank", "Mr.", "'s", "www.a.b"])).map(
        "".join
    )
)
def test_offsets_point_at_the_tokens_and_no_letter_is_lost(english, text):
    tokens = english(text)
    assert all(token.text and text[token.start : token.end] == token.text for token in tokens)
    assert list(filter(str.isalnum, "".join(token.text for token in tokens))) == list(
        filter(str.isalnum, text)
    )


def test_conllu_keeps_what_it_gives_and_the_rest_is_filled(english, tmp_path):
    rows = [
        ("The", "_", "_", "_"),
        ("banks", "_", "_", "VBZ"),
        ("banks", "river", "NOUN", "_"),
        ("geese", "_", "_", "_"),
    ]
    (tmp_path / "a.conllu").write_text(
        "".join("\t".join([str(at), *row, *"_____"]) + "\n" for at, row in enumerate(rows, 1))
    )
    [sentence] = english.tag_files(tmp_path / "a.conllu")
    assert [(token.sense.lemma, token.pos) for token in sentence if token.sense] == [
        ("bank", "v"),
        ("river", "n"),
        ("goose", "n"),
    ]
