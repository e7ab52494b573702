"""What a wordnet's shape says of how common a sense is."""

import numpy as np

from sensownik.arrays import Array
from sensownik.disambiguation.blend.relatives import Relatives
from sensownik.wordnet import Wordnet


def structure(wordnet: Wordnet) -> dict[str, Array]:
    """Signals with a value for each unit."""
    kin, size = Relatives(wordnet), wordnet.counts["synsets"]
    synset, known = kin.synset, kin.word >= 0
    counted = np.bincount(kin.word[known], wordnet.arrays["unit.frequency"][known] > 0)[kin.word] > 0
    # A word with many senses is a common one, and its first senses take most of its uses.
    use = known * kin.polysemy[kin.word] / kin.number**1.3
    uses = np.bincount(synset, use, size)
    leading = np.bincount(synset, 1 / kin.number, size) / np.maximum(np.bincount(synset, minlength=size), 1)
    signals = {
        "number": np.log(kin.number) * ~counted,  # where there are counts, the numbers follow from them
        "place in synset": np.log1p(kin.place),
        "synonyms": np.log(np.maximum(kin.own_members, 1))[synset],
        "hyponyms": np.log1p(kin.hyponyms.sum(axis=1))[synset],
        "use of hyponyms": np.log1p(kin.hyponyms @ uses)[synset],
        "relations": np.log1p(kin.all.sum(axis=1))[synset],
        "translated": kin.translations.sum(axis=1)[synset] > 0,
        "number in English": (kin.translations * leading).max(axis=1).toarray()[synset],
    }
    return {name: values.astype(np.float16) for name, values in signals.items()}
