"""Raw text to JSONL beside bare Morfeusz, and the cost of starting and installing.

    python benchmarks/throughput.py [text] [start] [install] [methods] [evaluation] [english]
                                    [explain] [neural]

With no argument it runs them all. It uses the default wordnet, and needs a Unix system.
"""

import gzip
import re
import statistics
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import data, every_core, polish_data, run, timed

# isort: split
import morfeusz2
import simplemma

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


def install(scratch: Path) -> None:
    home, source = scratch / "home", polish_data() / "plwordnet.xml.gz"
    cold = ["env", f"SENSOWNIK_HOME={home}", f"NUMBA_CACHE_DIR={scratch / 'numba'}"]
    seconds, megabytes = run(*cold, *COMMAND, "wordnet", "add", source, "--no-vectors")
    disk = sum(path.stat().st_size for path in home.rglob("*")) / 1e6
    print(f"  wordnet add: {seconds:.0f} s, peak {megabytes:,.0f} MB, {disk:,.0f} MB on disk")


def methods(scratch: Path) -> None:
    lines = list(first_million(sorted((polish_data() / "corpus" / "eltec").glob("*.gz"))[20:]))
    sources = [scratch / "tenth.txt", scratch / "million.txt"]
    for source, count in zip(sources, (len(lines) // 10, len(lines)), strict=True):
        source.write_text("".join(lines[:count]), "utf-8")
    print("A tenth of a million words, and all of them, to JSONL; the indexes are built first")
    baseline = 0.0
    for flags in (
        "",
        "--method w2w",
        "--min-confidence 0.7",
        "--method first",
        "--method lesk",
        "--method two-step --coarse domains",
        "--domain-boost 1",
    ):
        run(*COMMAND, "tag", "--text", SENTENCE, *flags.split())
        (small, _), (large, megabytes) = (
            run(*COMMAND, "tag", each, "-f", "jsonl", *flags.split()) for each in sources
        )
        baseline = baseline or large
        print(
            f"  {flags or 'blend':36}{small:5.1f} s {large:5.1f} s "
            f"{large / baseline:5.2f} × blend {megabytes:6,.0f} MB"
        )


def evaluation(scratch: Path) -> None:
    gold = polish_data() / "kpwr-dev"
    for copies in (1, 10):
        tagging, _ = run(*COMMAND, "tag", *[gold] * copies, "-f", "jsonl")
        seconds, megabytes = run(*COMMAND, "eval", *[gold] * copies)
        print(
            f"  eval, kpwr-dev {copies} time(s): {seconds:.1f} s, "
            f"{seconds / tagging:.1f} × tag, {megabytes:,.0f} MB"
        )


def english(scratch: Path) -> None:
    with tarfile.open(data() / "en" / "semcor.tar.gz") as archive:
        marked = b"".join(archive.extractfile(each).read() for each in archive if each.name.endswith(".xml"))
    words = re.sub("<[^>]*>|_", " ", marked.decode()).split()
    (source := scratch / "english.txt").write_text(" ".join(words), "utf-8")
    own = ["env", f"SENSOWNIK_HOME={scratch / 'english'}", *COMMAND]
    adding, _ = run(*own, "wordnet", "add", data() / "en" / "wordnet30")
    _, baseline = timed(lambda: simplemma.text_lemmatizer(source.read_text("utf-8"), "en"))
    seconds, _ = run(*own, "tag", source, "-f", "jsonl")
    print(
        f"  adding WordNet 3.0: {adding:.0f} s; "
        f"tag --text: {run(*own, 'tag', '-t', 'The river bank.')[0]:.2f} s"
    )
    print(
        f"  SemCor's raw text: {len(words) / seconds:,.0f} tokens/s, "
        f"{baseline / seconds:.2f} × bare simplemma"
    )


def explain(scratch: Path) -> None:
    source = sample(scratch, 50_000)
    plain, explained = (
        run(*COMMAND, "tag", source, "-f", "jsonl", *flags)[0] for flags in ([], ["--explain"])
    )
    print(f"  50,000 words with --explain: {explained:.1f} s, {explained / plain:.1f} × without")


def sample(scratch: Path, words: int) -> Path:
    """The beginning of the Sejm's debates."""
    text = "".join(first_million(sorted((polish_data() / "corpus" / "sejm").glob("*.gz"))))
    (scratch / "sample.txt").write_text(" ".join(text.split(" ")[:words]), "utf-8")
    return scratch / "sample.txt"


def neural(scratch: Path) -> None:
    """On every core. The baseline is the bare encoder on the same sentences, 32 at a time."""
    with every_core():
        import torch
        import transformers

        from sensownik.neural.hub import DEFAULT_ENCODER

        source, tagger = sample(scratch, 15_000), sensownik.load(method="neural")
        sentences, first = timed(lambda: list(tagger.tag_files(source)))
        _, again = timed(
            lambda: sensownik.write(tagger.tag_files(source), tagger.wordnet, scratch / "a.jsonl")
        )
        whole, megabytes = run(*COMMAND, "tag", source, "--method", "neural", "-f", "jsonl")
        tokenizer = transformers.AutoTokenizer.from_pretrained(DEFAULT_ENCODER)
        model = transformers.AutoModel.from_pretrained(DEFAULT_ENCODER)
        some = sorted((" ".join(token.text for token in each) for each in sentences[::5]), key=len)
        batches = [
            tokenizer(some[at : at + 32], padding=True, return_tensors="pt") for at in range(0, len(some), 32)
        ]
        with torch.inference_mode():
            _, bare = timed(lambda: [model(**batch) for batch in batches])
    tokens, baseline = sum(map(len, sentences)), sum(map(len, sentences[::5])) / bare
    print(f"  neural on {tokens:,} tokens. The bare encoder: {baseline:,.0f} tokens/s")
    for name, seconds in (
        ("library, first pass", first),
        ("library, senses cached", again),
        ("command", whole),
    ):
        print(f"  {name:24}{tokens / seconds:7,.0f} tokens/s, {tokens / seconds / baseline:.1f} ×")
    print(f"  the command's peak: {megabytes:,.0f} MB")


def main() -> None:
    parts = {
        part.__name__: part for part in (text, start, install, methods, evaluation, english, explain, neural)
    }
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
