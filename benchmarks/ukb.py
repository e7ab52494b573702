"""Sensownik against UKB on UKB's own inputs: the scores, the answers and the speed, on one core.

    python benchmarks/ukb.py [--ukb PATH/ukb_wsd] [--home DIR] [--every N]

Scores and answers are compared with UKB's stored outputs. Without --ukb, speed is set against SciPy alone.
"""

import argparse
import gzip
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from common import HOME_HELP, data, scipy_seconds, scratch_home, timed

# isort: split
import sensownik
from sensownik import Tagger, formats

GRAPHS = ("gloss", "plain")
SLICES = 8  # UKB and the exact solver take turns, so that both meet the same load on the machine

Scores = dict[str, dict[str, float]]


def inputs(name: str) -> Path:
    return data() / "en" / "ukb" / name


def load(graph: str, **settings: str) -> Tagger:
    if graph not in sensownik.Catalog().names():
        edges, base = inputs(f"{graph}.graph.txt.gz"), data() / "en" / "wordnet30"
        sensownik.add_wordnet(inputs("dict.txt"), name=graph, edges=edges, base=base)
    tagger = sensownik.load(graph, preset="ukb", **settings)
    tagger.warm_up()
    return tagger


def run(tagger: Tagger, contexts: Path) -> bytes:
    return b"".join(formats.render(tagger.tag_files(contexts), tagger.wordnet, "ukb", ranking=True))


def parse(output: bytes) -> Scores:
    lines = (line.partition("!!")[0].split() for line in output.decode().splitlines())
    return {
        fields[1]: {synset: float(score) for synset, score in (field.split("/") for field in fields[2:])}
        for fields in lines
        if fields
    }


def ambiguous(graph: str, method: str) -> Scores:
    """UKB's stored scores, for the instances where it had a choice."""
    stored = parse(gzip.decompress(inputs(f"{graph}.{method}.out.gz").read_bytes()))
    return {id_: scores for id_, scores in stored.items() if len(scores) > 1}


def largest_error(ours: Scores, its: Scores) -> float:
    assert all(ours[id_].keys() == scores.keys() for id_, scores in its.items()), "the candidates differ"
    return max(
        abs(ours[id_][synset] - score) for id_, scores in its.items() for synset, score in scores.items()
    )


def agreement(ours: Scores, its: Scores) -> float:
    return sum(next(iter(ours[id_])) == next(iter(scores)) for id_, scores in its.items()) / len(its)


def answers() -> None:
    contexts = inputs("ALL.contexts.txt")
    print("Exact solver: the largest difference from UKB's scores")
    for graph in GRAPHS:
        for method in ("static", "ppr", "w2w"):
            ours, its = parse(run(load(graph, method=method), contexts)), ambiguous(graph, method)
            print(
                f"  {graph:6}{method:7}{largest_error(ours, its):9.1e} on {len(its):,} ambiguous instances",
                flush=True,
            )
    print("Indexed w2w")
    for graph in GRAPHS:
        same = agreement(parse(run(load(graph, backend="index"), contexts)), ambiguous(graph, "w2w"))
        ours, its, _ = sensownik.evaluate(
            contexts,
            keys=data() / "en" / "all-words" / "ALL" / "ALL.gold.key.txt",
            answers=inputs(f"{graph}.w2w.out.gz"),
            wordnet=graph,
            preset="ukb",
            backend="index",
        )["methods"].values()
        print(f"  {graph:6}UKB's answer for {same:.2%}; F1 {ours['f1']:.2f}, and UKB's {its['f1']:.2f}")


def call(*arguments: object, stdin: bytes | None = None) -> tuple[bytes, float]:
    command = list(map(str, arguments))
    return timed(lambda: subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout)


def write(path: Path, contexts: Iterable[tuple[str, str]]) -> Path:
    path.write_text("".join(f"{title}\n{words}\n" for title, words in contexts), "utf-8")
    return path


def speed(binary: Path | None, every: int, folder: Path) -> None:
    lines = inputs("ALL.contexts.txt").read_text("utf-8").splitlines()
    contexts = list(zip(lines[::2], lines[1::2], strict=True))[::every]
    whole, step = write(folder / "whole.txt", contexts), -(-len(contexts) // SLICES)
    slices = [write(folder / f"{at}.txt", contexts[at : at + step]) for at in range(0, len(contexts), step)]

    exact = load("gloss")
    for cached in (exact.wordnet.folder / "cache").glob("index-*"):
        shutil.rmtree(cached)
    indexed, building = timed(partial(load, "gloss", backend="index"))
    output, index_seconds = timed(partial(run, indexed, whole))
    count = len(parse(output))
    seconds = {"SciPy, 30 rounds": scipy_seconds(exact) * count, "index": index_seconds, "exact solver": 0.0}
    command = (
        sys.executable,
        "-m",
        "sensownik",
        "tag",
        whole,
        "-w",
        "gloss",
        "--preset",
        "ukb",
        "-f",
        "ukb",
        "--ranking",
    )
    processes = {"index": call(*command, "--backend", "index")[1], "exact solver": call(*command)[1]}
    if binary:
        graph = gzip.decompress(inputs("gloss.graph.txt.gz").read_bytes())
        call(binary.with_name("compile_kb"), "-o", folder / "gloss.bin", "-", stdin=graph)
        ukb = partial(
            call, binary, "--ppr_w2w", "--allranks", "-K", folder / "gloss.bin", "-D", inputs("dict.txt")
        )
        # One word with one sense makes it load its dictionary, and solve nothing.
        idle = write(folder / "idle.txt", [("idle", "change_ringing#n#w#1")])
        loading = sorted(ukb(idle)[1] for _ in range(3))[1]
        seconds["UKB"] = 0.0
    for part in slices:
        seconds["exact solver"] += timed(partial(run, exact, part))[1]
        if binary:
            seconds["UKB"] += ukb(part)[1] - loading

    baseline = "UKB" if binary else "SciPy, 30 rounds"
    print(f"w2w on the gloss graph: {count:,} instances, from the contexts file to --allranks output")
    for name, spent in seconds.items():
        print(f"  {name:18}{count / spent:12,.1f} a second {seconds[baseline] / spent:10,.1f} × {baseline}")
    print(f"Building the index: {building:.1f} s. Whole processes, with the index built:")
    if binary:
        processes["UKB"] = seconds["UKB"] + loading
    for name, spent in processes.items():
        print(f"  {name:18}{spent:12.2f} s" + (f"{processes['UKB'] / spent:18,.1f} × UKB" if binary else ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ukb", type=Path, help="ukb_wsd, with compile_kb beside it, or their folder")
    parser.add_argument("--home", help=HOME_HELP)
    parser.add_argument(
        "--every", type=int, default=1, help="time only every Nth context: UKB needs minutes for all"
    )
    parser.add_argument("--speed-only", action="store_true")
    arguments = parser.parse_args()
    binary = (
        arguments.ukb and (arguments.ukb / "ukb_wsd" if arguments.ukb.is_dir() else arguments.ukb).resolve()
    )
    if binary and not (binary.is_file() and binary.with_name("compile_kb").is_file()):
        parser.error(f"{binary} and the compile_kb beside it must both exist")
    with scratch_home(arguments.home) as folder:
        if not arguments.speed_only:
            answers()
        speed(binary, arguments.every, folder)


if __name__ == "__main__":
    main()
