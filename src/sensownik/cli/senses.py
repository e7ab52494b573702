"""`sensownik senses`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from sensownik.api import open_wordnet
from sensownik.cli.terminal import WordnetOption, show, show_notice, showing_progress
from sensownik.errors import SensownikError
from sensownik.wordnet import Sense, Wordnet, describe
from sensownik.wordnet.store import POS_NAMES

_SHORT_LIST = 8


def senses(
    lemma: Annotated[list[str], typer.Argument(help="A word or multiword unit, such as zamek.")],
    wordnet: WordnetOption = None,
    pos: Annotated[str | None, typer.Option(help="Only this part of speech: n, v, a or r.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Do not shorten long lists.")] = False,
) -> None:
    """Describe each sense of a word."""
    with showing_progress() as progress:
        opened = open_wordnet(wordnet, progress=progress)
    show_notice(opened)
    word = " ".join(lemma)
    found = _look_up(opened, word, pos)
    if not found:
        raise SensownikError(
            f"The wordnet {opened.name} has no {POS_NAMES.get(pos or '', 'word')} {word!r}. "
            "Check the spelling, or try another wordnet: sensownik wordnet list"
        )
    print(f"# wordnet: {opened.name}")
    for sense in found:
        show("", *described(opened, sense, None if everything else _SHORT_LIST))


def _look_up(wordnet: Wordnet, word: str, pos: str | None) -> list[Sense]:
    """As typed, then in another letter case, then as an inflected form."""
    for spelling in (word, word.lower(), word.title(), word.upper()):
        if found := wordnet.senses(spelling, pos):
            return found
    from sensownik.text import language_for

    return [sense for lemma in language_for(wordnet).lemmas(word) for sense in wordnet.senses(lemma, pos)]


def described(wordnet: Wordnet, sense: Sense, limit: int | None = _SHORT_LIST) -> Iterator[str]:
    description = describe(wordnet, sense)
    facts = (POS_NAMES[sense.pos], description.domain, description.register, f"synset {sense.synset}")
    yield f"{sense.name}  ({', '.join(filter(None, facts))})"
    if description.gloss:
        yield f"  {description.gloss}"
    yield from (f"  example: {example}" for example in description.examples[:limit])
    if sense.concepts:
        yield f"  SUMO: {', '.join(sense.concepts)}"
    if description.hypernyms:
        yield f"  is a: {' < '.join(description.hypernyms)}"
    yield from (f"  English: {text}" for text in description.english[:limit])
    lists = {"synonyms": description.synonyms, "kinds": description.hyponyms, **description.relations}
    for label, items in lists.items():
        if shown := items[:limit]:
            yield f"  {label}: {'; '.join(shown)}" + (
                f" (+{len(items) - len(shown)})" if shown != items else ""
            )
    if description.url:
        yield f"  {description.url}"
