import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import sensownik

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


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
