"""Makes the examples that `train_encoder.py` tunes the encoder on. No Polish one has a label by anyone.

    python training/encoder_examples.py examples.json.xz --semcor semcor/ --corpus NAME --exclude GOLD...

semcor     SemCor's labels, less the documents that `semcor_split` holds out.
relatives  A Polish word of one sense stands for a sense of an ambiguous word: its synonym or hyponym, say.
           The ambiguous word, inflected alike, takes its place in the sentence.

The text of the excluded files is left out. So are the words of those that are tables, as targets.
"""

import argparse
import lzma
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

import morfeusz2
import numpy as np
import orjson
from semcor_split import semcor_files

import sensownik
from sensownik.corpus import Corpora
from sensownik.document import Sentence
from sensownik.evaluation import Key, read_gold
from sensownik.evaluation.unseen import Unseen
from sensownik.neural.portraits import portrait
from sensownik.progress import silent
from sensownik.text import language_for
from sensownik.text.spelling import bare_lemma
from sensownik.wordnet import Wordnet

SIDE = 170  # characters of context
SEMCOR_A_SENSE, RELATIVES_A_SENSE, USES_A_RELATIVE, KEPT_USES = 30, 10, 6, 40
LEAST_USES = 8  # of an ambiguous word in the corpus
CLOSENESS = {"synonym": 8.0, "hyponym": 3.0, "grandchild": 1.0, "hypernym": 0.5, "sister": 0.3}


class Examples:
    def __init__(self) -> None:
        self.portraits: list[list[str]] = []
        self.words: list[list[int]] = []
        self.rows: list[tuple] = []
        self._numbers: dict[tuple[str, int], int] = {}

    def add(self, kind: str, wordnet: Wordnet, entry: int, texts: Iterable[str], right: list[int]) -> None:
        """`texts` are the left side, the word and the right side. `right` are places among the senses."""
        if (wordnet.name, entry) not in self._numbers:
            self._numbers[wordnet.name, entry] = len(self.words)
            senses = wordnet.senses(*wordnet.entry_keys[entry].rsplit("\t", 1))
            self.words.append(list(range(len(self.portraits), len(self.portraits) + len(senses))))
            self.portraits += [portrait(wordnet, sense) for sense in senses]
        self.rows.append((kind, self._numbers[wordnet.name, entry], *texts, right))


def spelt(sentences: list[Sentence]) -> tuple[str, list[list[int]]]:
    """Sentences as one text, and where each token begins in it."""
    pieces, starts, size = [], [], 0
    for sentence in sentences:
        starts.append([])
        for position, reading in enumerate(sentence.readings):
            pieces.append(reading.text if sentence.is_joined(position) else f" {reading.text}")
            size += len(pieces[-1])
            starts[-1].append(size - len(reading.text))
    return "".join(pieces), starts


def sides(text: str, start: int, end: int) -> tuple[str, str, str]:
    return text[max(start - SIDE, 0) : start], text[start:end], text[end : end + SIDE]


def add_semcor(examples: Examples, folder: Path, wordnet: Wordnet, chance: random.Random) -> None:
    gold = read_gold(semcor_files(folder, held_out=False), wordnet)
    labels = Key(gold, wordnet).senses
    places = {}
    for _, group in groupby(gold.text, lambda sentence: sentence.document):
        text, starts = spelt(sentences := list(group))
        places |= {sentence: (text, own) for sentence, own in zip(sentences, starts, strict=True)}
    counts = Counter(senses[0].row for senses in labels if senses)
    for instance, senses in zip(gold.instances, labels, strict=True):
        own = wordnet.senses(instance.lemma, instance.pos)
        right = [place for place, sense in enumerate(own) if sense in senses]
        # Common senses are thinned, but stay the commoner.
        if len(own) > 1 and right and chance.random() < (SEMCOR_A_SENSE / counts[senses[0].row]) ** 0.6:
            sentence, position = instance.place
            text, starts = places[sentence]
            texts = sides(text, starts[position], starts[position] + len(sentence.readings[position].text))
            examples.add("semcor", wordnet, wordnet.entry(instance.lemma, instance.pos), texts, right)


def corpus_uses(
    name: str, wordnet: Wordnet, unseen: Unseen, chance: random.Random
) -> tuple[dict[int, list[tuple]], Counter[int]]:
    """A sample of each entry's uses, as texts and a tag, and its count. A long document counts for less."""
    match, counts = language_for(wordnet).matcher(wordnet, silent), Counter()
    uses: dict[int, list[tuple]] = defaultdict(list)
    floors: dict[int, float] = defaultdict(float)
    for part in Corpora().open(name).parts():
        for _, group in groupby(unseen(part.sentences()), lambda sentence: sentence.document):
            text, starts = spelt(sentences := list(group))
            weight, seen = min(1, (20_000 / (1 + len(text))) ** 0.5), Counter()
            for sentence, own, (positions, entries, spans, _) in zip(
                sentences, starts, match(sentences), strict=True
            ):
                counts.update(entries)
                for position, entry in zip(positions, entries, strict=True):
                    seen[entry] += 1
                    lot = chance.random() ** (seen[entry] ** 0.5 / weight)
                    span = spans.get(position, (position,))
                    if lot > floors[entry] and span[-1] - span[0] < len(span):
                        end = own[span[-1]] + len(sentence.readings[span[-1]].text)
                        kept = uses[entry]
                        kept.append((lot, sides(text, own[span[0]], end), sentence.readings[position].tag))
                        if len(kept) > 2 * KEPT_USES:
                            kept[:] = sorted(kept, reverse=True)[:KEPT_USES]
                            floors[entry] = kept[-1][0]
    return {entry: [use[1:] for use in sorted(own, reverse=True)] for entry, own in uses.items()}, counts


