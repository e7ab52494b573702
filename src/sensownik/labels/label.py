"""One author's answer on one context."""

import getpass
import os
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache

from sensownik.contexts import Context, letters
from sensownik.errors import SensownikError
from sensownik.wordnet import Sense, Wordnet, find_senses
from sensownik.wordnet.names import SenseName, Word

OUTLIER, SKIP = "outlier", "skip"
Verdict = SenseName | str
"""A sense, `OUTLIER` or `SKIP`."""
MAX_NAME = 100


def stamp(time: datetime | None = None) -> str:
    """In UTC, in a form that sorts, and that a spreadsheet leaves alone."""
    return (time or datetime.now(UTC)).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


@dataclass(frozen=True)
class Label:
    word: Word
    context: Context
    verdict: Verdict
    author: str
    automatic: bool = False
    """The tagger gave it, so any other label of the context counts before it."""
    settles: bool = False
    """It overrules the labels of the context that were made before it."""
    made: str = field(default_factory=stamp)

    def __post_init__(self) -> None:
        if not letters(self.context.word):
            raise SensownikError(
                f"The word of a context is {self.context.word!r}. Give the form that is used."
            )

    @property
    def sense(self) -> SenseName | None:
        return self.verdict if isinstance(self.verdict, SenseName) else None

    @property
    def name(self) -> str:
        return self.sense.name if self.sense else str(self.verdict)

    @property
    def meaning(self) -> tuple[str, ...]:
        """Equal for labels that agree."""
        return (self.verdict,) if isinstance(self.verdict, str) else self.verdict.identity

    @property
    def slot(self) -> tuple[Word, str, str, bool]:
        """A later label takes the place of one with the same."""
        return self.word, self.context.key, self.author, self.settles

    def shown_in(self, wordnet: Wordnet) -> str:
        """A bare name would be taken for a sense of `wordnet`, so another's says whose it is."""
        return str(self.verdict) if self.is_foreign(wordnet) else self.name

    def is_foreign(self, wordnet: Wordnet) -> bool:
        """It names a sense of another wordnet, or one that this wordnet has lost."""
        return self.sense is not None and self.sense.resolve(self.word, wordnet) is None


def renumbered(labels: Iterable[Label], wordnet_named: Callable[[str], Wordnet | None]) -> list[Label]:
    """With the names that their senses have now, as a rebuilt wordnet may number them anew."""

    @cache
    def current(word: Word, name: SenseName) -> SenseName:
        sense = (wordnet := wordnet_named(name.wordnet)) and name.resolve(word, wordnet)
        return name._replace(name=sense.name) if sense else name

    named = ((each, each.sense and current(each.word, each.sense)) for each in labels)
    return [replace(each, verdict=name) if name and name != each.sense else each for each, name in named]


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def author_name(author: str | None) -> str:
    """As given, or from `SENSOWNIK_AUTHOR`, or the login name."""
    try:
        name = author or os.environ.get("SENSOWNIK_AUTHOR") or getpass.getuser()
    except (KeyError, OSError):
        name = ""
    if not tidy(name).isprintable() or not 0 < len(tidy(name)) <= MAX_NAME:
        raise SensownikError(
            f"{name!r} cannot name an author. Give 1 to {MAX_NAME} plain characters with --author."
        )
    return tidy(name)


def wordnet_sense(reference: str, word: Word, wordnet: Wordnet) -> Sense | None:
    """The sense of the word that a name, a synset id or a sense key stands for."""
    own = wordnet.senses(word.lemma, word.pos)
    synsets = {sense.synset for sense in find_senses(wordnet, reference, word.lemma, word.pos)}
    return next((sense for sense in own if sense.synset in synsets), None)


def new_sense(name: str, definition: str, word: Word, wordnet: Wordnet) -> SenseName:
    """A sense that the wordnet lacks. Its name must not be open to another reading."""
    name = tidy(name)
    if not name.isprintable() or not 0 < len(name) <= MAX_NAME:
        raise SensownikError(f"Give the new sense a name of 1 to {MAX_NAME} characters.")
    if (
        len(name) < 2
        or name.lower() in (OUTLIER, SKIP)
        or name.lower().removeprefix(f"{word.lemma.lower()}-").isdecimal()
    ):
        raise SensownikError(f"{name!r} cannot name a new sense. Use a word, as in {word.lemma}-sport.")
    if wordnet_sense(name, word, wordnet):
        raise SensownikError(f"{name!r} is a sense of {wordnet.name} already. Choose another name.")
    return SenseName.own(name, tidy(definition))


def known_senses(
    word: Word, labels: Iterable[Label], wordnet: Wordnet, added: Sequence[SenseName]
) -> list[Sense]:
    """The wordnet's senses of the word, those `added` in its entry, and then the own senses of its labels."""
    named = [*added, *(each.sense for each in labels if each.sense and each.sense.is_own), *added]
    own = {each.name: each.as_own(word) for each in named}
    return wordnet.senses(word.lemma, word.pos) + list(own.values())


def read_sense(answer: Sense | str, word: Word, senses: Sequence[Sense], wordnet: Wordnet) -> Sense:
    """The one of `senses` that a user means by its name, number or id. A new own sense passes too."""
    if isinstance(answer, Sense):
        sense = (
            answer if answer in senses or (answer.is_own and (answer.lemma, answer.pos) == word[:2]) else None
        )
    else:
        typed = tidy(str(answer)).casefold()
        named = (each for each in senses if typed in (each.name.casefold(), str(each.number or each.name)))
        sense = next(named, None) or wordnet_sense(str(answer), word, wordnet)
    if sense is None:
        raise SensownikError(
            f"{str(answer)!r} is no sense of {word} in {wordnet.name}. "
            f"It has {', '.join(map(str, senses)) or 'none'}. Choose one, or name a new sense."
        )
    return sense


def read_verdict(answer: Sense | str, word: Word, senses: Sequence[Sense], wordnet: Wordnet) -> Verdict:
    """The same, or outlier or skip, which their first letters stand for."""
    special = (
        each
        for each in (OUTLIER, SKIP)
        if isinstance(answer, str) and answer.strip().lower() in (each, each[0])
    )
    return next(special, None) or SenseName.of(read_sense(answer, word, senses, wordnet), wordnet)
