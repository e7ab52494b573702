"""`tag` and `corpus add` at corpus scale, with the default wordnet and method.

    python benchmarks/scale.py [workers] [formats] [tenfold] [limits]

With no argument it runs them all. That takes an hour, and `tenfold` needs 20 GB in the temporary folder.
It needs Linux, and psutil.
"""

import gzip
import hashlib
import json
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

from common import every_core, polish_data, timed

# isort: split
import numpy as np
import psutil

import sensownik

COMMAND = [sys.executable, "-m", "sensownik"]
CORPUS = "scale-benchmark"
PAPER = 570_000_000  # tokens
CAP = 4_000_000_000  # bytes of data, for each process
SAMPLING = 5  # seconds. Reading the memory takes time from the workers
ROUNDS = 3


class Run(NamedTuple):
    seconds: float
    megabytes: list[float]
    """Of all its processes, with what they share counted once, at intervals."""


def run(*arguments: object) -> Run:
    start, samples = time.perf_counter(), [0.0]
    with psutil.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        while True:
            with suppress(psutil.TimeoutExpired):
                if process.wait(SAMPLING):
                    sys.exit(f"Failed: {arguments}")
                return Run(time.perf_counter() - start, samples)
            with suppress(psutil.NoSuchProcess):
                tree = [process, *process.children(recursive=True)]
                samples.append(sum(each.memory_full_info().pss for each in tree) / 1e6)


def texts() -> dict[Path, str]:
    corpus = polish_data() / "corpus"
    return {
        path.relative_to(corpus).with_suffix(""): gzip.decompress(path.read_bytes()).decode()
        for path in sorted(corpus.rglob("*.gz"))
    }


