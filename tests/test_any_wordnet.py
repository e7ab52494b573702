"""Princeton's files, WN-LMF, OMW and UKB as sources, and the files that join them."""

import gzip
import re
import shutil
import tarfile

import pytest

import sensownik
from sensownik import SensownikError
from sensownik.wordnet import find_senses


@pytest.fixture
def files(samples, tmp_path):
    return shutil.copytree(samples / "english", tmp_path / "english")


def tag_lemmas(tmp_path, *lemmas, **settings):
    rows = (f"{at}\t{lemma}\t{lemma}\tNOUN\t_\t_\t_\t_\t_\t_\n" for at, lemma in enumerate(lemmas, 1))
    (tmp_path / "a.conllu").write_text("".join(rows))
    return next(iter(next(sensownik.load(**settings).tag_files(tmp_path / "a.conllu"))))


SOURCES = {
    "princeton": ("dict", {}, "bank money river"),
    "lmf": ("lmf.xml", {}, "bank money river"),
    "ukb": ("dictionary.txt", {"edges": "graph.txt"}, "bank money river"),
    "ukb on princeton": ("dictionary.txt", {"edges": "graph.txt", "base": "dict"}, "bank money river"),
    "omw": ("spanish.tab", {"base": "dict"}, "banco dinero río"),
    "omw on ukb's graph": ("spanish.tab", {"edges": "graph.txt"}, "banco dinero río"),
}


