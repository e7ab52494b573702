"""A wordnet's relations and words as sparse matrices with a row for each synset."""

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array
from sensownik.disambiguation.glosses import Vocabulary
from sensownik.wordnet import Wordnet


class Relatives:
    def __init__(self, wordnet: Wordnet) -> None:
        arrays, self._size = wordnet.arrays, wordnet.counts["synsets"]
        self.synset, self.foreign = arrays["unit.synset"].astype(np.int64), arrays["unit.foreign"]
        self.vocabulary = Vocabulary(wordnet)
        self.word = self.vocabulary.word_of_unit
        """Of each unit, or -1."""
        self.polysemy = np.bincount(self.word[self.word >= 0], minlength=len(self.vocabulary.lemmas))
        self.number = np.maximum(arrays["unit.number"], 1)
        self.place = np.arange(len(self.synset)) - arrays["synset.units"][self.synset]
        """Among the members of its synset, from 0."""
        self.own_members = np.bincount(self.synset[~self.foreign], minlength=self._size)

        links = arrays["synset.links"]
        roles = np.array([type_.role for type_ in wordnet.relation_types] or [""])[links[2]]
        stated = {role: self._matrix(*links[:2, roles == role]) for role in set(roles.tolist())}
        none = self._matrix(*links[:2, :0])
        self.hypernyms = _flat(stated.get("hypernym", none) + stated.get("hyponym", none).T)
        self.hyponyms = self.hypernyms.T.tocsr()
        self.translations, self.broader = (
            stated.get("translation", none),
            stated.get("broader translation", none),
        )
        linked = self._matrix(*wordnet.edges().T)
        self.all = _flat(linked + linked.T)
        named = self.hypernyms + self.translations + self.broader
        self.others = self.all - _flat(named + named.T)
        self.others.eliminate_zeros()

    def _matrix(self, sources: Array, targets: Array) -> sparse.csr_array:
        return _flat(
            sparse.csr_array((np.ones(len(sources), np.float32), (sources, targets)), (self._size,) * 2)
        )


def _flat(matrix: sparse.sparray) -> sparse.csr_array:
    result = sparse.csr_array(matrix, copy=True)
    result.data[:] = 1
    return result
