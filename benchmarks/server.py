"""The server on plWordNet and pl/corpus: latency, a label in Chromium, many clients, and each page.

Server and clients share the machine's cores. It needs the extra `test`, and Chromium on PATH.
"""

import argparse
import gzip
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from common import HOME_HELP, every_core, polish_data, scratch_home, timed

# isort: split
import httpx
import numpy as np
from playwright.sync_api import sync_playwright

import sensownik

PARTS = ("tag", "label", "clients", "pages")
COMMON = ("pan", "czas", "ręka", "oko", "dzień", "głowa", "droga", "zamek")
SHOWN = """key => new Promise(done => {
  const [start, before] = [performance.now(), document.querySelector("#tally").textContent];
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  const look = () => document.querySelector("#tally").textContent === before
    ? requestAnimationFrame(look) : setTimeout(() => done((performance.now() - start) / 1000));
  look();
})"""


def novels() -> list[bytes]:
    return [
        gzip.decompress(path.read_bytes()) for path in sorted((polish_data() / "corpus" / "eltec").iterdir())
    ]


def paragraphs() -> Iterator[str]:
    """Of 60 to 200 words, in random order. Each is used once, so its rare words are new to the analyser."""
    found = [
        line for text in novels() for line in text.decode().splitlines() if 60 <= len(line.split()) <= 200
    ]
    random.Random(0).shuffle(found)
    return iter(found)


def patchwork() -> Iterator[str]:
    """A hundred words of unrelated treebank sentences: more rare words than any real paragraph has."""
    own: list[str] = []
    for path in sorted((polish_data() / "treebanks").glob("pl_*.conllu.gz")):
        for sentence in re.findall("(?m)^# text = (.*)", gzip.decompress(path.read_bytes()).decode()):
            if len(own := own + sentence.split()) >= 100:
                yield " ".join(own)
                own = []


def report(name: str, seconds: Iterable[float]) -> None:
    median, high, most = np.percentile(own := list(seconds), [50, 95, 100]) * 1000
    print(f"{name:58} median {median:6.1f}  95% {high:6.1f}  most {most:6.1f} ms  of {len(own)}", flush=True)


@contextmanager
def server() -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "sensownik", "serve", "--port", "0", "--author", "benchmark"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            client = httpx.Client(base_url=process.stdout.readline().strip(), timeout=600, trust_env=False)
            client.get("/api/health")
            print(f"The server answers after {time.perf_counter() - start:.1f} s")
            yield client
        finally:
            process.terminate()


def shown(client: httpx.Client, url: str) -> str:
    while (answer := client.get(url).raise_for_status()).status_code == 202:
        pass
    return answer.text


def finish(client: httpx.Client) -> None:
    while "job active" in (tray := client.get("/jobs").text):
        time.sleep(0.05)
    assert "job failed" not in tray, tray


def job(client: httpx.Client, url: str, **body: object) -> None:
    client.post(url, json=body).raise_for_status()
    finish(client)


def teach(client: httpx.Client, lemma: str) -> None:
    """The tagger's labels serve, as only time is measured."""
    job(client, f"/teach/induce?lemma={lemma}&pos=n")
    sensownik.study(lemma, "n").ask_tagger()
    job(client, f"/teach/train?lemma={lemma}&pos=n")


def over_http(client: httpx.Client) -> Callable[[str], object]:
    """By the standard library's client, which adds less of its own than httpx."""
    connection = HTTPConnection(client.base_url.host, client.base_url.port)

    def tag(text: str) -> object:
        body = json.dumps({"text": text}).encode()
        connection.request("POST", "/api/tag", body, {"Content-Type": "application/json"})
        return json.load(connection.getresponse())["sentences"]

    return tag


def tagging() -> None:
    texts = paragraphs()

    def times(tag: Callable[[str], object], own: Iterator[str] = texts, number: int = 500) -> list[float]:
        return [timed(partial(tag, text))[1] for text in islice(own, number)]

    for models in ("no word model", "eight word models"):
        (tagger := sensownik.load()).warm_up()
        report(f"A paragraph, {models}: a fresh tagger", times(tagger))
        with server() as client:
            report("  a fresh server", times(over_http(client)))
            report("  patchwork paragraphs", times(over_http(client), patchwork()))
            for lemma in COMMON if models == "no word model" else ():
                teach(client, lemma)
    with server() as client:
        beside_jobs(client, partial(times, over_http(client), texts))


def beside_jobs(client: httpx.Client, times: Callable[[int], list[float]]) -> None:
    files = [("files", (f"{number}.txt", text)) for number, text in enumerate(novels()[:60])]
    client.post("/corpora", data={"name": "added"}, files=files).raise_for_status()
    time.sleep(3)
    report("The same, while a corpus is being added", times(300))
    assert "job active" in client.get("/jobs").text
    finish(client)
    client.post("/corpora/added/remove")
    url = client.post(
        "/read", files={"files": ("long.txt", b"\n".join(novels())[:4_900_000].rpartition(b"\n")[0])}
    ).json()["go"]
    report("The same, while 5 MB are being read", times(100))
    assert client.get(url).status_code == 202
    shown(client, url)


