"""Which wordnet unit each word stands for."""

import pytest

import sensownik

UNITS = {
    "n": "zamek, zamek błyskawiczny, zamek angielski, biała broń, dzieło sztuki, prawa człowieka, prawo, "
    "człowiek, dzieło, sztuka, czytanie, uczenie się, zabranie głosu, łódź, Łódź, wilk, Ala, Nowy Rok, rok, "
    "to, nic, pan, rzecznik prasowa, rzecznik prasowy",
    "v": "dziać, dziać się, uczyć, uczyć się, chcieć, chcieć się, bać się, śmiać się, czytać, zwiedzać, być, "
    "zostać, zabrać głos, machnąć ... ręką, wziąć się w garść",
    "a": "błyskawiczny, ten, swój",
    "r": "szybko, tam",
}


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    folder = tmp_path_factory.mktemp("matching")
    units = [(pos, lemma) for pos, lemmas in UNITS.items() for lemma in lemmas.split(", ")]
    tables = (
        f'[synsets.s{n}]\npos = "{pos}"\nunits = ["{lemma}-1"]\n' for n, (pos, lemma) in enumerate(units)
    )
    (folder / "words.toml").write_text("".join(tables), "utf-8")
    sensownik.add_wordnet(folder / "words.toml", home=folder)
    return sensownik.load(home=folder)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("z zamkami błyskawicznymi", {"zamkami błyskawicznymi": "zamek błyskawiczny n"}),
        ("Zamka Błyskawicznego", {"Zamka Błyskawicznego": "zamek błyskawiczny n"}),
        ("zamek, błyskawiczny", {"zamek": "zamek n", "błyskawiczny": "błyskawiczny a"}),
        ("Widzę zamek angielskiego króla", {"zamek": "zamek n"}),
        ("o białej broni", {"białej broni": "biała broń n"}),
        ("o rzecznikach prasowych", {"rzecznikach prasowych": "rzecznik prasowy n"}),
        ("o dziełach sztuki", {"dziełach sztuki": "dzieło sztuki n"}),
        ("o prawach człowieka", {"prawach człowieka": "prawa człowieka n"}),
        ("o prawie człowieka", {"prawie": "prawo n", "człowieka": "człowiek n"}),
        ("w Nowym Roku", {"Nowym Roku": "Nowy Rok n"}),
        ("w nowym roku", {"roku": "rok n"}),
        ("Zabrałam głos", {"Zabrała głos": "zabrać głos v"}),
        ("przed zabraniem głosu", {"zabraniem głosu": "zabranie głosu n"}),
        ("Machnął na to ręką", {"Machnął ręką": "machnąć ... ręką v"}),
        ("Wreszcie się wziął w garść", {"się wziął w garść": "wziąć się w garść v"}),
        ("Co się tam dzieje?", {"się dzieje": "dziać się v"}),
        ("Uczy dzieci, a one się bawią", {"Uczy": "uczyć v"}),
        ("Chcę się uczyć", {"Chcę": "chcieć v", "się uczyć": "uczyć się v"}),
        ("Boi się śmiać", {"Boi się": "bać się v", "śmiać": "śmiać się v"}),
        ("po czytaniu i zwiedzaniu", {"czytaniu": "czytanie n", "zwiedzaniu": "zwiedzać v"}),
        ("o uczeniu się", {"uczeniu się": "uczenie się n"}),
        ("Dziecko czytające szybko", {"czytające": "czytać v", "szybko": "szybko r"}),
        ("To nic, ten swój jest tam", {}),
        ("Będę czytał", {"czytał": "czytać v"}),
        ("List został wysłany", {}),
        ("Został w domu", {"Został": "zostać v"}),
        ("Ala i Jan Zamek widzieli Wilka w Łodzi", {"Łodzi": "Łódź n"}),
        ("Przyszedł pan Zamek", {"pan": "pan n"}),
        ("Wilk śpi w łodzi", {"Wilk": "wilk n", "łodzi": "łódź n"}),
        ("qwxz 123", {}),
    ],
)
def test_units(text, expected, tagger):
    tokens = tagger(text)
    found = {
        " ".join(tokens[place].text for place in token.span or [position]): f"{token.sense.lemma} {token.pos}"
        for position, token in enumerate(tokens)
        if token.sense
    }
    assert found == expected


def test_a_multiword_sits_on_its_main_token_and_ends_with_the_sentence(tagger):
    text = tagger("Oto zamek\n\nbłyskawiczny. Mam białą broń.")
    assert [token.span for token in text if token.sense] == [None, None, (1, 2)]
    assert (text[-2].text, text[-2].lemma, text[-3].sense) == ("broń", "broń", None)


def test_a_name_with_a_lower_case_lemma_in_ccl_is_still_a_name(tagger, tmp_path):
    tok = "<tok><orth>{}</orth><lex><base>{}</base><ctag>{}</ctag></lex></tok>".format
    tokens = (
        tok("Łódź", "łódź", "subst:sg:nom:f")
        + tok("w", "w", "prep:loc")
        + tok("Łodzi", "łódź", "subst:sg:loc:f")
    )
    (tmp_path / "a.xml").write_text(
        f"<chunkList><chunk><sentence>{tokens}</sentence></chunk></chunkList>", "utf-8"
    )
    boat, _, city = next(tagger.tag_files(tmp_path / "a.xml"))
    assert (boat.sense.name, city.sense.name, city.lemma) == ("łódź-1", "Łódź-1", "łódź")
