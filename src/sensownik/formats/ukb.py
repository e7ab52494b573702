"""UKB's contexts, in and out, and its output, so that its users can keep their scripts."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, islice, pairwise
from typing import NamedTuple

from sensownik import files
from sensownik.document import TOKEN, Cursor, Document, Given, Reading, Sentence
from sensownik.errors import SensownikError
from sensownik.formats.sheet import Sheet
from sensownik.memo import Memo
from sensownik.wordnet import Sense, Wordnet
from sensownik.wordnet.store import fold

_UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV", "": ""}
_TARGETS, _CONCEPT, _LISTS = ("1", "3"), "2", ("3", "4")
_RECORD = 100_000
_NEIGHBOURS = 20  # words on each side of a sentence, in the contexts that we write


@dataclass
class UkbOriginal:
    line: str
    ids: Sequence[str]

    def annotations(self) -> list[dict[str, str]]:
        return [{"id": id_} for id_ in self.ids]

    def candidates(self) -> list[list[tuple[str, str]]]:
        return [[] for _ in self.ids]


class UkbRecord(NamedTuple):
    """Some whole contexts, yet to be parsed."""

    size: int
    name: str
    text: str
    line: int
    opens: bool = True

    def read(self, cursor: Cursor) -> Iterator[Sentence]:
        return read_ukb([self.text], self.name, self.line)


def ukb_records(pieces: Iterable[str], name: str) -> Iterator[UkbRecord]:
    held: list[str] = []
    first, filled, size = 1, 0, 0
    for number, line in files.lines(pieces, name):
        held.append(line)
        filled, size = filled + bool(line.strip()), size + 1 + TOKEN * line.count("#") // 3
        if size >= _RECORD and filled % 2 == 0:
            yield UkbRecord(size, name, "\n".join(held), first)
            held, first, size = [], number + 1, 0
    yield UkbRecord(size, name, "\n".join(held), first)


def read_ukb(pieces: Iterable[str], name: str, first_line: int = 1) -> Iterator[Sentence]:
    """Each context is a document of one sentence."""
    words = Memo(_word)
    found = (pair for pair in files.lines(pieces, name, first_line) if pair[1].strip())
    for number, title in found:
        if title.count("#") >= 3:
            raise SensownikError(
                f"{name}, line {number}: a context needs a line with its id before it. Add one."
            )
        number, line = next(found, (number, ""))
        try:
            yield _context(title.split()[0], line, words)
        except ValueError as error:
            raise SensownikError(
                f"{name}, line {number}: {error}. Write each word as lemma#pos#id#flag, with a part of "
                "speech n, v, a or r, a flag from 0 to 4, and perhaps #weight."
            ) from error


def _word(key: tuple[str, str, str]) -> tuple[Reading, Given]:
    lemma, pos, flag = key
    if not lemma or flag not in ("0", "1", "2", "3", "4") or (flag != _CONCEPT and pos.lower() not in _UPOS):
        raise ValueError(f"{lemma[:40]!r} has the part of speech {pos[:9]!r} and the flag {flag[:9]!r}")
    if flag == _CONCEPT:
        return Reading(lemma, lemma), Given(senses=((lemma, 1.0),))
    pos = pos.lower().replace("s", "a")
    return Reading(lemma, lemma, "", _UPOS[pos]), Given(lemma, pos)


def _context(id_: str, line: str, words: Memo[tuple[str, str, str], tuple[Reading, Given]]) -> Sentence:
    items = [item.split("#") for item in line.split()]
    if not items:
        raise ValueError(f"the context {id_[:40]!r} has no words")
    if (sizes := set(map(len, items))) - {4, 5}:
        raise ValueError(
            f"{next('#'.join(item) for item in items if len(item) not in (4, 5))[:40]!r} is no word"
        )
    lemmas, parts, ids, flags, *_ = zip(*items, strict=False)
    readings, given = zip(*map(words.__getitem__, zip(lemmas, parts, flags, strict=True)), strict=True)
    if 5 in sizes or _CONCEPT in flags:
        found = _weighed(items, given)
        given = tuple(found.values())
        readings, lemmas, ids, flags = (
            tuple(column[at] for at in found) for column in (readings, lemmas, ids, flags)
        )
    *starts, _ = edges = list(accumulate([len(lemma) + 1 for lemma in lemmas], initial=0))
    return Sentence(
        Document(id_),
        list(readings),
        starts,
        [edge - 1 for edge in edges[1:]],
        original=UkbOriginal(line, ids),
        given=dict(enumerate(given)),
        closed=True,
        targets={at for at, flag in enumerate(flags) if flag in _TARGETS},
    )


def _weighed(items: list[list[str]], given: Iterable[Given]) -> dict[int, Given]:
    """The words by place, with their weights. One with the flag 3 or 4 takes in the concepts after it."""
    words: dict[int, Given] = {}
    listed: dict[int, list[tuple[str, float]]] = defaultdict(list)
    last = -1
    for at, (item, word) in enumerate(zip(items, given, strict=True)):
        weight = _weight(item[4]) if len(item) == 5 else 1.0
        if words and item[3] == _CONCEPT and items[last][3] in _LISTS:
            listed[last].append((item[0], weight))
        else:
            words[at], last = word._replace(weight=weight), at
    heaviest = max(word.weight for word in words.values()) or 1  # only their ratios count
    return {
        at: word._replace(senses=(*word.senses, *listed[at]), weight=word.weight / heaviest)
        for at, word in words.items()
    }


def _weight(text: str) -> float:
    if not 0 <= (weight := float(text)) < math.inf:
        raise ValueError(f"a weight is {text}")
    return weight


def write_ukb(sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool, sheet: Sheet) -> Iterator[str]:
    """With `ranking` as UKB's --allranks. Without, the best synset and any that tie with it."""
    yield sheet.opening(f"!! sensownik --wordnet {wordnet.name}\n")
    ids, synset_of = wordnet.synset_ids, wordnet.arrays["unit.synset"]
    for context, sentence in _named(sentences, sheet):
        positions, senses, _, _, (units, shares, bounds, by_unit), by, _ = sentence.choices
        own = slice(bounds[0], bounds[-1])
        scores = shares[own].tolist()
        if by is None:
            synsets = [ids[row] for row in synset_of[units[own]].tolist()]
        else:
            synsets = [by_unit[unit].synset for unit in units[own].tolist()]
        if ranking:
            synsets = list(map("%s/%.6g".__mod__, zip(synsets, scores, strict=True)))
        lines = []
        for position, sense, (first, stop) in zip(
            positions, senses, pairwise((bounds - bounds[0]).tolist()), strict=True
        ):
            shown = synsets[first : stop if ranking else first + scores[first:stop].count(scores[first])]
            if isinstance(sentence.original, UkbOriginal):
                id_, lemma = sentence.original.ids[position], sentence.readings[position].text
            else:
                id_, lemma = _token_id(context, position), _lemma(sense, wordnet)
            lines.append(f"{context} {id_}  {' '.join(shown)} !! {lemma}\n")
        yield "".join(lines)


