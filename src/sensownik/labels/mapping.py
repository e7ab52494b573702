"""Moves labels on to another wordnet. Only a sense that kept its ids moves without the user's say."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sensownik.errors import SensownikError
from sensownik.labels.label import SKIP, Label, Verdict, read_verdict, tidy
from sensownik.labels.store import Labels
from sensownik.wordnet import Sense, Wordnet, describe
from sensownik.wordnet.names import SenseName, Word

_STEM = 5  # letters, which serves for a lemma in a comparison of glosses


class Move(NamedTuple):
    """A sense that labels name and the wordnet lacks."""

    word: Word
    old: SenseName
    labels: int
    same: Sense | None
    """The sense with the same unit id and synset id."""
    suggestion: Sense | None
    """The sense whose description is most like the old one's."""


def require_mapped(labels: Iterable[Label], wordnet: Wordnet) -> None:
    if foreign := [label for label in labels if label.is_foreign(wordnet)]:
        raise SensownikError(
            f"{len(foreign):,} label(s) of {foreign[0].word} name senses that the wordnet "
            f"{wordnet.name} lacks, such as {foreign[0].verdict}. Run: sensownik labels map"
        )


def moves(
    labels: Iterable[Label], wordnet: Wordnet, old_wordnet: Callable[[str], Wordnet | None]
) -> list[Move]:
    """One for each sense that the wordnet lacks, the user's own included."""
    names: dict[tuple[Word, tuple[str, ...]], SenseName] = {}
    counts: Counter[tuple[Word, tuple[str, ...]]] = Counter()
    for label in labels:
        if label.word.language != wordnet.info["language"]:
            continue
        if label.sense and (label.sense.is_own or label.is_foreign(wordnet)):
            names[label.word, label.meaning] = label.sense
            counts[label.word, label.meaning] += 1
    return [
        Move(word, old, counts[word, key], old.twin(word, wordnet), _closest(word, old, wordnet, old_wordnet))
        for (word, key), old in sorted(names.items())
    ]


def decide(
    moves: Sequence[Move],
    given: Mapping[str, str],
    own: bool,
    ask: Callable[[Move], Verdict | None],
    wordnet: Wordnet,
) -> Iterator[tuple[Move, Verdict]]:
    """Each move's target: as `given`, the same sense, or what `ask` says. Own senses stay, unless `own`.

    Where old senses share a name, `given` tells them apart as `zamek-1 of starter` or `zamek-1 (n)`.
    """
    chosen: dict[Move, Verdict] = {}
    for old, new in given.items():
        named = [move for move in moves if tidy(old).casefold() in _names(move)]
        if len(named) != 1:
            known = ", ".join(f"{move.old} ({move.word.pos})" for move in named or moves) or "none"
            raise SensownikError(f"{old!r} names {len(named)} of the senses to map. Choose from: {known}.")
        chosen[named[0]] = target(named[0], new, wordnet)
    for move in moves:
        if move in chosen:
            yield move, chosen[move]
        elif move.same:
            yield move, SenseName.of(move.same, wordnet)
        elif own or not move.old.is_own:
            if (verdict := ask(move)) is None:
                raise SensownikError(
                    f"Nothing was mapped, as {move.old} has no new sense. Answer for every sense, or give it "
                    f"as in --set {move.old.name}={move.suggestion or 'own'}"
                )
            yield move, verdict


def _names(move: Move) -> set[str]:
    names = (move.old.name.casefold(), str(move.old).casefold())
    return {*names, *(f"{name} ({move.word.pos})" for name in names)}


def target(move: Move, answer: str, wordnet: Wordnet) -> Verdict:
    """A sense of `wordnet`, `own` to keep the old one as the user's, or `drop` to set its labels aside."""
    if answer.lower() == "drop":
        return SKIP
    if answer.lower() == "own":  # under its bare name, it would be taken for the new wordnet's
        return (
            move.old
            if move.old.is_own
            else SenseName.own(f"{move.old.name}-{move.old.wordnet}", move.old.gloss)
        )
    return read_verdict(answer, move.word, wordnet.senses(move.word.lemma, move.word.pos), wordnet)


def apply(
    store: Labels, targets: Iterable[tuple[Move, Verdict]], wordnet: Wordnet, author: str | None
) -> None:
    """One change, in which each label keeps its author and time."""
    by_sense: dict[tuple[Word, tuple[str, ...]], Verdict] = {
        (move.word, move.old.identity): target for move, target in targets if target != move.old
    }

    def moved(labels: list[Label]) -> list[Label]:
        return [
            replace(label, verdict=by_sense[key])
            for label in labels
            if (key := (label.word, label.meaning)) in by_sense
        ]

    store.revise(moved, author, lambda count: f"mapped {count:,} label(s) to {wordnet.name}")


def _closest(
    word: Word, old: SenseName, wordnet: Wordnet, old_wordnet: Callable[[str], Wordnet | None]
) -> Sense | None:
    stems = _stems(f"{old.gloss} {old.name}")
    if (source := old_wordnet(old.wordnet)) and (sense := old.resolve(word, source)):
        stems |= _described(source, sense)
    candidates = {sense: _described(wordnet, sense) for sense in wordnet.senses(word.lemma, word.pos)}
    spread = Counter(stem for own in candidates.values() for stem in own)
    stems -= _stems(word.lemma)
    scores = {sense: sum(spread[stem] ** -2 for stem in own & stems) for sense, own in candidates.items()}
    best = max(scores.values(), default=0)
    winners = [sense for sense, score in scores.items() if score == best]
    return winners[0] if best and len(winners) == 1 else None


def _described(wordnet: Wordnet, sense: Sense) -> set[str]:
    own = describe(wordnet, sense)
    return _stems(" ".join([own.gloss, *own.synonyms, *own.hypernyms[:2], *own.hyponyms]))


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in re.findall(r"[^\W\d_]{4,}", text.lower())}
