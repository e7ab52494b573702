"""Real worker processes, and a real Dask cluster on loopback."""

import json
import os
import random
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from functools import partial

import psutil
import pytest

import sensownik
from sensownik import SensownikError
from sensownik.batch import run as running
from sensownik.corpus import adding
from sensownik.workers import Pool

SHARD = 40_000


@pytest.fixture(autouse=True)
def small_shards(monkeypatch, starter):
    monkeypatch.setattr(running, "SHARD", SHARD)
    monkeypatch.setattr(adding, "SHARD", (SHARD, SHARD))


@pytest.fixture(scope="module")
def texts(uses, tagger, tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    for number, count in enumerate([9000, 40, 3, 2500]):
        text = " ".join("".join(row[1:]) for row in random.Random(number).choices(uses, k=count))
        (folder / f"{number}.txt").write_text(text, "utf-8")
    sensownik.write(tagger(text).sentences, tagger.wordnet, folder / "4.conllu")
    return folder


@pytest.fixture(scope="module")
def expected(texts, tagger, tmp_path_factory):
    path = tmp_path_factory.mktemp("expected") / "out.jsonl"
    sensownik.write(tagger.tag_files(texts), tagger.wordnet, path)
    return path.read_bytes()


def killing(victim):
    """A `progress` that kills a process once, when a tenth is done."""
    killed = []

    def progress(step, done):
        if step in ("Tagging", "Analysing") and 0.1 < (done or 0) < 1 and not killed:
            killed.append(victim())
            killed[0].kill()

    return progress, killed


def a_worker():
    return next(each for each in psutil.Process().children() if "sensownik.processes" in each.cmdline())


def store(name):
    return {path.name: path.read_bytes() for path in sensownik.Corpora().open(name).folder.iterdir()}


def test_a_killed_worker_changes_no_byte(texts, expected, tmp_path):
    progress, killed = killing(a_worker)
    sensownik.tag(texts, output=tmp_path / "out.jsonl", workers=2, progress=progress)
    assert killed
    assert (tmp_path / "out.jsonl").read_bytes() == expected


def test_a_corpus_has_the_same_bytes_for_any_number_of_workers(texts):
    for workers in (1, 3):
        sensownik.add_corpus(f"by-{workers}", texts, workers=workers)
    assert len(store("by-1")) > 20
    assert store("by-1") == store("by-3")


def test_a_killed_command_resumes(texts, expected, tmp_path):
    script = f"import sensownik.batch.run as run, sensownik.cli as cli; run.SHARD = {SHARD}; cli.main()"
    command = [sys.executable, "-c", script, "tag", texts, "-o", tmp_path / "out.jsonl", "--workers", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not list(tmp_path.glob(".*/state.json")):
            time.sleep(0.005)
        process.kill()
        process.communicate(timeout=60)  # the workers share the pipe, so they have stopped too
    assert not (tmp_path / "out.jsonl").exists()
    assert sensownik.tag(texts, output=tmp_path / "out.jsonl", workers=1).resumed
    assert (tmp_path / "out.jsonl").read_bytes() == expected
    assert not list(tmp_path.glob(".*"))


def test_workers_that_always_die_end_the_run():
    with closing(Pool(2)) as pool, pytest.raises(SensownikError, match="keep being killed"):
        list(pool.map(range(4), lambda _: partial(signal.raise_signal, signal.SIGKILL)))


def test_the_map_takes_few_items_ahead():
    taken = []
    with closing(Pool(2)) as pool:
        for number, result in pool.map(
            (taken.append(each) or each for each in range(40)), lambda n: partial(abs, -n)
        ):
            assert (result, len(taken) <= number + 6) == (number, True)


def test_dask_with_a_worker_killed_midway_gives_the_local_output(texts, expected, tmp_path):
    distributed = pytest.importorskip("distributed")
    file, common = tmp_path / "scheduler.json", ["--host", "127.0.0.1", "--no-dashboard"]
    common += ["--scheduler-file", file, "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *common]
            process = stack.enter_context(subprocess.Popen(command, cwd=os.sep, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        client = stack.enter_context(
            distributed.Client(scheduler_file=str(file), timeout=60, set_as_default=False)
        )
        client.wait_for_workers(2, timeout=60)
        progress, killed = killing(lambda: workers[0])
        address = json.loads(file.read_text())["address"]
        sensownik.tag(texts, output=tmp_path / "out.jsonl", scheduler=address, progress=progress)
        assert (len(killed), len(client.nthreads())) == (1, 1)
        assert (tmp_path / "out.jsonl").read_bytes() == expected

        sensownik.add_corpus("far", texts / "3.txt", scheduler=str(file))
        sensownik.add_corpus("near", texts / "3.txt", workers=1)
        assert store("far") == store("near")
        assert any(client.run(lambda: "sensownik.corpus.analysing" in sys.modules).values())


def test_mistakes_about_the_cluster_are_named(texts, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("sensownik.cluster._PATIENCE", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for scheduler in (f"tcp://127.0.0.1:{closed.getsockname()[1]}", "nonsense://x"):
            with pytest.raises(SensownikError, match="No Dask scheduler answers"):
                sensownik.tag(texts, output=tmp_path / "out", scheduler=scheduler)
    with pytest.raises(SensownikError, match="either --workers or --scheduler"):
        sensownik.tag(texts, output=tmp_path / "out", scheduler="x", workers=2)