class Inflector:
    def __init__(self) -> None:
        self._morfeusz = morfeusz2.Morfeusz(analyse=False)
        self._forms = cache(self._generate)

    def _generate(self, lemma: str) -> list[tuple[str, list[set[str]]]]:
        found = (each for each in self._morfeusz.generate(lemma) if bare_lemma(each[1]) == lemma)
        return [(form, [set(part.split(".")) for part in tag.split(":")]) for form, _, tag, *_ in found]

    def like(self, lemma: str, tag: str) -> str | None:
        """A noun need not agree in gender. A gerund counts as a noun."""
        word, _, clitic = lemma.partition(" ")
        wanted = [set(part.split(".")) for part in tag.replace("ger:", "subst:").split(":")]
        compared = 3 if wanted[0] == {"subst"} else len(wanted)
        for form, parts in self._forms(word) if clitic in ("", "się") else ():
            if all(a & b or a & {"perf", "imperf"} for a, b in zip(wanted[:compared], parts, strict=False)):
                return f"{form} {clitic}".strip()
        return None


def relatives(
    wordnet: Wordnet, entry: int, only_entry: dict[int, list[int]]
) -> Iterator[tuple[int, int, float]]:
    """The place of a sense, an entry of one sense that is near it and no other, and how near."""

    def step(synsets: Iterable[int], role: str) -> list[int]:
        return [row for own in synsets for type_, row in wordnet.links("synset", own) if type_.role == role]

    senses = wordnet.senses(*wordnet.entry_keys[entry].rsplit("\t", 1))
    near: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for place, sense in enumerate(senses):
        own = [wordnet.synset_row(sense)]
        below, above = step(own, "hyponym"), step(own, "hypernym")
        sisters = [row for row in step(above, "hyponym") if row not in own]
        kinds = (own, below, step(below[:50], "hyponym"), above, sisters if len(sisters) < 30 else [])
        for closeness, synsets in zip(CLOSENESS.values(), kinds, strict=True):
            for other in {other for row in synsets for other in only_entry.get(row, ())}:
                near[other].append((closeness, place))
    for other, claims in near.items():
        claims.sort(reverse=True)
        if all(place == claims[0][1] or closeness < claims[0][0] for closeness, place in claims):
            yield claims[0][1], other, claims[0][0]


def add_polish(
    examples: Examples, corpus: str, wordnet: Wordnet, excluded: list[Path], chance: random.Random
) -> None:
    tables = [path for path in excluded if path.suffix == ".tsv"]
    spared = {each.lemma for each in read_gold(tables, wordnet, labelled=False).instances} if tables else ()
    uses, counts = corpus_uses(corpus, wordnet, Unseen(excluded, wordnet), chance)
    arrays, inflector = wordnet.arrays, Inflector()
    sizes = np.diff(arrays["entry.pointer"])
    only_entry = defaultdict(list)
    for entry in uses:
        if sizes[entry] == 1:
            only_entry[
                int(arrays["unit.synset"][arrays["entry.units"][arrays["entry.pointer"][entry]]])
            ].append(entry)
    for entry in sorted(uses):
        lemma = wordnet.entry_keys[entry].rpartition("\t")[0]
        if sizes[entry] < 2 or counts[entry] < LEAST_USES or lemma in spared:
            continue
        drawn = defaultdict(list)
        for place, other, closeness in relatives(wordnet, entry, only_entry):
            for (left, word, right), tag in chance.sample(
                uses[other], min(len(uses[other]), USES_A_RELATIVE)
            ):
                drawn[place].append((chance.random() ** (1 / closeness), closeness, left, word, right, tag))
        for place, own in drawn.items():
            most = min(RELATIVES_A_SENSE, counts[entry] ** 0.35) * min(1, max(each[1] for each in own)) ** 0.7
            for _, _, left, word, right, tag in sorted(own, reverse=True)[: round(most)]:
                if form := inflector.like(lemma, tag):
                    form = form.capitalize() if word[:1].isupper() and left.rstrip()[-1:] in ".?!" else form
                    examples.add("relatives", wordnet, entry, (left, form, right), [place])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("--semcor", type=Path, required=True)
    parser.add_argument("--corpus", required=True, help="a stored Polish corpus")
    parser.add_argument("--exclude", type=Path, nargs="+", default=[])
    parser.add_argument("--english", default="wordnet30")
    parser.add_argument("--polish", default="plwordnet")
    arguments = parser.parse_args()
    examples, chance = Examples(), random.Random(0)
    add_semcor(examples, arguments.semcor, sensownik.open_wordnet(arguments.english), chance)
    add_polish(
        examples, arguments.corpus, sensownik.open_wordnet(arguments.polish), arguments.exclude, chance
    )
    print(dict(Counter(row[0] for row in examples.rows)), f"and {len(examples.portraits):,} senses")
    data = {"portraits": examples.portraits, "words": examples.words, "rows": examples.rows}
    arguments.output.write_bytes(lzma.compress(orjson.dumps(data), preset=1))


if __name__ == "__main__":
    main()