def write_ukb_contexts(
    sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool, sheet: Sheet
) -> Iterator[str]:
    """A context for each sentence, whose words are the targets, among the nearest words of its document."""

    outside: set[Sentence] = set()

    def margin(sentences: Sequence[Sentence], first: int) -> Iterator[tuple[str, Sentence]]:
        outside.update(sentences)
        for ahead, sentence in enumerate(filter(None, sentences), first):
            yield _context_id(sentence, sheet.number("place", ahead)), sentence

    before, after = margin(sheet.before, -sum(map(bool, sheet.before))), margin(sheet.after, 0)
    for _, named in groupby(chain(before, _named(sentences, sheet), after), lambda pair: pair[1].document):
        yield from (text for sentence, text in _contexts(named, wordnet) if sentence not in outside)


def _contexts(named: Iterable[tuple[str, Sentence]], wordnet: Wordnet) -> Iterator[tuple[Sentence, str]]:
    before: deque[str] = deque(maxlen=_NEIGHBOURS)
    waiting: deque[tuple[Sentence, str, list[str]]] = deque()

    def first() -> tuple[Sentence, str]:
        sentence, context, own = waiting.popleft()
        after = islice((word for *_, words in waiting for word in words), _NEIGHBOURS)
        flagged = [(before, 0), (own, 1), (after, 0)]
        line = " ".join(f"{word}#{flag}" for words, flag in flagged for word in words)
        before.extend(own)
        return sentence, f"{context}\n{line}\n"

    for context, sentence in named:
        if isinstance(sentence.original, UkbOriginal):
            yield sentence, f"{context}\n{sentence.original.line}\n"
        elif sentence.choices.senses:
            pairs = zip(sentence.choices.positions, sentence.choices.senses, strict=True)
            own = [f"{_lemma(sense, wordnet)}#{sense.pos}#{_token_id(context, at)}" for at, sense in pairs]
            waiting.append((sentence, context, own))
            while sum(len(words) for *_, words in waiting) - len(waiting[0][2]) >= _NEIGHBOURS:
                yield first()
    while waiting:
        yield first()


def _named(sentences: Iterable[Sentence], sheet: Sheet) -> Iterator[tuple[str, Sentence]]:
    document = sheet.document
    for sentence in filter(None, sentences):
        if sentence.document is not document:
            document = sentence.document
            sheet.restart("place")
        context = _context_id(sentence, sheet.number("place"))
        sheet.next("place")
        yield context, sentence


def _context_id(sentence: Sentence, place: str) -> str:
    """Its own, or the document's name and its place there."""
    name = sentence.document.name
    return name if isinstance(sentence.original, UkbOriginal) else f"{_field(name)}.s{place}"


def _token_id(context: str, position: int) -> str:
    return f"{context.rpartition('.')[2]}.t{position}"


def _lemma(sense: Sense, wordnet: Wordnet) -> str:
    """As UKB's dictionaries have it."""
    return _field(fold(sense.lemma, wordnet.info["language"]))


def _field(text: str) -> str:
    return "_".join(text.replace("#", " ").split()) or "_"