@pytest.mark.parametrize(
    "saved", [bytes, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n"]
)
@pytest.mark.parametrize("source", SOURCES)
def test_every_source_tells_the_banks_apart(source, saved, files, tmp_path):
    for path in filter(lambda path: path.is_file(), files.rglob("*")):
        path.write_bytes(saved(path.read_bytes()))
    name, extras, words = SOURCES[source]
    sensownik.add_wordnet(files / name, **{option: files / file for option, file in extras.items()})
    bank, *others = words.split()
    found = [tag_lemmas(tmp_path, bank, other).sense for other in others]
    assert [(sense.number, sense.synset[-10:]) for sense in found] == [(1, "00000020-n"), (2, "00000030-n")]


def test_princeton_has_keys_counts_and_glosses(files, tmp_path):
    wordnet = sensownik.add_wordnet(shutil.make_archive(tmp_path / "wn", "zip", files, "dict"))
    first = wordnet.senses("Bank", "n")[0]
    about = sensownik.describe(wordnet, first)
    assert (first.id, first.domain, wordnet.info["version"]) == ("bank%1:14:00::", "noun.group", "0.1")
    assert (about.gloss, about.examples) == ("a firm that keeps money", ("the bank lent her money",))
    assert (about.hypernyms, about.synonyms, about.relations["derivation"]) == (
        ["thing"],
        ["savings bank"],
        ["bank"],
    )
    assert [sense.id for sense in wordnet.senses("damp") + wordnet.senses("earth")] == [
        "damp%5:00:00:wet:00",
        "earth%1:17:00::",
    ]
    assert find_senses(wordnet, "00000020-s") == wordnet.senses("damp")
    assert [score for _, score in tag_lemmas(tmp_path, "bank", method="w2w").ranking] == pytest.approx(
        [3 / 6, 2 / 6, 1 / 6]
    )
    assert tag_lemmas(tmp_path, "bank", method="w2w", sense_weights="equal").confidence == pytest.approx(
        1 / 3
    )


def test_lmf_has_keys_counts_and_glosses(files, tmp_path):
    text = (files / "lmf.xml").read_text().split("\n", 2)[2]  # other programs spell the header their own way
    (tmp_path / "a.xml.gz").write_bytes(gzip.compress(text.encode()))
    wordnet = sensownik.add_wordnet(tmp_path / "a.xml.gz")
    first, second = wordnet.senses("bank")
    assert (first.id, second.id, first.domain) == ("bank%1:14:00::", "bank%1:17:01::", "noun.group")
    assert sensownik.describe(wordnet, first).examples == ("the bank lent her money",)
    assert sensownik.load(method="w2w")("bank")[0].confidence == 0.75


def test_a_wordnet_finds_its_base_by_the_interlingual_index(files, tmp_path):
    text = (files / "lmf.xml").read_text().replace("en-GB", "es").replace("mini-000000", "es-")
    text = re.sub(
        r"<S\w+Relation.*|<Synset .*ili=.in.*", "", text.replace("bank", "banco").replace("money", "dinero")
    )
    (tmp_path / "es.xml").write_text(text)
    assert "no relations" in sensownik.add_wordnet(tmp_path / "es.xml", name="alone").remarks[0]
    wordnet = sensownik.add_wordnet(tmp_path / "es.xml", base=files / "lmf.xml")
    assert not wordnet.senses("bank")
    assert tag_lemmas(tmp_path, "banco", "dinero", method="w2w").confidence == 1


def test_the_language_picks_one_of_a_files_lexicons(files, tmp_path):
    text = (files / "lmf.xml").read_text()
    spanish = re.sub("<S\\w+Relation.*", "", re.search("<Lexicon .*</Lexicon>", text, re.DOTALL)[0])
    for old, new in {"mini": "es", "en-GB": "es", "bank": "banco", "money": "dinero"}.items():
        spanish = spanish.replace(old, new)
    (tmp_path / "both.xml").write_text(text.replace("</Lexicon>", f"</Lexicon>{spanish}"))
    assert not sensownik.add_wordnet(tmp_path / "both.xml", name="first").senses("banco")
    assert not sensownik.add_wordnet(tmp_path / "both.xml", language="es").senses("bank")
    assert tag_lemmas(tmp_path, "banco", "dinero", method="w2w").confidence == 1


def test_omw_keeps_both_languages_glosses_and_needs_tagged_text(files, tmp_path):
    wordnet = sensownik.add_wordnet(files / "spanish.tab", base=files / "dict")
    glosses = [sensownik.describe(wordnet, sense).gloss for sense in wordnet.senses("banco")]
    assert glosses == ["guarda dinero", "the land beside a river"]
    about = sensownik.describe(wordnet, wordnet.senses("orilla")[0])
    assert (about.synonyms, about.english) == (["banco"], ["bank"])
    assert wordnet.senses("húmedo")[0].synset == "00000020-a"
    only_glosses = {
        "gloss_links": True,
        "relation_weights": {"domain_topic": 0, "holo_part": 0, "hypernym": 0},
    }
    for other, number in (("dinero", 1), ("río", 2)):
        token = tag_lemmas(tmp_path, "banco", other, **only_glosses)
        assert (token.sense.number, token.confidence > 0.8) == (number, True)
    with pytest.raises(SensownikError, match="Tag the text into CoNLL-U first"):
        sensownik.load()("El banco")


def test_a_ukb_dictionary_borrows_keys_and_not_relations(files):
    wordnet = sensownik.add_wordnet(files / "dictionary.txt", edges=files / "graph.txt", base=files / "dict")
    assert [sense.id for sense in wordnet.senses("savings_bank")] == ["savings_bank%1:14:00::"]
    assert (wordnet.counts["relations"], wordnet.info["language"]) == (5, "en")
    assert "1 edges are directed" in wordnet.remarks[0]


@pytest.mark.parametrize(
    "table",
    [
        "u:00000080-n v:00000090-n t:near w:2\nu:00000080-n v:lost\n",
        "My edges\nWeight;Source;Target;Note\n\n2,0;bank-3;water-1;x\n;;;\n;bank-3;lost\n",
        '"bank%1:06:02::","00000090-n",2\nlost,water-1',
    ],
)
def test_extra_edges(table, files, tmp_path):
    (tmp_path / "mine.txt").write_text(table)
    wordnet = sensownik.add_wordnet(files / "dict", edges=[tmp_path / "mine.txt"])
    assert "left out 1 edges for unknown ids, such as lost" in wordnet.remarks[0]
    assert wordnet.arrays["synset.weights"].max() == 2
    assert tag_lemmas(tmp_path, "bank", "water").sense.number == 3
    assert tag_lemmas(tmp_path, "bank", "water", relation_weights={"mine": 0}).sense.number == 1


def test_princetons_own_sumo_mapping(files, tmp_path):
    lines = [
        ";; a comment",
        "00000020 14 n 01 bank 0 000 | a firm &%Bank=",
        "00000030 17 n 01 bank 1 000 | land &%Sea[",
    ]
    (tmp_path / "map.txt").write_text("\n".join(lines))
    wordnet = sensownik.add_wordnet(files / "lmf.xml", sumo_mapping=tmp_path / "map.txt")
    assert [sense.concepts for sense in wordnet.senses("bank")] == [("Bank",), ()]


@pytest.mark.parametrize(
    ("source", "extras", "bad", "message"),
    [
        ("dictionary.txt", {}, "", "Name its graph, in text form, with --edges"),
        ("graph.txt", {}, "", "is a UKB graph"),
        ("spanish.tab", {}, "", "with --base"),
        ("bad", {"edges": "graph.txt"}, "a 1-n:1\nb\n", "bad, line 2: 'b' has no concept"),
        ("bad", {"edges": "graph.txt"}, "a 1-n:1\nb 1-n:-3\n", "bad, line 2: the count"),
        ("bad", {"base": "dict"}, "00000020-n\tlemma\ta\nb\n", "bad, line 2: a line of an OMW file"),
        ("bad", {"base": "dict"}, "00000020-n\tlemma\ta\n00000021-n\tlemma\ta", "lacks 1 of the wordnet's 2"),
        ("bad", {}, "\n\n<LexicalResource>\n<Lexicon>", r"not valid WN-LMF \(.*line 4"),
        ("bad", {}, "<LexicalResource><Lexicon/></LexicalResource>", "missing required attribute: id"),
        ("dict", {"edges": "none"}, "", "none: there is no such file"),
        ("dict", {"edges": "bad"}, "u:a v:b", "no edge in it joins two synsets"),
        ("dict", {"edges": "bad"}, "u:a v:b\nu:a", "bad, line 2: an edge needs both ends"),
        ("dict", {"edges": "bad"}, "bank-2\triver-1\tnear\tnan", "bad, line 1: the weight is 'nan'"),
        ("dict", {"sumo": "bad"}, "", "Add --sumo-mapping"),
        (
            "dict",
            {"sumo": "bad", "sumo_mapping": "bad"},
            "(subclass A B)\n(subclass",
            "bad, line 2: a bracket",
        ),
        ("dict", {"sumo_mapping": "bad"}, "12;Dog", "maps no synset of this wordnet, such as 12"),
    ],
)
def test_bad_files_add_nothing(source, extras, bad, message, files):
    (files / "bad").write_text(bad)
    with pytest.raises(SensownikError, match=message):
        sensownik.add_wordnet(files / source, **{option: files / file for option, file in extras.items()})
    assert sensownik.Catalog().names() == []


def test_a_damaged_or_packed_database_is_refused(files, tmp_path):
    with tarfile.open(tmp_path / "wn.tar.gz", "w:gz") as archive:
        archive.add(files / "dict")
    with pytest.raises(SensownikError, match="Unpack it"):
        sensownik.add_wordnet(tmp_path / "wn.tar.gz")
    nouns = (files / "dict" / "data.noun").read_text()
    for cut, message in (
        (nouns[:-30], "data.noun, line 10"),
        (nouns[: nouns.index("00000090")], "such as 00000090-n"),
    ):
        (files / "dict" / "data.noun").write_text(cut)
        with pytest.raises(SensownikError, match=message):
            sensownik.add_wordnet(files)


def test_the_command_adds_and_lists_relations(run, files):
    added = run(
        "wordnet", "add", files / "dictionary.txt", "--edges", files / "graph.txt", "--language", "eng"
    )
    assert "Added dictionary" in added.stdout
    assert "1\tgraph:topic\ttopic\tgraph" in run("wordnet", "relations").stdout
    assert "bank-2" in run("tag", "--text", "The banks of the river.").stdout
