"""A tagged text under a reader's eyes: their corrections, and the reason for one token's sense."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sensownik.disambiguation import Tagger
from sensownik.document import Sentence, Token
from sensownik.labels import Labels
from sensownik.lexicography.uses import BY_LABEL, Decision, labelled
from sensownik.tape import Tape
from sensownik.wordnet import Sense

_STEPS = 6

Steps = Sequence[tuple[str, str]]
"""A path through the wordnet: each step's relation, and where that leads."""


def corrections(
    sentences: Sequence[Sentence], wanted: range, tagger: Tagger, labels: Labels, author: str
) -> dict[int, dict[int, Decision]]:
    """What labels say of the tokens of some sentences, by the sentence's number and the token's position."""
    words = {word[:2] for word in labels.words()}
    tokens = [
        (number, position)
        for number in wanted
        for position, sense in zip(*sentences[number].choices[:2], strict=True)
        if (sense.lemma, sense.pos) in words and not sentences[number].is_pinned(position)
    ]
    keys = Tape.around(sentences, tokens).keys if tokens else []
    known = labelled(labels.at(keys), tagger.wordnet, author)
    found: dict[int, dict[int, Decision]] = {}
    for (number, position), key in zip(tokens, keys, strict=True):
        if key in known:
            found.setdefault(number, {})[position] = known[key]
    return found


def with_corrections(sentence: Sentence, decisions: dict[int, Decision], method: str) -> Sentence:
    """A copy in which the labels have decided. An outlier is left with no sense."""
    old = sentence.choices
    by = {**(old.by or dict.fromkeys(old.positions, method)), **dict.fromkeys(decisions, BY_LABEL)}
    if not decisions:
        return replace(sentence, choices=old._replace(by=by))
    rankings = dict(zip(old.positions, old.rankings(), strict=True))
    new = old.overruled({
        at: ([(own.sense, 1.0), *((other, 0.0) for other, _ in rankings[at] if other != own.sense)], None)
        for at, own in decisions.items()
        if own.sense
    })  # fmt: skip
    kept = [at not in decisions or decisions[at].sense is not None for at in new.positions]
    return replace(sentence, choices=new._replace(by=by).only(kept))


class Reason(NamedTuple):
    general: Token
    """The token as the general method has it, with its explanation."""
    paths: list[tuple[str, Steps]]
    """From its sense to each word that supports it. With no steps, the wordnet has no short path."""


def reason(sentences: Sequence[Sentence], number: int, position: int, tagger: Tagger) -> Reason:
    """Only the token's own context is tagged again."""
    settings, document = tagger.settings, sentences[number].document
    edges = []
    for step in (-1, 1):
        at, words = number, 0
        while (
            0 <= at + step < len(sentences)
            and sentences[at + step].document is document
            and (settings.context == "document" or words <= 2 * settings.window)
        ):
            at += step
            words += len(sentences[at].choices.positions)
        edges.append(at)
    own = [
        replace(sentences[at], targets=(position,) if at == number else ())
        for at in range(edges[0], edges[1] + 1)
    ]
    token = list(list(tagger.with_models(None).reporting(True, 0).tag(own))[number - edges[0]])[position]
    if not (token.sense and token.explanation):
        return Reason(token, [])
    return Reason(token, [(lemma, _path(token.sense, lemma, tagger)) for lemma, _ in token.explanation.words])


def _path(sense: Sense, lemma: str, tagger: Tagger) -> Steps:
    others = np.array([each.row for each in tagger.wordnet.senses(lemma)], int)
    return tagger.explainer.paths(sense.row, others, _STEPS)
