"""Every reader of users' text files, with a clean sample and a way to see what it made of a file."""

import tempfile
import unicodedata
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sensownik.api import read_labels
from sensownik.corpus import metadata
from sensownik.disambiguation.layers import make_layer
from sensownik.evaluation import read_gold
from sensownik.progress import silent
from sensownik.settings import make_settings
from sensownik.wordnet import Wordnet
from sensownik.wordnet.draft import write_store
from sensownik.wordnet.sources import Extras, read_wordnet

DATA = Path(__file__).parent / "data"
TEXT = """Król mieszkał w zamku nad rzeką. Ślusarz wziął klucz,
bo źle działał zamek w drzwiach.

Zapiął kurtkę."""


class Reader(NamedTuple):
    name: str
    sample: str
    read: Callable
    """Takes a tagger and a path, and with `named` an encoding too."""
    named: bool = False


def composed(value):
    return unicodedata.normalize("NFC", repr(value))


def tagged(tagger, path, **options):
    tokens = (token for sentence in tagger.tag_files(path, **options) for token in sentence)
    return composed([(token.text, token.lemma, token.sense, token.confidence) for token in tokens])


def compiled(tagger, path, source=None, role=None, **extras):
    """`path` is the source, or with `role` one of its extras."""
    draft = read_wordnet(source or path, Extras(**extras, **({role: [path]} if role else {})), silent)
    with tempfile.TemporaryDirectory() as folder:
        write_store(draft, Path(folder), "")
        wordnet = Wordnet(Path(folder), "")
        senses = [
            (wordnet.sense_at(row), wordnet.notes("unit", row)) for row in range(wordnet.counts["units"])
        ]
        return wordnet.entry_keys.tolist(), composed(senses), wordnet.edges().tolist(), wordnet.concepts


def gold(tagger, path, **options):
    read = read_gold([path], tagger.wordnet, **options)
    return composed([(each.lemma, each.labels) for each in read.instances]), read.answers(tagger)


def beside(text, name, read):
    """For a file that goes with another, whose text is given."""

    def both(tagger, path):
        path.with_name(name).write_text(text, "utf-8")
        return read(tagger, path.with_name(name), path)

    return both


def labels(tagger, path, **options):
    found = read_labels(path, author="Ala", home=tagger.wordnet.folder.parents[1], **options)
    return [(label.word, label.context.key, label.name) for label in found]


def domains(tagger, path):
    layer = make_layer(tagger.wordnet, make_settings(domains=path), "domains")
    return layer.mapping.tolist()


def sample(name):
    return (DATA / name).read_text("utf-8")


ENGLISH = DATA / "english"
_MINI = partial(compiled, source=DATA / "mini.xml")
_TOML = """[synsets.a]
pos = "n"
units = ["książę-1"]
gloss = "władca"
hypernym = ["b"]

[synsets.b]
pos = "n"
units = ["świat-1"]
"""
_TABLE = """lemma\tsense\tleft\tword\tright
król\tkról-1\tŚpiący \tkról\t źle śni.
zamek\tzamek-3\tZapiął \tzamek\t kurtki.
"""
_SENSEVAL = """<corpus><lexelt item="król.n">
<instance id="ś"><answer senseid="król-1"/>
<context>Śpiący <head>król</head> źle śni.</context></instance>
</lexelt></corpus>
"""
_ALL_WORDS = """<?xml version="1.0" encoding="UTF-8"?>
<corpus><text id="d"><sentence>
<wf lemma="śpiący" pos="ADJ">Śpiący</wf>
<instance id="ś1" lemma="król" pos="NOUN">król</instance>
</sentence></text></corpus>
"""
_SEMCOR = """<?xml version="1.0" encoding="UTF-8"?>
<contextfile><context><p><s snum="1">
<wf pos="NN" lemma="król" lexsn="1:18:00::">Król</wf><wf pos="VB">śpi</wf><punc>.</punc>
</s></p></context></contextfile>
"""
_CONTEXTS = "ś1\nkról#n#w1#1 zamek#n#w2#1 książę#n#w3#0#0.5\nś2\nzamek#n#w4#3 zamek-3#n#w5#2\n"

