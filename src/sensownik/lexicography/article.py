"""A word's entry as it is shown and exported: its notes, joined with what a corpus says of each sense."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array
from sensownik.contexts import Context
from sensownik.corpus import Corpus
from sensownik.disambiguation import Tagger
from sensownik.induction.examples import example_quality, sense_collocates
from sensownik.induction.gather import from_corpus, in_tables
from sensownik.labels.notebook import Note, Notes
from sensownik.lexicography.uses import BY_LABEL, Decision, tagged
from sensownik.progress import Progress
from sensownik.wordmodels.classes import Classes
from sensownik.wordmodels.features import Extractor
from sensownik.wordnet import Sense, Wordnet
from sensownik.wordnet.names import SenseName, Word

MAX_USES = 5000
_CANDIDATES = 15
_COLLOCATES = 12


class Survey(NamedTuple):
    """A word's uses in a corpus, or a sample of them, with the tagger's senses."""

    corpus: str
    found: int
    extractor: Extractor
    decisions: list[Decision]
    quality: Array


def survey(word: Word, corpus: Corpus, tagger: Tagger, progress: Progress) -> Survey:
    progress(f"Gathering the uses of {word.lemma}", None)
    gathered = from_corpus(word, corpus, tagger.wordnet, most=MAX_USES)
    contexts = gathered.contexts
    extractor = Extractor(contexts, Classes(tagger.wordnet))
    quality = example_quality(extractor) * ~in_tables(contexts) if len(contexts) else np.empty(0)
    return Survey(corpus.name, gathered.found, extractor, tagged(contexts, tagger, progress), quality)


@dataclass
class Section:
    """One sense, with those that were merged into it."""

    sense: Sense
    definition: str
    """The lexicographer's. Empty if none has been written."""
    merged: list[Note] = field(default_factory=list)
    picked: list[Context] = field(default_factory=list)
    uses: int = 0
    share: float = 0
    labelled: int = 0
    """How many of the uses that were looked at have a person's label. The tagger decided the rest."""
    collocates: list[str] = field(default_factory=list)
    candidates: list[Context] = field(default_factory=list)
    """The best examples that have not been picked."""


@dataclass
class Article:
    word: Word
    wordnet: Wordnet
    sections: list[Section]
    stranded: list[Note]
    """Notes on senses that this wordnet lacks. Merging moves them."""
    corpus: str | None = None
    uses: int = 0
    looked_at: int = 0
    """If it is less than `uses`, the sections' `uses` are estimates."""
    other: int = 0
    """Uses with none of the senses: outliers, and parts of multiword units."""


def outline(word: Word, wordnet: Wordnet, senses: Sequence[Sense], notes: Notes) -> Article:
    """The entry with nothing from a corpus."""
    sections = {}
    for sense in senses:
        note = notes.get(identity(sense))
        sections[identity(sense)] = Section(
            sense, note.definition if note else sense.definition, [], [*note.examples] if note else []
        )
    stranded = []
    for key, note in notes.items():
        if note.into and note.into.identity in sections:
            section = sections[note.into.identity]
            section.merged.append(note)
            section.picked += note.examples
            sections.pop(key, None)
        elif key not in sections and (note.definition or note.examples):
            stranded.append(note)
    return Article(word, wordnet, list(sections.values()), stranded)


def fill(article: Article, found: Survey, decisions: Sequence[Decision]) -> None:
    """Adds frequencies, collocates and examples. `decisions` are the survey's, corrected by the labels."""
    article.corpus, article.uses, article.looked_at = found.corpus, found.found, len(decisions)
    if not decisions:
        return
    sections, contexts = article.sections, found.extractor.contexts
    places = {key: at for at, each in enumerate(sections) for key in _identities(each)}
    groups = np.array(
        [
            places.get(identity(each.sense), len(sections)) if each.sense else len(sections)
            for each in decisions
        ]
    )
    sure = np.array([each.by == BY_LABEL for each in decisions])
    merits = found.quality * (np.array([each.confidence or 0 for each in decisions]) ** 2 + sure)
    order, words = np.argsort(-merits, kind="stable"), sense_collocates(found.extractor, groups, _COLLOCATES)
    taken = {each.key for section in sections for each in section.picked}
    for at, section in enumerate(sections):
        if len(rows := order[groups[order] == at]):
            section.share, section.labelled = len(rows) / len(groups), int(sure[rows].sum())
            section.uses, section.collocates = round(section.share * found.found), words[at]
            best = {each.key: each for each in map(contexts.quotation, rows[: 2 * _CANDIDATES].tolist())}
            section.candidates = list(
                islice((each for key, each in best.items() if key not in taken), _CANDIDATES)
            )
    article.other = round(float((groups == len(sections)).mean()) * found.found)


def identity(sense: Sense) -> tuple[str, ...]:
    return SenseName(sense.wordnet, sense.id, sense.synset, sense.name).identity


def _identities(section: Section) -> Iterable[tuple[str, ...]]:
    return identity(section.sense), *(note.sense.identity for note in section.merged)
