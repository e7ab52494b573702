"""Runs a transformer over passages, and pools its last layer over the spans that are wanted."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from sensownik.arrays import Array, owners
from sensownik.neural.passages import Passage

_BATCH = {"cpu": 768}  # subwords; a CPU's caches hold no more
_GPU_BATCH = 16_384


def span_vectors(tokenizer: Any, model: Any, passages: Sequence[Passage], longest: int) -> torch.Tensor:
    """A row of length one for each span, in order. It is zero if the span is past the `longest` subwords."""
    encoded = tokenizer([each.text for each in passages], truncation=True, max_length=longest).encodings
    lengths, sizes = np.array(list(map(len, encoded))), np.array([len(each.spans) for each in passages])
    parts, order = [], []
    for batch in _batches(lengths, _BATCH.get(model.device.type, _GPU_BATCH)):
        ids = np.full((len(batch), lengths[batch[-1]]), tokenizer.pad_token_id or 0)
        offsets = np.zeros((*ids.shape, 2), np.int64)
        spans = np.zeros((len(batch), sizes[batch].max(), 2), np.int64)
        for row, number in enumerate(batch.tolist()):
            ids[row, : lengths[number]], offsets[row, : lengths[number]] = (
                encoded[number].ids,
                encoded[number].offsets,
            )
            spans[row, : sizes[number]] = passages[number].spans
        inside = (offsets[:, None, :, 1] > spans[:, :, :1]) & (offsets[:, None, :, 0] < spans[:, :, 1:])
        present = np.arange(ids.shape[1]) < lengths[batch, None]
        rows = np.flatnonzero(np.arange(spans.shape[1]) < sizes[batch, None])
        tokens, mask, pooling, kept = (
            torch.from_numpy(each).to(model.device) for each in (ids, present, inside, rows)
        )
        hidden = model(input_ids=tokens, attention_mask=mask).last_hidden_state
        parts.append((pooling.float() @ hidden.float()).flatten(0, 1)[kept])
        order.append(batch[owners(sizes[batch])])
    vectors = torch.cat(parts)[
        torch.from_numpy(np.argsort(np.concatenate(order), kind="stable")).to(model.device)
    ]
    return torch.nn.functional.normalize(vectors.float())


def _batches(lengths: Array, size: int) -> Iterator[Array]:
    """Passages of like length, so that little is padding."""
    order, first = np.argsort(lengths, kind="stable"), 0
    for place, length in enumerate(lengths[order].tolist()):
        if place > first and (place - first + 1) * length > size:
            yield order[first:place]
            first = place
    yield order[first:]
