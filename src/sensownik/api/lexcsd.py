"""Corpora, the work on a word and its entry, and the LexCSD paper's experiments."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from sensownik.api.labels import read_labels
from sensownik.api.tagging import load, open_wordnet
from sensownik.corpus import Corpora
from sensownik.errors import SensownikError
from sensownik.files import File, Files, as_paths
from sensownik.formats import ReadOptions
from sensownik.formats.rows import Columns
from sensownik.home import Home
from sensownik.induction.options import in_range
from sensownik.labels import Labels
from sensownik.progress import Progress, silent
from sensownik.wordnet import Catalog
from sensownik.workers import Pool

if TYPE_CHECKING:
    from sensownik.contexts import Contexts
    from sensownik.corpus.adding import Added
    from sensownik.induction.study import Study
    from sensownik.induction.tables import Tables
    from sensownik.lexicography.entry import Entry


def add_corpus(
    name: str,
    *paths: File,
    wordnet: str | None = None,
    metadata: Mapping[str, object] | None = None,
    metadata_file: File | None = None,
    input_format: str | None = None,
    encoding: str = "utf-8",
    text_column: str | None = None,
    id_column: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    home: Home = None,
    progress: Progress = silent,
) -> "Added":
    """Analyse files and folders into the corpus `name`, new or not. The wordnet says what language it is in.

    A file that cannot be read is reported in the result's `failed`, and the others are added.
    """
    from sensownik.corpus.adding import add_files
    from sensownik.induction.bisection import warm_up

    options = ReadOptions(input_format, encoding, columns=Columns(text_column, id_column, fields=True))
    with Corpora(home).changing(name) as corpus, closing(Pool(workers, scheduler)) as pool:
        added = add_files(
            corpus,
            as_paths(paths),
            open_wordnet(wordnet, home=home, progress=progress),
            Catalog(home),
            options,
            metadata=metadata or {},
            metadata_file=Path(metadata_file) if metadata_file else None,
            pool=pool,
            progress=progress,
        )
    warm_up()
    return added


def study(
    lemma: str,
    pos: str | None = None,
    *,
    corpus: str | None = None,
    wordnet: str | None = None,
    author: str | None = None,
    home: Home = None,
    progress: Progress = silent,
) -> "Study":
    """The work on one word, which the wordnet need not have. `corpus` may be left out if there is only one.

    >>> zamek = study("zamek")
    >>> for cluster in zamek.induce().clusters:
    ...     zamek.label(cluster.example, input(f"{cluster.example}\\n"))
    >>> zamek.train()
    """
    from sensownik.induction.study import Study
    from sensownik.induction.words import find_word

    opened = open_wordnet(wordnet, home=home, progress=progress)
    return Study(find_word(lemma, pos, opened, corpus, home), opened, corpus, author, home, progress)


def entry(
    lemma: str,
    pos: str | None = None,
    *,
    corpus: str | None = None,
    wordnet: str | None = None,
    author: str | None = None,
    home: Home = None,
    progress: Progress = silent,
) -> "Entry":
    """A word's dictionary entry. With no corpus stored, it has no frequencies or examples of its own.

    >>> zamek = entry("zamek")
    >>> zamek.define("zamek-1", "warowna siedziba władcy")
    >>> zamek.export("zamek.xml")
    """
    from sensownik.lexicography.article import Survey, survey
    from sensownik.lexicography.entry import Entry

    own = study(lemma, pos, corpus=corpus, wordnet=wordnet, author=author, home=home, progress=progress)

    def surveyed() -> Survey | None:
        if corpus is None and not Corpora(home).names():
            return None
        return survey(own.word, Corpora(home).open(corpus), load(own.wordnet.name, home=home), progress)

    return Entry(own, surveyed, home)


def experiment(
    *gold: File,
    wordnet: str | None = None,
    corpus: str | None = None,
    labels: File | None = None,
    exclude: Files = (),
    tables: Iterable[int | str] = (2, 3, 4, 5),
    clusters: int | str | None = None,
    seeds: int | None = None,
    resplit: bool = False,
    folds: int | None = None,
    neural: bool = False,
    encoder: File | None = None,
    device: str = "auto",
    home: Home = None,
    progress: Progress = silent,
) -> "Tables":
    """Tables 2 to 5 of the LexCSD paper, on gold files. See docs/lexcsd-results.md."""
    from sensownik.evaluation import read_gold
    from sensownik.induction.designs import held_out_quarter, on_a_corpus
    from sensownik.induction.experiment import run_experiment
    from sensownik.induction.gold import excluded_contexts, samples
    from sensownik.wordmodels.encoded import encoded

    wanted = {in_range("A table", each, 2, 5) for each in tables}
    seeds = in_range("seeds", (1 if corpus else 5) if seeds is None else seeds, 1, 100)
    folds = in_range("folds", folds, 2, 1000, ", or 0") if folds else folds
    if (labels or exclude) if corpus is None else resplit:
        raise SensownikError("--labels and --exclude need --corpus, and --resplit is of use only without it.")
    opened = open_wordnet(wordnet, home=home, progress=progress)
    progress("Reading the gold", None)
    words = samples(read_gold(as_paths(gold), opened), opened)

    def prepared(contexts: "Contexts") -> "Contexts":
        return encoded(contexts, encoder, device, progress) if neural or encoder else contexts

    words = {word: sample._replace(contexts=prepared(sample.contexts)) for word, sample in words.items()}
    if corpus is None:
        design = held_out_quarter(words, clusters, resplit)
    else:
        known = (
            read_labels(labels, corpus=corpus, wordnet=opened.name, home=home)
            if labels
            else Labels(home).of()
        )
        excluded = [excluded_contexts(as_paths(exclude), opened)] if exclude else []
        design = on_a_corpus(words, clusters, Corpora(home).open(corpus), known, excluded, opened, prepared)
    return run_experiment(opened, words, wanted, design, seeds, folds, progress)
