import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sensownik
from sensownik import SensownikError, Settings
from sensownik.disambiguation.contexts import batches
from sensownik.document import Document, Mentions, RawText, Sentence

TEXTS = [
    "Mam zamek w kurtce i garniturze.",
    "Król mieszka w zamku. Rycerze bronią murów.",
    "",
    "Klucz utknął w zamku. Drzwi są zamknięte.\n\nAgent zna język obcy i sztukę.",
    " \n",
]


@pytest.fixture
def load(starter_home):
    return partial(sensownik.load, home=starter_home)


def zamek(text):
    return next(token for token in text if token.lemma == "zamek")


@pytest.mark.parametrize("settings", [{}, {"backend": "exact"}, {"iterations": 30}, {"damping": 0.7}])
def test_the_context_decides(settings, load):
    tagger = load(**settings)
    assert [zamek(tagger(TEXTS[n])).sense.name for n in (0, 1, 3)] == ["zamek-3", "zamek-1", "zamek-2"]


@pytest.mark.parametrize("method", ["static", "ppr", "w2w"])
@pytest.mark.parametrize("context", ["sentence", "window", "document"])
def test_the_two_back_ends_agree(method, context, load):
    indexed, exact = (
        load(method=method, context=context, backend=each)(TEXTS[3]) for each in ("index", "exact")
    )
    for ours, its in zip(indexed, exact, strict=True):
        assert dict(ours.ranking) == pytest.approx(dict(its.ranking), abs=0.01)


def test_the_methods_differ(load):
    def scores(method, text):
        return dict(zamek(load(method=method)(text)).ranking)

    assert scores("static", TEXTS[0]) == scores("static", TEXTS[1])
    assert scores("ppr", TEXTS[0]) != scores("ppr", TEXTS[1])
    assert min(scores("ppr", TEXTS[0]).values()) > 10 * min(
        scores("w2w", TEXTS[0]).values()
    )  # it feeds itself


def test_the_ranking_is_whole_and_ordered(tagger):
    token = zamek(tagger(TEXTS[0]))
    senses, scores = zip(*token.ranking, strict=True)
    assert set(senses) == set(tagger.wordnet.senses("zamek", "n"))
    assert (senses[0], scores[0]) == (token.sense, token.confidence)
    assert list(scores) == sorted(scores, reverse=True)
    assert sum(scores) == pytest.approx(1)


@pytest.mark.parametrize("backend", ["index", "exact"])
@pytest.mark.parametrize("method", ["static", "ppr", "w2w"])
def test_a_tie_goes_to_the_lowest_sense_number(method, backend, tmp_path):
    twins = (
        f'[synsets.{id_}]\npos="n"\nunits=["kot-{n}"]\nhypernym=["p"]\n'
        for id_, n in zip("abc", (10, 2, 3), strict=True)
    )
    (tmp_path / "twins.toml").write_text("".join(twins) + '[synsets.p]\npos="n"\nunits=["pies-1"]')
    sensownik.add_wordnet(tmp_path / "twins.toml")
    for text in sensownik.load(method=method, backend=backend).pipe(["kot i pies", "kot"]):
        assert [sense.number for sense, _ in text[0].ranking] == [2, 3, 10]
        assert text[0].confidence == pytest.approx(1 / 3)


def test_each_context_has_its_reach(load):
    text = "Mam kurtkę. Widzę kota, psa i dom. Oto zamek."

    def evidence(**settings):
        return zamek(load(**settings)(text)).ranking

    assert evidence(context="sentence") == zamek(load()("Oto zamek.")).ranking
    assert evidence(window=2) == zamek(load()("Oto pies i dom. Oto zamek.")).ranking
    assert evidence(context="document") == evidence(window=50) != evidence(window=2)


@given(
    st.lists(st.lists(st.lists(st.integers(0, 9), max_size=4), min_size=1, max_size=8), max_size=4),
    st.sampled_from(["window", "sentence", "document"]),
    st.integers(1, 6),
    st.integers(1, 12),
)
def test_batching_never_changes_a_context(documents, context, window, size):
    matched, expected = [], []
    for sentences in documents:
        document, whole, seen = Document("same name"), [entry for each in sentences for entry in each], 0
        for entries in sentences:
            matched.append((Sentence(document), Mentions([], entries, {})))
            for place, entry in enumerate(entries, seen):
                near = whole[max(place - window, 0) : place + window + 1]
                expected.append((entry, {"window": near, "sentence": entries, "document": whole}[context]))
            seen += len(entries)
    found = list(batches(matched, Settings(context=context, window=window), size))
    assert [pair for batch in found for pair in batch.sentences] == matched
    assert expected == [
        (sequence[target], sequence[starts[target] : stops[target]].tolist())
        for _, (sequence, _, starts, stops, targets, _) in found
        for target in targets
    ]


def test_results_are_the_same_alone_in_a_batch_and_across_threads(load):
    alone = [list(load()(text)) for text in TEXTS]
    tagger = load()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: list(tagger(text)), TEXTS * 40)) == alone * 40
    assert [list(text) for text in tagger.pipe(TEXTS * 3)] == alone * 3


@pytest.mark.parametrize("filler", [TEXTS[0], "Qwx zzv qwx zzv qwx 12!"])
def test_a_long_document_streams(filler, tagger):
    pieces = iter([f"{TEXTS[0]} "] + [f"{filler} " * 100] * 1000)
    sentences = tagger.tag([RawText(Document("long"), pieces)])
    assert [len(sentence) for sentence in islice(sentences, 3)] == [7, 7, 7]
    assert len(list(pieces)) > 800


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "best"}, "Use blend, neural, w2w, ppr, static"),
        ({"context": "page"}, "no context 'page'"),
        ({"damping": 1}, "damping is 1"),
        ({"damping": float("nan")}, "damping is nan"),
        ({"window": 0}, "window is 0"),
        ({"iterations": 2.5}, "whole number"),
        ({"tolerance": -1}, "tolerance is -1"),
        ({"backend": "index", "iterations": 5}, "use the exact backend"),
        ({"wordnet": "none"}, "no wordnet named 'none'. Installed: starter"),
    ],
)
def test_bad_settings(settings, message, load):
    with pytest.raises(SensownikError, match=message):
        load(**settings)


def test_importing_does_no_work():
    code = "import sensownik as s, sys; assert 'numpy' not in sys.modules; [getattr(s, n) for n in dir(s)]"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
