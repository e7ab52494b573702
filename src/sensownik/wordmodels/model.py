"""A word model, and what it makes of contexts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sensownik.arrays import Array, Strings, nested, within
from sensownik.wordmodels.encoded import KIND, EncoderFeatures
from sensownik.wordmodels.features import Extractor, Features
from sensownik.wordmodels.limits import Limits
from sensownik.wordmodels.predictors import Predictor, average
from sensownik.wordmodels.store import Packed
from sensownik.wordnet.names import SenseName


class Verdicts(NamedTuple):
    shares: Array
    """For each context, a share for each sense and last for the outlier class."""
    abstains: Array

    @property
    def best(self) -> Array:
        return self.shares[:, :-1].argmax(axis=1)

    def confident(self, least: float) -> Array:
        """With a `least` share of 0, the model answers everywhere."""
        return (~self.abstains & (self.shares[:, :-1].max(axis=1) >= least)) | (least == 0)


@dataclass(frozen=True, eq=False)
class WordModel:
    senses: list[SenseName]
    features: Features | EncoderFeatures
    predictors: list[Predictor]
    classes: Array
    """The sense that each of the predictors' columns stands for. `len(senses)` is the outlier class."""
    limits: Limits
    labelled: Mapping[str, int] = field(default_factory=dict)
    """The class of each labelled context, by its key. These need no guess."""
    about: Mapping[str, Any] = field(default_factory=dict)
    """How it was trained."""

    def __call__(self, extractor: Extractor, rows: Array) -> Verdicts:
        matrix = self.features.of(extractor, rows)
        shares = np.zeros((len(rows), len(self.senses) + 1))
        shares[:, self.classes] = average(self.predictors, matrix)
        vetoed = self.limits.exceeded(extractor, rows)
        for row, key in enumerate(map(extractor.contexts.keys.__getitem__, rows.tolist())):
            if key in self.labelled:
                shares[row], vetoed[row] = np.arange(shares.shape[1]) == self.labelled[key], False
        return Verdicts(shares, vetoed | (shares.argmax(axis=1) == len(self.senses)))

    def pack(self) -> Packed:
        arrays = nested("features", self.features.pack()) | Strings.pack("labelled", self.labelled)
        arrays |= {
            "classes": self.classes,
            **nested("limits", self.limits._asdict()),
            "labels": np.array([*self.labelled.values()], int),
        }
        for number, predictor in enumerate(self.predictors):
            arrays |= nested(str(number), predictor.arrays)
        header = {"senses": self.senses, "features": self.features.kind, "about": self.about}
        return Packed(header | {"predictors": [predictor.kind for predictor in self.predictors]}, arrays)

    @staticmethod
    def unpack(packed: Packed) -> "WordModel":
        header, arrays = packed
        kind, features = header["features"], within("features", arrays)
        return WordModel(
            [SenseName(*sense) for sense in header["senses"]],
            EncoderFeatures.unpack(features) if kind == KIND else Features.unpack(kind, features),
            [
                Predictor(kind, within(str(number), arrays))
                for number, kind in enumerate(header["predictors"])
            ],
            arrays["classes"],
            Limits(**within("limits", arrays)),
            dict(zip(Strings(arrays, "labelled").tolist(), arrays["labels"].tolist(), strict=True)),
            header["about"],
        )
