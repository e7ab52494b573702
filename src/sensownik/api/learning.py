"""Teaching `blend` and `neural`: word vectors, a corpus with no labels, and gold labels."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sensownik.api.tagging import open_wordnet
from sensownik.corpus import Corpora
from sensownik.corpus.metadata import Wanted
from sensownik.errors import SensownikError
from sensownik.files import File, Files, as_paths
from sensownik.home import Home
from sensownik.progress import Progress, silent
from sensownik.settings import make_settings

if TYPE_CHECKING:
    from sensownik.learning.gold import Fitted


@dataclass(frozen=True)
class Learned:
    corpus: str
    words: int
    """The tokens that the wordnet has an entry for."""
    known: int
    """The entries that were common enough to get a vector."""


def add_vectors(
    wordnet: str | None = None, *, encoder: File | None = None, home: Home = None, progress: Progress = silent
) -> None:
    """Give a wordnet the word vectors that `blend` does best with. The encoder is a hub name or a folder."""
    from sensownik.learning.vectors import store_vectors, vector_encoder

    opened = open_wordnet(wordnet, home=home, progress=progress)
    store_vectors(opened, vector_encoder(encoder, progress), progress)


def learn(
    corpus: str | None = None,
    *,
    wordnet: str | None = None,
    source: Wanted = (),
    where: Mapping[str, Wanted] | None = None,
    exclude: Files = (),
    home: Home = None,
    progress: Progress = silent,
) -> Learned:
    """Learn sense priors and context evidence from a stored corpus, in place of any learnt before.

    `exclude` are gold files whose text is left out.
    """
    from sensownik.evaluation.unseen import Unseen
    from sensownik.learning.corpus import corpus_space, count
    from sensownik.wordnet.learnt import CORPUS, Learnt

    opened, stored = open_wordnet(wordnet, home=home, progress=progress), Corpora(home).open(corpus)
    stored.require_language(opened)
    counted = count(stored.parts(source, where), opened, Unseen(as_paths(exclude), opened), progress)
    space = corpus_space(opened, counted, stored.name, progress)
    Learnt(opened).save(CORPUS, space)
    return Learned(stored.name, space.header["words"], space.header["known"])


def fit(
    *gold: File,
    wordnet: str | None = None,
    keys: Files = (),
    sense_map: File | None = None,
    encoding: str = "utf-8",
    home: Home = None,
    progress: Progress = silent,
    **settings: Any,
) -> "Fitted":
    """Fit `blend`, or `method="neural"`, to gold files, in place of any fit before. See docs/blend.md."""
    from sensownik.evaluation import read_gold
    from sensownik.learning.gold import store_fit

    chosen = replace(make_settings(**settings), adapted=True, explain=False)
    if not chosen.blends:
        raise SensownikError(f"{chosen.method} has nothing to fit. Use --method blend or neural.")
    opened, paths = open_wordnet(wordnet, home=home, progress=progress), as_paths(gold)
    progress("Reading the gold", None)
    renaming = Path(sense_map) if sense_map else None
    read = read_gold(paths, opened, keys=as_paths(keys), sense_map=renaming, encoding=encoding)
    return store_fit(read, ", ".join(path.resolve().name for path in paths[:3]), opened, chosen, progress)


def forget(kind: str, *, wordnet: str | None = None, home: Home = None) -> None:
    """Delete a wordnet's `vectors`, its learnt `corpus`, or its fit of `blend` or `neural`."""
    from sensownik.wordnet.learnt import COMMANDS, Learnt

    if kind not in COMMANDS:
        raise SensownikError(f"There is no {kind!r} to forget. Use {', '.join(COMMANDS)}.")
    Learnt(open_wordnet(wordnet, home=home)).remove(kind)
