import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from tiny_encoder import write_encoder

import sensownik

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--fuzz", type=int, default=40, help="How many damaged files each reader gets.")


def pytest_collection_modifyitems(items):
    """The slowest file starts first, so that the other worker does the rest meanwhile."""
    items.sort(key=lambda item: item.path.name != "test_real_data.py")


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def polish_data():
    if "SENSOWNIK_DATA" not in os.environ:
        pytest.skip("SENSOWNIK_DATA is not set, so the real wordnet and corpora are not at hand")
    return Path(os.environ["SENSOWNIK_DATA"]).resolve() / "pl"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home for each test, so that none can touch the user's."""
    monkeypatch.setenv("SENSOWNIK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def starter_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    sensownik.open_wordnet(home=folder)
    return folder


@pytest.fixture(scope="session")
def tagger(starter_home):
    return sensownik.load(home=starter_home)


@pytest.fixture
def run(tmp_path):
    """Runs the real command in a scratch folder."""

    def command(*arguments, home=None, **options):
        environment = os.environ | ({"SENSOWNIK_HOME": str(home)} if home else {})
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        if "stdin" not in options:
            options.setdefault("input", "")
        arguments = [sys.executable, "-m", "sensownik", *map(str, arguments)]
        result = subprocess.run(arguments, cwd=tmp_path, env=environment, encoding="utf-8", **options)
        assert "Traceback" not in result.stderr
        return result

    return command


@pytest.fixture(scope="session")
def english_home(samples, tmp_path_factory):
    """With the small English wordnet as `princeton`, the default, and as `ukb`."""
    home, files = tmp_path_factory.mktemp("english"), samples / "english"
    sensownik.add_wordnet(files / "dictionary.txt", name="ukb", edges=files / "graph.txt", home=home)
    sensownik.add_wordnet(files / "dict", name="princeton", home=home)
    return home


USES = {
    "zamek-1": (
        [
            "Król mieszkał w",
            "Rycerz dzielnie bronił",
            "Książę wrócił do",
            "Wojsko stanęło obok",
            "Królowa bała się",
        ],
        ["starego", "warownego", "królewskiego", "kamiennego"],
        ["na wzgórzu", "nad rzeką", "za fosą", "z wieżą", "pod górą"],
    ),
    "zamek-2": (
        ["Ślusarz nie naprawił", "Włamywacz nie ruszył", "Klucz pasował do", "Dozorca wreszcie użył"],
        ["zepsutego", "nowego", "mosiężnego", "zardzewiałego"],
        ["w drzwiach", "przy klamce", "od piwnicy", "w szufladzie", "od furtki"],
    ),
}
WHEN = ["wczoraj", "dziś", "rano", "wieczorem", "w nocy", "znowu", "w maju", "latem", "zimą", "wtedy"]


def made_uses(count, seed):
    """Distinct (sense, left, word, right) rows, of which two in three are castles."""
    draw, rows = random.Random(seed), {}
    while len(rows) < count:
        sense = "zamek-2" if len(rows) % 3 == 2 else "zamek-1"
        opening, adjective, place = map(draw.choice, USES[sense])
        rows[sense, f"{opening} {adjective} ", "zamku", f" {place} {draw.choice(WHEN)}."] = None
    return list(rows)


@pytest.fixture(scope="session")
def uses():
    return made_uses(300, 0)


@pytest.fixture(scope="session")
def prepared(starter_home, uses, tmp_path_factory):
    """A home with the starter and the corpus `made`, a file a use, and beside it their gold table."""
    folder = tmp_path_factory.mktemp("prepared")
    shutil.copytree(starter_home / "wordnets" / "starter", folder / "home" / "wordnets" / "starter")
    (folder / "texts").mkdir()
    for number, (_, *text) in enumerate(uses[:240]):
        (folder / "texts" / f"{number:03}.txt").write_text("".join(text), "utf-8")
    rows = ["lemma\tsense\tleft\tword\tright", *("\t".join(["zamek", *row]) for row in uses)]
    (folder / "gold.tsv").write_text("\n".join(rows), "utf-8")
    sensownik.add_corpus("made", folder / "texts", home=folder / "home")
    sensownik.study("zamek", home=folder / "home").induce(clusters=4)
    return folder


@pytest.fixture
def zamek(prepared, home):
    """The study of zamek, in four clusters and with no label, in a home of the test's own."""
    shutil.copytree(prepared / "home", home)
    return sensownik.study("zamek", author="Ala")


@pytest.fixture
def starter(starter_home, home):
    """Puts the starter in the test's home, which is quicker than compiling it."""
    shutil.copytree(starter_home / "wordnets" / "starter", home / "wordnets" / "starter")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a small BERT with random weights, which needs no network."""
    return write_encoder(tmp_path_factory.mktemp("encoder") / "tiny")


@pytest.fixture
def client(zamek):
    """Calls the server's code in this process, as Ala, on the home of `zamek`."""
    from starlette.testclient import TestClient

    from sensownik.web.app import create_app
    from sensownik.web.guard import Access
    from sensownik.web.workbench import Workbench

    bench = Workbench(None, sensownik.Settings(), None, "Ala")
    yield TestClient(create_app(bench, Access()), "http://localhost")
    bench.jobs.close()


@pytest.fixture
def taught(zamek, uses):
    """The study of zamek, with a right label on each cluster."""
    senses = {"".join(text): sense for sense, *text in uses}
    for cluster in zamek.clusters():
        example = cluster.example
        zamek.label(example, senses[example.left + example.word + example.right])
    return zamek
