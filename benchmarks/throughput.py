"""Raw text to JSONL beside bare Morfeusz, and the cost of starting, installing and a whole corpus.

    python benchmarks/throughput.py [text] [start] [corpus] [install]

With no argument it runs them all. It uses the default wordnet, and needs a Unix system.
"""

import gzip
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import polish_data, timed

# isort: split
import morfeusz2

import sensownik

WORDS = 1_000_000
SENTENCE = "Mam zamek w kurtce i garniturze."
COMMAND = [sys.executable, "-m", "sensownik"]
LIBRARY = [
    sys.executable,
    "-c",
    "import sensownik, sys; t = sensownik.load(); "
    "sensownik.write(t.tag_files(sys.argv[1]), t.wordnet, sys.argv[2])",
]


def run(*arguments: object) -> tuple[float, float]:
    """A process's seconds and peak resident megabytes."""

    def wait() -> int:
        process = subprocess.Popen(
            list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status:
            sys.exit(f"Failed: {arguments}")
        return usage.ru_maxrss

    kilobytes, seconds = timed(wait)
    return seconds, kilobytes / 1000


def first_million(files: list[Path]) -> Iterator[str]:
    words = 0
    for path in files:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for line in file:
                if words >= WORDS:
                    return
                words += len(line.split())
                yield line


def text(scratch: Path) -> None:
    corpus = polish_data() / "corpus"
    novels, statutes = (sorted((corpus / name).glob("*.gz")) for name in ("eltec", "ustawy"))
    others = sorted(set(corpus.rglob("*.gz")) - {*novels, *statutes})
    samples = {
        "novels": novels[50:],
        "statutes": statutes[600:],
        "news, Sejm, Wikipedia": others + novels[::-1],
    }
    print("A million words, as a ratio to the rate of Morfeusz.analyse. Ours includes start-up and writing.")
    analyse = morfeusz2.Morfeusz(generate=False).analyse
    source, output = scratch / "million.txt", scratch / "million.jsonl"
    for name, files in samples.items():
        lines = list(first_million(files))
        source.write_text("".join(lines), "utf-8")
        words = sum(len(line.split()) for line in lines)
        _, baseline = timed(lambda lines=lines: sum(len(analyse(line)) for line in lines))
        command, library = run(*COMMAND, "tag", source, "-o", output)[0], run(*LIBRARY, source, output)[0]
        print(
            f"  {name:22} Morfeusz {words / baseline:7,.0f} words/s; command {words / command:7,.0f}, "
            f"{baseline / command:.2f} ×; library {words / library:7,.0f}, {baseline / library:.2f} ×"
        )


def start(scratch: Path) -> None:
    imports = [sys.executable, "-c", "import morfeusz2, numba; morfeusz2.Morfeusz(generate=False)"]
    jobs = {
        "baseline: import Numba, load Morfeusz": imports,
        "tag --text": [*COMMAND, "tag", "--text", SENTENCE],
        "senses zamek": [*COMMAND, "senses", "zamek"],
    }
    seconds = {name: statistics.median(run(*job)[0] for _ in range(9)) for name, job in jobs.items()}
    for name, value in seconds.items():
        print(f"  {name:40}{value:5.2f} s {value / next(iter(seconds.values())):4.1f} ×")
    tagger = sensownik.load()
    call = statistics.median(timed(lambda: list(tagger(SENTENCE)))[1] for _ in range(200))
    print(f"  one sentence through a loaded tagger: {call * 1000:.2f} ms")


def corpus(scratch: Path) -> None:
    folder = polish_data() / "corpus"
    words = sum(len(gzip.decompress(path.read_bytes()).split()) for path in folder.rglob("*.gz"))
    seconds, megabytes = run(*COMMAND, "tag", folder, "--format", "jsonl")
    print(f"  corpus: {words:,} words at {words / seconds:,.0f} words/s, peak {megabytes:,.0f} MB")


def install(scratch: Path) -> None:
    home, source = scratch / "home", polish_data() / "plwordnet.xml.gz"
    cold = ["env", f"SENSOWNIK_HOME={home}", f"NUMBA_CACHE_DIR={scratch / 'numba'}"]
    seconds, megabytes = run(*cold, *COMMAND, "wordnet", "add", source)
    disk = sum(path.stat().st_size for path in home.rglob("*")) / 1e6
    print(f"  wordnet add: {seconds:.0f} s, peak {megabytes:,.0f} MB, {disk:,.0f} MB on disk")


def main() -> None:
    parts = {part.__name__: part for part in (text, start, corpus, install)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
