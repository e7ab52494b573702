"""Which wordnet entry each word of an analysed sentence stands for."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, count
from typing import NamedTuple

from sensownik.document import POS_OF_UPOS, Mentions, Reading, Sentence
from sensownik.progress import Progress
from sensownik.text.memo import Memo
from sensownik.text.polish import phrases
from sensownik.text.polish.morphology import Morphology, bare_lemma, normalise
from sensownik.text.polish.phrases import GAP, Phrase, Phrases, build_phrases, lemma_key
from sensownik.text.polish.tags import CASES, PRONOMINAL_ADVERBS, value_of, word_class
from sensownik.wordnet import Wordnet
from sensownik.wordnet.store import entry_key

_GERUND = re.compile(r"(?:([nc])i(?:e|a|u|em|om|ami|ach)|([ńć]))$")
_PERSONAL = frozenset({"imię", "nazwisko", "człon_nazwiska", "pseudonim", "przydomek", "patronimicum"})
_CLAUSE_EDGES = frozenset({"PUNCT", "SCONJ", "CCONJ"})
_PASSIVE_AUXILIARIES = ("zostać", "zostawać")
_FARTHEST_CLITIC = 6
# These hand a neighbouring "się" on to their infinitive: "chce się uczyć" holds "uczyć się".
_RAISING = frozenset(
    "chcieć zechcieć móc musieć mieć powinien zacząć zaczynać począć poczynać przestać przestawać próbować "
    "spróbować usiłować potrafić umieć woleć lubić zamierzać kazać zdążyć zdołać raczyć należeć trzeba "
    "można warto postanowić postanawiać".split()
)


class _Word(NamedTuple):
    """All that follows from a reading alone."""

    lemma: str
    entry: int | None
    """A verb that is always reflexive has that entry even alone, as one *się* may serve two verbs."""
    reflexive: int | None
    """The entry that it makes with *się*."""
    verbal: bool
    keys: tuple[str, ...]
    """The parts of a phrase that it can match."""
    seconds: frozenset[str] | None
    """The parts that can follow it in a phrase."""
    doubtful: bool
    """Whether its neighbours may show it to be a surname or an auxiliary."""


class PolishMatcher:
    def __init__(self, wordnet: Wordnet, morphology: Morphology, progress: Progress) -> None:
        self._entries, self._morphology = wordnet.entries, morphology
        key = f"phrases-{phrases.VERSION}-{morphology.dictionary}"
        self._phrases = Phrases(wordnet.derived(key, lambda: build_phrases(list(self._entries), morphology, progress)))
        self._words = Memo(self._word)

    def __call__(self, sentence: Sentence) -> Mentions:
        readings = sentence.readings
        if not readings:
            return Mentions([], [], {})
        words = list(map(self._words.__getitem__, readings))
        lemmas, own_entries, _, _, keys, seconds, doubtful = zip(*words, strict=True)
        entries: list[int | None] = list(own_entries)
        spans: dict[int, tuple[int, ...]] = {}
        for position in compress(count(), doubtful):
            if lemmas[position] in _PASSIVE_AUXILIARIES:
                entries[position] = None if _is_passive(readings, position) else entries[position]
            elif position and self._is_surname(readings[position - 1], readings[position]):
                entries[position] = None
        clitics = dict(_attach_clitics(readings, words)) if "się" in lemmas else {}
        for verb, clitic in clitics.items():
            if (reflexive := words[verb].reflexive) is not None:
                entries[verb], spans[verb] = reflexive, (min(verb, clitic), max(verb, clitic))
        taken: set[int] = set()
        for start in compress(range(len(words) - 1), seconds):
            following = keys[start + 1]
            plausible = not seconds[start].isdisjoint(following) or not following or GAP in seconds[start]
            if (plausible or start in clitics) and start not in taken:
                if phrase := self._longest_phrase(start, keys, clitics.get(start), readings, taken):
                    taken.update(phrase.span)
                    for position in phrase.span:
                        entries[position] = None
                        spans.pop(position, None)
                    entries[phrase.head], spans[phrase.head] = phrase.entry, phrase.span
        positions = [position for position, entry in enumerate(entries) if entry is not None]
        return Mentions(positions, [entry for entry in entries if entry is not None], spans)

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
            keys: tuple[str, ...] = ()
        else:
            keys = (text.lower(), lemma_key(lemma), *[lemma_key(lemma, "pl")] * (":pl" in reading.tag))
        entry = reflexive if entry is None else entry
        doubtful = entry is not None and (lemma in _PASSIVE_AUXILIARIES or (text.istitle() and not verbal))
        lemma = "się" if text.lower() == "się" else lemma
        return _Word(lemma, entry, reflexive, verbal, keys, self._phrases.second_parts(keys), doubtful)

    def _units(self, text: str, lemma: str, reading: Reading) -> list[tuple[str, str]]:
        """The (lemma, part of speech) pairs to look for in the wordnet, best first."""
        pos, class_ = POS_OF_UPOS.get(reading.upos), word_class(reading.tag)
        if pos is None or (pos == "r" and lemma in PRONOMINAL_ADVERBS):
            return []
        if reading.upos == "PROPN":
            # A unit that is spelt like a person's name is nearly always something else: "Ala" is alanine.
            name = lemma[:1].upper() + lemma[1:]
            return [] if _only_personal(self._morphology, name) else [(name, "n")]
        if class_ == "ger":
            stem = text.lower().removeprefix("nie" if reading.tag.endswith(":neg") else "")
            noun = _GERUND.sub(lambda ending: "nie" if ending[0][0] in "nń" else "cie", stem)
            return [(noun, "n"), (lemma, "v")]
        if class_ in ("ppas", "pact"):
            return [(lemma, "v"), (lemma, "a")]
        return [(lemma, pos), (lemma.lower(), pos)]

    def _is_surname(self, before: Reading, reading: Reading) -> bool:
        """Whether a capitalised word is a person's name, by the given name or title before it."""
        if before.lemma.lower() in ("pan", "pani", "panna"):
            facts = self._morphology.facts[reading.text]
            return "nazwisko" in facts.names or not facts.person  # "Pan Marszałek" alone is a title
        return before.upos == "PROPN" and "imię" in self._morphology.facts[before.lemma].names

    def _longest_phrase(
        self, start: int, keys: Sequence[tuple[str, ...]], clitic: int | None, readings: list[Reading], taken: set[int]
    ) -> Phrase | None:
        best = None
        for phrase, is_name in self._phrases.starting_at(start, keys, clitic):
            if (
                (best is None or len(phrase.span) > len(best.span))
                and taken.isdisjoint(phrase.span)
                and (readings[start].text[:1].isupper() or not is_name)
                and _agrees(phrase, readings)
            ):
                best = phrase
        return best


