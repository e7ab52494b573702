"""Contexts as rows of a sparse matrix. Stored models rely on every number here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array, pointers
from sensownik.contexts import PARAGRAPH, REACH, Contexts
from sensownik.document import POS_OF_UPOS
from sensownik.text.spelling import headword
from sensownik.wordmodels.classes import Classes, hashes
from sensownik.wordmodels.lean import Lean, kernels, side_by_side

PAPER_WINDOW = 20
OFFSETS = np.arange(-REACH, REACH + 1)
_NEAR = 3  # tokens on each side that count as neighbours
_OTHER_PARAGRAPH = 0.4
_BLOCKS = (1.0, 1.4, 1.0, 1.4, 1.0, 1.0, 1.0)  # among neighbours, classes count for more than words
_FEW = 200  # among fewer contexts, a feature that is in one of them is kept
_VIEWS = (1.0, 1.0, 1.4, 0.4)  # left, right, topic, and the word's own form
_SCALE = np.float64(1 / np.linalg.norm(_VIEWS).astype(np.float32))


class Block(NamedTuple):
    """Columns with the hash of each."""

    matrix: Lean
    keys: Array


def _named(keys: Array) -> Block:
    distinct, columns = np.unique(keys, return_inverse=True)
    return Block(Lean.one_hot(columns, len(distinct)), distinct)


def _summed(table: Block, ids: Array, weights: Array) -> Block:
    """For each context, the weighted sum of the table's rows for its tokens."""
    weights = weights * np.ones(ids.shape, bool)
    kept = weights > 0
    tokens = Lean.of(pointers(kept.sum(axis=1)), ids[kept], weights[kept], table.matrix.height)
    return Block(tokens @ table.matrix, table.keys)


def _joined(blocks: Sequence[Block]) -> Block:
    keys = [block.keys + (number << 32) for number, block in enumerate(blocks)]
    return Block(side_by_side(block.matrix for block in blocks), np.concatenate(keys))


class Extractor:
    """The raw features of some contexts. What follows from a reading alone is worked out once."""

    def __init__(self, contexts: Contexts, classes: Classes, device: str = "auto") -> None:
        """`device` is where an encoder runs, for the models that have one."""
        self.contexts, self._classes, self.device = contexts, classes, device
        self._whole: dict[str, list[Block]] = {}
        self.headwords = list(map(headword, contexts.readings))
        self.lemmas = _named(hashes(word.lower() for word in self.headwords))
        self.content = np.array(
            [reading.upos in POS_OF_UPOS and reading.text[:1].isalpha() for reading in contexts.readings]
        )
        """For each reading, whether it is a noun, verb, adjective or adverb."""

    @cached_property
    def _flexemes(self) -> Block:
        pairs = zip(self.headwords, self.contexts.readings, strict=True)
        return _named(
            hashes(f"{word.lower()} {each.tag.partition(':')[0] or each.upos}" for word, each in pairs)
        )

    @cached_property
    def _forms(self) -> Block:
        return _named(hashes(reading.text.lower() for reading in self.contexts.readings))

    @cached_property
    def _punctuation(self) -> Array:
        return np.array([not any(map(str.isalnum, reading.text)) for reading in self.contexts.readings])

    @cached_property
    def _word_classes(self) -> Block:
        words: dict[tuple[str, str], int] = {}
        pairs = zip(self.headwords, self.contexts.readings, strict=True)
        rows = [words.setdefault((word, POS_OF_UPOS.get(each.upos, "")), len(words)) for word, each in pairs]
        matrix, keys = self._classes.of(list(words))
        return Block(matrix.take(np.array(rows)), keys)

    def whole(self, kind: str) -> list[Block]:
        """The `blocks` of all the contexts, which the models of several words can share."""
        if kind not in self._whole:
            self._whole[kind] = self.blocks(kind, slice(None))
        return self._whole[kind]

    def blocks(self, kind: str, rows: Array | slice) -> list[Block]:
        """The paper's one block, or for `rich` the words and the classes of each view, and then the form."""
        ids = self.contexts.ids[rows]
        if kind == "paper":
            return [_summed(self._flexemes, ids, (ids > 0) & (abs(OFFSETS) <= PAPER_WINDOW) & (OFFSETS != 0))]
        lemmas = self.lemmas.matrix.indices[ids]
        topical = self.content[ids] & (lemmas != lemmas[:, [REACH]])
        distances = np.arange(1, _NEAR + 1)
        blocks = []
        for columns in (REACH - distances, REACH + distances):
            side = ids[:, columns]
            # Content words that no punctuation parts from the word: its collocates.
            close = self.content[side] & ~np.logical_or.accumulate(self._punctuation[side], axis=1)
            topical[:, columns] &= ~close
            places = [_summed(self.lemmas, side[:, [place]], np.array(0.5**place)) for place in range(_NEAR)]
            blocks.append(_joined([*places, _summed(self.lemmas, side, close * 0.7 / np.sqrt(distances))]))
            blocks.append(_damped(_summed(self._word_classes, side, close / distances)))
        paragraphs = np.cumsum(self.contexts.flags[rows] & PARAGRAPH > 0, axis=1)
        weights = np.where(paragraphs == paragraphs[:, [REACH]], 1, _OTHER_PARAGRAPH**2) * topical
        weights /= np.maximum(abs(OFFSETS), 1) ** 0.3
        blocks += [_damped(_summed(table, ids, weights)) for table in (self.lemmas, self._word_classes)]
        return [*blocks, _summed(self._forms, ids[:, [REACH]], np.array(1))]


