"""The words that the wordnet ties to one sense of a word and to no other."""

from collections import Counter
from collections.abc import Iterator

from sensownik.document import POS_OF_UPOS, Document, RawText
from sensownik.text import language_for
from sensownik.text.spelling import headword
from sensownik.wordnet import Sense, Wordnet, describe
from sensownik.wordnet.names import Word

CLOSE, DISTANT = 1.0, 0.5
_FEW = 30  # more kinds of one thing than this have little in common


def signatures(word: Word, wordnet: Wordnet) -> dict[Sense, dict[str, float]]:
    """Lower-case lemmas with weights: `CLOSE` from the gloss, examples and links, `DISTANT` if siblings."""
    senses, language = wordnet.senses(word.lemma, word.pos), language_for(wordnet)
    found = {sense: dict(sorted(_linked(wordnet, sense), key=lambda pair: pair[1])) for sense in senses}
    descriptions = (describe(wordnet, sense) for sense in senses)
    texts = (
        RawText(Document(str(number)), [text])
        for number, own in enumerate(descriptions)
        for text in (own.gloss, *own.examples)
        if text and language.reads_raw_text
    )
    for sentence in (sentence for batch in language.analyse(texts) for sentence in batch):
        content = (headword(reading).lower() for reading in sentence.readings if reading.upos in POS_OF_UPOS)
        found[senses[int(sentence.document.name)]] |= dict.fromkeys(content, CLOSE)
    spread = Counter(lemma for own in found.values() for lemma in own) + Counter(word.lemma.lower().split())
    return {sense: {lemma: own[lemma] for lemma in own if spread[lemma] == 1} for sense, own in found.items()}


def _linked(wordnet: Wordnet, sense: Sense) -> Iterator[tuple[str, float]]:
    synset = wordnet.synset_row(sense)
    weights = {synset: CLOSE}
    for _, other in wordnet.links("synset", synset) + wordnet.links("synset", synset, incoming=True):
        weights[other] = CLOSE
    for type_, other in wordnet.links("synset", synset):
        if type_.role == "hypernym":
            siblings = [row for link, row in wordnet.links("synset", other, True) if link.role == "hypernym"]
            weights = dict.fromkeys(siblings if len(siblings) <= _FEW else (), DISTANT) | weights
    for row, weight in weights.items():
        for member in wordnet.members(row):
            parts = member.lemma.lower().split()
            # Of a multiword, a part tells only where the word itself is another: "błyskawiczny".
            if not wordnet.arrays["unit.foreign"][member.row] and (
                len(parts) == 1 or sense.lemma.lower() in parts
            ):
                yield from ((part, weight) for part in parts if len(part) > 2)
