"""The English `Language`. simplemma and `wn`'s Morphy propose lemmas, and the wordnet picks among them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from sensownik.document import POS_OF_UPOS, RawText, Reading, Sentence, in_batches
from sensownik.memo import Memo
from sensownik.progress import Progress
from sensownik.text.english.tagger import TAGS, PosTagger
from sensownik.text.english.tokens import dot_ends, tokenise
from sensownik.text.lexicon import Lexicon, LexiconMatcher
from sensownik.text.sentences import INVISIBLE, split_sentences
from sensownik.wordnet import Wordnet

_UPOS_OF_PENN = {
    "NN": "NOUN", "NNS": "NOUN", "NNP": "PROPN", "NNPS": "PROPN", "NP": "PROPN", "NPS": "PROPN", "MD": "AUX",
    "JJ": "ADJ", "JJR": "ADJ", "JJS": "ADJ", "RB": "ADV", "RBR": "ADV", "RBS": "ADV", "IN": "ADP",
    "PDT": "DET", "WDT": "DET", "PRP": "PRON", "PRP$": "PRON", "WP": "PRON", "WP$": "PRON", "EX": "PRON",
    "CD": "NUM", "CC": "CCONJ", "WRB": "CCONJ", "TO": "PART", "RP": "PART", "POS": "PART", "DT": "DET",
    **dict.fromkeys(("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"), "VERB"),
}  # fmt: skip
_CONTRACTED = {
    "n't": "not",
    "'s": "be",
    "'m": "be",
    "'re": "be",
    "'ve": "have",
    "'ll": "will",
    "ca": "can",
    "wo": "will",
}
# simplemma gives a form one lemma, and for these that is the verb's.
_NOUNS = {"leaves": "leaf", "lives": "life", "shelves": "shelf", "halves": "half", "calves": "calf"}
_PLAIN = str.maketrans("’\u2010\u2011", "'--", INVISIBLE)
_KNOWN = 25  # tenths of a logit, for a part of speech in which the wordnet has the word


def upos_of_penn(tag: str) -> str:
    """Empty for a tag that is not the Penn Treebank's, or is of no use to a wordnet."""
    return _UPOS_OF_PENN.get(tag.upper(), "")


def _plain(word: str) -> str:
    return word if word.isascii() else unicodedata.normalize("NFC", word.translate(_PLAIN))


class English:
    reads_raw_text = True
    dot_ends = staticmethod(dot_ends)

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._lemmas, self._readings, self._bonuses = Memo(self._find), Memo(self._reading), Memo(self._bonus)

    @cached_property
    def _lemmatisers(self) -> tuple[Any, Any]:
        """Loaded late, as tagged input may need neither."""
        from simplemma import Lemmatizer
        from wn.morphy import Morphy

        return Lemmatizer(), Morphy()

    def lemmas(self, word: str) -> list[str]:
        return list(dict.fromkeys(self._lemmas[word].values()))

    def matcher(self, wordnet: Wordnet, progress: Progress) -> LexiconMatcher:
        return LexiconMatcher(wordnet)

    def analyse(self, items: Iterable[RawText | Sentence]) -> Iterator[list[Sentence]]:
        for batch in in_batches(chain.from_iterable(map(self._split, items))):
            if open_ := [
                each
                for each in batch
                if not each.closed and not all(r.lemma and r.upos for r in each.readings)
            ]:
                self._fill_gaps(open_)
            yield batch

    def _split(self, item: RawText | Sentence) -> Iterator[Sentence]:
        if isinstance(item, Sentence):
            yield item
            return
        for span in split_sentences(item.pieces, dot_ends, item.excerpt):
            sentence = Sentence(item.document, opens_paragraph=span.opens_paragraph)
            for start, word in tokenise(span.text, lambda word: bool(self._lemmas[word])):
                sentence.append(Reading(word), span.offset + start, len(word))
            if sentence.readings:
                yield sentence

    def _fill_gaps(self, sentences: list[Sentence]) -> None:
        words = [self._words(sentence) for sentence in sentences]
        bonuses = b"".join([self._bonuses[word] for sentence in words for word in sentence])
        scores = PosTagger.shipped().scores(words) + np.frombuffer(bonuses, np.int16).reshape(-1, len(TAGS))
        tags = map(TAGS.__getitem__, scores.argmax(axis=1).tolist())
        for sentence in sentences:
            sentence.readings = [self._readings[reading, next(tags)] for reading in sentence.readings]

    def _words(self, sentence: Sentence) -> list[str]:
        """Capitals that say nothing of a word, at the start or in a heading, are taken off."""
        words = [_plain(reading.text) for reading in sentence.readings]
        if "".join(words).isupper():
            return [word if word == "I" else word.lower() for word in words]
        first = next((at for at, word in enumerate(words) if word[:1].isalnum()), None)
        if first is not None and words[first] != "I":
            lemmas = self._lemmas[words[first]]
            if words[first].lower() in PosTagger.shipped().usual or lemmas:
                words[first] = words[first].lower()
        return words

    def _bonus(self, word: str) -> bytes:
        lemmas = self._lemmas[word]
        return np.array(
            [
                -_KNOWN
                * bool(lemmas and (pos := POS_OF_UPOS.get(tag)) and pos not in lemmas and tag != "PROPN")
                for tag in TAGS
            ],
            np.int16,
        ).tobytes()

    def _reading(self, key: tuple[Reading, str]) -> Reading:
        reading, guessed = key
        upos = reading.upos or upos_of_penn(reading.tag) or guessed
        if not reading.upos and (upos, guessed) == ("VERB", "AUX"):  # Penn's tags do not tell them apart
            upos = guessed
        word = _plain(reading.text)
        if upos == "PROPN":
            lemma = word
        elif word.lower() in _CONTRACTED and (upos in ("AUX", "VERB") or word.lower() == "n't"):
            lemma = _CONTRACTED[word.lower()]
        elif not (lemma := self._lemmas[word].get("v" if upos == "AUX" else POS_OF_UPOS.get(upos, ""), "")):
            inflects = upos in ("NOUN", "VERB", "AUX") and word.isalpha()
            lemma = self._lemmatisers[0].lemmatize(word.lower(), "en").lower() if inflects else word.lower()
        return reading._replace(lemma=reading.lemma or lemma, upos=upos)

    def _find(self, word: str) -> dict[str, str]:
        """A word's lemma in each part of speech in which the wordnet has one."""
        word = _plain(word).lower()
        if not word.strip():
            return {}
        lemmatiser, morphy = self._lemmatisers
        listed, by_rule = lemmatiser.lemmatize(word, "en").lower(), morphy(word)
        found = {}
        for pos in "nvar":
            bases = [listed, *sorted(by_rule.get(pos, ()), key=lambda base: (-len(base), base))]
            # "Building" and "interested" are words of their own, but "years" and "left" are usually forms.
            inflected = pos == "v" or (pos == "n" and re.search("[^s]s$|men$", word))
            choices = [listed, word, *bases] if inflected else [word, *bases, word.removesuffix(".")]
            if pos == "n" and word in _NOUNS:
                choices.insert(0, _NOUNS[word])
            if lemma := next((each for each in choices if self._lexicon.entry(each, pos) is not None), None):
                found[pos] = lemma
        return found