def _damped(block: Block) -> Block:
    np.sqrt(block.matrix.data, out=block.matrix.data)
    return block


@dataclass(frozen=True)
class Features:
    """For each block, the hashes of the features that are kept, in order, and their inverse frequencies."""

    kind: str
    keys: list[Array]
    weights: list[Array]

    @staticmethod
    def fit(kind: str, blocks: Sequence[Block]) -> "Features":
        keys, weights = [], []
        for matrix, own in blocks:
            counts = np.bincount(matrix.indices, minlength=len(own))
            kept = np.flatnonzero(counts >= (1 if matrix.height < _FEW else 2))
            distinct, first = np.unique(own[kept], return_index=True)
            keys.append(distinct)
            weights.append(np.log((matrix.height + 2) / (counts[kept[first]] + 1)).astype(np.float32))
        return Features(kind, keys, weights)

    def _known(self, number: int, block: Block, weighted: bool = True) -> Lean:
        keys = self.keys[number]
        pointer, columns = kernels().matches(block.matrix.indices, block.keys, keys)
        values = self.weights[number][columns] if weighted else np.ones(len(columns), np.float32)
        return block.matrix @ Lean(pointer, columns, values, max(len(keys), 1))

    def _views(self, blocks: Sequence[Block]) -> list[Lean]:
        own = [self._known(number, block).unit_rows(_BLOCKS[number]) for number, block in enumerate(blocks)]
        return [side_by_side(own[first : first + 2]) for first in range(0, len(own), 2)]

    def views(self, blocks: Sequence[Block]) -> list[sparse.csr_array]:
        """Rows of length one: the paper's one view, or the left, the right, the topic and the form."""
        return [view.unit_rows().scipy() for view in self._views(blocks)]

    def matrix(self, blocks: Sequence[Block]) -> sparse.csr_array:
        """What a classifier sees. The paper's features are plain counts."""
        if self.kind == "paper":
            return self._known(0, blocks[0], weighted=False).scipy()
        views = zip(self._views(blocks), _VIEWS, strict=True)
        joined = side_by_side(view.unit_rows(weight) for view, weight in views)
        matrix = joined._replace(data=joined.data * _SCALE).scipy()
        matrix.sort_indices()
        return matrix

    def of(self, extractor: Extractor, rows: Array) -> sparse.csr_array:
        return self.matrix([Block(matrix.take(rows), keys) for matrix, keys in extractor.whole(self.kind)])

    def pack(self) -> dict[str, Array]:
        bounds = pointers(map(len, self.keys))
        return {"bounds": bounds, "keys": np.concatenate(self.keys), "weights": np.concatenate(self.weights)}

    @staticmethod
    def unpack(kind: str, arrays: Mapping[str, Array]) -> "Features":
        return Features(
            kind, *(np.split(arrays[name], arrays["bounds"][1:-1]) for name in ("keys", "weights"))
        )
