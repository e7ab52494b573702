"""Times each job through the command, the library and HTTP, on a small and a large input.

    python benchmarks/everything.py [wordnets] [tagging] [corpora]

It copies the default wordnet, which should be plWordNet with vectors, into a scratch home. It takes ten
minutes on every core, and prints the table of docs/performance.md. It needs all the extras but `neural`.
"""

import csv
import gzip
import math
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from common import every_core, polish_data, timed

# isort: split
import httpx
import spacy
from server import server

import sensownik

PARTS = ("wordnets", "tagging", "corpora")
SENTENCE = "Mam zamek w kurtce i garniturze."
Job = Callable[[], object] | None


def command(*arguments: object) -> Job:
    line = [sys.executable, "-m", "sensownik", *map(str, arguments)]

    def job() -> None:
        done = subprocess.run(line, input="", stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if done.returncode:
            sys.exit(f"Failed: {arguments}\n{done.stderr}")

    return job


class Table:
    """A row is a job, by each interface that has it, at each size."""

    def __init__(self, client: httpx.Client) -> None:
        self._client = client
        self.rows: dict[str, list[list[str]]] = {}

    def http(self, url: str, method: str = "GET", **body: object) -> Job:
        return lambda: self._client.request(method, f"/api/{url}", json=body or None).raise_for_status()

    def __call__(self, name: str, *jobs: Job, before: Job = None, again: bool = True) -> None:
        """A job that changes nothing and takes under 2 s is timed as the best of three."""
        cells = self.rows.setdefault(name, [[], [], []])
        for cell, job in zip(cells, jobs, strict=False):
            if job:
                if before:
                    before()
                seconds = timed(job)[1]
                if again and not before and seconds < 2:
                    seconds = min(seconds, timed(job)[1], timed(job)[1])
                places = max(min(1 - math.floor(math.log10(seconds)), 4), 0)
                cell.append(f"{max(seconds, 0.0001):.{places}f}")
        print(name, cells, file=sys.stderr, flush=True)


def tagging(row: Table, text: str, source: Path, gold: list[Path]) -> None:
    tagger, nlp = sensownik.load(), spacy.blank("pl")
    nlp.add_pipe("sensownik")
    Path("a.txt").write_text(text, "utf-8")
    texts = text.splitlines()[:1000]
    row(
        "Tag a text",
        command("tag", "a.txt", "-f", "jsonl"),
        lambda: list(tagger(text)),
        row.http("tag", "POST", text=text),
    )
    row(
        "Tag its lines apart",
        None,
        lambda: list(map(list, tagger.pipe(texts))),
        row.http("tag/batch", "POST", texts=texts),
    )
    row("The text through spaCy", None, lambda: nlp(text))
    tagged = tagger(text)
    row("Its data frame", None, tagged.to_frame)
    row("Its view in a notebook", None, tagged._repr_html_)
    for format_ in ("table", "jsonl", "parquet", "conllu", "ccl"):
        row(
            f"Write it as {format_}",
            None,
            lambda own=format_: sensownik.write(tagged.sentences, tagger.wordnet, "out", own),
        )
    row(
        "Tag files",
        command("tag", source, "-o", "a.parquet"),
        lambda: sensownik.tag(source, output="a.parquet"),
    )
    row("`eval`", command("eval", *gold), lambda: sensownik.evaluate(*gold))
    row("`fit`", command("fit", *gold), lambda: sensownik.fit(*gold), again=False)
    row(
        "`fit --forget`",
        command("fit", "--forget"),
        lambda: sensownik.forget("blend"),
        before=lambda: sensownik.fit(*gold[:12] if gold[1:] else gold),
    )


def corpora(row: Table, source: Path, lemma: str) -> None:
    stored = sensownik.Corpora()

    def emptied() -> None:
        for name in stored.names():
            stored.remove(name)

    row(
        "`corpus add`",
        command("corpus", "add", "c", source),
        lambda: sensownik.add_corpus("c", source),
        before=emptied,
    )
    row("The same again", command("corpus", "add", "c", source), lambda: sensownik.add_corpus("c", source))
    row("`corpus list`", command("corpus", "list"), lambda: stored.open("c").counts, row.http("corpora"))
    row(
        "`corpus search`",
        command("corpus", "search", "c", lemma),
        lambda: stored.open("c").search(lemma, limit=50),
        row.http(f"concordance?query={lemma}"),
    )
    row("`learn`", command("learn"), sensownik.learn, again=False)
    sensownik.forget("corpus")


def teaching(row: Table, lemma: str, count: int) -> None:
    study, labels = sensownik.study(lemma, "n", author="Ala"), sensownik.Labels()
    word = (lemma, "--pos", "n")
    row("`induce`", command("induce", *word), study.induce, again=False)
    row(
        "`label --oracle tagger`",
        command("label", *word, "--oracle", "tagger"),
        study.ask_tagger,
        again=False,
    )
    row("`train`", command("train", *word), study.train, again=False)
    row("`induce --next`", command("induce", *word, "--next"), study.next_round, again=False)
    row("`label`, to the first question", command("label", *word), study.clusters)
    row("`words`", command("words"))
    row(
        "An entry",
        None,
        lambda: sensownik.entry(lemma, "n").export("entry.xml"),
        row.http(f"entry?lemma={lemma}&pos=n"),
        again=False,
    )
    hits = sensownik.Corpora().open("c").search(lemma, by="lemma", limit=count)
    for author, senses in (("Ala", 2), ("Ola", 3)):
        with Path(f"{author}.tsv").open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file, "excel-tab")
            table.writerow(["lemma", "pos", "sense", "wordnet", "author", "left", "word", "right"])
            table.writerows(
                [lemma, "n", f"mine {at % senses}", "(own)", author, hit.left, hit.word, hit.right]
                for at, hit in enumerate(hits)
            )
    row(
        "`labels import`",
        command("labels", "import", "Ala.tsv"),
        lambda: sensownik.import_labels("Ola.tsv"),
        again=False,
    )
    row(
        "`labels list`",
        command("labels", "list", lemma),
        lambda: labels.select([lemma]),
        row.http(f"labels?lemma={lemma}"),
    )
    row(
        "`labels export`",
        command("labels", "export", lemma, "-o", "out.csv", "--replace"),
        lambda: sensownik.export_labels("out.csv", lemma, replace=True),
    )
    row("`labels history`", command("labels", "history"), labels.history)

    def unsettled() -> None:
        if labels.history()[0].summary.startswith("settled"):
            labels.undo()

    row("`labels compare`", command("labels", "compare", "Ala", "Ola"))
    row("`labels disagreements`", command("labels", "disagreements"))
    row(
        "`labels settle`",
        command("labels", "settle", "--prefer", "Ala"),
        lambda: labels.settle([lemma], "Ala"),
        before=unsettled,
    )
    row(
        "`labels map`",
        command("labels", "map", lemma, "--set", f"mine 2={lemma}-1"),
        lambda: sensownik.map_labels({"mine 1": f"{lemma}-1"}, lemma),
        again=False,
    )
    use = {"lemma": lemma, "pos": "n", "sense": f"{lemma}-1", "left": "To jest ", "word": lemma, "right": "."}

    def label() -> int:
        return study.label(sensownik.Context("Oto ", lemma, "."), f"{lemma}-2")

    row("One label", None, label, row.http("labels", "POST", **use), again=False)
    row(
        "`labels undo`",
        command("labels", "undo"),
        labels.undo,
        lambda: row.http(f"labels/changes/{labels.history()[0].id}", "DELETE")(),
        before=label,
    )
    row("`corpus remove`", command("corpus", "remove", "c"), again=False)


