"""UKB's dictionary: a lemma on each line, then its concepts as `ID` or `ID:COUNT`."""

import math
from collections import Counter
from collections.abc import Iterable

from sensownik.errors import SensownikError
from sensownik.files import decode, lines
from sensownik.wordnet.draft import MAX_COUNT, Draft, Synset, Unit
from sensownik.wordnet.gwa import part_of_speech


def read_ukb_dictionary(blocks: Iterable[bytes], name: str) -> Draft:
    """An id's ending, as in `00001740-v`, gives the part of speech. With no such ending it is a noun."""
    draft = Draft({"language": "und", "title": "UKB dictionary"}, bare=True)
    taken: Counter[tuple[str, str]] = Counter()
    for number, line in lines(decode(blocks, name), name):
        if not line.strip():
            continue
        lemma, *concepts = line.split()
        if not concepts:
            raise SensownikError(
                f"{name}, line {number}: {lemma[:40]!r} has no concept. Add one, as in ID:3."
            )
        for concept in concepts:
            synset, count = _concept(concept)
            if not 0 <= count <= MAX_COUNT or count != int(count):
                raise SensownikError(
                    f"{name}, line {number}: the count in {concept[:40]!r} is no whole number from 0 to "
                    f"{MAX_COUNT:,}. Scale the weights to counts."
                )
            pos = part_of_speech(synset[-1]) if synset[-2:] in ("-v", "-a", "-s", "-r") else "n"
            if (id_ := f"{lemma}-{synset}") not in draft.units:
                taken[lemma, pos] += 1
                draft.units[id_] = Unit(lemma.replace("_", " "), pos, taken[lemma, pos], frequency=int(count))
                draft.synsets[synset] = Synset()
                draft.members.append((synset, id_))
    return draft


def _concept(text: str) -> tuple[str, float]:
    synset, _, count = text.rpartition(":")
    try:
        return (synset, float(count)) if synset and not math.isnan(float(count)) else (text, 0)
    except ValueError:  # the colon is part of the id
        return text, 0
