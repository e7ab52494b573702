"""The Open Multilingual Wordnet's tab files: another language's words for Princeton's synsets."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from sensownik.errors import SensownikError
from sensownik.files import decode, lines
from sensownik.wordnet.draft import Draft, Synset, Unit
from sensownik.wordnet.gwa import language_code, offset_in
from sensownik.wordnet.store import Notes


def read_omw_tab(blocks: Iterable[bytes], name: str) -> Draft:
    """Definitions and examples go on the units, as the synsets' own will be in English."""
    draft = Draft({"language": "und"}, needs_base=True)
    words: dict[tuple[str, str], None] = {}
    notes: dict[str, Notes] = {}
    for number, line in lines(decode(blocks, name), name):
        fields = [field.strip() for field in unicodedata.normalize("NFC", line).strip().split("\t")]
        if line.startswith("#") or not any(fields):
            if len(fields) > 1 and not words and "title" not in draft.info:
                draft.info |= {"title": fields[0].lstrip("# "), "language": language_code(fields[1])}
            continue
        synset = offset_in(fields[0])
        if synset is None or len(fields) < 3:
            raise SensownikError(
                f"{name}, line {number}: a line of an OMW file is a synset such as 00001740-n, a kind such "
                "as pol:lemma, and the word, separated by tabs. Mend it."
            )
        language, _, kind = fields[1].lower().rpartition(":")
        if language and draft.info["language"] == "und":
            draft.info["language"] = language_code(language.partition(":")[0])
        old = notes.get(synset, Notes())
        if kind == "lemma" and fields[2] not in ("GAP!", "PSEUDOGAP!"):
            words[synset, fields[2].replace("_", " ")] = None
        elif kind == "def":
            notes[synset] = old._replace(gloss="; ".join(filter(None, (old.gloss, fields[-1]))))
        elif kind == "exe":
            notes[synset] = old._replace(examples=(*old.examples, fields[-1]))
    taken: Counter[tuple[str, str]] = Counter()
    for synset, lemma in sorted(words, key=lambda word: word[0]):
        taken[lemma, synset[-1]] += 1
        id_ = f"{lemma}-{synset}"
        draft.synsets[synset] = Synset()
        draft.units[id_] = Unit(lemma, synset[-1], taken[lemma, synset[-1]], notes=notes.get(synset, Notes()))
        draft.members.append((synset, id_))
    return draft
