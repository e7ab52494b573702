"""A sense as the text that an encoder reads. The packaged tuning relies on its layout."""

from itertools import chain

from sensownik.wordnet import Sense, Wordnet
from sensownik.wordnet.description import describe

SEPARATOR = "; "
LONGEST = 72  # subwords that are read


def portrait(wordnet: Wordnet, sense: Sense) -> list[str]:
    """The parts, the most telling first, as an encoder reads only the beginning of a long text."""
    told = describe(wordnet, sense)
    others = dict.fromkeys(label.partition(", ")[0] for label in chain.from_iterable(told.relations.values()))
    parts = [
        ", ".join([sense.lemma, *told.synonyms[:5]]),
        told.gloss,
        *told.english[:2],
        _listed("<", [label.lower() for label in told.hypernyms[:2]]),
        _listed(">", told.hyponyms[:5]),
        _listed("~", [label for label in others if label != sense.lemma][:4]),
        told.domain,
        *(f'"{example}"' for example in told.examples[:2]),
    ]
    return [part.replace("_", " ") for part in parts if part]


def _listed(sign: str, labels: list[str]) -> str:
    return f"{sign} {', '.join(labels)}" if labels else ""
