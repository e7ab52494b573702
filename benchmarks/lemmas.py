"""Lemma accuracy and sentence splitting from raw text, against a UD treebank.

    python benchmarks/lemmas.py TREEBANK.conllu.gz... [--errors N]

The treebank's sentences are joined with spaces into one text. A noun, verb, adjective or adverb is right if
a token has its offsets and, ignoring case, its lemma.
"""

import argparse
from collections import Counter

from sensownik.document import Document, RawText, Sentence
from sensownik.formats import read
from sensownik.text.polish import Polish
from sensownik.text.polish.morphology import Morphology

CONTENT = ("NOUN", "VERB", "ADJ", "ADV")


def measure(path: str) -> tuple[dict[str, float], Counter[tuple[str, str, str]]]:
    """The figures in per cent, and the count of each (form, right lemma, our lemma) that went wrong."""
    gold, gold_ends, text = {}, set(), ""
    for sentence in read(path):
        assert isinstance(sentence, Sentence)
        for position, reading in enumerate(sentence.readings):
            text += " " * (not sentence.is_joined(position))
            gold[len(text), len(text) + len(reading.text)] = reading
            text += reading.text
        gold_ends.add(len(text))
    sentences = [each for batch in Polish().analyse([RawText(Document(path), [text])]) for each in batch]
    ours = {(token.start, token.end): token.lemma for sentence in sentences for token in sentence}
    our_ends = {sentence.ends[-1] for sentence in sentences}
    morphology = Morphology()
    first = {span: morphology.analyse(reading.text)[0].lemma for span, reading in gold.items()}

    def errors(lemmas: dict[tuple[int, int], str], classes: tuple[str, ...]) -> list[tuple[str, str, str]]:
        found = ((each, lemmas.get(span, "(split)")) for span, each in gold.items() if each.upos in classes)
        return [
            (each.text, each.lemma, lemma) for each, lemma in found if lemma.lower() != each.lemma.lower()
        ]

    def accuracy(lemmas: dict[tuple[int, int], str], classes: tuple[str, ...]) -> float:
        return 100 - 100 * len(errors(lemmas, classes)) / sum(each.upos in classes for each in gold.values())

    figures = {
        "lemmas": accuracy(ours, CONTENT),
        "lemmas, with proper names": accuracy(ours, (*CONTENT, "PROPN")),
        "baseline: Morfeusz's first analysis of the treebank's tokens": accuracy(first, CONTENT),
        "sentence ends, F1": 200 * len(our_ends & gold_ends) / (len(our_ends) + len(gold_ends)),
    }
    return figures, Counter(errors(ours, CONTENT))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="+")
    parser.add_argument("--errors", type=int, default=0, help="list the N commonest errors")
    arguments = parser.parse_args()
    for path in arguments.treebanks:
        figures, errors = measure(path)
        print(path, *(f"  {value:6.2f}  {name}" for name, value in figures.items()), sep="\n")
        for (form, right, ours), count in errors.most_common(arguments.errors):
            print(f"  {count} {form}: {right}, not {ours}")


if __name__ == "__main__":
    main()
