"""Wordnets, taggers and their evaluation."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sensownik.batch.plan import Plan, make_plan
from sensownik.errors import SensownikError
from sensownik.files import File, Files, as_paths
from sensownik.formats import ReadOptions, find_inputs
from sensownik.formats.outputs import require_explainable
from sensownik.formats.rows import Columns
from sensownik.home import Home, home_folder
from sensownik.progress import Progress, silent
from sensownik.settings import Settings, make_settings
from sensownik.wordmodels.store import MODEL, WordStore
from sensownik.wordnet import Catalog, Sense, Wordnet
from sensownik.wordnet.learnt import Learnt
from sensownik.wordnet.names import SenseName

if TYPE_CHECKING:
    from sensownik.batch.run import Tagged
    from sensownik.disambiguation import Tagger
    from sensownik.evaluation import Report

FIRST_WORDNET = "starter"
"""The packaged source that is installed and used until the user adds a wordnet."""


def load(
    wordnet: str | None = None, *, home: Home = None, progress: Progress = silent, **settings: Any
) -> "Tagger":
    """A tagger over the named wordnet, or the default one.

    The other keywords are the fields of `Settings`, a `preset`, and `settings`, the path of a TOML file.

    >>> for token in load()("Mam zamek w kurtce."):
    ...     print(token.text, token.sense, token.ranking)
    """
    from sensownik.disambiguation import Tagger

    chosen = make_settings(**settings)
    models = None if chosen.word_models is False else WordStore(home)
    return Tagger(open_wordnet(wordnet, home=home, progress=progress), chosen, progress, models)


def tag(
    *paths: File,
    output: File,
    format: str | None = None,
    ranking: bool = False,
    wordnet: str | None = None,
    input_format: str | None = None,
    encoding: str = "utf-8",
    text_column: str | None = None,
    id_column: str | None = None,
    pin_labels: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    home: Home = None,
    progress: Progress = silent,
    **settings: Any,
) -> "Tagged":
    """Tag files and folders into `output`, on every core or on a Dask cluster. See docs/scale.md.

    A file that cannot be read is reported in the result's `failed`, and the others are done.
    After an interruption, the same call goes on from where it was.
    """
    from sensownik.batch.run import run_plan

    if not paths:
        raise SensownikError("There is nothing to tag. Name files or folders.")
    options = ReadOptions(input_format, encoding, pin_labels, Columns(text_column, id_column))
    plan, passed_over = planned(paths, output, format, settings, "For a string, use load()(text).")
    tagger = load(wordnet, home=home, progress=progress, **settings)
    result = run_plan(
        plan,
        tagger,
        home_folder(home),
        options,
        ranking=ranking,
        workers=workers,
        scheduler=scheduler,
        progress=progress,
    )
    result.passed_over = passed_over
    return result


def planned(
    paths: Iterable[File], output: File | None, format: str | None, settings: dict[str, Any], *remedy: str
) -> tuple[Plan, list[Path]]:
    """The plan, and the files passed over. It refuses what it can before a tagger is loaded."""
    files, passed_over = find_inputs(paths, *remedy)
    plan = make_plan(files, output, format)
    if make_settings(**settings).explain:
        require_explainable([plan.format])
    return plan, passed_over


def open_wordnet(name: str | None = None, *, home: Home = None, progress: Progress = silent) -> Wordnet:
    """The named wordnet, or the default one. `home` overrides `SENSOWNIK_HOME`."""
    catalog = Catalog(home)
    name = name or catalog.default() or FIRST_WORDNET
    if name == FIRST_WORDNET and name not in catalog.names():
        from sensownik.install import install

        try:
            install(catalog, name, progress=progress)
        except SensownikError:
            if name not in catalog.names():  # otherwise another process was first
                raise
    return catalog.open(name)


def add_wordnet(
    source: str | os.PathLike[str],
    *,
    name: str | None = None,
    sha256: str | None = None,
    replace: bool = False,
    base: File | None = None,
    edges: Files = (),
    sumo: Files = (),
    sumo_mapping: Files = (),
    language: str | None = None,
    vectors: bool | None = None,
    home: Home = None,
    progress: Progress = silent,
) -> Wordnet:
    """Compile and index a wordnet, and make it the default. If this fails, nothing has changed.

    `source` is a file, a URL with its `sha256`, `"plwordnet"` for the official release, or `"starter"`.
    docs/wordnets.md describes the other files that it can be joined with. `vectors` does what
    `add_vectors` does, and is by default on only for the official release.
    """
    from sensownik.install import install
    from sensownik.wordnet.sources import Extras

    catalog = Catalog(home)
    extras = Extras(
        Path(base) if base else None, as_paths(edges), as_paths(sumo), as_paths(sumo_mapping), language
    )
    wordnet = install(
        catalog,
        source,
        name=name,
        sha256=sha256,
        replace=replace,
        extras=extras,
        vectors=vectors,
        progress=progress,
    )
    catalog.use(wordnet.name)
    return wordnet


def evaluate(
    *gold: File,
    wordnet: str | None = None,
    method: str | Iterable[str] = (),
    compare: Files = (),
    answers: Files = (),
    keys: Files = (),
    sense_map: File | None = None,
    own_lemmas: bool = False,
    encoding: str = "utf-8",
    home: Home = None,
    progress: Progress = silent,
    **settings: Any,
) -> "Report":
    """Score methods on gold files, beside the first-sense baseline. See docs/evaluation.md.

    Each `method` runs with the other `settings`, which are as in `load`. Each file in `compare` holds
    settings to test as well, and each in `answers` another program's answers.

    >>> print(evaluate("gold/", method=["blend", "w2w"]))
    """
    from sensownik.disambiguation import Tagger
    from sensownik.evaluation import Key, make_report, read_answers, read_gold

    names = [method] if isinstance(method, str) else list(method)
    tested = [make_settings(**settings, method=name) for name in names] or [make_settings(**settings)]
    methods = {each.method: each for each in tested}
    methods |= {name: make_settings(file) for name, file in _by_name(compare).items()}
    baseline = make_settings(method="first")
    if (own := methods.get("first")) and (own.domain_boost or own.isolated == "drop" or own.word_models):
        methods["first, as set"] = own
    methods.pop("first", None)

    opened = open_wordnet(wordnet, home=home, progress=progress)
    progress("Reading the gold", None)
    renaming = Path(sense_map) if sense_map else None
    corpus = read_gold(
        as_paths(gold),
        opened,
        keys=as_paths(keys),
        sense_map=renaming,
        own_lemmas=own_lemmas,
        encoding=encoding,
    )
    models = WordStore(home)
    headers = models.headers(MODEL, opened.name) if any(each.word_models for each in methods.values()) else {}
    taught = [(word, SenseName(*name)) for word, header in headers.items() for name in header["senses"]]
    key = Key(corpus, opened, [name.as_own(word) for word, name in taught if name.is_own])
    others = {name: read_answers(file, corpus) for name, file in _by_name(answers).items()}

    def run(name: str, chosen: Settings) -> "list[tuple[Sense, float] | None]":
        tagger = Tagger(opened, chosen, progress, models if chosen.word_models else None)
        progress(f"Running {name}", None)
        return corpus.choices(tagger)

    ours = {name: run(name, chosen) for name, chosen in (methods | {"first": baseline}).items()}
    senses = {name: [each and each[0] for each in own] for name, own in ours.items()}
    first = senses.pop("first")
    blends = {name: chosen for name, chosen in methods.items() if chosen.blends}
    confidences = {name: [each[1] if each else 0.0 for each in ours[name]] for name in blends}
    used = {kind for each in blends.values() for kind in each.stored_kinds}
    learnt = {kind: source for kind, source in Learnt(opened).sources().items() if kind in used}
    return make_report(corpus, key, opened, {**senses, **others, "first": first}, confidences, learnt)


def _by_name(files: Files) -> dict[str, Path]:
    """A bare name serves where it tells the files apart, and cannot be taken for a method's."""
    paths = as_paths(files)
    short = len({path.name for path in paths if path.suffix}) == len(paths)
    return {path.name if short else str(path.absolute()): path for path in paths}
