"""The sense of each use of a word: the tagger's, unless a person has labelled the use."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sensownik.contexts import Contexts
from sensownik.disambiguation import Tagger
from sensownik.labels import OUTLIER, SKIP, Label, Labels
from sensownik.labels.agreement import outcome
from sensownik.progress import Progress, silent
from sensownik.wordnet import Sense, Wordnet

BY_LABEL = "label"
_BLOCK = 500  # contexts


class Decision(NamedTuple):
    sense: Sense | None = None
    """None for an outlier, a word that the wordnet lacks, and a lesser word of a multiword unit."""
    confidence: float | None = None
    by: str | None = None


def tagged(contexts: Contexts, tagger: Tagger, progress: Progress = silent) -> list[Decision]:
    tagger, found = tagger.reporting(False, tagger.settings.min_confidence), []
    for first in range(0, len(contexts), _BLOCK):
        progress("Tagging", first / len(contexts))
        sentences = contexts.take(range(first, min(first + _BLOCK, len(contexts)))).sentences()
        for own in (sentence.choices for sentence in tagger.tag(sentences) if sentence.targets):
            by = own.by[own.positions[0]] if own.by and own.senses else tagger.settings.method
            found.append(Decision(own.senses[0], own.confidences[0], by) if own.senses else Decision())
    return found


def labelled(labels: Iterable[Label], wordnet: Wordnet, author: str) -> dict[str, Decision]:
    """What people's labels say, by the contexts' keys. Where they disagree, `author` sees their own."""
    decided, disputed = outcome(each for each in labels if not each.automatic and each.verdict != SKIP)
    found = {}
    for label in (*decided, *(each for own in disputed for each in own if each.author == author)):
        sense = label.sense.resolve(label.word, wordnet) if label.sense else None
        if sense or label.verdict == OUTLIER:
            found[label.context.key] = Decision(sense, 1.0 if sense else None, BY_LABEL)
    return found


def corrected(
    decisions: Sequence[Decision], keys: Sequence[str], labels: Labels, wordnet: Wordnet, author: str
) -> list[Decision]:
    known = labelled(labels.at(keys), wordnet, author)
    return [known.get(key, decision) for key, decision in zip(keys, decisions, strict=True)]
