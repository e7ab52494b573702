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
from sensownik.wordmodels.classes import Classes, hashes, one_hot

PAPER_WINDOW = 20
OFFSETS = np.arange(-REACH, REACH + 1)
_NEAR = 3  # tokens on each side that count as neighbours
_OTHER_PARAGRAPH = 0.4
_BLOCKS = (1.0, 1.4, 1.0, 1.4, 1.0, 1.0, 1.0)  # among neighbours, classes count for more than words
_FEW = 200  # among fewer contexts, a feature that is in one of them is kept
_VIEWS = (1.0, 1.0, 1.4, 0.4)  # left, right, topic, and the word's own form


class Block(NamedTuple):
    """Columns with the hash of each."""

    matrix: sparse.csr_array
    keys: Array


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Each row scaled to length one. An empty row stays empty."""
    sizes = np.diff(matrix.indptr)
    squares = np.add.reduceat(np.square(matrix.data), matrix.indptr[:-1][sizes > 0])
    data = matrix.data * np.repeat(np.maximum(squares, 1e-24) ** -0.5, sizes[sizes > 0])
    return sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


def _named(keys: Array) -> Block:
    distinct, columns = np.unique(keys, return_inverse=True)
    return Block(one_hot(columns, len(distinct)), distinct)


def _summed(table: Block, ids: Array, weights: Array) -> Block:
    """For each context, the weighted sum of the table's rows for its tokens."""
    weights = np.broadcast_to(weights, ids.shape)
    kept = weights > 0
    columns = (weights[kept].astype(np.float32), ids[kept], pointers(kept.sum(axis=1)).astype(np.int32))
    return Block(sparse.csr_array(columns, (len(ids), table.matrix.shape[0])) @ table.matrix, table.keys)


def _joined(blocks: Sequence[Block]) -> Block:
    keys = [block.keys + (number << 32) for number, block in enumerate(blocks)]
    return Block(sparse.hstack([block.matrix for block in blocks], "csr"), np.concatenate(keys))


class Extractor:
    """The raw features of some contexts. What follows from a reading alone is worked out once."""

    def __init__(self, contexts: Contexts, classes: Classes, device: str = "auto") -> None:
        """`device` is where an encoder runs, for the models that have one."""
        self.contexts, self._classes, self.device = contexts, classes, device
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
        return Block(matrix[rows], keys)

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
            kept = np.flatnonzero(counts >= (1 if matrix.shape[0] < _FEW else 2))
            distinct, first = np.unique(own[kept], return_index=True)
            keys.append(distinct)
            weights.append(np.log((matrix.shape[0] + 2) / (counts[kept[first]] + 1)).astype(np.float32))
        return Features(kind, keys, weights)

    def _known(self, number: int, block: Block, weighted: bool = True) -> sparse.csr_array:
        keys, known = self.keys[number], np.isin(block.keys, self.keys[number])
        columns = np.searchsorted(keys, block.keys[known])
        values = self.weights[number][columns] if weighted else np.ones(len(columns), np.float32)
        table = (values, columns.astype(np.int32), pointers(known).astype(np.int32))
        return block.matrix @ sparse.csr_array(table, (len(block.keys), max(len(keys), 1)))

    def views(self, blocks: Sequence[Block]) -> list[sparse.csr_array]:
        """Rows of length one: the paper's one view, or the left, the right, the topic and the form."""
        own = [unit_rows(self._known(number, block)) * _BLOCKS[number] for number, block in enumerate(blocks)]
        return [unit_rows(sparse.hstack(own[first : first + 2], "csr")) for first in range(0, len(own), 2)]

    def matrix(self, blocks: Sequence[Block]) -> sparse.csr_array:
        """What a classifier sees. The paper's features are plain counts."""
        if self.kind == "paper":
            return self._known(0, blocks[0], weighted=False)
        views = [view * weight for view, weight in zip(self.views(blocks), _VIEWS, strict=True)]
        return sparse.hstack(views, "csr") / np.linalg.norm(_VIEWS).astype(np.float32)

    def of(self, extractor: Extractor, rows: Array) -> sparse.csr_array:
        return self.matrix(extractor.blocks(self.kind, rows))

    def pack(self) -> dict[str, Array]:
        bounds = pointers(map(len, self.keys))
        return {"bounds": bounds, "keys": np.concatenate(self.keys), "weights": np.concatenate(self.weights)}

    @staticmethod
    def unpack(kind: str, arrays: Mapping[str, Array]) -> "Features":
        return Features(
            kind, *(np.split(arrays[name], arrays["bounds"][1:-1]) for name in ("keys", "weights"))
        )
