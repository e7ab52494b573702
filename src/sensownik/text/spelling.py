"""A token's spelling and headword, whichever analyser or file its reading came from."""

import re
import unicodedata

from sensownik.document import Reading
from sensownik.text.sentences import INVISIBLE

LONGEST_WORD = 60
_SPELLING = str.maketrans("’ʼ\u2010\u2011", "''--", INVISIBLE) | {
    ligature: unicodedata.normalize("NFKC", chr(ligature)) for ligature in range(0xFB00, 0xFB05)
}
_PLAIN = re.compile(f"[0-9A-Za-zĄĆĘŁŃÓŚŹŻąćęłńóśźż]{{1,{LONGEST_WORD}}}")
_HOMONYM = re.compile(r"(?<=.):[A-Za-z][\w~.]*$")
_GERUND = re.compile(r"(?:([nc])i(?:e|a|u|em|om|ami|ach)|([ńć]))$")


def is_plain(word: str) -> bool:
    """Whether a word is of ordinary length, and all in Polish letters and digits."""
    return bool(_PLAIN.fullmatch(word))


def normalise(text: str) -> str:
    """A word as the dictionary spells it: composed accents, and no soft hyphens or ligatures."""
    return text if _PLAIN.fullmatch(text) else unicodedata.normalize("NFC", text.translate(_SPELLING))


def bare_lemma(lemma: str) -> str:
    """`kot` for Morfeusz's `kot:Sm2`."""
    return _HOMONYM.sub("", lemma) if ":" in lemma else lemma


def gerund_noun(form: str, tag: str) -> str:
    """`spotkanie` for `spotkaniach`, whose lemma in the NKJP tagset is the verb."""
    stem = form.lower().removeprefix("nie" if tag.endswith(":neg") else "")
    return _GERUND.sub(lambda ending: "nie" if ending[0][0] in "nń" else "cie", stem)


def headword(reading: Reading) -> str:
    """The lemma under which a dictionary lists a token."""
    if reading.tag.startswith("ger:"):
        return gerund_noun(normalise(reading.text), reading.tag)
    return normalise(bare_lemma(reading.lemma) or reading.text)
