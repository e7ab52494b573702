"""The work on a word's dictionary entry."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sensownik.contexts import Context
from sensownik.errors import ConflictError, SensownikError
from sensownik.files import File, plain_name, replacing
from sensownik.home import Home
from sensownik.induction.study import Study
from sensownik.labels import Labels
from sensownik.labels.label import tidy
from sensownik.labels.notebook import Note, Notebook, Notes
from sensownik.lexicography.article import Article, Survey, fill, outline
from sensownik.lexicography.exports import exporter
from sensownik.lexicography.uses import corrected
from sensownik.wordnet import Sense
from sensownik.wordnet.names import SenseName

MAX_DEFINITION = 5000  # characters
MAX_EXAMPLES = 200  # of a sense


class Entry:
    """Made by `sensownik.entry`. Each edit is committed at once. A sense may be given by its name or id."""

    def __init__(self, study: Study, survey: Callable[[], Survey | None], home: Home) -> None:
        self.word, self.wordnet = study.word, study.wordnet
        self._study, self._survey = study, survey
        self._notebook, self._labels = Notebook(home), Labels(home)

    def __repr__(self) -> str:
        return f"Entry({self.word.lemma!r}, {self.word.pos!r}, {self.wordnet.name!r})"

    def article(self) -> Article:
        """The entry as it stands, with frequencies, collocates and examples if there is a corpus."""
        found = self._survey()
        article = outline(self.word, self.wordnet, self._study.senses(), self._notebook.of(self.word))
        if found:
            keys = found.extractor.contexts.keys
            fill(
                article,
                found,
                corrected(found.decisions, keys, self._labels, self.wordnet, self._study.author),
            )
        return article

    def export(self, path: File, format: str | None = None) -> None:
        """As `json`, `csv` or `tei`. By default the suffix decides, and .xml is TEI."""
        write = exporter(format or plain_name(Path(path)).suffix[1:]).write
        content = write(self.article())
        with replacing(Path(path)) as file:
            file.write(content)

    def define(self, sense: Sense | str, definition: str, *, replaces: str | None = None) -> None:
        """If `replaces` is given and is not the present definition, that is a `ConflictError`."""
        definition = _checked(definition)
        with self._note(sense) as (note, _):
            if replaces is not None and note.definition not in (tidy(replaces), definition):
                raise ConflictError(
                    f"The definition has been changed elsewhere, and was kept: “{note.definition}”. "
                    "Save again to replace it.",
                    note.definition,
                )
            note.definition = definition

    def pick(self, sense: Sense | str, example: Context) -> None:
        """An example belongs to one sense, so picking it again moves it. It does not become a label."""
        with self._note(sense) as (note, notes):
            _drop(notes, example.key)
            if len(note.examples) >= MAX_EXAMPLES:
                raise SensownikError(f"A sense has at most {MAX_EXAMPLES} examples. Remove one first.")
            note.examples.append(example)

    def unpick(self, example: Context | str) -> None:
        """By the example or its key."""
        with self._notebook.editing(self.word, self._study.author) as notes:
            _drop(notes, example if isinstance(example, str) else example.key)

    def add_sense(self, name: str, definition: str = "") -> Sense:
        """A sense that the wordnet lacks. Labels can then name it."""
        taken = any(
            each.is_own and each.name.casefold() == tidy(name).casefold() for each in self._study.senses()
        )
        sense = self._study.new_sense(name, _checked(definition))
        with self._notebook.editing(self.word, self._study.author) as notes:
            if taken or (named := SenseName.of(sense, self.wordnet)).identity in notes:
                raise SensownikError(f"There is a sense named {sense.name} already. Choose another name.")
            notes.on(named)
        return sense

    def remove_sense(self, sense: Sense | str) -> None:
        """One of your own that no label names."""
        with self._note(sense) as (note, notes):
            key = note.sense.identity
            if not note.sense.is_own or any(label.meaning == key for label in self._study.labels()):
                raise SensownikError(
                    f"{note.sense.name} is the wordnet's, or has labels. Merge it into another sense instead."
                )
            del notes[key]
            _redirect(notes, note.sense, None)

    def merge(self, sense: Sense | SenseName | str, into: Sense | str) -> None:
        """Show two senses as one in the entry. Labels and tags keep them apart, so it can be undone."""
        target = self._name(into)
        with self._note(sense) as (note, notes):
            if (further := notes.on(target).into) and further.resolve(self.word, self.wordnet):
                target = further
            if target.identity == note.sense.identity:
                raise SensownikError("A sense cannot be merged into itself. Choose another.")
            note.into, notes.on(target).into = target, None
            _redirect(notes, note.sense, target)

    def separate(self, sense: Sense | SenseName | str) -> None:
        """Undo a merge."""
        with self._note(sense) as (note, _):
            note.into = None

    def _name(self, sense: Sense | SenseName | str) -> SenseName:
        if isinstance(sense, SenseName):
            return sense
        return SenseName.of(self._study.sense(sense), self.wordnet)

    @contextmanager
    def _note(self, sense: Sense | SenseName | str) -> Iterator[tuple[Note, Notes]]:
        name = self._name(sense)
        with self._notebook.editing(self.word, self._study.author) as notes:
            yield notes.on(name), notes


def _checked(definition: str) -> str:
    if len(definition) > MAX_DEFINITION or re.search("[\ud800-\udfff]", definition):
        raise SensownikError(
            f"A definition is plain text of at most {MAX_DEFINITION:,} characters. Shorten it."
        )
    return tidy(definition)


def _drop(notes: Notes, key: str) -> None:
    for note in notes.values():
        note.examples = [each for each in note.examples if each.key != key]


def _redirect(notes: Notes, old: SenseName, new: SenseName | None) -> None:
    for note in notes.values():
        if note.into and note.into.identity == old.identity:
            note.into = new
