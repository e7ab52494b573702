"""The paper's experiments and its future work, on a wordnet small enough to reason about."""

import json
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sensownik
from sensownik import SensownikError, SensownikWarning, formats
from sensownik.disambiguation import contexts, tagger
from sensownik.settings import METHODS, VARIANTS

# id: (units, domain, gloss, relations). Nothing in the wordnet joins a jacket to a zip, but SUMO does.
SYNSETS = {
    "castle": (["zamek-1"], "msc", "", {"hypernym": ["house"], "near": ["king"]}),
    "lock": (["zamek-2"], "wytw", "", {"hypernym": ["tool"], "near": ["key"]}),
    "bolt": (["zamek-3"], "wytw", "", {"hypernym": ["tool"], "near": ["gun"]}),
    "zip": (["zamek-4", "suwak-1"], "wytw", "zapięcie torby", {"hypernym": ["tool"]}),
    "house": (["dom-1"], "msc", "", {}),
    "tool": (["narzędzie-1"], "wytw", "", {}),
    "king": (["król-1"], "os", "", {}),
    "key": (["klucz-1"], "wytw", "", {}),
    "clef": (["klucz-2"], "por", "", {"near": ["note"]}),
    "note": (["nuta-1"], "por", "", {}),
    "gun": (["karabin-1"], "wytw", "", {}),
    "jacket": (["kurtka-1"], "wytw", "", {}),
    "bag": (["torba-1"], "wytw", "", {}),
    "hill": (["góra-1"], "msc", "", {}),
    "mouse": (["mysz-1"], "zw", "", {}),
    "device": (["mysz-2"], "wytw", "", {"hypernym": ["tool"]}),
}
KIF = """; (subclass Wrong Comment)
(subclass Fastener Clothing) (subclass Coat
   Clothing)
(documentation Lock EnglishLanguage "a \\" (subclass Wrong String) ; )")
(=> (instance ?X Lock) (subclass Wrong Rule))
(subclass Lock Device) (subclass Key Device) (instance Keep Building) (subclass (Fn Lock) Wrong)
"""
MAPPING = {
    "castle": "Building",
    "lock": "Lock",
    "bolt": "Lock",
    "zip": "Fastener",
    "jacket": "Coat",
    "key": "Key",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("methods")
    tables = (
        f'[synsets.{id_}]\npos="n"\n'
        + "".join(
            f"{key}={json.dumps(value)}\n"
            for key, value in {"units": units, "domain": domain, "gloss": gloss, **links}.items()
        )
        for id_, (units, domain, gloss, links) in SYNSETS.items()
    )
    (folder / "words.toml").write_text("".join(tables))
    (folder / "a.kif").write_text(KIF)
    rows = [f"{id_};d;{{x}};r;1;d;{{y}};subsumed;{concept};subsumed\n" for id_, concept in MAPPING.items()]
    extra = "zip;d;{x};r;1;d;{y};R;Zip+;equivalent\nlost;d;{x};r;1;d;{y};R;Lock;R\n"
    (folder / "map.csv").write_text(
        "plwn_synid;b;c;d;e;f;g;h;sumo_concept;Serdel\n" + "".join(rows * 2) + extra
    )
    sensownik.add_wordnet(folder / "words.toml", name="bare", home=folder)
    sensownik.add_wordnet(
        folder / "words.toml", sumo=folder / "a.kif", sumo_mapping=folder / "map.csv", home=folder
    )
    return folder


@pytest.fixture(scope="module")
def load(folder):
    return partial(sensownik.load, home=folder, method="w2w")


@pytest.fixture
def scores(load):
    """Of the first word's senses, by synset."""
    return lambda text, **settings: {
        sense.synset: score for sense, score in load(**settings)(text)[0].ranking
    }


@pytest.fixture
def best(scores):
    return lambda text, **settings: next(iter(scores(text, **settings)))


def test_sumo_is_read_from_facts_alone(load):
    wordnet = load().wordnet
    assert wordnet.concepts == [
        "Building",
        "Clothing",
        "Coat",
        "Device",
        "Fastener",
        "Keep",
        "Key",
        "Lock",
        "Zip",
    ]
    assert [sense.concepts for sense in wordnet.senses("zamek")][2:] == [("Lock",), ("Zip", "Fastener")]
    assert "lacks 1 of its synsets, such as lost" in wordnet.remarks[0]


@pytest.mark.parametrize("backend", ["index", "exact"])
def test_sumo_joins_what_the_wordnet_does_not(backend, best, scores):
    assert best("zamek kurtki", backend=backend, concepts="off") == "castle"
    assert (
        best("zamek kurtki", backend=backend)
        == best("zamek kurtki", backend=backend, concepts="start")
        == "zip"
    )
    assert scores("zamek kurtki króla", backend=backend, concepts="start")["zip"] > (
        scores("zamek kurtki króla", backend=backend, concepts="graph")["zip"] * 1.05
    )


@pytest.mark.parametrize(
    ("format_", "expected"),
    [
        ("jsonl", '"concepts":["Zip","Fastener"]'),
        ("conllu", "SenseConcepts=Zip,Fastener"),
        ("ccl", '<prop key="sense:sumo">Zip Fastener</prop>'),
        ("table", "[Zip] zapięcie"),
    ],
)
def test_output_carries_the_concept(format_, expected, load):
    own = load()
    assert expected in b"".join(formats.render(own("zamek kurtki").sentences, own.wordnet, format_)).decode()


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("solver", [{}, {"iterations": 30}])
def test_two_step_keeps_the_senses_of_one_concept(variant, solver, scores):
    found = scores("zamek klucza karabinu", method="two-step", variant=variant, **solver)
    survivors = {MAPPING[synset] for synset, score in found.items() if score}
    assert len(found) == 4
    assert survivors == ({"Building"} if variant == "static" else {"Lock"})


def test_two_step_then_chooses_among_them(best, scores):
    assert best("zamek klucza", method="two-step") == "lock"
    assert best("zamek klucza karabinu", method="two-step", relation_weights={"mapping": 9}) == "bolt"
    assert scores("klucz nuty", method="two-step") == {"key": 1, "clef": 0}  # only one sense is mapped
    assert best("mysz karabinu", method="two-step") == "device"  # and here none is


def test_domains_serve_as_concepts(best, scores, tmp_path):
    assert best("zamek góry", method="two-step", coarse="domains", wordnet="bare") == "castle"
    assert scores("zamek kurtki", method="two-step", coarse="domains", wordnet="bare")["castle"] == 0
    (tmp_path / "mine.csv").write_text(
        "\ufeffSynset;Domain\r\nzip;Fashion\r\n;\r\nkurtka-1;fashion, sport\r\nlock;home\r\n"
    )
    for settings in ({"method": "two-step"}, {"concepts": "graph"}, {"method": "first", "domain_boost": 5}):
        assert best("zamek kurtki", wordnet="bare", domains=tmp_path / "mine.csv", **settings) == "zip"
    (tmp_path / "mine.csv").write_text("bolt\tfashion\njacket\tfashion\nlock\thome")
    assert best("zamek kurtki", wordnet="bare", domains=tmp_path / "mine.csv", method="two-step") == "bolt"


def test_domains_leave_the_graph_alone_unless_asked(scores):
    with pytest.warns(SensownikWarning, match="w2w makes no use of domains"):
        assert scores("zamek kurtki króla", coarse="domains") == scores("zamek kurtki króla")


def test_a_boost_favours_the_domain_of_the_context(scores):
    plain, boosted = (scores("zamek klucza góry", method="static", domain_boost=boost) for boost in (0, 3))
    assert 2 < (boosted["castle"] / boosted["lock"]) / (plain["castle"] / plain["lock"]) <= 4


def test_relations_and_nodes_have_weights(best, scores):
    assert best("zamek króla narzędzia", concepts="off", relation_weights={"near": 0}) != "castle"
    assert best("zamek króla narzędzia", concepts="off", relation_weights={"Hyponym": 0.1}) == "castle"
    assert scores("zamek kurtki króla", node_weights={"concepts": 0}) == pytest.approx(
        scores("zamek kurtki króla", concepts="off"), abs=0.002
    )
    light, heavy = (scores("zamek kurtki króla", node_weights={"concepts": weight}) for weight in (0.1, 9))
    assert light != pytest.approx(heavy, abs=0.05)
    with pytest.raises(SensownikError, match=r"no relation 'nera'\. The nearest are near"):
        best("zamek", relation_weights={"nera": 2})


def test_units_can_be_the_nodes(best, scores):
    assert best("zamek suwaka", nodes="units", concepts="off") == "zip"
    apart = scores("zamek suwaka", nodes="units", concepts="off", relation_weights={"synonymy": 0})
    assert apart["zip"] < 0.35 < scores("zamek suwaka", nodes="units", concepts="off")["zip"]


def test_close_calls_go_to_the_lower_sense_number(best, scores):
    plain = scores("zamek karabinu", concepts="off")
    gap = 1 - plain["lock"] / plain["bolt"]
    assert [best("zamek karabinu", concepts="off", rerank=gap + step) for step in (-0.01, 0.01)] == [
        "bolt",
        "lock",
    ]


def test_the_baselines(best, scores):
    assert list(scores("zamek karabinu", method="first")) == ["castle", "lock", "bolt", "zip"]
    assert best("zamek torby", method="lesk") == "zip"  # by its gloss
    assert best("zamek karabinu", method="lesk") == "bolt"  # by a related lemma
    assert best("zamek góry", method="lesk") == "castle"


def test_gloss_links(best):
    assert [best("zamek torby", gloss_links=each) for each in (False, True)] == ["castle", "zip"]


def test_a_changed_graph_has_its_own_index(load, folder):
    def indexes(**settings):
        load("bare", damping=0.5, **settings)
        return len(list((folder / "wordnets" / "bare" / "cache").glob("index-*-0.5*")))

    same = ({}, {"window": 3}, {"preset": "paper"}, {"relation_weights": {"near": 1}}, {"method": "ppr"})
    assert [indexes(**settings) for settings in same] == [1] * 5
    changed = ({"nodes": "units"}, {"relation_weights": {"near": 2}}, {"relation_weights": {"NEAR": 2.0}})
    assert [indexes(**settings) for settings in changed] == [2, 3, 3]


@pytest.mark.parametrize(
    "settings", [{"method": "two-step"}, {"concepts": "start"}, {"coarse": "sumo", "domain_boost": 1}]
)
def test_sumo_must_be_there(settings, load):
    with pytest.raises(SensownikError, match="--sumo-mapping, or use its domains"):
        load("bare", **settings)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "neural"])  # see test_neural
