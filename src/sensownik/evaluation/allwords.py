"""The all-words XML of Raganato, Camacho-Collados and Navigli (2017). Its labels are in a key file."""

from collections.abc import Iterable

from sensownik.document import POS_OF_UPOS, Document, Given, Reading, Sentence
from sensownik.errors import SensownikError
from sensownik.evaluation.gold import Gold
from sensownik.xmlstream import parse_events


def add_all_words(gold: Gold, blocks: Iterable[bytes], name: str) -> None:
    document, offset = Document(name), 0
    for event, element in parse_events(blocks, name, events=("start", "end"), tag=("text", "sentence")):
        if (event, element.tag) == ("start", "text"):
            document, offset = Document(element.get("id", name)), 0
        elif (event, element.tag) == ("end", "sentence"):
            sentence, targets = Sentence(document), {}
            for token in element.iterchildren("wf", "instance"):
                text, lemma, upos = token.text or "", token.get("lemma", ""), token.get("pos", "").upper()
                if token.tag == "instance":
                    if not token.get("id"):
                        raise SensownikError(
                            f"{name}, line {token.sourceline}: an <instance> has no id. Add one."
                        )
                    targets[len(sentence)] = token.get("id"), Given(lemma, POS_OF_UPOS.get(upos, "")), ()
                bare = gold.own_lemmas
                sentence.append(Reading(text) if bare else Reading(text, lemma, "", upos), offset, len(text))
                offset += len(text) + 1
            gold.add_sentence(sentence, dict(targets))
            element.clear()