def labelling(client: httpx.Client) -> None:
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        for lemma, clusters in (("język", "40"), ("artykuł", "200")):
            job(client, f"/teach/induce?lemma={lemma}&pos=n", clusters=clusters)
            page.goto(f"{client.base_url}teach?lemma={lemma}&pos=n")
            page.wait_for_selector(".map", timeout=120_000)
            uses = sum(each.size for each in sensownik.study(lemma, "n").clusters())
            report(
                f"Key to painted label: {uses:,} uses in {clusters} clusters",
                (page.evaluate(SHOWN, "1") for _ in range(40)),
            )


def many_clients(client: httpx.Client, clients: int = 16, seconds: int = 60) -> None:
    texts, draw = paragraphs(), random.Random(1)
    calls = [
        ("POST", "/api/tag", {"text": next(texts), "ranking": True, "explain": not at % 10})
        for at in range(300)
    ]
    calls += [("POST", "/api/tag/batch", {"texts": [next(texts) for _ in range(10)]}) for _ in range(20)]
    calls += [("GET", f"/api/senses?lemma={lemma}", None) for lemma in ("zamek", "mieć", "biały", "pole") * 5]
    calls += [("GET", f"/api/concordance?query={lemma}&limit=10", None) for lemma in ("zamek", "klucz")]

    def call(own: httpx.Client, at: int) -> bytes:
        method, url, body = calls[at]
        return own.request(method, url, json=body).raise_for_status().content

    alone, spent = timed(lambda: [call(client, at) for at in range(len(calls))])
    end, name = time.monotonic() + seconds, f"client-{time.time()}"

    def work(number: int) -> tuple[int, int, int]:
        done = differing = labels = 0
        with httpx.Client(base_url=client.base_url, timeout=60, trust_env=False) as own:
            while time.monotonic() < end:
                done += 1
                differing += call(own, at := draw.randrange(len(calls))) != alone[at]
                if done % 20 == 0:
                    label = {
                        "lemma": "kurtka",
                        "sense": "1",
                        "left": f"{number} i {done} ",
                        "word": "kurtka",
                        "right": "",
                    }
                    own.post("/api/labels", json=label | {"author": name}).raise_for_status()
                    labels += 1
        return done, differing, labels

    with ThreadPoolExecutor(clients) as pool:
        done, differing, labels = map(sum, zip(*pool.map(work, range(clients)), strict=True))
    print(
        f"{clients} clients, {seconds} s: {done:,} calls, no error, {differing} answers unlike one client's, "
        f"{len(sensownik.Labels().select(by=name))} of {labels} labels stored. "
        f"{done / seconds:.0f} calls a second, against {len(calls) / spent:.0f} for one"
    )


def pages(client: httpx.Client) -> None:
    def twice(name: str, url: str) -> None:
        first, again = (timed(partial(shown, client, url))[1] for _ in range(2))
        print(f"{name:58} first {first:6.2f} s  again {again:6.2f} s", flush=True)

    for size in (5_000, 490_000, 4_900_000):
        text = b"\n".join(novels()[20:])[:size].rpartition(b" ")[0]
        url, seconds = timed(lambda: client.post("/read", files={"files": ("a.txt", text)}).json()["go"])  # noqa: B023
        page, more = timed(partial(shown, client, url))
        print(f"{f'Reading {size:,} bytes':58} first {seconds + more:6.2f} s")
        twice("  a word's panel", f"{url}?at={page.partition('&amp;at=')[2].partition(chr(34))[0]}")
        twice("  its download", f"{url}/download")
    twice("The ranked words", "/words/ranked?corpus=pl")
    for lemma in ("klucz", "rok"):
        word = f"lemma={lemma}&pos=n"
        twice(f"Concordance of {lemma}", f"/concordance?query={lemma}")
        twice("  of a rare sense", f"/concordance?query={lemma}&sense={lemma}-3")
        twice("  its entry", f"/entry?{word}")
        print(f"  clustering {timed(partial(job, client, f'/teach/induce?{word}'))[1]:.1f} s")
        twice("  its cards", f"/teach?{word}")
        twice("  its map", f"/teach/map?{word}")
        (study := sensownik.study(lemma, "n")).ask_tagger()
        seconds = timed(partial(job, client, f"/teach/train?{word}"))[1]
        print(f"  training on {sum(each.size for each in study.clusters()):,} uses {seconds:.1f} s")
    for url in ("/words", "/labels", "/corpora"):
        twice(url, url)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--home", help=HOME_HELP)
    arguments = parser.parse_args()
    del os.environ["OPENBLAS_NUM_THREADS"]
    with scratch_home(arguments.home), every_core():
        if "plwordnet" not in sensownik.Catalog().names():
            sensownik.add_wordnet(polish_data() / "plwordnet.xml.gz", vectors=True)
        if "pl" not in sensownik.Corpora().names():
            sensownik.add_corpus("pl", polish_data() / "corpus")
        with TemporaryDirectory() as own:
            for name in ("wordnets", "corpora"):
                Path(own, name).symlink_to(sensownik.Catalog().home / name)
            os.environ["SENSOWNIK_HOME"] = own  # so that each run begins with no label and no word model
            if "tag" in (parts := arguments.parts or PARTS):
                tagging()
            with server() as client:
                for name, part in zip(PARTS[1:], (labelling, many_clients, pages), strict=True):
                    if name in parts:
                        part(client)


if __name__ == "__main__":
    main()