def test_a_pin_stays(method, load):
    own = load(method=method)
    for pin in ("zamek-3", "bolt", own.wordnet.senses("zamek")[2]):
        token = own("Król ma zamek.", pins={10: pin})[2]
        assert (token.sense.synset, token.confidence) == ("bolt", 1)


def test_a_pin_informs_the_blend(load):
    own = load(method="blend")
    assert [own("zamek i zamek", pins={8: pin})[0].sense.synset for pin in ("zip", "bolt")] == ["zip", "bolt"]


@pytest.mark.parametrize("backend", ["index", "exact"])
def test_a_pin_informs_the_rest(backend, load):
    own = load(backend=backend)
    assert [own("zamek i zamek", pins={8: pin})[0].sense.synset for pin in ("zip", "bolt")] == ["zip", "bolt"]
    assert own("mysz i zamek", pins={7: "castle"})[0].sense.synset == "mouse"
    assert own("mysz i zamek", pins={7: "bolt"})[0].sense.synset == "device"
    for pins, message in (({0: "zamek-9"}, "no sense of the wordnet"), ({5: "zip"}, "No token is at 5")):
        with pytest.raises(SensownikError, match=message):
            own("zamek i", pins=pins)


def test_files_pin_senses(load, tmp_path):
    def senses(name, text, **options):
        (tmp_path / name).write_text(text)
        return [
            token.sense and token.sense.synset
            for each in load().tag_files(tmp_path / name, **options)
            for token in each
        ]

    conllu = "1\tzamek\tzamek\tNOUN\t_\t_\t_\t_\t_\t{}\n2\tzamek\tzamek\tNOUN\t_\t_\t_\t_\t_\t_\n".format
    assert (
        senses("a.conllu", conllu("Sense=zamek-3"))
        == senses("a.conllu", conllu("Synset=bolt"))
        == ["bolt"] * 2
    )
    assert senses("a.conllu", conllu("Sense=zamek-3|SenseConf=0.9")) == ["castle"] * 2
    with pytest.warns(SensownikWarning, match="a.conllu: the input pins 'mine'"):
        assert senses("a.conllu", conllu("Sense=mine")) == [None, "castle"]
    ccl = '<chunkList><chunk><sentence><tok><orth>zamek</orth><prop key="{}">zamek-3</prop></tok>'
    ccl = (ccl + "<tok><orth>zamek</orth></tok></sentence></chunk></chunkList>").format
    assert (
        senses("a.xml", ccl("sense:pin"))
        == senses("a.xml", ccl("sense:wsd_zamek"), pin_labels=True)
        == ["bolt"] * 2
    )
    assert senses("a.xml", ccl("sense:wsd_zamek")) == ["castle"] * 2
    for text, format_ in ((ccl("sense:pin"), "conllu"), (conllu("Sense=zamek-3"), "ccl")):
        (tmp_path / "source").write_text(text)
        converted = b"".join(formats.render(load().tag_files(tmp_path / "source"), load().wordnet, format_))
        assert senses("converted", converted.decode()) == ["bolt"] * 2


@given(
    st.lists(st.sampled_from(["zamek", "klucz", "kurtka", "mysz", "nuta", "karabin", "król"]), max_size=25),
    st.sampled_from(
        [
            {"method": "two-step"},
            {"method": "lesk"},
            {"method": "blend"},
            {"domain_boost": 1, "word_weights": "tokens"},
        ]
    ),
)
def test_the_batch_size_changes_no_answer(load, words, settings):
    own, text = load(window=2, **settings), "\n\n".join(words)
    expected = list(own(text))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tagger, "batches", partial(contexts.batches, size=1))
        assert list(own(text)) == expected
