"""A BERT encoder in NumPy, which gives each lemma a vector where there is no PyTorch."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer

from sensownik.arrays import Array
from sensownik.errors import SensownikError
from sensownik.progress import Progress
from sensownik.workers import core_count

_LONGEST = 16  # subwords
_BATCH = 768  # subwords


class Bert:
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        try:
            self._config = json.loads((folder / "config.json").read_bytes())
            if (self._config["model_type"], self._config["hidden_act"]) != ("bert", "gelu"):
                raise ValueError(f"its type is {self._config['model_type']}")
            weights = load_file(folder / "model.safetensors")
            self._tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
        except Exception as error:  # tokenizers raises nothing narrower
            raise SensownikError(
                f"{folder}: word vectors need a BERT model with model.safetensors and tokenizer.json "
                f"({error}). Choose another."
            ) from error
        self._weights = {
            name.removeprefix("bert."): np.asarray(own, np.float32) for name, own in weights.items()
        }
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST)

    def __call__(self, texts: Sequence[str], progress: Progress) -> Array:
        """The mean of each text's last layer."""
        ids = [each.ids for each in self._tokenizer.encode_batch_fast(list(texts))]
        lengths = np.array(list(map(len, ids)))
        batches = [  # texts of one length need no padding
            rows
            for length in np.unique(lengths).tolist()
            for own in [np.flatnonzero(lengths == length)]
            for rows in np.array_split(own, 1 + len(own) * length // _BATCH)
        ]
        vectors, done = np.empty((len(texts), self._config["hidden_size"]), np.float32), 0
        pool = ThreadPoolExecutor(core_count())
        try:
            with threadpool_limits(1, "blas"):
                results = pool.map(lambda rows: self._encode(np.array([ids[row] for row in rows])), batches)
                for rows, result in zip(batches, results, strict=True):
                    vectors[rows], done = result, done + lengths[rows].sum()
                    progress("Computing word vectors", done / lengths.sum())
        finally:
            pool.shutdown(cancel_futures=True)
        return vectors

    def _encode(self, ids: Array) -> Array:
        word, place, kind = (
            self._weights[f"embeddings.{each}_embeddings.weight"]
            for each in ("word", "position", "token_type")
        )
        hidden = (word[ids] + place[: ids.shape[1]] + kind[0]).reshape(ids.size, -1)
        hidden = self._normalised("embeddings", hidden)
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            query, key, value = (
                self._linear(f"{layer}.attention.self.{each}", hidden)
                .reshape(*ids.shape, self._config["num_attention_heads"], -1)
                .swapaxes(1, 2)
                for each in ("query", "key", "value")
            )
            scores = query @ key.swapaxes(2, 3) * query.shape[3] ** -0.5
            scores = np.exp(scores - scores.max(axis=3, keepdims=True))
            mixed = (scores / scores.sum(axis=3, keepdims=True) @ value).swapaxes(1, 2).reshape(hidden.shape)
            hidden = self._added(f"{layer}.attention.output", mixed, hidden)
            hidden = self._added(
                f"{layer}.output", _gelu(self._linear(f"{layer}.intermediate.dense", hidden)), hidden
            )
        return hidden.reshape(*ids.shape, -1).mean(axis=1)

    def _linear(self, name: str, rows: Array) -> Array:
        result = rows @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _added(self, name: str, rows: Array, residual: Array) -> Array:
        return self._normalised(name, self._linear(f"{name}.dense", rows) + residual)

    def _normalised(self, name: str, rows: Array) -> Array:
        """In place."""
        rows -= rows.mean(axis=1, keepdims=True)
        rows /= np.sqrt(np.vecdot(rows, rows) / rows.shape[1] + self._config["layer_norm_eps"])[:, None]
        rows *= self._weights[f"{name}.LayerNorm.weight"]
        rows += self._weights[f"{name}.LayerNorm.bias"]
        return rows


def _gelu(values: Array) -> Array:
    """By the usual tanh approximation, with one temporary array."""
    result = np.square(values)
    result *= 0.0356774
    result += 0.7978846
    result *= values
    np.tanh(result, out=result)
    result += 1
    result *= values
    result *= 0.5
    return result
