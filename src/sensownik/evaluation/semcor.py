"""SemCor's documents, in the XML of NLTK's copy."""

from collections.abc import Iterable

from sensownik.document import POS_OF_UPOS, Document, Given, Reading, Sentence
from sensownik.evaluation.gold import Gold, Targets
from sensownik.text.english.analyser import upos_of_penn
from sensownik.xmlstream import parse_events

_POS = dict(zip("12345", "nvara", strict=True))  # by the first digit of a sense key
_QUOTES = {"``": '"', "''": '"'}


def add_semcor(gold: Gold, blocks: Iterable[bytes], name: str) -> None:
    """A name that is tagged as a person, a group or a place is no instance."""
    document, offset, gold.counted = Document(name), 0, True
    for _, element in parse_events(blocks, name, tag="s"):
        sentence = Sentence(document)
        targets: Targets = {}
        for token in element.iterchildren("wf", "punc"):
            text = _QUOTES.get(token.text, token.text or "").replace("_", " ")
            upos = "PUNCT" if token.tag == "punc" else upos_of_penn(token.get("pos", "")) or "X"
            lemma, senses = "" if token.get("rdf") else token.get("lemma", ""), token.get("lexsn", "")
            if lemma and senses[:1] in _POS:
                keys = tuple(f"{lemma}%{sense}" for sense in senses.split(";"))
                id_ = f"{name}.s{element.get('snum')}.t{len(sentence)}"
                targets[len(sentence)] = id_, Given(lemma, _POS[senses[0]]), keys
            elif token.get("cmd") in ("ignore", "done") and upos in POS_OF_UPOS:
                upos = "X"
            if upos == "PUNCT" and text in ",.;:?!)" and sentence.readings:
                offset -= 1
            sentence.append(
                Reading(text) if gold.own_lemmas else Reading(text, lemma, "", upos), offset, len(text)
            )
            offset += len(text) + 1
        gold.add_sentence(sentence, targets)
        element.clear()
