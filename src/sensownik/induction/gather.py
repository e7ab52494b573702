"""Collects a word's contexts, and drops those that are of no use."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

import numpy as np

from sensownik.arrays import Array
from sensownik.contexts import Context, Contexts
from sensownik.corpus import Corpus
from sensownik.corpus.metadata import Wanted
from sensownik.corpus.search import Part
from sensownik.document import Document, Given, Reading, Sentence, around
from sensownik.errors import SensownikError
from sensownik.induction.options import CONTEXTS
from sensownik.progress import silent
from sensownik.tape import Tape
from sensownik.text import Matcher, language_for
from sensownik.wordmodels.features import OFFSETS, PAPER_WINDOW
from sensownik.wordmodels.uses import phrase_matcher, spellings, words_of
from sensownik.wordnet import Wordnet
from sensownik.wordnet.names import Word
from sensownik.wordnet.store import PARTS_OF_SPEECH

_UNIT_REACH = 8  # tokens from its main one in which the rest of a multiword is looked for
_RULES = set("|¦│┃║─━═┼┌┐└┘├┤┬┴")
_TOKEN = r"\w+|\S"
_LEAST_TABLE = 12  # tokens


@dataclass
class Gathered:
    contexts: Contexts
    found: int
    dropped: Counter[str] = field(default_factory=Counter)
    """How many of those found were left out, by the reason."""

    def drop(self, reason: str, unwanted: Array) -> None:
        if unwanted.any():
            self.contexts = self.contexts.take(np.flatnonzero(~unwanted))
            self.dropped[reason] += int(unwanted.sum())

    def clean(self) -> None:
        """The paper's two filters."""
        self.drop("in tables", in_tables(self.contexts))
        first = np.unique(np.array(self.contexts.keys), return_index=True)[1]
        self.drop("repeated", ~np.isin(np.arange(len(self.contexts)), first))

    def require_some(self, word: Word) -> None:
        if not len(self.contexts):
            reasons = "".join(f" {count:,} were {reason}." for reason, count in self.dropped.items())
            raise SensownikError(
                f"There is no use of {word} to cluster.{reasons} Give the dictionary form, and check "
                "--pos and any filter. corpus search shows what the corpus has."
            )


def commonest_pos(lemma: str, language: str, parts: Iterable[Part], among: Sequence[str]) -> str:
    counts: Counter[str] = Counter()
    for part in parts:
        for pos in among or PARTS_OF_SPEECH:
            counts[pos] += len(part.uses(lemma, _is_use_of(Word(lemma, pos, language))))
    return max(among or PARTS_OF_SPEECH, key=counts.__getitem__)


def _is_use_of(word: Word) -> Callable[[Reading], bool]:
    return lambda reading: word in words_of(reading, word.language)


def from_corpus(
    word: Word,
    corpus: Corpus,
    wordnet: Wordnet,
    source: Wanted = (),
    where: Mapping[str, Wanted] | None = None,
    most: int = CONTEXTS,
    seed: int = 0,
) -> Gathered:
    """At most `most` uses, drawn at random. A noun inside a multiword counts, as it does in the paper."""
    corpus.require_language(wordnet)
    entry = wordnet.entry(word.lemma, word.pos)
    multiword = " " in word.lemma
    language = language_for(wordnet) if multiword or (word.pos == "v" and entry is not None) else None
    wanted = spellings(word.lemma, language) if language and multiword else []
    places = [
        (
            part,
            _near_each_other(part, wanted) if multiword else part.uses(word.lemma, _is_use_of(word)),
        )
        for part in corpus.parts(source, where)
    ]
    found = sum(len(own) for _, own in places)
    if (share := most * max(len(wanted), 1)) < found:
        chosen = np.random.default_rng(seed).permutation(found) < share
        masks = np.split(chosen, np.cumsum([len(own) for _, own in places]))
        places = [(part, own[mask]) for (part, own), mask in zip(places, masks, strict=False)]
    contexts = Contexts.joined(block for part, own in places for block in part.contexts(own))
    unsampled = found - len(contexts)
    if language and len(contexts):
        match = phrase_matcher([word], language) if entry is None else language.matcher(wordnet, silent)
        entries = _entries(contexts, match)
        # "Brać się" is another verb than "brać".
        contexts = contexts.take(np.flatnonzero(entries == (entry or 0))[:most])
    return Gathered(
        contexts, len(contexts) + unsampled, Counter({"not sampled": unsampled} if unsampled else {})
    )


def _near_each_other(part: Part, wanted: list[list[str]]) -> Array:
    """Where any word of a phrase has all the others within reach."""
    each = [np.unique(np.concatenate([part.uses(one) for one in own])) for own in wanted]
    places = np.unique(np.concatenate(each))
    for own in each:
        places = places[
            np.searchsorted(own, places - _UNIT_REACH) < np.searchsorted(own, places + _UNIT_REACH + 1)
        ]
    return places


def _entries(contexts: Contexts, match: Matcher) -> Array:
    """The entry that each context's word stands for, or -1."""
    found = []
    for first in range(0, len(contexts), 5000):
        pairs = [
            contexts.sentence(row, _UNIT_REACH) for row in range(first, min(first + 5000, len(contexts)))
        ]
        for (_, place), mentions in zip(pairs, match([sentence for sentence, _ in pairs]), strict=True):
            found.append(dict(zip(mentions.positions, mentions.entries, strict=True)).get(place, -1))
    return np.array(found)


def in_tables(contexts: Contexts) -> Array:
    """Whether each context has ruled lines, or mostly numbers and signs."""
    ids, texts = contexts.ids[:, abs(OFFSETS) <= PAPER_WINDOW], [each.text for each in contexts.readings]
    tests = (
        bool,
        lambda text: text[:1].isalpha(),
        lambda text: text[:1].isdigit(),
        lambda text: text[:1] in _RULES,
    )
    tokens, words, numbers, rules = (np.array(list(map(test, texts)))[ids].sum(axis=1) for test in tests)
    return (rules > 1) | ((tokens >= _LEAST_TABLE) & ((words < 0.35 * tokens) | (numbers > 0.35 * tokens)))


def analysed(contexts: Sequence[Context], wordnet: Wordnet) -> Contexts:
    """Contexts that are known only as text. Where no analyser reads the language, a form is its own lemma."""
    language, tape, places = language_for(wordnet), Tape(), []
    if language.reads_raw_text:
        raw = [around("", each.left, each.word, each.right, Given()) for each in contexts]
        for sentence in chain.from_iterable(language.analyse(raw)):
            tape.add(sentence)
        for one, (first, stop) in zip(raw, pairwise(tape.bounds), strict=True):
            places.append(max(bisect_right(tape.starts, one.document.given[0][0], first, stop) - 1, first))
    else:
        for context in contexts:
            sentence, left = Sentence(Document("")), re.findall(_TOKEN, context.left)
            for text in (*left, context.word, *re.findall(_TOKEN, context.right)):
                sentence.append(Reading(text, text, "", "NOUN" * (len(text) > 3)), 2 * len(sentence), 1)
            places.append(tape.add(sentence) + len(left))
    own = tape.contexts(places)
    result = replace(
        own,
        sources=[each.source for each in contexts],
        starts=np.array([each.start for each in contexts], np.int64),
    )
    return result.keyed([each.key for each in contexts])
