"""A keyword-in-context table: a row for each instance, under a row that names the columns."""

from sensownik.document import Given
from sensownik.errors import SensownikError
from sensownik.evaluation.gold import Gold
from sensownik.tables import cell, header_naming, records
from sensownik.wordnet.store import PARTS_OF_SPEECH

HEADER = header_naming("left", "word|keyword|kwic", "right")
_SYNONYMS = {"keyword": "word", "kwic": "word", "label": "sense"}
_NEEDS = "left, word, right, and sense or synset"


def add_table(gold: Gold, text: str, name: str) -> None:
    labels_in = ("sense", "synset") if gold.labelled else ()
    for line, row in records(text, name, HEADER, _NEEDS, _SYNONYMS, labels_in):
        id_, lemma, pos, synset, sense = (
            cell(row, each) for each in ("id", "lemma", "pos", "synset", "sense")
        )
        if not cell(row, "word"):
            raise SensownikError(f"{name}, line {line}: the word is missing. Mend the table.")
        if pos.lower() not in ("", *PARTS_OF_SPEECH):
            raise SensownikError(
                f"{name}, line {line}: the part of speech is {pos!r}, and not n, v, a or r. Mend the table."
            )
        labels = tuple(filter(None, map(str.strip, (synset or sense).split("|"))))
        word = Given(lemma, pos.lower())
        gold.add_raw(id_ or f"{name}:{line}", row["left"], row["word"], row["right"], word, labels)