def wordnets(row: Table, name: str, source: object, lemma: str) -> None:
    catalog, wordnet = sensownik.Catalog(), sensownik.open_wordnet(name)
    row(
        "Load a tagger, and tag a word",
        command("tag", "-w", name, "-t", lemma),
        lambda: sensownik.load(name)(lemma),
    )
    row(
        "`senses`",
        command("senses", lemma, "-w", name),
        lambda: [sensownik.describe(wordnet, sense) for sense in wordnet.senses(lemma)],
        row.http(f"senses?lemma={lemma}&wordnet={name}"),
    )
    row("`wordnet relations`", command("wordnet", "relations", name))
    row(
        "`wordnet add`",
        command("wordnet", "add", source, "--name", "a"),
        lambda: sensownik.add_wordnet(source, name="b"),
        again=False,
    )
    row("`wordnet list`", command("wordnet", "list"), catalog.names)
    row("`wordnet remove`", command("wordnet", "remove", "a"), lambda: catalog.remove("b"), again=False)
    row("`wordnet use`", command("wordnet", "use", name), lambda: catalog.use(name))


def main() -> None:
    if not set(parts := sys.argv[1:] or PARTS) <= set(PARTS):
        sys.exit(__doc__)
    polish, original = polish_data(), sensownik.open_wordnet()
    novel = gzip.decompress(sorted((polish / "corpus" / "eltec").iterdir())[62].read_bytes()).decode()
    documents = sorted((polish / "kpwr-dev").iterdir())
    with TemporaryDirectory() as scratch, every_core(), ExitStack() as stack:
        os.chdir(scratch)
        os.environ |= {"SENSOWNIK_HOME": scratch, "SENSOWNIK_AUTHOR": "Ala"}
        shutil.copytree(original.folder, Path("wordnets", "large"))
        sensownik.open_wordnet("starter")
        sensownik.Catalog().use("large")
        row = Table(stack.enter_context(server()))
        if "wordnets" in parts:
            row("Start, or `/api/health`", command("--version"), None, row.http("health"))
            wordnets(row, "starter", "starter", "zamek")
            wordnets(row, "large", polish / "plwordnet.xml.gz", "zamek")
        if "tagging" in parts:
            tagging(row, SENTENCE, polish / "corpus" / "ntrex", documents[:12])
            tagging(row, novel[:900_000], polish / "corpus" / "wikipedia", documents * 5)
        if "corpora" in parts:
            for source, lemma, count in (
                (polish / "corpus" / "sejm", "sprawa", 100),
                (polish / "corpus", "rok", 10_000),
            ):
                corpora(row, source, lemma)
                teaching(row, lemma, count)
            gold = polish / "thirteen-words-dev.tsv"
            row(
                "`experiment`",
                command("experiment", gold, "--seeds", "1", "--folds", "5"),
                lambda: sensownik.experiment(gold, seeds=1, folds=5),
            )
    print("| Seconds: small, large | Command | Library | HTTP |\n|---|---|---|---|")
    for name, cells in row.rows.items():
        print(f"| {name} | {' | '.join(', '.join(cell) for cell in cells)} |")


if __name__ == "__main__":
    main()
