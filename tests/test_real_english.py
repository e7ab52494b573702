"""UKB's own inputs and outputs, and the English gold sets."""

import gzip

import pytest

import sensownik
from sensownik import formats
from sensownik.progress import silent
from sensownik.wordnet.sources import read_source


@pytest.fixture(scope="module")
def data(polish_data):
    return polish_data.parent / "en"


@pytest.fixture(scope="module", params=["gloss", "plain"])
def on_graph(request, data, tmp_path_factory):
    home, graph = tmp_path_factory.mktemp("ukb"), data / "ukb" / f"{request.param}.graph.txt.gz"
    sensownik.add_wordnet(
        data / "ukb" / "dict.txt", name=request.param, edges=graph, base=data / "wordnet30", home=home
    )
    return {"wordnet": request.param, "home": home, "preset": "ukb"}


def both(data, method, **settings):
    """Our scores and UKB's, for the ambiguous instances that it answers."""

    def parse(output):
        lines = (line.partition("!!")[0].split() for line in output.decode().splitlines())
        return {line[1]: {pair[:10]: float(pair[11:]) for pair in line[2:]} for line in lines if line}

    tagger = sensownik.load(method=method, **settings)
    sentences = tagger.tag_files(data / "ukb" / "ALL.contexts.txt")
    ours = parse(b"".join(formats.render(sentences, tagger.wordnet, "ukb", ranking=True)))
    its = parse(gzip.decompress((data / "ukb" / f"{tagger.wordnet.name}.{method}.out.gz").read_bytes()))
    pairs = [(ours[id_], scores) for id_, scores in its.items() if len(scores) > 1]
    assert len(pairs) > 5800
    return pairs


@pytest.mark.parametrize("method", ["static", "ppr", "w2w"])
def test_the_exact_solver_gives_ukbs_scores(method, on_graph, data):
    for ours, its in both(data, method, **on_graph):
        assert ours == pytest.approx(its, abs=1e-4)


def test_the_index_gives_ukbs_answers_and_f1(on_graph, data):
    same = [
        next(iter(ours)) == next(iter(its)) for ours, its in both(data, "w2w", backend="index", **on_graph)
    ]
    assert sum(same) / len(same) >= 0.99
    ours, its, first = sensownik.evaluate(
        data / "ukb" / "ALL.contexts.txt",
        keys=data / "all-words" / "ALL" / "ALL.gold.key.txt",
        answers=data / "ukb" / f"{on_graph['wordnet']}.w2w.out.gz",
        backend="index",
        **on_graph,
    )["methods"].values()
    assert (round(its["f1"], 1), round(first["f1"], 1)) == (
        {"gloss": 65.4, "plain": 64.3}[on_graph["wordnet"]],
        65.2,
    )
    assert ours["f1"] == pytest.approx(its["f1"], abs=0.3)


def test_the_all_words_sets_have_no_unknown_key(on_graph, data):
    sets = [
        data / "all-words" / name
        for name in ("senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015")
    ]
    report = sensownik.evaluate(*sets, method="first", wordnet=on_graph["wordnet"], home=on_graph["home"])
    assert (report["instances"], report["unknown_labels"]["instances"]) == (7253, 0)
    assert round(report["methods"]["first"]["f1"], 1) == 65.2


def test_sense_keys_numbers_and_counts_are_princetons(data):
    units = read_source(data / "wordnet30", silent).units
    lines = map(str.split, (data / "wordnet30" / "index.sense").read_text().splitlines())
    expected = {key: (int(number), int(count)) for key, _, number, count in lines}
    assert {key: (unit.number, unit.frequency) for key, unit in units.items()} == expected


def test_two_labels_a_sense_beat_the_most_frequent_sense_by_ten_points(data):
    sensownik.add_wordnet(data / "wordnet30")
    report = sensownik.experiment(data / "lexical-sample", tables=[3])
    labels = {word: facts["default labels"] for word, facts in report["lexcsd"].items()}
    assert labels == {"line": 12, "interest": 12, "hard": 6}
    mean = report["tables"]["3"]["mean of words"]
    assert mean["default, all"] > mean["MFB"] + 10
