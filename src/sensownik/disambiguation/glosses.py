"""The words of a wordnet's glosses: as links in its graph, and as the signatures that Lesk compares."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, Strings, owners, ragged_positions
from sensownik.document import Document, RawText
from sensownik.errors import SensownikError
from sensownik.memo import Memo
from sensownik.progress import Progress
from sensownik.text import Language, Matcher, language_for
from sensownik.text.english import English
from sensownik.text.lexicon import Lexicon, LexiconMatcher
from sensownik.wordnet import Wordnet
from sensownik.wordnet.store import PARTS_OF_SPEECH, entry_key, split_gloss

VERSION = 1
_COMMON = 0.02  # a word in more than this share of the glosses, and in more than _FEW, links nothing
_FEW = 50


class Vocabulary:
    """The wordnet's entries, and after them those of its English half, whose `Lexicon` it is."""

    def __init__(self, wordnet: Wordnet) -> None:
        arrays, own = wordnet.arrays, len(wordnet.entry_keys)
        lemmas, pos = Strings(arrays, "unit.lemma").tolist(), arrays["unit.pos"].tolist()
        self.entries: dict[str, int] = {}
        self.word_of_unit = np.full(len(lemmas), -1)
        """For the wordnet's own units too."""
        self.word_of_unit[arrays["entry.units"]] = owners(np.diff(arrays["entry.pointer"]))
        for unit in np.flatnonzero(arrays["unit.foreign"]).tolist():
            key = entry_key(lemmas[unit].lower().replace("_", " "), PARTS_OF_SPEECH[pos[unit]])
            self.word_of_unit[unit] = self.entries.setdefault(key, own + len(self.entries))
        self.lemmas = [key.rpartition("\t")[0] for key in (*wordnet.entry_keys.tolist(), *self.entries)]

    def entry(self, lemma: str, pos: str) -> int | None:
        return self.entries.get(entry_key(lemma.lower(), pos))


class _Text(NamedTuple):
    synset: int
    english: bool
    text: str


def gloss_links(wordnet: Wordnet, progress: Progress) -> Array:
    """Pairs of synsets: a glossed one, and the commonest sense of each word in its gloss."""
    arrays, words = wordnet.arrays, Vocabulary(wordnet).word_of_unit
    synsets, found = note_words(wordnet, "gloss", progress).T
    if not len(found):
        raise SensownikError(
            f"The wordnet {wordnet.name} has no glosses to link. Leave out --gloss-links, or add it again "
            "with --base and a wordnet that has them."
        )
    units = np.flatnonzero(words >= 0)
    units = units[np.lexsort((arrays["unit.number"][units], -arrays["unit.frequency"][units], words[units]))]
    commonest = arrays["unit.synset"][units[np.unique(words[units], return_index=True)[1]]]
    telling = np.bincount(found)[found] <= max(_COMMON * len(np.unique(synsets)), _FEW)
    return np.column_stack([synsets, commonest[found]])[telling]


def signatures(wordnet: Wordnet, progress: Progress) -> Array:
    """Pairs of a synset and a word: its lemmas, and the words of its gloss and examples.

    A synset with no gloss in the wordnet's own language takes the lemmas of the synsets related to it.
    """
    arrays, words = wordnet.arrays, Vocabulary(wordnet).word_of_unit
    glosses = note_words(wordnet, "gloss", progress)
    glossed = np.bincount(
        glosses[glosses[:, 1] < len(wordnet.entry_keys), 0], minlength=wordnet.counts["synsets"]
    )
    edges = wordnet.edges()
    related = np.vstack([edges, edges[:, ::-1]])
    related = related[glossed[related[:, 0]] == 0]
    members = np.diff(arrays["synset.units"])[related[:, 1]]
    borrowed = words[ragged_positions(arrays["synset.units"], related[:, 1])]
    pairs = np.vstack([
        np.column_stack([arrays["unit.synset"], words]),
        glosses,
        note_words(wordnet, "examples", progress),
        np.column_stack([np.repeat(related[:, 0], members), borrowed]),
    ])  # fmt: skip
    candidates = np.bincount(
        arrays["unit.synset"][arrays["entry.units"]], minlength=wordnet.counts["synsets"]
    )
    return pairs[(pairs[:, 1] >= 0) & (candidates[pairs[:, 0]] > 0)]


def note_words(wordnet: Wordnet, column: str, progress: Progress) -> Array:
    """The distinct pairs of a synset and a word of its or its units' `gloss` or `examples`."""

    def build() -> dict[str, Array]:
        texts = list(_texts(wordnet, column))
        pairs: list[tuple[int, int]] = []
        if own := [text for text in texts if not text.english]:
            language = language_for(wordnet)
            if language.reads_raw_text:
                pairs += _analysed(own, language, language.matcher(wordnet, progress), progress)
            else:
                pairs += _looked_up(own, language, wordnet)
        if english := [text for text in texts if text.english]:
            half = Vocabulary(wordnet)
            pairs += _analysed(english, English(half), LexiconMatcher(half), progress)
        return {"pairs": np.unique(np.array(pairs, np.int32).reshape(-1, 2), axis=0)}

    return wordnet.derived(f"{column}-words-{VERSION}", build)["pairs"]


def _texts(wordnet: Wordnet, column: str) -> Iterator[_Text]:
    """A synset's notes are in English if it has an English unit."""
    arrays = wordnet.arrays
    synsets, foreign = arrays["unit.synset"], arrays["unit.foreign"]
    size = wordnet.counts["synsets"]
    english = np.bincount(synsets[foreign], minlength=size) > 0
    useful = (
        np.bincount(synsets[~foreign], minlength=size) > 0 if column == "examples" else np.ones(size, bool)
    )
    for table, rows, in_english in (("synset", np.arange(size), english), ("unit", synsets, foreign)):
        notes = Strings(arrays, f"{table}.{column}").tolist()
        for text in map(_Text, rows.tolist(), in_english.tolist(), notes):
            if text.text and useful[text.synset]:
                # plWordNet keeps Princeton's examples inside the gloss.
                body = split_gloss(text.text).gloss if text.english and column == "gloss" else text.text
                yield from (text._replace(text=line) for line in body.splitlines())


def _analysed(
    texts: list[_Text], language: Language, match: Matcher, progress: Progress
) -> Iterator[tuple[int, int]]:
    for batch in language.analyse(
        RawText(Document(str(place)), [text.text]) for place, text in enumerate(texts)
    ):
        for sentence, mentions in zip(batch, match(batch), strict=True):
            synset = texts[int(sentence.document.name)].synset
            yield from ((synset, entry) for entry in mentions.entries)
        if batch:
            progress("Reading the glosses", int(batch[-1].document.name) / len(texts))


def _looked_up(texts: list[_Text], language: Language, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    """With no tagger for the language, a word is the first entry that it can be a form of."""

    def entry_of(word: str) -> int | None:
        found = (lexicon.entry(lemma, pos) for lemma in language.lemmas(word) for pos in PARTS_OF_SPEECH)
        return next((entry for entry in found if entry is not None), None)

    entries = Memo(entry_of)
    for synset, _, text in texts:
        yield from (
            (synset, entry) for word in re.findall(r"\w+", text) if (entry := entries[word]) is not None
        )
