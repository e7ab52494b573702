"""Runs every example of the README and the docs, on small files with the names that they use.

The download of plWordNet is a loopback server with the starter, and each encoder is a tiny one.
"""

import gzip
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tomllib
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from serving import downloading, serving
from typer.testing import CliRunner

import sensownik
from sensownik.cli import app
from sensownik.wordnet.sources import PACKAGED

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]
NEEDS = {
    "--method neural": "torch",
    "--neural": "torch",
    "spacy": "spacy",
    "to_frame": "pandas",
    "dask": "distributed",
}
TAUGHT = ("entries", "http", "labels")


def examples(page, *languages):
    found = re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (ROOT / page).read_text("utf-8"))
    return [(language, code) for language, code in found if language in languages]


def example(page, language, number=0):
    return examples(page, language)[number][1]


@pytest.fixture(scope="module")
def files(prepared, samples, tagger, uses, tmp_path_factory):
    folder, english = tmp_path_factory.mktemp("files"), samples / "english"

    def put(content, *names):
        for name in names:
            (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
            data = content.read_bytes() if isinstance(content, Path) else content.encode()
            path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)

    sentences = ["".join(text) for _, *text in uses]
    for name in ("texts", "data/pl/corpus"):
        shutil.copytree(prepared / "texts", folder / name)
    put(" ".join(sentences), "novel.txt", "novel.txt.gz", "corpus/a.txt", "news/novels/lalka.txt")
    put(example("docs/corpora.md", "text"), "dates.csv")
    put(example("docs/pagerank.md", "toml"), "mine.toml", "weighted.toml")
    put(prepared / "gold.tsv", "gold/a.tsv")
    put("lemma\tleft\tword\tright\nzamek\tTo \tzamek\t.\n", "data/pl/thirteen-words-blind.tsv")
    table = (prepared / "gold.tsv").read_text("utf-8")
    put("\n".join(table.split("\n")[::20]), "data/pl/thirteen-words-dev.tsv")
    put(table, "benchmarks/data/thirteen-words-labels.tsv")
    put(table.replace("lemma", "author\tlemma").replace("\nzamek\t", "\nOla\tzamek\t"), "colleague.csv")
    put("id\t" + table.replace("\nzamek\t", "\nx\tzamek\t", 1).split("\nzamek\t")[0], "gold.tsv")
    put("x zamek-1\n", "other-system.key")
    put(samples / "sample.conllu", "treebank.conllu")
    put(samples / "sample.xml", "ccl/a.xml")
    put(samples / "mini.xml", "plwordnet.xml.gz")
    put("(subclass Castle Building)", "Merge.kif", "Mid-level-ontology.kif")
    put(
        "zamek-warownia\tCastle\n101\tCastle\n" + f"{tagger.wordnet.senses('zamek')[0].synset}\tCastle\n",
        "mapping.csv.gz",
    )
    put(
        "".join(json.dumps({"url": str(at), "body": text}) + "\n" for at, text in enumerate(sentences)),
        "posts.jsonl",
    )
    pq.write_table(pa.table({"text": sentences}), folder / "articles.parquet")
    for name in ("WordNet-3.0/dict", "wordnet30"):
        shutil.copytree(english / "dict", folder / name)
    put(english / "lmf.xml", "english-wordnet-2024.xml.gz")
    put(english / "spanish.tab", "wn-data-spa.tab")
    put(english / "dictionary.txt", "dict.txt")
    put(english / "graph.txt", "graph.txt", "syntagnet.graph.txt.gz")
    put(english / "contexts.txt", "contexts.txt")
    put(english / "words.data.xml", "ALL.data.xml")
    put((english / "words.gold.key.txt").read_text() + "w1 00000030-n\n", "ALL.gold.key.txt")
    put("c1 w1  00000020-n !! bank\n", "ukb.out")
    banks = [
        (near, key, when)
        for near, key in (("money", "1:14:00::"), ("river", "1:17:01::"))
        for when in range(24)
    ]
    sentence = '<s><wf pos="NN">{}</wf><wf pos="NN" lemma="bank" lexsn="{}">bank</wf><wf>{}</wf></s>'
    for at, each in enumerate(banks):
        put(f"<contextfile>{sentence.format(*each)}</contextfile>", f"semcor/{at}.xml")
    instance = '<instance id="{0}{2}"><answer senseid="bank%{1}"/>'
    instance += "<context>{0} <head>bank</head> {2}</context></instance>"
    put(
        '<lexelt item="bank.n">' + "".join(instance.format(*each) for each in banks),
        "data/en/lexical-sample/bank.xml",
    )
    return folder


