"""What a person chooses from: the senses with their keys, and a card for each cluster."""

from itertools import islice
from typing import NamedTuple

from sensownik.contexts import Context
from sensownik.home import Home
from sensownik.induction.results import Cluster
from sensownik.induction.study import Study
from sensownik.labels import SKIP, Label
from sensownik.labels.notebook import Notebook
from sensownik.lexicography.article import identity
from sensownik.lexicography.teaching import Suggestion
from sensownik.wordnet import Sense

_LETTERS = "abcdefghilpqrtvwyzABCDEFGHIJKLMNOPQSUVWXYZ"  # the others are commands


class Option(NamedTuple):
    sense: Sense
    key: str
    definition: str
    """The lexicographer's."""


def palette(study: Study, home: Home) -> list[Option]:
    """A sense numbered up to 10 has that digit for its key, and the others get letters while those last."""
    notes, letters = Notebook(home).of(study.word), iter(_LETTERS)
    digits = {number: str(number % 10) for number in range(1, 11)}
    return [
        Option(
            sense,
            digits.pop(sense.number, "") or next(letters, ""),
            note.definition if (note := notes.get(identity(sense))) else "",
        )
        for sense in study.senses()
    ]


class Card(NamedTuple):
    """Other people's answers are not on it, so that a second opinion is one's own."""

    cluster: Cluster
    suggestion: Suggestion | None
    examples: list[tuple[Context, Label | None]]
    answers: list[Label]
    skipped: bool
    others: int


def card_of(cluster: Cluster, suggestion: Suggestion | None, study: Study, shown: int) -> Card:
    author = study.author
    given = [each for each in cluster.labels if each.verdict != SKIP]
    own = [each for each in given if each.author == author]
    examples = list(islice(cluster.questions(author), max(shown, len(own)))) or [cluster.example]
    return Card(
        cluster,
        suggestion,
        [(each, cluster.label_of(author, each)) for each in examples],
        list({each.meaning: each for each in own}.values()),
        any((each.author, each.verdict) == (author, SKIP) for each in cluster.labels),
        len(given) - len(own),
    )
