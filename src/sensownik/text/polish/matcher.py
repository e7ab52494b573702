"""Which wordnet entry each word of an analysed sentence stands for."""

import struct
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, owners, pointers
from sensownik.document import POS_OF_UPOS, Mentions, Reading, Sentence
from sensownik.memo import Memo, collector_paused
from sensownik.progress import Progress
from sensownik.text.polish import phrases
from sensownik.text.polish.morphology import Morphology
from sensownik.text.polish.phrases import AGGLUTINATE, Phrase, Phrases, build_phrases, fingerprint, lemma_key
from sensownik.text.polish.tags import CASES, PRONOMINAL_ADVERBS, TITLES, value_of, word_class
from sensownik.text.spelling import bare_lemma, gerund_noun, normalise
from sensownik.wordnet import Wordnet
from sensownik.wordnet.store import entry_key

_PERSONAL = frozenset({"imię", "nazwisko", "człon_nazwiska", "pseudonim", "przydomek", "patronimicum"})
_CLAUSE_EDGES = frozenset({"PUNCT", "SCONJ", "CCONJ"})
_PASSIVE_AUXILIARIES = ("zostać", "zostawać")
_CLAUSE_REACH = 6
# These hand a neighbouring "się" on to their infinitive: "chce się uczyć" holds "uczyć się".
_RAISING = frozenset({
    "chcieć", "zechcieć", "móc", "musieć", "mieć", "powinien", "zacząć", "zaczynać", "począć", "poczynać",
    "przestać", "przestawać", "próbować", "spróbować", "usiłować", "potrafić", "umieć", "woleć", "lubić",
    "zamierzać", "kazać", "zdążyć", "zdołać", "raczyć", "należeć", "trzeba", "można", "warto", "postanowić",
    "postanawiać",
})  # fmt: skip

_CLITIC, _CAPITALISED, _NAME, _TITLE, _MAY_BE_AUXILIARY = 1, 2, 4, 8, 16
_RECORD = np.dtype([("entry", "<i4"), ("flags", "<u4"), ("keys", "<u4", 3)])
_PACK = struct.Struct("<iI3I").pack
_NO_ENTRY = -1


class _Word(NamedTuple):
    """All that follows from a reading alone."""

    lemma: str
    reflexive: int | None
    """The entry that it makes with *się*."""
    always_reflexive: bool
    verbal: bool
    keys: tuple[str, ...]
    """The parts of a phrase that it can match."""
    record: bytes
    """What the whole batch is screened by: a `_RECORD`."""