def _only_personal(morphology: Morphology, name: str) -> bool:
    kinds = {
        kind for analysis in morphology.analyse(name) if analysis.lemma == name for kind in analysis.names.split("|")
    }
    return "imię" in kinds and "nazwa_geograficzna" not in kinds or bool(kinds) and kinds <= _PERSONAL


def _agrees(phrase: Phrase, readings: Sequence[Reading]) -> bool:
    """An adjective beside the head must share its case: "zamek angielskiego króla" holds no lock."""
    case = value_of(readings[phrase.head].tag, CASES)
    for position in (phrase.head - 1, phrase.head + 1):
        if case and position in phrase.span and readings[position].upos == "ADJ":
            outermost = position in (phrase.span[0], phrase.span[-1])
            if outermost and value_of(readings[position].tag, CASES) not in ("", case):
                return False
    return True


def _clause(readings: Sequence[Reading], position: int, step: int) -> Iterator[int]:
    """The positions on one side of a token, nearest first, as far as its clause goes."""
    for other in range(position + step, position + step * (_FARTHEST_CLITIC + 1), step):
        if not 0 <= other < len(readings) or readings[other].upos in _CLAUSE_EDGES:
            return
        yield other


def _is_passive(readings: Sequence[Reading], position: int) -> bool:
    near = (other for step in (-1, 1) for other in _clause(readings, position, step))
    return any(
        readings[other].tag.startswith("ppas") and value_of(readings[other].tag, CASES) in ("nom", "acc")
        for other in near
    )


def _attach_clitics(readings: Sequence[Reading], words: Sequence[_Word]) -> Iterator[tuple[int, int]]:
    """(verb, się) for each *się* that has a verb in its clause."""
    served: set[int] = set()
    for clitic in (position for position, word in enumerate(words) if word.lemma == "się"):
        verbs = [
            other
            for step in (-1, 1)
            for other in _clause(readings, clitic, step)
            if words[other].verbal and other not in served
        ]
        if any(readings[verb].tag.startswith("inf") for verb in verbs):
            verbs = [verb for verb in verbs if words[verb].lemma not in _RAISING] or verbs

        def cost(verb: int, clitic: int = clitic) -> float:
            word = words[verb]
            far = abs(verb - clitic) + 0.5 * (verb > clitic)
            nominal = readings[verb].upos != "VERB" and verb != clitic - 1
            return far + 4 * nominal + (3 if word.reflexive is None else -2 if word.entry == word.reflexive else 0)

        if verbs:
            served.add(verb := min(verbs, key=cost))
            yield verb, clitic
