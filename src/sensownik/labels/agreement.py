"""What several authors' labels add up to, and how far two sets of labels agree."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from sensownik.labels.label import SKIP, Label, Verdict, author_name


class Outcome(NamedTuple):
    decided: list[Label]
    """One label for each context on which those that count agree."""
    disputed: list[list[Label]]
    """The labels of each other context."""


def outcome(labels: Iterable[Label]) -> Outcome:
    contexts: dict[Hashable, list[Label]] = {}
    for label in sorted(labels, key=attrgetter("made")):
        own = contexts.setdefault((label.word, label.context.key), [])
        if label.verdict != SKIP:
            own[:] = [*(each for each in own if not label.settles and each.author != label.author), label]
    result = Outcome([], [])
    for own in filter(None, contexts.values()):
        counting = [label for label in own if not label.automatic] or own[-1:]
        if len({label.meaning for label in counting}) == 1:
            result.decided.append(counting[-1])
        else:
            result.disputed.append(counting)
    return result


def settlement(disputed: Label, verdict: Verdict, author: str | None) -> Label:
    return Label(disputed.word, disputed.context, verdict, author_name(author), settles=True)


class Agreement(NamedTuple):
    contexts: int
    """How many both sets have a label for."""
    agreed: int
    kappa: float | None
    """None where it is undefined: there is no shared context, or all labels are the same."""


def kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """Cohen's, for two sequences of answers to the same questions."""
    agreed, counts = sum(a == b for a, b in zip(first, second, strict=True)), Counter(second)
    by_chance = sum(counts[answer] for answer in first)
    room = len(first) ** 2 - by_chance
    return (agreed * len(first) - by_chance) / room if room else None


def paired(first: Iterable[Label], second: Iterable[Label]) -> list[tuple[Label, Label]]:
    """The two sets' labels of each context that both decide."""
    others = {(label.word, label.context.key): label for label in outcome(second).decided}
    return [
        (one, other) for one in outcome(first).decided if (other := others.get((one.word, one.context.key)))
    ]


def agreement(pairs: Sequence[tuple[Label, Label]]) -> Agreement:
    """Of the pairs of one word."""
    first, second = ([pair[side].meaning for pair in pairs] for side in (0, 1))
    return Agreement(
        len(pairs), sum(a == b for a, b in zip(first, second, strict=True)), kappa(first, second)
    )
