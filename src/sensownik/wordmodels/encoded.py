"""Contexts as an encoder's vectors of their word. Stored models rely on every number here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array, Strings, unit_length
from sensownik.contexts import Contexts, Encoding
from sensownik.errors import SensownikError
from sensownik.files import File
from sensownik.neural.passages import Passage
from sensownik.progress import Progress, silent
from sensownik.wordmodels.features import Extractor

KIND = "encoder"
_REACH = 20  # tokens on each side
_BLOCK = 256  # contexts between reports of progress


def encoded(
    contexts: Contexts, name: File | None, device: str = "auto", progress: Progress = silent
) -> Contexts:
    """The contexts with their vectors. None names the default encoder."""
    from sensownik.neural.encoder import load_encoder

    encoder, parts = load_encoder(name, device), []
    for first in range(0, len(contexts), _BLOCK):
        progress("Encoding the contexts", first / len(contexts))
        rows = range(first, min(first + _BLOCK, len(contexts)))
        parts.append(
            encoder([Passage.around(*contexts.texts(row, _REACH)) for row in rows]).astype(np.float16)
        )
    own = replace(contexts, encoding=Encoding(encoder.name, encoder.key), vectors=np.vstack(parts))
    return own.keyed(contexts.keys)


def encoded_as(contexts: Contexts, encoding: Encoding | None, device: str = "auto") -> Contexts:
    """By the encoder that stored clusters or a stored model were made with, if any."""
    if encoding is None or contexts.encoding == encoding:
        return contexts
    result = encoded(contexts, encoding.name, device)
    if result.encoding != encoding:
        raise SensownikError(
            f"The encoder {encoding.name} has changed. Run induce and train again for its words."
        )
    return result


@dataclass(frozen=True)
class EncoderFeatures:
    """What sets a use of a word apart from its other uses."""

    encoding: Encoding
    centre: Array
    kind = KIND

    def of(self, extractor: Extractor, rows: Array) -> sparse.csr_array:
        vectors = encoded_as(extractor.contexts.take(rows), self.encoding, extractor.device).vectors
        return sparse.csr_array(unit_length(vectors - self.centre))

    def pack(self) -> dict[str, Array]:
        return {"centre": self.centre, **Strings.pack("encoding", self.encoding)}

    @staticmethod
    def unpack(arrays: Mapping[str, Array]) -> "EncoderFeatures":
        return EncoderFeatures(Encoding(*Strings(arrays, "encoding").tolist()), arrays["centre"])
