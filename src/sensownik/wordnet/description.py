"""Everything a wordnet knows that helps a person tell one sense from another."""

from collections import defaultdict
from dataclasses import dataclass

from sensownik.wordnet.plwn import DOMAINS
from sensownik.wordnet.store import Sense, Wordnet, split_gloss

_CHAIN = 4


@dataclass(frozen=True)
class Description:
    sense: Sense
    gloss: str
    examples: tuple[str, ...]
    register: str
    url: str
    domain: str
    """The domain in words."""
    synonyms: list[str]
    hypernyms: list[str]
    """Ever more general, each step a synset."""
    hyponyms: list[str]
    english: list[str]
    """Linked English synsets with their glosses. Where the link is to a broader one, "a kind of" leads."""
    relations: dict[str, list[str]]
    """All other links, by the relation's name. An arrow marks those that point at this sense."""


def describe(wordnet: Wordnet, sense: Sense) -> Description:
    if sense.is_own:
        return Description(sense, sense.definition, (), "", "", "", [], [], [], [], {})
    synset = wordnet.synset_row(sense)
    own, shared = wordnet.notes("unit", sense.row), wordnet.notes("synset", synset)
    names = {type_.id: type_.name for type_ in wordnet.relation_types}
    english: dict[str, list[str]] = {"translation": [], "broader translation": []}
    relations = defaultdict(list)
    for table, row in (("synset", synset), ("unit", sense.row)):
        outgoing = wordnet.links(table, row)
        targets = {other for _, other in outgoing}
        incoming = [link for link in wordnet.links(table, row, incoming=True) if link[1] not in targets]
        for arrow, links in (("", outgoing), ("← ", incoming)):
            for type_, other in links:
                label = synset_label(wordnet, other) if table == "synset" else wordnet.sense_at(other).lemma
                if type_.role in english and table == "synset" and not arrow:
                    gloss = split_gloss(wordnet.notes(table, other).gloss).gloss
                    english[type_.role].append(f"{label} ({gloss})" if gloss else label)
                elif not type_.role or table == "unit":
                    family = f"{names[type_.parent]}: " if type_.parent in names else ""
                    relations[f"{arrow}{family}{type_.name}".replace("_", " ")].append(label)

    words = _words(wordnet, synset)
    if twins := [member.lemma for member in wordnet.members(synset) if member not in words]:
        english["translation"].insert(0, ", ".join(twins))

    chain: list[str] = []
    level = [synset]
    while len(chain) < _CHAIN and (level := _neighbours(wordnet, level[0], "hypernym", "hyponym")):
        chain.append(" / ".join(synset_label(wordnet, row) for row in level))
    return Description(
        sense,
        gloss=own.gloss or shared.gloss,
        examples=own.examples + shared.examples,
        register=own.register or shared.register,
        url=own.url or shared.url,
        domain=DOMAINS.get(sense.domain, sense.domain),
        synonyms=[member.lemma for member in words if member != sense],
        hypernyms=chain,
        hyponyms=[
            synset_label(wordnet, row, 1) for row in _neighbours(wordnet, synset, "hyponym", "hypernym")
        ],
        english=english["translation"] or [f"a kind of {text}" for text in english["broader translation"]],
        relations=dict(relations),
    )


def summarise(wordnet: Wordnet, sense: Sense) -> str:
    """One line: the gloss or, failing that, the synonyms and the hypernym."""
    if sense.is_own:
        return sense.definition
    synset = wordnet.synset_row(sense)
    if gloss := wordnet.notes("unit", sense.row).gloss or wordnet.notes("synset", synset).gloss:
        return gloss
    synonyms = [member.lemma for member in _words(wordnet, synset) if member != sense]
    above = [
        synset_label(wordnet, row, 2)
        for type_, row in wordnet.links("synset", synset)
        if type_.role == "hypernym"
    ]
    parts = [f"= {', '.join(synonyms[:3])}"] * bool(synonyms) + [f"< {label}" for label in above[:1]]
    return "  ".join(parts) or DOMAINS.get(sense.domain, sense.domain)


def _neighbours(wordnet: Wordnet, synset: int, role: str, converse: str) -> list[int]:
    """A source may state a link from either end."""
    stated_here = {row for type_, row in wordnet.links("synset", synset) if type_.role == role}
    stated_there = {row for type_, row in wordnet.links("synset", synset, True) if type_.role == converse}
    return sorted(stated_here | stated_there)


def _words(wordnet: Wordnet, synset: int) -> list[Sense]:
    """A synset's units in the wordnet's own language, if it has any."""
    members = wordnet.members(synset)
    return [member for member in members if not wordnet.arrays["unit.foreign"][member.row]] or members


def synset_label(wordnet: Wordnet, synset: int, lemmas: int = 3) -> str:
    return ", ".join(member.lemma for member in _words(wordnet, synset)[:lemmas]) or "(empty synset)"
