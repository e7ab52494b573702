"""Adding, replacing and removing wordnets, by file and by download."""

import json

import pytest
from serving import downloading

import sensownik
from sensownik import Catalog, SensownikError
from sensownik.wordnet.download import RELEASES
from sensownik.wordnet.learnt import Learnt


def snapshot(home):
    files = (
        path for path in home.rglob("*") if path.is_file() and path.suffix != ".lock" and path.name != ".lock"
    )
    return {path: path.read_bytes() for path in files}


def test_the_starter_serves_until_a_wordnet_is_added(samples):
    assert sensownik.load().wordnet.name == "starter"
    sensownik.add_wordnet(samples / "mini.xml")
    text = sensownik.load()("Zapnij zamek w kurtce.")
    assert (text.wordnet, text[1].sense.name, text[1].sense.wordnet) == ("mini", "zamek-2", "mini")
    assert sensownik.load("starter").wordnet.name == "starter"
    assert Catalog().default() == "mini"
    Catalog().remove("mini")
    assert sensownik.load().wordnet.name == "starter"


def test_a_name_in_use_needs_replace(samples):
    sensownik.add_wordnet(samples / "mini.xml")
    with pytest.raises(SensownikError, match="--replace"):
        sensownik.add_wordnet(samples / "mini-dump.sql", name="mini")
    assert (
        sensownik.add_wordnet(samples / "mini-dump.sql", name="mini", replace=True).info["source"]
        == "mini-dump.sql"
    )


@pytest.mark.parametrize("step", ["Reading", "Compiling the wordnet", "Building", "Compiling for"])
def test_an_interrupted_replacement_changes_nothing(step, samples, home):
    sensownik.add_wordnet(samples / "mini.xml")
    before = snapshot(home)

    def interrupt(name, done):
        if name.startswith(step):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sensownik.add_wordnet("starter", name="mini", replace=True, progress=interrupt)
    assert snapshot(home) == before


def test_a_crash_between_the_two_renames_loses_nothing(samples, home):
    sensownik.add_wordnet(samples / "mini.xml")
    (home / "wordnets" / "mini").rename(home / "wordnets" / ".old-mini")
    (home / "wordnets" / ".scratch" / "new").mkdir(parents=True)
    assert sensownik.open_wordnet().name == "mini"
    sensownik.add_wordnet(samples / "mini.xml", name="other")
    assert sorted(path.name for path in (home / "wordnets").iterdir() if path.is_dir()) == ["mini", "other"]


@pytest.mark.parametrize("name", ["../outside", "a/b", ".hidden", "", "x" * 100])
def test_a_name_cannot_be_a_path(name, samples):
    with pytest.raises(SensownikError, match="cannot name a wordnet"):
        sensownik.add_wordnet(samples / "mini.xml", name=name)
    with pytest.raises(SensownikError, match="no wordnet named"):
        Catalog().remove(name)


def test_a_damaged_or_newer_store_says_what_to_do(samples):
    folder = sensownik.add_wordnet(samples / "mini.xml").folder
    index = next(folder.glob("cache/index*/entries.npy"))
    index.write_bytes(index.read_bytes()[:-8])
    with pytest.raises(SensownikError, match="Delete the folder"):
        sensownik.load()
    (folder / "unit.pos.npy").unlink()
    with pytest.raises(SensownikError, match="--name mini --replace"):
        sensownik.load()
    (folder / "wordnet.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(SensownikError, match=r"version 99.*Upgrade"):
        sensownik.load()


@pytest.fixture
def server(tiny_encoder, samples, monkeypatch):
    """A loopback server in the official one's place. Set `body` and `status` to make it misbehave."""
    monkeypatch.setattr("sensownik.learning.vectors.VECTOR_ENCODER", str(tiny_encoder))
    with downloading(samples / "mini-dump.sql", monkeypatch) as handler:
        yield handler


def test_the_official_release_is_downloaded_checked_and_compiled(server, home):
    steps = []
    wordnet = sensownik.add_wordnet("plwordnet", progress=lambda *step: steps.append(step))
    assert (wordnet.name, wordnet.info["version"], Catalog().default()) == ("plwordnet", "4.5", "plwordnet")
    assert len(wordnet.senses("zamek")) == 3
    assert Learnt(wordnet).sources() == {"vectors": "tiny"}
    assert ("Downloading plwordnet-4.5.zip", 1) in steps
    assert not list((home / "downloads").iterdir())


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"body": b"<html>", "length": 6}, "does not have the SHA-256"),
        ({"body": b"PK"}, "Could not download"),
        ({"status": 404}, "Could not download.*404"),
    ],
)
def test_a_bad_download_leaves_nothing(fault, message, server, home):
    for name, value in fault.items():
        setattr(server, name, value)
    with pytest.raises(SensownikError, match=f"{message}.*wordnet add FILE"):
        sensownik.add_wordnet("plwordnet")
    assert snapshot(home) == {}


def test_a_url_needs_its_hash(server, run):
    url, digest = RELEASES["plwordnet"][:2]
    assert "--sha256" in run("wordnet", "add", url).stderr
    assert "Added mirror" in run("wordnet", "add", url, "--sha256", digest, "--name", "mirror").stdout
