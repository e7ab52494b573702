"""Writes that fail part of the way, as on a full disk. A limit on the size of files stands in for one."""

import re
import signal
from contextlib import contextmanager

import pytest

import sensownik
from sensownik import SensownikError
from sensownik.errors import explained

resource = pytest.importorskip("resource")


@contextmanager
def room_for(size, monkeypatch):
    """Python would cut its own cache short, and Numba fail on its."""
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    monkeypatch.setattr("numba.core.caching.Cache.save_overload", lambda *_: None)
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def snapshot(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "lock" not in path.name
    }


@pytest.mark.parametrize("job", ["wordnet", "corpus", "new corpus", "labels", "train", "entry", "fit", "tag"])
def test_a_write_that_fails_leaves_everything_as_it_was(
    job, taught, samples, prepared, tmp_path, monkeypatch
):
    (tmp_path / "new.txt").write_text("Zamek stoi nad rzeką. " * 500, "utf-8")
    (tmp_path / "out.jsonl").write_text("old")
    sensownik.entry("zamek").define("zamek-1", "warownia")
    write = {
        "wordnet": lambda: sensownik.add_wordnet(samples / "mini.xml", name="starter", replace=True),
        "corpus": lambda: sensownik.add_corpus("made", tmp_path / "new.txt"),
        "new corpus": lambda: sensownik.add_corpus("other", tmp_path / "new.txt"),
        "labels": lambda: sensownik.import_labels(prepared / "gold.tsv", author="Ola"),
        "train": taught.train,
        "entry": lambda: sensownik.entry("zamek").define("zamek-1", "gród"),
        "fit": lambda: sensownik.fit(prepared / "gold.tsv"),
        "tag": lambda: sensownik.tag(tmp_path / "new.txt", output=tmp_path / "out.jsonl"),
    }[job]
    before = snapshot(tmp_path)
    with room_for(600, monkeypatch), pytest.raises((SensownikError, OSError)) as raised:
        write()
    assert re.match(f"{re.escape(str(tmp_path))}.*disk space", explained(raised.value))
    assert snapshot(tmp_path) == before
    write()
    assert snapshot(tmp_path) != before
