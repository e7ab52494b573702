"""Fits a word model, and chooses its classifier and parameters if none is named."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array
from sensownik.contexts import Contexts
from sensownik.errors import SensownikError
from sensownik.induction.classifiers import fit, linear
from sensownik.induction.clustering import Clustering
from sensownik.induction.cores import OUTLIERS, cores
from sensownik.induction.options import AUTO, PRESETS
from sensownik.induction.signatures import CLOSE, signatures
from sensownik.wordmodels.classes import Classes
from sensownik.wordmodels.encoded import EncoderFeatures
from sensownik.wordmodels.features import Extractor, Features
from sensownik.wordmodels.limits import NO_LIMITS, Limits
from sensownik.wordmodels.model import WordModel
from sensownik.wordnet.names import SenseName, Word

_LABEL_WEIGHT = 5  # of a labelled context, against one that only its cluster speaks for
_FOR_COUNTS = (AUTO, "bayes", "table")
_FEW = 30  # examples, below which nothing can be chosen by trial
_MANY = 1500  # examples, above which one trial is enough


class Choice(NamedTuple):
    classifier: str
    parameters: Mapping[str, Any] = {}

    def __str__(self) -> str:
        return self.classifier + "".join(f" {name}={value}" for name, value in self.parameters.items())


_CANDIDATES = (
    *(Choice("svm", {"c": c}) for c in (1, 0.3, 3)),
    *(Choice("bayes", {"smoothing": smoothing}) for smoothing in (0.1, 0.03, 0.3)),
    Choice("forest", {"trees": 30, "leaf": 2}),
)


class Lesson:
    """The examples of one word: the cores of its clusters, if it has any, and its labelled contexts."""

    def __init__(
        self,
        word: Word,
        clustering: Clustering | None,
        labelled: Contexts,
        verdicts: Sequence[SenseName | None],
        classes: Classes,
    ) -> None:
        """`verdicts` has the sense of each labelled context, or None for an outlier."""
        self._word, self._classes, self._clustered = word, classes, clustering is not None
        self.preset = clustering.preset if clustering else "default"
        self.senses = sorted({sense.identity: sense for sense in verdicts if sense}.values())
        numbers = {sense.identity: number for number, sense in enumerate(self.senses)}
        given = np.array([numbers[sense.identity] if sense else OUTLIERS for sense in verdicts])
        self._labelled = dict(zip(labelled.keys, (given % (len(self.senses) + 1)).tolist(), strict=True))
        parts, answers = [labelled], given
        if clustering:
            places = map(clustering.rows.get, labelled.keys)
            rows, inferred = cores(
                clustering,
                {row: int(each) for row, each in zip(places, given, strict=True) if row is not None},
            )
            parts, answers = [labelled, clustering.contexts.take(rows)], np.append(given, inferred)
        self._present, self._answers = np.unique(answers % (len(self.senses) + 1), return_inverse=True)
        self._weights = np.ones(len(answers))
        if self.preset != "paper":
            self._weights[: len(given)] = _LABEL_WEIGHT
        self._extractor = Extractor(Contexts.joined(parts), classes)
        self._features: Features | EncoderFeatures
        if self.preset == "neural" and clustering and clustering.contexts.encoding:
            centre = clustering.contexts.vectors.mean(axis=0, dtype=np.float32)
            self._features = EncoderFeatures(clustering.contexts.encoding, centre)
            self._matrix = self._features.of(self._extractor, np.arange(len(answers)))
        else:
            blocks = self._extractor.blocks(PRESETS[self.preset].features, slice(None))
            self._features = Features.fit(PRESETS[self.preset].features, blocks)
            self._matrix = self._features.matrix(blocks)

    def model(self, classifier: str | None = None) -> WordModel:
        classifier = classifier or PRESETS[self.preset].classifier
        if isinstance(self._features, EncoderFeatures) and classifier in _FOR_COUNTS:
            raise SensownikError(
                f"{classifier} needs counts, and an encoder gives none. Use svm, forest or 1nn."
            )
        data = self._matrix, self._answers, self._weights
        choices = choose(*data) if classifier == AUTO else [Choice(classifier)]
        counts = np.bincount(self._present[self._answers], minlength=len(self.senses) + 1).tolist()
        about = {"preset": self.preset, "classifier": " + ".join(map(str, choices)), "examples": counts}
        predictors, present = [fit(name, *data, **parameters) for name, parameters in choices], self._present
        if len(present) == 1 and not self._clustered:  # a few labels of one sense say nothing of other uses
            predictors, present = [linear(np.zeros((self._matrix.shape[1], 2)), np.zeros(2))], np.arange(2)
        return WordModel(
            self.senses,
            self._features,
            predictors,
            present,
            NO_LIMITS if self.preset == "paper" else Limits.fit(self._extractor, self._rivals()),
            self._labelled,
            about | {"labels": len(self._labelled)},
        )

    def _rivals(self) -> Iterator[str]:
        """The words that point to senses with no label. Senses that are all the user's own have no rivals."""
        wordnet = self._classes.wordnet
        taught = {name.resolve(self._word, wordnet) for name in self.senses}
        if any(sense and not sense.is_own for sense in taught):
            for sense, signature in signatures(self._word, wordnet).items():
                if sense not in taught:
                    yield from (lemma for lemma, weight in signature.items() if weight == CLOSE)


def choose(matrix: sparse.csr_array, classes: Array, weights: Array) -> list[Choice]:
    """The classifier, or the ensemble of each kind's best, that does best on held-out examples."""
    if len(classes) < _FEW or classes.max() == 0:
        return [_CANDIDATES[0]]
    folds = np.random.default_rng(0).permutation(len(classes)) % 3
    tried = folds < (1 if len(classes) > _MANY else 3)
    shares = np.zeros((len(_CANDIDATES), len(classes), classes.max() + 1))
    for fold in np.unique(folds[tried]).tolist():
        for own, choice in zip(shares, _CANDIDATES, strict=True):
            own[folds == fold] = held_out(choice, matrix, classes, weights, folds == fold)

    def score(members: Iterable[int]) -> float:
        right = shares[list(members)].sum(axis=0).argmax(axis=1) == classes
        return float(weights[tried & right].sum())

    ranked = sorted(range(len(_CANDIDATES)), key=lambda number: -score([number]))
    kinds = [_CANDIDATES[number].classifier for number in ranked]
    best = [ranked[kinds.index(kind)] for kind in dict.fromkeys(kinds)]
    return [_CANDIDATES[number] for number in max((best[:size] for size in (2, 1, 3)), key=score)]


def held_out(choice: Choice, matrix: sparse.csr_array, classes: Array, weights: Array, test: Array) -> Array:
    """Each class's share in the rows of the mask `test`, from a fit to the other rows."""
    present, own = np.unique(classes[~test], return_inverse=True)
    predictor = fit(
        choice.classifier, matrix[np.flatnonzero(~test)], own, weights[~test], **choice.parameters
    )
    shares = np.zeros((int(test.sum()), classes.max() + 1))
    shares[:, present] = predictor(matrix[np.flatnonzero(test)])
    return shares