def distinct(text: str, draw: random.Random) -> str:
    """Its paragraphs in another order, and one word in a hundred misspelt, so that new forms keep coming."""
    paragraphs = text.split(gap := "\n\n" if "\n\n" in text else "\n")
    words = gap.join(draw.sample(paragraphs, len(paragraphs))).split(" ")
    for at in draw.sample(range(len(words)), len(words) // 100):
        place = draw.randint(0, len(words[at]))
        words[at] = words[at][:place] + draw.choice("aeiouyrstwz") + words[at][place:]
    return " ".join(words)


def digest(path: Path) -> str:
    found = hashlib.sha256()
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        with file.open("rb") as stream:
            found.update(hashlib.file_digest(stream, "sha256").digest())
    return found.hexdigest()


def added(source: Path, *options: object) -> tuple[Run, str, int, Run]:
    """The run, the store's hash and tokens, and a search in it."""
    result = run("corpus", "add", CORPUS, source, *options)
    corpus = sensownik.Corpora().open(CORPUS)
    try:
        return result, digest(corpus.folder), corpus.counts.tokens, run("corpus", "search", CORPUS, "zamek")
    finally:
        sensownik.Corpora().remove(CORPUS)


def tagged(output: Path, source: Path, *options: object) -> tuple[Run, str]:
    result = run("tag", source, "-o", output, *options)
    try:
        return result, digest(output)
    finally:
        output.unlink()


def compare(name: str, one: tuple, two: tuple) -> None:
    print(
        f"  {name:36} one worker {one[0].seconds:6.1f} s {max(one[0].megabytes):6,.0f} MB; "
        f"two {two[0].seconds:6.1f} s {max(two[0].megabytes):6,.0f} MB; "
        f"{one[0].seconds / two[0].seconds:.2f} ×, {'the same bytes' if one[1] == two[1] else 'OTHER BYTES'}",
        flush=True,
    )


def workers(scratch: Path) -> None:
    (whole := scratch / "whole.txt").write_text("\n\n".join(texts().values()), "utf-8")
    for name, job in (("tag", partial(tagged, scratch / "out.jsonl")), ("corpus add", added)):
        pairs = [[job(polish_data() / "corpus", "--workers", n) for n in (1, 2)] for _ in range(ROUNDS)]
        for one, two in pairs:
            compare(f"{name}, 1,293 files", one, two)
        seconds = job(whole, "--workers", 2)[0].seconds
        print(
            f"    joined into one file: {seconds:.1f} s, {seconds / two[0].seconds:.2f} × the time",
            flush=True,
        )


def formats(scratch: Path) -> None:
    """One file of each, with the text of thirty novels."""
    novels = [text for path, text in texts().items() if path.parts[0] == "eltec"][:30]
    (raw := scratch / "a.txt").write_text("\n\n".join(novels), "utf-8")
    rows = (json.dumps({"text": line}) + "\n" for text in novels for line in text.splitlines() if line)
    (scratch / "a.jsonl").write_text("".join(rows))
    print(f"  {sum(len(text.split()) for text in novels):,} words")
    for name in ("a.conllu", "a.xml"):
        run("tag", raw, "-o", scratch / name)
    for source, output in (
        ("a.txt", "b.jsonl"),
        ("a.jsonl", "b.parquet"),
        ("a.conllu", "b.jsonl"),
        ("a.xml", "b.xml"),
    ):
        runs = (tagged(scratch / output, scratch / source, "--workers", n) for n in (1, 2))
        compare(f"{source[2:]} to {output[2:]}", *runs)


def tenfold(scratch: Path) -> None:
    folder, words = scratch / "copies", []
    originals = texts()
    for copy in range(10):
        draw, count = random.Random(copy), 0
        for name, text in originals.items():
            (path := folder / str(copy) / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(own := distinct(text, draw), "utf-8")
            count += len(own.split())
        words.append(count)
    del originals
    for source, count in ((folder / "0", words[0]), (folder, sum(words))):
        adding, _, tokens, search = added(source)
        tagging = run("tag", source, "-o", scratch / "out.jsonl")
        size = (scratch / "out.jsonl").stat().st_size
        print(f"  {count:,} words, {tokens:,} tokens, {size / 1e9:.1f} GB of JSONL")
        print(f"    corpus search {search.seconds:.1f} s")
        (scratch / "out.jsonl").unlink()
        for name, (seconds, megabytes) in (("corpus add", adding), ("tag", tagging)):
            fifths = " ".join(f"{max(each):,.0f}" for each in np.array_split(megabytes, 5))
            print(
                f"    {name:11}{seconds:6.0f} s, {tokens / seconds:8,.0f} tokens/s, "
                f"peak MB by fifths {fifths}; "
                f"the paper's corpus in {PAPER / tokens * seconds / 60:.0f} minutes",
                flush=True,
            )
    shutil.rmtree(folder)


def limits(scratch: Path) -> None:
    """Input at and past each limit, with a cap on memory."""

    def saved(name: str, *pieces: Iterable[bytes]) -> Path:
        with gzip.open(path := scratch / f"{name}.gz", "wb", 1) as file:
            file.writelines(chain(*pieces))
        return path

    def megabytes(count: int, unit: bytes) -> Iterable[bytes]:
        return repeat(unit * (1_000_000 // len(unit)), count)

    sentence, tok = "Król wrócił do zamku. ".encode(), b"<tok><orth>zamek</orth></tok>"
    row, opening = b"2\tzamek\tzamek\tNOUN\tsubst\t_\t_\t_\t_\t_\n", [b"<chunkList><chunk><sentence>"]
    closing = [b"</sentence></chunk></chunkList>"]
    with (
        zipfile.ZipFile(scratch / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.xml", "w", force_zip64=True) as member,
    ):
        member.writelines(megabytes(10_001, b" "))
    tag = ["tag", "-f", "jsonl"]
    cases = {
        "a word of 20 MB": [*tag, saved("word.txt", megabytes(20, b"a"))],
        "a sentence of 20 MB": [*tag, saved("sentence.txt", megabytes(20, b"zamek i "))],
        "1 GB of spaces": [*tag, saved("spaces.txt", megabytes(1000, b" "))],
        "a whole document of 9 MB": [*tag, "--context=document", saved("9.txt", megabytes(9, sentence))],
        "a whole document of 19 MB": [*tag, "--context=document", saved("20.txt", megabytes(19, sentence))],
        "a whole document of 1 GB": [*tag, "--context=document", saved("1.txt", megabytes(1000, sentence))],
        "a row of 9 MB": [*tag, saved("9.jsonl", [b'{"text": "'], megabytes(9, sentence), [b'"}'])],
        "a row of 1 GB": [*tag, saved("1.jsonl", [b'{"text": "'], megabytes(1000, sentence))],
        "a CoNLL-U sentence of 9 MB": [*tag, saved("9.conllu", megabytes(9, row))],
        "a CoNLL-U sentence of 1 GB": [*tag, saved("1.conllu", megabytes(1000, row))],
        "a CCL sentence of 29 MB": [*tag, saved("29.xml", opening, megabytes(29, tok), closing)],
        "a CCL sentence of 1 GB": [*tag, saved("1.xml", opening, megabytes(1000, tok))],
        "a table of labels of 1 GB": ["labels", "import", scratch / "1.txt.gz"],
        "a zip of 10 GB": ["wordnet", "add", scratch / "a.zip"],
    }
    for name, arguments in cases.items():
        done, seconds = timed(
            lambda arguments=arguments: subprocess.run(
                [*COMMAND, *map(str, arguments)],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)),
            )
        )
        said = done.stderr.strip().rpartition("\n")[2].replace(f"{scratch}/", "")
        print(f"  {name:30}{seconds:5.1f} s, status {done.returncode}  {said}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (workers, formats, tenfold, limits)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch, every_core():
        for name in sys.argv[1:] or parts:
            print(name, flush=True)
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
