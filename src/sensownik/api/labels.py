"""Labels on their way in, out, and on to another wordnet."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from sensownik.api.tagging import open_wordnet
from sensownik.contexts import Context
from sensownik.corpus import Corpora
from sensownik.errors import SensownikError
from sensownik.files import File, plain_name, replacing
from sensownik.formats.inputs import check_encoding, display_name
from sensownik.home import Home
from sensownik.induction.options import MAX_CONTEXTS
from sensownik.labels import Label, Labels, Verdict, exchange, mapping
from sensownik.wordnet.names import Word


def export_labels(
    path: File,
    *lemmas: str,
    by: str | None = None,
    text: bool = True,
    replace: bool = False,
    home: Home = None,
) -> int:
    """Write the labels of some words or of all, with commas if `path` ends in .csv. Returns how many."""
    path, labels = Path(path), Labels(home).select(lemmas, by)
    if path.is_file() and not replace:  # it may hold the only copy of someone's labels
        raise SensownikError(f"{path} is there already. Choose another name, or pass --replace.")
    table = exchange.as_table(labels, "," if plain_name(path).suffix.lower() == ".csv" else "\t", text)
    with replacing(path) as file:
        file.write(table.encode("utf-8-sig"))  # without the mark, Excel garbles Polish letters
    return len(labels)


def read_labels(
    path: File,
    *,
    corpus: str | None = None,
    wordnet: str | None = None,
    author: str | None = None,
    encoding: str = "utf-8",
    home: Home = None,
) -> list[Label]:
    """The labels of a table. Those that come without their text get it from `corpus`."""
    check_encoding(encoding)
    opened = open_wordnet(wordnet, home=home)

    @cache
    def uses(word: Word) -> Callable[[str], Context | None]:
        from sensownik.induction.gather import from_corpus

        contexts = from_corpus(word, Corpora(home).open(corpus), opened, most=MAX_CONTEXTS).contexts
        rows = {key: row for row, key in reversed(list(enumerate(contexts.keys)))}
        return lambda key: contexts[rows[key]] if key in rows else None

    return exchange.read_table(Path(path), opened, author, lambda word, key: uses(word)(key), encoding)


def import_labels(
    path: File,
    *,
    corpus: str | None = None,
    wordnet: str | None = None,
    author: str | None = None,
    encoding: str = "utf-8",
    home: Home = None,
) -> exchange.Imported:
    """Add all of `read_labels` as one change, or on an error none."""
    labels = read_labels(path, corpus=corpus, wordnet=wordnet, author=author, encoding=encoding, home=home)
    return exchange.merge(Labels(home), labels, author, display_name(Path(path).name))


def map_labels(
    senses: Mapping[str, str],
    *lemmas: str,
    wordnet: str | None = None,
    own: bool = False,
    ask: Callable[[mapping.Move], Verdict | None] = lambda _: None,
    author: str | None = None,
    home: Home = None,
) -> list[tuple[mapping.Move, Verdict]]:
    """Move labels on to `wordnet`, as one change. `senses` has the new sense of each old one, by name.

    A sense that kept its ids needs no entry. Any other goes to `ask`, and with no answer nothing moves.
    """
    opened, store = open_wordnet(wordnet, home=home), Labels(home)
    moves = mapping.moves(store.select(lemmas), opened, store.wordnets())
    targets = list(mapping.decide(moves, senses, own, ask, opened))
    mapping.apply(store, targets, opened, author)
    return targets