class PolishMatcher:
    def __init__(self, wordnet: Wordnet, morphology: Morphology, progress: Progress) -> None:
        self._entries, self._morphology = wordnet.entries, morphology
        key = f"phrases-{phrases.VERSION}-{morphology.dictionary}"
        self._phrases = Phrases(
            wordnet.derived(key, lambda: build_phrases(list(self._entries), morphology, progress))
        )
        self._words = Memo(self._word, 300_000)

    def __call__(self, sentences: Sequence[Sentence]) -> list[Mentions]:
        open_ = [sentence for sentence in sentences if not sentence.closed]
        found = iter(self._match(open_) if open_ else ())
        return [Mentions([], [], {}) if sentence.closed else next(found) for sentence in sentences]

    @collector_paused()
    def _match(self, sentences: Sequence[Sentence]) -> list[Mentions]:
        """Positions here count through the whole batch. Only tokens that need it are looked at singly."""
        readings = list(chain.from_iterable(sentence.readings for sentence in sentences))
        words = list(map(self._words.__getitem__, readings))
        records = np.frombuffer(b"".join([word.record for word in words]), _RECORD)
        entries, flags = records["entry"].copy(), records["flags"]
        bounds = pointers(map(len, sentences))
        owner = owners(np.diff(bounds))
        extents = list(map(range, bounds[:-1].tolist(), bounds[1:].tolist()))

        def each(mask: Array) -> Iterator[tuple[int, range]]:
            found = np.flatnonzero(mask)
            return zip(found.tolist(), map(extents.__getitem__, owner[found].tolist()), strict=True)

        for position, sentence in each(flags & _MAY_BE_AUXILIARY):
            if _is_passive(readings, position, sentence):
                entries[position] = _NO_ENTRY
        for position, sentence in each(
            (flags & _CAPITALISED > 0) & (np.roll(flags, 1) & (_NAME | _TITLE) > 0)
        ):
            if position > sentence.start and self._is_surname(readings[position - 1], readings[position]):
                entries[position] = _NO_ENTRY
        for position, sentence in each((flags & _CAPITALISED > 0) & (np.roll(flags, -1) & _NAME > 0)):
            if position + 1 in sentence and "imię" in self._morphology.facts[readings[position].text].names:
                entries[position] = _NO_ENTRY
        clitics: dict[int, int] = {}
        spans: dict[int, tuple[int, ...]] = {}
        for clitic, sentence in each(flags & _CLITIC):
            if (verb := _verb_of(clitic, sentence, readings, words, clitics)) is not None:
                clitics[verb] = clitic
                if (reflexive := words[verb].reflexive) is not None:
                    entries[verb], spans[verb] = reflexive, (min(verb, clitic), max(verb, clitic))
        taken: set[int] = set()
        for start, sentence in each(self._phrases.may_start(records["keys"])):
            found = self._phrases.starting_at(
                start, sentence.stop, lambda at: words[at].keys, clitics.get(start)
            )
            if start not in taken and (phrase := _longest(found, readings, taken)):
                taken.update(phrase.span)
                for position in phrase.span:
                    entries[position] = _NO_ENTRY
                    spans.pop(position, None)
                entries[phrase.head], spans[phrase.head] = phrase.entry, phrase.span

        kept = np.flatnonzero(entries != _NO_ENTRY)
        positions, chosen = (kept - bounds[owner[kept]]).tolist(), entries[kept].tolist()
        cuts = pairwise(np.searchsorted(kept, bounds).tolist())
        result = [Mentions(positions[first:stop], chosen[first:stop], {}) for first, stop in cuts]
        for head, span in spans.items():
            first = extents[owner[head]].start
            result[owner[head]].spans[head - first] = tuple(position - first for position in span)
        return result

    def _word(self, reading: Reading) -> _Word:
        text, lemma = normalise(reading.text), normalise(bare_lemma(reading.lemma))
        class_ = word_class(reading.tag)
        entry = reflexive = None
        verbal = reading.upos == "VERB" or class_ in ("ger", "pact")
        for unit, pos in self._units(text, lemma, reading):
            if entry is None:
                entry = self._entries.get(entry_key(unit, pos))
            if reflexive is None and (verbal or pos == "v"):
                reflexive = self._entries.get(entry_key(f"{unit} się", pos))
        if class_ == "aglt" or (lemma == "by" and reading.upos == "AUX"):
            keys: tuple[str, ...] = (AGGLUTINATE,)
        else:
            keys = (text.lower(), lemma_key(lemma), lemma_key(lemma, reading.tag))
            keys = keys[:2] if keys[1] == keys[2] else keys
        always_reflexive = entry is None and reflexive is not None
        entry = reflexive if always_reflexive else entry  # even alone, as one "się" may serve two verbs
        flags = (
            _CLITIC * (text.lower() == "się") | _NAME * (reading.upos == "PROPN") | _TITLE * (lemma in TITLES)
        )
        if entry is not None:
            flags |= _CAPITALISED * (text.istitle() and not verbal) | _MAY_BE_AUXILIARY * (
                lemma in _PASSIVE_AUXILIARIES
            )
        fingerprints = [*map(fingerprint, keys), 0, 0, 0][:3]
        record = _PACK(_NO_ENTRY if entry is None else entry, flags, *fingerprints)
        return _Word(lemma, reflexive, always_reflexive, verbal, keys, record)

    def _units(self, text: str, lemma: str, reading: Reading) -> list[tuple[str, str]]:
        """The (lemma, part of speech) pairs to look for in the wordnet, best first."""
        pos, class_ = POS_OF_UPOS.get(reading.upos), word_class(reading.tag)
        if pos is None or (pos == "r" and lemma in PRONOMINAL_ADVERBS):
            return []
        if len(text) == 1 and not (text.islower() and reading.tag == "brev:pun"):
            return []  # an initial, a list label or a symbol
        if reading.upos == "PROPN":
            # A unit that is spelt like a person's name is nearly always something else: "Ala" is alanine.
            name = lemma[:1].upper() + lemma[1:]
            known = entry_key(name, "n") in self._entries
            return [] if not known or _is_personal(self._morphology, name, reading.tag) else [(name, "n")]
        if class_ == "ger":
            return [(gerund_noun(text, reading.tag), "n"), (lemma, "v")]
        if class_ in ("ppas", "pact"):
            return [(lemma, "v"), (lemma, "a")]
        return [(lemma, pos)] if lemma.islower() else [(lemma, pos), (lemma.lower(), pos)]

    def _is_surname(self, before: Reading, reading: Reading) -> bool:
        """Whether a capitalised word is a person's name, by the given name or title before it."""
        if before.lemma in TITLES:
            facts = self._morphology.facts[reading.text]
            return "nazwisko" in facts.names or not facts.person  # "Pan Marszałek" alone is a title
        return before.upos == "PROPN" and "imię" in self._morphology.facts[before.lemma].names


