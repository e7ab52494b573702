"""What the tagger makes of a word's clusters: its suggestions, and what training has changed."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensownik.contexts import Context, Contexts
from sensownik.disambiguation import Tagger
from sensownik.disambiguation.taught import BY_MODEL
from sensownik.induction.clustering import Clustering
from sensownik.induction.oracles import VOTERS
from sensownik.lexicography.uses import Decision, tagged
from sensownik.progress import Progress
from sensownik.wordnet import Sense
from sensownik.wordnet.names import Word

_COMPARED = 2000  # contexts
_SHOWN = 3


class Suggestion(NamedTuple):
    sense: Sense
    votes: int
    voters: int


def suggestions(
    word: Word, clustering: Clustering, tagger: Tagger, progress: Progress
) -> list[Suggestion | None]:
    """For each cluster, the commonest sense among its first examples. None of this is stored."""
    voters = [rows[:VOTERS] for rows in clustering.members]
    decisions = iter(tagged(clustering.contexts.take(np.concatenate(voters)), tagger, progress))
    found = []
    for rows in voters:
        senses = [next(decisions).sense for _ in rows]
        votes = Counter(sense for sense in senses if sense and (sense.lemma, sense.pos) == word[:2])
        found.append(Suggestion(*votes.most_common(1)[0], len(rows)) if votes else None)
    return found


class Shift(NamedTuple):
    before: Sense | None
    after: Sense | None
    uses: int
    examples: list[Context]


class Changes(NamedTuple):
    compared: int
    taught: int
    """How many of those uses the word model now decides."""
    shifts: list[Shift]

    @property
    def changed(self) -> int:
        return sum(shift.uses for shift in self.shifts)


def probe(clustering: Clustering) -> Contexts:
    """The uses on which two taggers are compared, the best examples first."""
    rows = np.random.default_rng(0).permutation(len(clustering.merit))[:_COMPARED]
    return clustering.contexts.take(rows[np.argsort(-clustering.merit[rows], kind="stable")])


def changes(contexts: Contexts, before: Sequence[Decision], after: Sequence[Decision]) -> Changes:
    moved: dict[tuple[Sense | None, Sense | None], list[int]] = {}
    for row, (old, new) in enumerate(zip(before, after, strict=True)):
        if old.sense != new.sense:
            moved.setdefault((old.sense, new.sense), []).append(row)
    shifts = [
        Shift(*pair, len(rows), list(map(contexts.quotation, rows[:_SHOWN]))) for pair, rows in moved.items()
    ]
    taught = sum(each.by == BY_MODEL for each in after)
    return Changes(len(contexts), taught, sorted(shifts, key=lambda shift: -shift.uses))
