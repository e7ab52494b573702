"""The words and word classes around a target, as numbers. Stored fits rely on every number here."""

import zlib
from itertools import chain

import numpy as np

from sensownik.arrays import Array, pointers
from sensownik.disambiguation.words import Text
from sensownik.document import POS_OF_UPOS, Reading
from sensownik.memo import Memo

COLUMNS = {
    "neighbours": slice(0, 5),  # its own form, and the two lemmas on each side
    "classes": slice(5, 10),
    "content words": slice(10, 14),
}
"""The clues of one kind are tallied together."""

_WORDS_AWAY = np.array([-2, -1, 1, 2])
_KINDS = np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10])
_MIXER = 1_000_003
WIDTH = len(_KINDS)


def _hashes(reading: Reading) -> tuple[int, int, int, bool]:
    """Its form, lemma and class, and whether it is a content word. Any other word is a class of its own."""
    lemma, content = (reading.lemma or reading.text).lower(), reading.upos in POS_OF_UPOS
    form, own, class_ = (
        1 + zlib.crc32(text.encode(errors="replace"))
        for text in (reading.text.lower(), lemma, reading.upos if content else lemma)
    )
    return form, own, class_, content


class Clues:
    def __init__(self) -> None:
        self._hashes = Memo(_hashes)

    def __call__(self, text: Text, targets: Array) -> Array:
        """A row of 32-bit numbers for each target. Zero is no clue."""
        sentences = [sentence for sentence, _ in text.sentences]
        readings = chain.from_iterable(sentence.readings for sentence in sentences)
        flat = np.fromiter(chain.from_iterable(map(self._hashes.__getitem__, readings)), np.int64)
        form, lemma, class_, content = flat.reshape(-1, 4).T
        bounds, (number, position) = pointers(map(len, sentences)), text.places(targets)
        first, stop = bounds[number, None], bounds[number + 1, None]
        at = first + position[:, None]

        def within(column: Array, places: Array) -> Array:
            return column[np.clip(places, 0, len(column) - 1)] * ((places >= first) & (places < stop))

        words = np.flatnonzero(content)
        ranks = np.where(_WORDS_AWAY < 0, np.searchsorted(words, at), np.searchsorted(words, at, "right") - 1)
        others = np.append(words, -1)[np.clip(ranks + _WORDS_AWAY, -1, len(words))]
        classes = 1 + within(class_, at + np.array([-2, -1, 1, 2]))
        pairs = classes[:, :3] * _MIXER + classes[:, 1:]
        values = np.hstack(
            [
                form[at],
                within(lemma, at + np.array([-1, 1, -2, 2])),
                classes[:, 1:3],
                pairs,
                within(lemma, others),
            ]
        )
        return np.where(values > 0, (values + _KINDS * _MIXER) % (2**32 - 1) + 1, 0)