def _longest(
    found: Iterable[tuple[Phrase, bool]], readings: Sequence[Reading], taken: set[int]
) -> Phrase | None:
    best = None
    for phrase, is_name in found:
        if (
            (best is None or len(phrase.span) > len(best.span))
            and taken.isdisjoint(phrase.span)
            and (readings[phrase.span[0]].text[:1].isupper() or not is_name)
            and _agrees(phrase, readings)
        ):
            best = phrase
    return best


def _is_personal(morphology: Morphology, name: str, tag: str) -> bool:
    analyses = (analysis for analysis in morphology.analyse(name) if analysis.lemma == name)
    kinds = {kind for analysis in analyses for kind in analysis.names.split("|")}
    could_be_place = "nazwa_geograficzna" in kinds and ":m1" not in tag
    return bool(kinds & _PERSONAL) and not could_be_place and "nazwa_pospolita" not in kinds


def _agrees(phrase: Phrase, readings: Sequence[Reading]) -> bool:
    """An adjective beside the head must share its case: "zamek angielskiego króla" holds no lock."""
    case = value_of(readings[phrase.head].tag, CASES)
    for position in (phrase.head - 1, phrase.head + 1):
        if case and position in phrase.span and readings[position].upos == "ADJ":
            outermost = position in (phrase.span[0], phrase.span[-1])
            if outermost and value_of(readings[position].tag, CASES) not in ("", case):
                return False
    return True


def _clause(readings: Sequence[Reading], position: int, sentence: range) -> Iterator[int]:
    """The positions near a token, as far as its clause goes."""
    for step in (-1, 1):
        for other in range(position + step, position + step * (_CLAUSE_REACH + 1), step):
            if other not in sentence or readings[other].upos in _CLAUSE_EDGES:
                break
            yield other


def _is_passive(readings: Sequence[Reading], position: int, sentence: range) -> bool:
    tags = (readings[other].tag for other in _clause(readings, position, sentence))
    return any(tag.startswith("ppas") and value_of(tag, CASES) in ("nom", "acc") for tag in tags)


def _verb_of(
    clitic: int, sentence: range, readings: Sequence[Reading], words: Sequence[_Word], served: Container[int]
) -> int | None:
    """The verb that a *się* belongs to: near it, and reflexive in the wordnet if any such is."""
    verbs = [
        other for other in _clause(readings, clitic, sentence) if words[other].verbal and other not in served
    ]
    if len(verbs) < 2:
        return verbs[0] if verbs else None
    if any(readings[verb].tag.startswith("inf") for verb in verbs):
        verbs = [verb for verb in verbs if words[verb].lemma not in _RAISING] or verbs

    def cost(verb: int) -> float:
        word = words[verb]
        distance = abs(verb - clitic) + 0.5 * (verb > clitic)
        nominal = readings[verb].upos != "VERB" and verb != clitic - 1
        return distance + 4 * nominal + 3 * (word.reflexive is None) - 2 * word.always_reflexive

    return min(verbs, key=cost)