def run_shell(code):
    """Each line is a command of ours. The README's two that make an environment are run by .ci/run."""
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    server = None
    with ExitStack() as stack:
        for line in code.replace("\\\n", " ").splitlines():
            words, answers = shlex.split(os.path.expandvars(line), comments=True), "1\n2\n" * 20
            if words[0] == "cat":
                words, answers = words[3:], Path(words[1]).read_bytes()
            if words[0] == "python3":
                assert line in (ROOT / ".ci" / "run").read_text("utf-8").splitlines()
            elif words[0] == "pip":
                assert set(re.search(r"\[(.*)\]", line)[1].split(",")) <= set(extras)
            elif words == ["sensownik", "serve"]:
                server = stack.enter_context(serving(os.environ["SENSOWNIK_HOME"]))[1]
                assert httpx.get(server, trust_env=False).status_code == 200
            elif words[0] == "curl":
                url, body = server + words[1].partition("/")[2], words[3:] and json.loads(words[3])
                answer = httpx.request(
                    "POST" if body else "GET", url, json=body or None, trust_env=False, timeout=60
                )
                assert answer.status_code == 200, line
            else:
                assert words[0] == "sensownik"
                result = CliRunner().invoke(app, words[1:], answers, catch_exceptions=False)
                assert result.exit_code == 0, f"{line}\n{result.output}"


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "sh", "python")])
def test_the_examples_run(page, files, request, home, english_home, tiny_encoder, tmp_path, monkeypatch):
    found = examples(page, "sh", "python")
    for sign, module in NEEDS.items():
        if any(sign in code for _, code in found):
            pytest.importorskip(module)
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    for name, value in {
        "SENSOWNIK_DATA": "data",
        "SENSOWNIK_AUTHOR": "Ala",
        "HOME": tmp_path,
        "no_proxy": "*",
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr("sensownik.learning.vectors.VECTOR_ENCODER", str(tiny_encoder))
    monkeypatch.setattr("shellingham.detect_shell", lambda: ("bash", "bash"))
    monkeypatch.setattr("sensownik.learning.corpus.LEAST_WORDS", 100)
    if any("neural" in code for _, code in found):
        monkeypatch.setattr("sensownik.neural.encoder.DEFAULT_ENCODER", str(tiny_encoder))
    name = Path(page).stem
    request.getfixturevalue("taught" if name in TAUGHT else "starter")
    if name in ("evaluation", "lexcsd-results"):
        shutil.copytree(english_home / "wordnets" / "princeton", home / "wordnets" / "wordnet30")
        shutil.copytree(home / "wordnets" / "starter", home / "wordnets" / "plwordnet")
    if name == "blend":
        sensownik.add_corpus("mine", "texts")
    with downloading(PACKAGED["starter"], monkeypatch):
        for language, code in found:
            if language == "sh":
                run_shell(code)
            else:
                exec(code, {"input": lambda _: "zamek-2"})


def test_the_slurm_script_runs_with_a_stand_in_for_srun(files, starter, tagger, tmp_path):
    pytest.importorskip("distributed")
    shutil.copytree(files / "corpus", tmp_path / "corpus")
    stand_ins = 'srun() { exec "$@"; }; hostname() { echo 127.0.0.1; }; SLURM_JOB_ID=1\n'
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-c", stand_ins + example("docs/scale.md", "bash")]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, start_new_session=True) as process:
        try:
            assert process.wait(120) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    tokens = sum(map(len, tagger.tag_files(tmp_path / "corpus")))
    assert pq.read_metadata(tmp_path / "tagged.parquet").num_rows == tokens


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text("utf-8")):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        headings = re.findall("(?m)^#+ (.*)", path.read_text("utf-8")) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
        ]


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_python_example_runs(page, starter_home, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SENSOWNIK_HOME", str(starter_home))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_text("Mam zamek.")
    exec(example(page, "python"), {})
    assert "zamek zamek-3 [(Sense('zamek-3')" in capsys.readouterr().out


def test_the_example_of_teaching_a_word_runs(starter, prepared, monkeypatch, capsys):
    monkeypatch.chdir(prepared)
    code = re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text("utf-8"), re.DOTALL)[1]
    exec(code, {"input": lambda _: "zamek-2"})
    assert "labels=12" in capsys.readouterr().out
    assert sensownik.load()("Król mieszkał w starym zamku na wzgórzu.")[4].sense.name == "zamek-2"


def test_the_example_of_an_entry_runs(zamek, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example("docs/entries.md", "python"), {})
    assert 'subtype="picked"' in (tmp_path / "zamek.xml").read_text("utf-8")


def test_the_settings_example_loads(starter_home, tmp_path):
    (tmp_path / "mine.toml").write_text(example("docs/pagerank.md", "toml"), "utf-8")
    tagger = sensownik.load(home=starter_home, settings=tmp_path / "mine.toml")
    assert (tagger.settings.method, tagger("Mam zamek w kurtce.")[1].sense.name) == ("ppr", "zamek-3")


def test_the_toml_example_is_a_wordnet(tmp_path):
    (tmp_path / "terms.toml").write_text(example("docs/wordnets.md", "toml"), "utf-8")
    wordnet = sensownik.add_wordnet(tmp_path / "terms.toml")
    assert sensownik.describe(wordnet, wordnet.senses("zamek")[0]).relations == {"part of": ["kurtka"]}