READERS = {
    "text": Reader("a.txt", TEXT, tagged, True),
    "ccl": Reader("a.xml", sample("sample.xml").replace("kota", "ślusarzą"), tagged),
    "conllu": Reader("a.conllu", sample("sample.conllu"), tagged, True),
    "jsonl": Reader(
        "a.jsonl", '{"id": 1, "text": "Śpiący król ma zamek."}\n{"text": "Zapiął kurtkę."}\n', tagged, True
    ),
    "ukb contexts": Reader("a.ctx", _CONTEXTS, tagged, True),
    "plwordnet xml": Reader("a.xml", sample("mini.xml"), compiled),
    "plwordnet sql": Reader("a.sql", sample("mini-dump.sql"), compiled),
    "toml wordnet": Reader("a.toml", _TOML, compiled),
    "lmf": Reader("a.xml", sample("english/lmf.xml").replace('"river"', '"strużką"'), compiled),
    "omw": Reader(
        "a.tab",
        sample("english/spanish.tab").replace("río", "strużką"),
        partial(compiled, base=ENGLISH / "dict"),
    ),
    "ukb dictionary": Reader(
        "a.txt",
        sample("english/dictionary.txt").replace("river", "strużką"),
        partial(compiled, edges=[ENGLISH / "graph.txt"]),
    ),
    "ukb graph": Reader(
        "a.txt",
        sample("english/graph.txt").replace("topic", "wątek"),
        partial(compiled, source=ENGLISH / "dictionary.txt", role="edges"),
    ),
    "edge table": Reader(
        "a.tsv",
        "source\ttarget\trelation\nzamek-1\tkurtka-1\twątek\nzamek-2\tbudowla-1\twątek\n",
        partial(_MINI, role="edges"),
    ),
    "kif": Reader(
        "a.kif",
        '; świat\n(subclass Castle Building)\n(documentation Castle "są (")\n',
        beside(
            "101\tCastle\n",
            "map.tsv",
            lambda tagger, mapping, path: _MINI(tagger, path, role="sumo", sumo_mapping=[mapping]),
        ),
    ),
    "sumo mapping": Reader(
        "a.tsv",
        "synset\tconcept\tuwagi\n101\tCastle\tświat\n102\tZipper\tsą\n",
        partial(_MINI, role="sumo_mapping"),
    ),
    "gold table": Reader("a.tsv", _TABLE, gold, True),
    "senseval": Reader("a.xml", _SENSEVAL, gold, True),
    "all words": Reader(
        "a.xml",
        _ALL_WORDS,
        beside("ś1 król-1\n", "keys", lambda tagger, keys, path: gold(tagger, path, keys=[keys])),
    ),
    "semcor": Reader("a.xml", _SEMCOR, gold),
    "keys": Reader(
        "a.key",
        "w1 król-1\nw2 zamek-1 !! świat\n",
        beside(_CONTEXTS, "b.ctx", lambda tagger, contexts, path: gold(tagger, contexts, keys=[path])),
    ),
    "sense map": Reader(
        "a.tsv",
        "label\tsense\nświątynia\tzamek-1\nkról-1\tkról-1\n",
        beside(
            _TABLE.replace("zamek-3", "świątynia"),
            "b.tsv",
            lambda tagger, table, path: gold(tagger, table, sense_map=path),
        ),
    ),
    "labels": Reader("a.tsv", _TABLE, labels, True),
    "metadata": Reader(
        "a.tsv",
        "file\tgenre\nśpią.txt\tpowieść\nb.txt\tprasa\n",
        lambda _, path: metadata.read_table(path, ["śpią.txt", "b.txt"]),
    ),
    "domains": Reader("a.tsv", "sense\tdomain\nkról-1\twładzą\nzamek-1\twładzą\n", domains),
    "settings": Reader(
        "a.toml",
        'method = "ppr"  # świetną\n\n[relation_weights]\nhypernym = 0.5\n',
        lambda _, path: make_settings(path),
    ),
}
