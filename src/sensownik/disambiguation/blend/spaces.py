"""From vectors of words to vectors of senses: each is a weighted sum of the words that describe it."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array, unit_length
from sensownik.disambiguation.blend.kernels import SCALE
from sensownik.disambiguation.blend.relatives import Relatives
from sensownik.disambiguation.glosses import note_words
from sensownik.progress import Progress
from sensownik.wordnet import Wordnet

WIDTH = 128
NOTES = ("gloss", "examples")
_COMMON = 300  # glosses that a word is in, at which it begins to count for less


class Signatures:
    """The words that describe each sense."""

    def __init__(self, wordnet: Wordnet, progress: Progress, notes: tuple[str, ...] = NOTES) -> None:
        self.kin = kin = Relatives(wordnet)
        self._entries = len(wordnet.entry_keys)
        shape, known = (wordnet.counts["synsets"], len(kin.polysemy)), kin.word >= 0
        # A synset is best named by its first members, in their first senses, if they have few others.
        weights = ((1 + kin.place) * kin.number) ** -0.5 * kin.polysemy[kin.word] ** -0.25
        self._members = sparse.csr_array(
            (weights[known], (kin.synset[known], kin.word[known])), shape, np.float32
        )
        self._notes = {name: sparse.csr_array(shape, dtype=np.float32) for name in NOTES}
        for name in notes:
            synsets, words = note_words(wordnet, name, progress).T
            rarity = (1 + np.bincount(words)[words] / _COMMON) ** -0.5
            self._notes[name] = sparse.csr_array((rarity, (synsets, words)), shape, np.float32)

    def needed(self) -> Array:
        """Whether each word's vector is of use: it is an entry, or describes an ambiguous one's sense."""
        kin = self.kin
        ambiguous = ~kin.foreign & (kin.polysemy[kin.word] > 1)
        near = np.bincount(kin.synset[ambiguous], minlength=self._members.shape[0]).astype(np.float32)
        near = near + near @ kin.all + near @ (kin.hypernyms + kin.hyponyms) @ kin.translations
        return (near @ (self._members + self._notes["gloss"]) > 0) | (
            np.arange(len(kin.polysemy)) < self._entries
        )

    def space(self, vectors: Array, in_context: Array, typical: Array) -> dict[str, Array]:
        """The arrays that `Signals` reads, from a vector for each word.

        `in_context` is how much each entry counts in a context, and `typical` how much in ordinary text.
        """
        kin, own = self.kin, np.flatnonzero(~self.kin.foreign & (self.kin.word >= 0))
        lemmas, senses = vectors[kin.word[own]], np.zeros((len(own), vectors.shape[1]), np.float32)
        for weight, part in self._parts(vectors, kin.synset[own], kin.word[own]):
            senses += weight * unit_length(part) * (np.linalg.norm(part, axis=1, keepdims=True) > 1e-3)
        senses = unit_length(senses)

        def by_unit(values: Array) -> Array:
            result = np.zeros((len(kin.word), *values.shape[1:]), values.dtype)
            result[own] = values
            return result

        entries = unit_length(vectors[: self._entries])
        return {
            "senses": by_unit(_rounded(senses)),
            "words": _rounded(np.vstack([entries * in_context[:, None], 0 * entries[:1]])),
            "word of unit": np.where(kin.foreign | (kin.word < 0), self._entries, kin.word).astype(np.int32),
            "like its word": by_unit(np.vecdot(senses, unit_length(lemmas)).astype(np.float16)),
            "like any text": by_unit((senses @ unit_length(typical @ entries)).astype(np.float16)),
        }

    def use_of_relatives(self, shares: Array) -> Array:
        """For each unit, how common the other words near its synset are. `shares` are by entry."""
        kin, own = self.kin, ~self.kin.foreign & (self.kin.word >= 0)
        use = np.zeros(len(own))
        use[own] = np.sqrt(shares)[kin.word[own]] / kin.polysemy[kin.word[own]]
        uses = np.bincount(kin.synset, use, kin.all.shape[0])
        near = uses + kin.all @ (uses / np.maximum(kin.all.sum(axis=1), 1))
        return np.log1p(np.maximum(near[kin.synset] - use, 0) / use[own].mean())

    def _parts(self, vectors: Array, synsets: Array, words: Array) -> Iterator[tuple[float, Array]]:
        """A sense's own word tells it from no other, so it is left out of what the synset says."""
        kin = self.kin
        for weight, table in ((1, self._members), (1, self._notes["gloss"]), (0.7, self._notes["examples"])):
            yield weight, (table @ vectors)[synsets] - table[synsets, words][:, None] * vectors[words]
        named = unit_length(self._members @ vectors) + unit_length(self._notes["gloss"] @ vectors)
        above, below, english = kin.hypernyms @ named, kin.hyponyms @ named, kin.translations @ named
        for weight, relation, theirs in (
            (0.7, kin.hypernyms, named),
            (1.0, kin.hyponyms, named),
            (1.2, kin.translations, named),
            (0.7, kin.broader, named),
            (0.7, kin.others, named),
            (0.3, kin.hypernyms, above),
            (0.5, kin.hypernyms, unit_length(below)),
            (0.4, kin.hypernyms, english),
            (0.6, kin.hyponyms, english),
        ):
            yield weight, relation[synsets] @ theirs


def _rounded(vectors: Array) -> Array:
    return np.clip(np.rint(vectors * SCALE), -127, 127).astype(np.int8)
