"""The NKJP tagset, and its relation to Morfeusz 2's and to the universal parts of speech."""

from functools import cache, lru_cache
from itertools import product

CASES = ("nom", "gen", "dat", "acc", "inst", "loc", "voc")
NUMBERS = ("sg", "pl")
GENDERS = ("m1", "m2", "m3", "f", "n")

TITLES = ("pan", "pani", "panna")

_RENAMED = {"part": "qub", "frag": "burk", "dig": "ign", "romandig": "ign", "sym": "interp", "pacta": "adja"}
_UPOS = {
    "NOUN": "subst depr ger",
    "VERB": "fin praet inf impt imps pcon pant winien pred",
    "AUX": "aglt bedzie",
    "ADJ": "adj adja adjp adjc pact pacta ppas",
    "ADV": "adv",
    "PRON": "ppron12 ppron3 siebie",
    "NUM": "num numcol numcomp dig romandig",
    "ADP": "prep",
    "CCONJ": "conj",
    "SCONJ": "comp",
    "PART": "qub part",
    "INTJ": "interj",
    "PUNCT": "interp",
    "SYM": "sym",
    "X": "brev burk frag ign xxx",
}
UPOS_OF_CLASS = {word_class: upos for upos, classes in _UPOS.items() for word_class in classes.split()}


def _forms(stems: str, endings: str) -> set[str]:
    return {stem + ending.strip("-") for stem in stems.split() for ending in endings.split()}


# The tagset goes by inflection, so these function words hide among its nouns, adjectives and verbs.
_INDEFINITE = "- ś ż że kolwiek"
_EXCEPTIONS = {
    **dict.fromkeys(
        product(
            ["NOUN"], _forms("kto co", _INDEFINITE) | _forms("to tamto owo nic nikt wszystko wszyscy", "-")
        ),
        "PRON",
    ),
    **dict.fromkeys(
        product(
            ["ADJ"],
            _forms("jaki który czyj", _INDEFINITE)
            | _forms("ten tamten ów taki sam", "- ż że")
            | _forms(
                "mój twój swój nasz wasz każdy żaden wszystek wszelki niektóry niczyj niejaki pewien", "-"
            ),
        ),
        "DET",
    ),
    ("PART", "się"): "PRON",
    ("PART", "by"): "AUX",
    ("VERB", "być"): "AUX",
    ("VERB", "to"): "AUX",
}
PRONOMINAL_ADVERBS = _forms("jak gdzie kiedy skąd dokąd którędy", _INDEFINITE) | _forms(
    "tak tu tutaj tam gdy wtedy stąd stamtąd tędy tamtędy dlaczego czemu dlatego", "-"
)


@lru_cache(8192)
def word_class(tag: str) -> str:
    return tag.partition(":")[0]


def special_pos(lemma: str, tag: str) -> str | None:
    """The universal part of speech, where it follows from the lemma and not from the tag alone."""
    upos = UPOS_OF_CLASS.get(word_class(tag), "X")
    return "PROPN" if upos == "NOUN" and lemma[:1].isupper() else _EXCEPTIONS.get((upos, lemma))


def universal_pos(lemma: str, tag: str) -> str:
    return special_pos(lemma, tag) or UPOS_OF_CLASS.get(word_class(tag), "X")


@cache
def expand(tag: str) -> tuple[str, ...]:
    """The NKJP tags that a Morfeusz tag stands for, one for each case, number and gender."""
    first, *rest = tag.split(":")
    fields = [field.split(".") for field in rest if field not in ("col", "ncol", "pt") and first != "adjp"]
    fields = [values if values[0] in CASES + NUMBERS + GENDERS else values[:1] for values in fields]
    return tuple(map(":".join, product([_RENAMED.get(first, first)], *fields)))


@lru_cache(8192)
def value_of(tag: str, category: tuple[str, ...]) -> str:
    """A tag's case, number or gender, or an empty string."""
    return next((field for field in tag.split(":") if field in category), "")
