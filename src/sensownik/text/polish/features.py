"""What a word's own spelling and analyses say about which analysis is right."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sensownik.text.polish.morphology import Analysis
from sensownik.text.polish.tags import TITLES, UPOS_OF_CLASS, expand, special_pos, word_class

_NAME_KINDS = frozenset({"imię", "nazwisko", "nazwa_geograficzna"})

Traits = tuple[Any, ...]


def word_features(
    word: str, opening: bool, analyses: Sequence[Analysis], counts: Mapping[str, int]
) -> list[tuple[Traits, tuple[str, ...]]]:
    """For each analysis, what speaks for or against it apart from its neighbours.

    That is its traits, which many words share, and the features that name this word. `counts` says how
    often the treebanks have each `count_key`.
    """
    classes = [state_class(analysis.lemma, analysis.tag) for analysis in analyses]
    lemmas = {analysis.lemma for analysis in analyses}
    if len(lemmas) == 1 and len(set(classes)) == 1:  # only the inflection is open
        return [((analysis.tag,), ()) for analysis in analyses]
    lower = word.lower()
    shape = "lower" if lower == word else "upper" if word.isupper() and len(word) > 1 else f"title{opening:d}"
    rivals = " ".join(sorted(set(classes)))
    seen = [counts.get(count_key(analysis.lemma, analysis.tag), 0).bit_length() for analysis in analyses]
    commonest = max(seen)
    result: list[tuple[Traits, tuple[str, ...]]] = []
    for (lemma, tag, names, labels, tail, _), class_, often in zip(analyses, classes, seen, strict=True):
        spelling = (shape, lemma[:1].isupper(), lemma.lower() == lower)
        traits = (tag, class_, rivals, names, labels, bool(tail), spelling, min(often, 2), commonest - often)
        own = (
            f"lemma {lemma}",
            f"word {lower} {lemma} {class_}",
            f"ending {lower[-3:]} {class_}",
            f"change {lower[-2:]} {lemma[-2:]} {class_}",
            f"stem {lemma[-4:]} {class_}",
        )
        result.append((traits, own))
    return result


def trait_features(traits: Traits) -> list[str]:
    if len(traits) == 1:
        return [f"tag {traits[0]}"]
    tag, class_, rivals, names, labels, glued, (shape, capital, unchanged), often, halvings = traits
    return [
        f"tag {tag}",
        f"class {class_}",
        f"among {class_} {rivals}",
        f"shape {shape} {class_}",
        f"capital {shape} {capital:d}",
        f"names {shape} {names}",
        f"unchanged {unchanged:d} {class_}",
        f"seen {often > 0:d} {class_}",
        *["seen"] * often,
        *["half as common"] * halvings,
        *[f"glued {class_}"] * glued,
        *["plural only"] * tag.endswith(":pt"),
        *["labelled"] * bool(labels),
        *(f"label {label}" for label in labels.split(",") if label),
    ]


def name_twins(analyses: Sequence[Analysis]) -> dict[str, list[Analysis]]:
    """The names that differ from a common noun only by their capital, by that noun: *Łódź* for *łódź*."""
    common = {each.lemma for each in analyses if each.lemma.islower() and each.tag.startswith("subst")}
    twins = defaultdict(list)
    for each in analyses:
        if not each.lemma.islower() and each.lemma.lower() in common:
            twins[each.lemma.lower()].append(each)
    return twins


def is_whole_name(twins: Sequence[Analysis]) -> bool:
    """As *Łódź* is, while *Zamek* is only ever a part of one."""
    return any(_NAME_KINDS.intersection(each.names.split("|")) for each in twins)


def ruled_out(word: str, opening: bool, analyses: Sequence[Analysis], counts: Mapping[str, int]) -> set[str]:
    """The lemmas that letter case excludes. KPWr writes names in lower case, so it cannot teach this."""
    losers = set()
    telling = word.istitle() and not opening
    for noun, twins in name_twins(analyses).items():
        name = twins[0].lemma
        as_name, as_noun = (counts.get(count_key(lemma, "subst"), 0) for lemma in (name, noun))
        if noun in TITLES:
            losers.add(name)
        elif is_whole_name(twins) and (telling or (as_name > as_noun + 1)):
            losers.add(noun)
        elif not telling and not any("imię" in each.names for each in twins):
            losers.add(name)  # "Kot pije" is more likely about a cat than about a Mr Kot
    return losers


def count_key(lemma: str, tag: str) -> str:
    return f"{lemma} {_count_class(tag)}"


@cache
def _count_class(tag: str) -> str:
    class_ = word_class(expand(tag)[0])
    return "verb" if UPOS_OF_CLASS.get(class_) == "VERB" else class_


def state_class(lemma: str, tag: str) -> str:
    """The tag's class, unless the lemma makes it a name or a function word."""
    return special_pos(lemma, tag) or word_class(tag)
