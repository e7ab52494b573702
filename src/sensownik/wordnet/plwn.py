"""The conventions that plWordNet's XML and SQL forms share."""

import re

from sensownik.wordnet.store import Notes, RelationType

# A domain's number in the database and in WoSeDon's output is its place here, from 1.
DOMAINS = {
    "bhp": "najwyższe w hierarchii", "czy": "czynności", "wytw": "wytwory", "cech": "cechy",
    "czc": "części ciała", "umy": "myślenie", "por": "porozumiewanie się", "zdarz": "zdarzenia",
    "czuj": "uczucia", "jedz": "jedzenie", "grp": "grupy", "msc": "miejsca", "cel": "cele",
    "rz": "obiekty naturalne", "os": "ludzie", "zj": "zjawiska naturalne", "rsl": "rośliny",
    "pos": "posiadanie", "prc": "procesy naturalne", "il": "ilości", "zw": "zwierzęta", "ksz": "kształty",
    "st": "stany", "sbst": "substancje", "czas": "czas", "zwz": "związki", "hig": "ciało i higiena",
    "zmn": "zmiany", "cumy": "myślenie", "cpor": "porozumiewanie się", "wal": "rywalizacja",
    "cjedz": "jedzenie", "dtk": "kontakt fizyczny", "cwyt": "wytwarzanie", "cczuj": "uczucia",
    "ruch": "ruch", "pst": "postrzeganie", "cpos": "posiadanie", "sp": "życie społeczne", "cst": "stany",
    "pog": "pogoda", "jak": "jakościowe", "rel": "relacyjne", "odcz": "odczasownikowe",
    "grad": "natężenie cechy", "sys": "systematyka",
}  # fmt: skip
_CODES = dict(enumerate(DOMAINS, 1))
_NUMBERS = {code: number for number, code in _CODES.items()}

# Names repeat and a type's own attributes are unreliable, so the meanings that we rely on go by id.
_ROLES = {
    "10": "hypernym",
    "11": "hyponym",
    "208": "translation",
    "228": "translation",
    "3005": "translation",
    "210": "broader translation",
}

_SENTIMENT = re.compile(r"##A\d")
_FLAG = re.compile(r"<##[^<>]*>|^\s*NP\b\.?")
_EXAMPLE = re.compile(r"\[##[^:\[\]]*:((?:[^\[\]]|\[[^\[\]]*\])*+)\]?")
_URL = re.compile(r"\{##L:?([^{}]*)\}?")
_FIELD = re.compile(r"##(\w*):?")


def domain_code(number: int) -> str:
    """Later releases have domains that we have no code for. Those keep their number."""
    return _CODES.get(number, str(number or ""))


def domain_number(code: str) -> int:
    return int(code) if code.isdecimal() else _NUMBERS.get(code, 0)


def relation_type(id_: str, name: str, shortcut: str, parent: str, reverse: str) -> RelationType:
    return RelationType(id_, name, _ROLES.get(id_, ""), shortcut, parent, reverse)


def parse_notes(*comments: str) -> Notes:
    """Read `##K: register ##D: gloss [##P: example] {##L: url}`. Text with no marker is the gloss."""
    notes = Notes()
    for comment in filter(None, comments):
        comment = _FLAG.sub(" ", _SENTIMENT.split(comment)[0])
        examples, urls = _EXAMPLE.findall(comment), _URL.findall(comment)
        unmarked, *marked = _FIELD.split(_URL.sub(" ", _EXAMPLE.sub(" ", comment)))
        fields = dict(zip(marked[::2], marked[1::2], strict=True))
        notes = Notes(
            notes.gloss or _tidy(fields.get("D", "")).removesuffix(".").rstrip() or _tidy(unmarked),
            notes.examples + tuple(filter(None, map(_tidy, examples))),
            notes.register or _tidy(fields.get("K", "")),
            notes.url or _tidy(urls[0] if urls else ""),
        )
    return notes


def _tidy(text: str) -> str:
    text = " ".join(text.split())
    return "" if text.strip(" .").lower() in ("", "brak danych") else text
