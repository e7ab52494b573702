"""Parts of speech from a linear model of each word and its neighbours. training/train_english.py fits it."""

import gzip
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import orjson

from sensownik.arrays import Array, owners
from sensownik.memo import Memo

MODEL = Path(__file__).with_name("tagger.json.gz")
TAGS = (
    "NOUN",
    "PROPN",
    "VERB",
    "AUX",
    "ADJ",
    "ADV",
    "ADP",
    "DET",
    "PRON",
    "NUM",
    "CCONJ",
    "PART",
    "PUNCT",
    "X",
)
OFFSETS = (-2, -1, 0, 1, 2)
EDGE = ""
"""The word beyond either end of a sentence."""


def features(word: str, usual: Mapping[str, str]) -> list[list[str]]:
    """What `word` tells of a token, for each of the `OFFSETS` at which it may stand from that token.

    `usual` has the tags of each common word, the commonest first.
    """
    lower = word.lower().replace("’", "'")
    shape = re.sub(
        r"(.)\1+",
        r"\1",
        re.sub(r"\d", "9", "".join("A" if c.isupper() else "a" if c.isalpha() else c for c in word)),
    )
    tags = usual.get(lower, "?")
    far = [f"w {lower}", f"t {tags.partition(' ')[0]}"]
    near = [*far, f"u {tags}", f"s {shape[:4]}", f"2 {lower[-2:]}", f"3 {lower[-3:]}"]
    own = [*near, f"1 {lower[-1:]}", f"4 {lower[-4:]}", f"p {lower[:2]}", f"c {shape[:2]} {tags}"]
    return [
        [f"{offset} {name}" for name in names]
        for offset, names in zip(OFFSETS, (far, near, own, near, far), strict=True)
    ]


def padded(sentences: Sequence[Sequence[str]]) -> tuple[list[str], Array]:
    """The words in one list, with `EDGE` around each sentence, and the places of the real ones."""
    reach = max(OFFSETS)
    words = [EDGE] * reach + [word for sentence in sentences for word in (*sentence, *[EDGE] * reach)]
    sentence = owners(np.array(list(map(len, sentences)), np.int64))
    return words, np.arange(len(sentence)) + reach * (1 + sentence)


class PosTagger:
    def __init__(self, usual: Mapping[str, str], weights: Mapping[str, Sequence[int]]) -> None:
        self.usual, self._weights = usual, weights
        self._votes = Memo(self._vote, 100_000)

    @staticmethod
    @cache
    def shipped() -> "PosTagger":
        return PosTagger(**orjson.loads(gzip.decompress(MODEL.read_bytes())))

    def _vote(self, word: str) -> bytes:
        votes = np.zeros((len(OFFSETS), len(TAGS)), np.int32)
        for row, names in zip(votes, features(word, self.usual), strict=True):
            if found := [weights for name in names if (weights := self._weights.get(name))]:
                row[:] = np.sum(found, axis=0)
        return votes.tobytes()

    def scores(self, sentences: Sequence[Sequence[str]]) -> Array:
        """Shape (words, TAGS), in tenths of a logit."""
        words, places = padded(sentences)
        votes = np.frombuffer(b"".join(map(self._votes.__getitem__, words)), np.int32)
        votes = votes.reshape(len(words), len(OFFSETS), len(TAGS))
        return np.sum([votes[places + offset, row] for row, offset in enumerate(OFFSETS)], axis=0)
