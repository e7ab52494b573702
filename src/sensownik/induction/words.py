"""Which word a user means by a lemma."""

from sensownik.corpus import Corpora
from sensownik.errors import SensownikError
from sensownik.home import Home
from sensownik.labels import Labels
from sensownik.labels.label import MAX_NAME, tidy
from sensownik.wordmodels.store import CLUSTERS, WordStore
from sensownik.wordnet import Wordnet
from sensownik.wordnet.names import Word
from sensownik.wordnet.store import PARTS_OF_SPEECH, fold


def studied(home: Home) -> list[Word]:
    """The words that have clusters or labels."""
    return sorted({*WordStore(home).headers(CLUSTERS), *Labels(home).words()})


def find_word(lemma: str, pos: str | None, wordnet: Wordnet, corpus: str | None, home: Home) -> Word:
    """The part of speech is that of earlier work, the wordnet's only one, or the corpus's commonest."""
    language = wordnet.info["language"]
    lemma = fold(tidy(lemma.replace("_", " ")), language)
    if not lemma.isprintable() or not 0 < len(lemma) <= MAX_NAME:
        raise SensownikError(f"Give a lemma of 1 to {MAX_NAME} characters, such as zamek.")
    if pos and wordnet.senses(lemma, pos):
        return Word(lemma, pos, language)
    earlier = studied(home)

    def known(spelling: str) -> tuple[list[str], list[str]]:
        begun = [word.pos for word in earlier if (word.lemma, word.language) == (spelling, language)]
        return begun, list(dict.fromkeys(sense.pos for sense in wordnet.senses(spelling, pos)))

    lemma = next((each for each in (lemma, lemma.lower()) if any(known(each))), lemma)
    begun, listed = known(lemma)
    if len(among := [pos] if pos else begun or listed) == 1:
        return Word(lemma, among[0], language)
    corpora = Corpora(home)
    if begun or (listed and not corpus and len(corpora.names()) != 1):
        raise SensownikError(f"{lemma} may be {' or '.join(among)}. Choose with --pos.")
    if " " in lemma or (not corpus and len(corpora.names()) != 1):
        return Word(lemma, (among or PARTS_OF_SPEECH)[0], language)
    from sensownik.induction.gather import commonest_pos

    return Word(lemma, commonest_pos(lemma, language, corpora.open(corpus).parts(), among), language)
