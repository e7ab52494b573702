"""Gold corpora in the formats that `tag` reads too: CCL, CoNLL-U and UKB's contexts."""

from collections.abc import Iterable

from sensownik.document import POS_OF_UPOS, Given, RawText, Sentence
from sensownik.evaluation.gold import Gold, Targets
from sensownik.formats.ccl import gold_label
from sensownik.formats.ukb import UkbOriginal
from sensownik.wordnet import Wordnet, find_senses


def add_tagged(gold: Gold, sentences: Iterable[RawText | Sentence], format_: str, wordnet: Wordnet) -> None:
    for number, sentence in enumerate(each for each in sentences if isinstance(each, Sentence)):
        name = f"{sentence.document.name}.s{number}"
        if isinstance(sentence.original, UkbOriginal):
            ids, wanted = sentence.original.ids, sentence.targets or ()
            targets: Targets = {
                at: (ids[at], word, ()) for at, word in (sentence.given or {}).items() if at in wanted
            }
        elif format_ == "conllu":  # the user's own senses, which `tag` takes as pins
            targets = {}
            for at, pin in (sentence.given or {}).items():
                word = Given(pos=POS_OF_UPOS.get(sentence.readings[at].upos, ""))
                targets[at] = f"{name}.t{at}", word, (pin.senses[0][0],)
        else:
            targets = _ccl_targets(sentence, name, wordnet)
        if all(reading.lemma for reading in sentence.readings):
            sentence.original = None  # it is large, and of use only for the analyses that it leaves open
        gold.add_sentence(sentence, targets)


def _ccl_targets(sentence: Sentence, name: str, wordnet: Wordnet) -> Targets:
    targets: Targets = {}
    for at, props in enumerate(sentence.original.annotations() if sentence.original else ()):
        if found := [label for key, value in props.items() if (label := gold_label(key, value))]:
            word = next((label for label in found if label.senses), found[0])
            if wordnet.senses(multiword := props.get("mwe_base", "")):
                word = word._replace(lemma=multiword)
            named = (reference for label in found for reference, _ in label.senses)
            labels = tuple(
                each for each in named if any(map(str.isdigit, each)) or find_senses(wordnet, each)
            )
            targets[at] = f"{name}.t{at}", word, labels
    return targets
