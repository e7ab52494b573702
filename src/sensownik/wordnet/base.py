"""Completes a wordnet from the one that it was built on."""

from collections import Counter

from sensownik.errors import SensownikError
from sensownik.wordnet.draft import Draft, Synset, Unit
from sensownik.wordnet.gwa import offset_in


def add_base(draft: Draft, base: Draft, name: str, relations: bool) -> None:
    """Synsets are matched by interlingual index, id or Princeton offset, and keep the ids of `draft`.

    In the base's own language, units take its sense keys and domains. In another, the base's units
    join as the English half. The wordnet's own glosses move to its units, as the synsets take the base's.
    """
    known = {
        alias: id_
        for id_, synset in base.synsets.items()
        for alias in (offset_in(id_), id_, synset.ili)
        if alias
    }
    ours: dict[str, str] = {}  # by the base's id
    for id_, synset in draft.synsets.items():
        if match := known.get(synset.ili) or known.get(id_) or known.get(offset_in(id_) or ""):
            ours.setdefault(match, id_)
    unmatched = len(draft.synsets) - len(ours)
    # Offsets differ between versions and builds of WordNet, often for some parts of speech only.
    if not ours or unmatched > len(draft.synsets) / 10:
        raise SensownikError(
            f"{name} lacks {unmatched:,} of the wordnet's {len(draft.synsets):,} synsets, so it is not the "
            "version that the wordnet was built on. Most need Princeton's own WordNet 3.0."
        )
    if unmatched:
        draft.remarks.append(f"{name} lacks {unmatched:,} of the wordnet's synsets.")

    def renamed(id_: str) -> str:
        return ours.get(id_, id_)

    theirs = {
        (renamed(synset), unit): base.units[unit] for synset, unit in base.members if unit in base.units
    }
    domains = {synset: unit.domain for (synset, _), unit in theirs.items()}
    for synset_id, id_ in draft.members:
        unit = draft.units[id_]
        notes = unit.notes if unit.notes.gloss else draft.synsets.get(synset_id, Synset()).notes
        draft.units[id_] = unit._replace(domain=unit.domain or domains.get(synset_id, ""), notes=notes)
    draft.synsets |= {renamed(id_): synset for id_, synset in base.synsets.items()}

    if draft.needs_base:
        _renumber(draft, theirs)

    if draft.info["language"] == "und":
        draft.info["language"] = base.info["language"]
    if draft.info["language"] == base.info["language"]:
        keys = {(synset, unit.lemma.lower()): id_ for (synset, id_), unit in theirs.items()}
        new = {id_: keys.pop((synset, draft.units[id_].lemma.lower()), id_) for synset, id_ in draft.members}
        draft.units = {new.get(id_, id_): unit for id_, unit in draft.units.items()}
        draft.members = [(synset, new[id_]) for synset, id_ in draft.members]
        draft.unit_relations = [(new.get(a, a), new.get(b, b), type_) for a, b, type_ in draft.unit_relations]
    else:
        draft.units |= {id_: unit._replace(foreign=True) for (_, id_), unit in theirs.items()}
        draft.members += theirs
    if relations:
        draft.relation_types = base.relation_types | draft.relation_types
        draft.synset_relations += [(renamed(a), renamed(b), type_) for a, b, type_ in base.synset_relations]
        owner = {id_: synset for synset, id_ in theirs}
        for a, b, type_ in base.unit_relations:
            if a in draft.units and b in draft.units:
                draft.unit_relations.append((a, b, type_))
            else:
                draft.synset_relations.append((owner.get(a, ""), owner.get(b, ""), type_))


def _renumber(draft: Draft, theirs: dict[tuple[str, str], Unit]) -> None:
    """A word list has no order of senses, so the synsets that are commonest in the base come first."""
    counts: Counter[str] = Counter()
    for (synset, _), unit in theirs.items():
        counts[synset] += unit.frequency
    taken: Counter[tuple[str, str]] = Counter()
    for _, id_ in sorted(draft.members, key=lambda member: -counts[member[0]]):
        unit = draft.units[id_]
        taken[unit.lemma, unit.pos] += 1
        draft.units[id_] = unit._replace(number=taken[unit.lemma, unit.pos])
