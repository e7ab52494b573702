"""The ways in which files and users name a sense."""

import unicodedata

from sensownik.wordnet.store import Sense, Wordnet


def find_senses(wordnet: Wordnet, reference: str, lemma: str = "", pos: str = "") -> list[Sense]:
    """What a synset id, a unit id such as a sense key, or a name such as `zamek-2` stands for.

    `lemma` and `pos` say which word the reference is on. Where some of the senses are that word's, only
    those are returned. Empty if the wordnet has none.
    """
    reference = unicodedata.normalize("NFC", reference.strip())
    if (row := wordnet.synset_rows.get(reference)) is not None:
        found = wordnet.members(row)
    elif not reference.isdecimal() and (row := wordnet.unit_rows.get(reference)) is not None:
        found = [wordnet.sense_at(row)]  # a bare number is a synset: plWordNet's two kinds of id overlap
    elif reference.endswith("-s") and (row := wordnet.synset_rows.get(f"{reference[:-1]}a")) is not None:
        found = wordnet.members(row)  # a satellite adjective
    else:
        name, _, number = reference.rpartition("-")
        found = [
            sense
            for sense in wordnet.senses(name) or wordnet.senses(name.lower())
            if str(sense.number) == number
        ]
        found = [sense for sense in found if sense.name == reference] or found
    found = [sense for sense in found if sense.pos == pos] or found
    own = wordnet.senses(lemma) if len(found) > 1 else []
    return [sense for sense in found if sense in own] or found
