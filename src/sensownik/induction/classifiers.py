"""The paper's seven classifiers, each fitted and then copied into plain arrays."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import scipy.sparse as sparse
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from sensownik.arrays import Array, pointers
from sensownik.induction.decision_table import fit_table
from sensownik.wordmodels.predictors import Predictor

_SVM_SHARPNESS = 3  # turns margins into shares


def fit(name: str, matrix: sparse.csr_array, classes: Array, weights: Array, **parameters: Any) -> Predictor:
    """`classes` count from 0 with no gap. Fitting is seeded, so the same rows give the same arrays."""
    if classes.max() == 0:
        return linear(np.zeros((matrix.shape[1], 1)), np.zeros(1))
    matrix = sparse.csr_array(
        (matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)), matrix.shape
    ).sorted_indices()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")  # one label a sense is usual here
        return _FITTERS[name](matrix, classes, weights, **parameters)


def linear(weights: Array, bias: Array) -> Predictor:
    return Predictor(
        "linear", {"weights": np.ascontiguousarray(weights, np.float32), "bias": bias.astype(np.float32)}
    )


def _svm(matrix: sparse.csr_array, classes: Array, weights: Array, c: float = 1) -> Predictor:
    fitted = LinearSVC(C=c, dual=True, tol=1e-2, random_state=0).fit(matrix, classes, weights)
    signs = _SVM_SHARPNESS * (np.array([-1, 1]) if classes.max() == 1 else 1)
    return linear(fitted.coef_.T * signs, fitted.intercept_ * signs)


def _bayes(matrix: sparse.csr_array, classes: Array, weights: Array, smoothing: float = 1) -> Predictor:
    fitted = MultinomialNB(alpha=smoothing).fit(matrix, classes, weights)
    return linear(fitted.feature_log_prob_.T, fitted.class_log_prior_)


def _forest(
    matrix: sparse.csr_array, classes: Array, weights: Array, trees: int = 50, leaf: int = 1
) -> Predictor:
    fitted = RandomForestClassifier(trees, min_samples_leaf=leaf, random_state=0).fit(
        matrix, classes, weights
    )
    return _trees(fitted.estimators_, [each.tree_.value[:, 0] / trees for each in fitted.estimators_])


def _tree(matrix: sparse.csr_array, classes: Array, weights: Array) -> Predictor:
    """A branch is pruned unless it saves three bits."""
    options = {
        "criterion": "entropy",
        "min_samples_leaf": 2,
        "ccp_alpha": 3 / len(classes),
        "random_state": 0,
    }
    fitted = DecisionTreeClassifier(**options).fit(matrix, classes, weights)
    return _trees([fitted], [fitted.tree_.value[:, 0]])


def _adaboost(matrix: sparse.csr_array, classes: Array, weights: Array) -> Predictor:
    try:
        fitted = AdaBoostClassifier(n_estimators=50, random_state=0).fit(matrix, classes, weights)
    except ValueError:  # not even the first stump is better than chance
        return linear(np.zeros((matrix.shape[1], classes.max() + 1)), np.log(np.bincount(classes, weights)))
    says = fitted.estimator_weights_ / fitted.estimator_weights_.sum()
    votes = [
        np.eye(classes.max() + 1)[stump.tree_.value[:, 0].argmax(axis=1)] * say
        for stump, say in zip(fitted.estimators_, says, strict=False)
    ]
    return _trees(fitted.estimators_, votes)


def _trees(estimators: Sequence[Any], votes: Sequence[Array]) -> Predictor:
    trees = [estimator.tree_ for estimator in estimators]
    roots = pointers(tree.node_count for tree in trees)[:-1]
    children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
    arrays = {
        "roots": roots,
        "children": np.vstack([own + root * (own >= 0) for own, root in zip(children, roots, strict=True)]),
        "features": np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
        "thresholds": np.concatenate([tree.threshold for tree in trees]),
        "votes": np.vstack(votes).astype(np.float32),
    }
    return Predictor("trees", arrays)


def _nearest(matrix: sparse.csr_array, classes: Array, weights: Array) -> Predictor:
    arrays = {name: getattr(matrix, name) for name in ("data", "indices", "indptr")}
    return Predictor("nearest", arrays | {"votes": np.eye(classes.max() + 1, dtype=np.float32)[classes]})


_FITTERS: dict[str, Callable[..., Predictor]] = {
    "table": fit_table,
    "svm": _svm,
    "forest": _forest,
    "adaboost": _adaboost,
    "1nn": _nearest,
    "tree": _tree,
    "bayes": _bayes,
}
