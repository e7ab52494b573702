import numpy as np
import pytest
import scipy.sparse as sparse
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import BisectingKMeans
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.metrics import adjusted_rand_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from sensownik.induction.bisection import Rows
from sensownik.induction.classifiers import fit
from sensownik.induction.gap import by_gap
from sensownik.induction.options import CLASSIFIERS
from sensownik.induction.training import choose


def topics(count, size, seed=0, own=10):
    """Bags of words: `own` of each row's 20 are from its topic's vocabulary, and the rest from all."""
    random = np.random.default_rng(seed)
    classes = np.arange(size) % count
    words = random.integers(0, 30 * count, (size, 20))
    words[:, :own] = words[:, :own] % 30 + 30 * classes[:, None]
    counts = np.array([np.bincount(row, minlength=30 * count) for row in words], np.float32)
    return sparse.csr_array(counts), classes


def e1(matrix, labels):
    dense = matrix.toarray().astype(float)
    sums = [(np.sum(labels == each), dense[labels == each].sum(axis=0)) for each in np.unique(labels)]
    return sum(size * (own @ dense.sum(axis=0)) / np.linalg.norm(own) for size, own in sums if own.any())


@given(st.integers(0, 1000), st.integers(1, 40), st.integers(1, 12))
def test_bisection_gives_as_many_clusters_as_it_can_and_knows_their_e1(seed, size, count):
    random = np.random.default_rng(seed)
    matrix = sparse.csr_array(normalize(random.random((size, 4)).round()))  # with empty and equal rows
    rows = Rows(matrix)
    labels = rows.bisect(count, random)
    assert set(labels) == set(range(min(size, count)))
    before = e1(matrix, labels)
    assert rows.e1(labels) == pytest.approx(before, rel=1e-3, abs=1e-3)
    rows.improve(np.arange(size), labels, min(size, count))
    assert e1(matrix, labels) <= before + 1e-3
    assert len(set(labels)) == min(size, count)


def test_bisection_finds_topics_and_a_lower_e1_than_k_means():
    matrix, classes = topics(5, 1000)
    matrix = normalize(matrix)
    assert adjusted_rand_score(classes, Rows(matrix).bisect(5, np.random.default_rng(0))) > 0.9
    ours = Rows(matrix).bisect(12, np.random.default_rng(0))
    assert e1(matrix, ours) < e1(matrix, BisectingKMeans(12, random_state=0).fit(matrix).labels_)


@pytest.mark.parametrize("seed", range(8))
def test_another_processors_rounding_changes_no_cluster(seed):
    random = np.random.default_rng(seed)
    points = normalize(np.eye(6)[np.arange(240) % 6] + 0.2 * random.random((240, 6)))
    rounded = points * (1 + 1e-6 * random.standard_normal(points.shape))
    one, other = (Rows(each).bisect(6, np.random.default_rng(0)) for each in (points, rounded))
    assert one.tolist() == other.tolist()


@pytest.mark.parametrize("count", [2, 3, 6])
def test_the_gap_statistic_counts_the_topics(count):
    assert by_gap(Rows(normalize(topics(count, 600, own=16)[0])), np.random.default_rng(0)) == count


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("svm", LinearSVC(dual=True, tol=1e-2, random_state=0)),
        ("bayes", MultinomialNB()),
        ("forest", RandomForestClassifier(50, random_state=0)),
        ("adaboost", AdaBoostClassifier(random_state=0)),
        ("1nn", KNeighborsClassifier(1)),
        (
            "tree",
            DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, ccp_alpha=0.01, random_state=0),
        ),
    ],
)
def test_the_stored_arrays_answer_as_scikit_learn_does(name, peer, count):
    matrix, classes = topics(count, 500, own=5)
    matrix.data *= np.random.default_rng(1).uniform(0.5, 1.5, matrix.nnz).astype(np.float32)  # no ties
    shares = fit(name, matrix[:300], classes[:300], np.ones(300))(matrix[300:])
    theirs = peer.fit(matrix[:300], classes[:300], *[np.ones(300)] * (name != "1nn")).predict(matrix[300:])
    assert shares[np.arange(200), theirs] == pytest.approx(shares.max(axis=1), abs=1e-5)
    assert len(set(shares.argmax(axis=1))) == count


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize("classes", [[0], [0, 1], [0, 0, 1, 2]])
def test_every_classifier_copes_with_next_to_nothing(name, classes):
    matrix = sparse.csr_array(np.ones((len(classes), 1), np.float32))
    shares = fit(name, matrix, np.array(classes), np.ones(len(classes)))(matrix)
    assert shares.shape == (len(classes), max(classes) + 1)
    assert shares.sum(axis=1) == pytest.approx(1)


def xor():
    bits = np.random.default_rng(0).integers(0, 2, (400, 6))
    return sparse.csr_array(bits.astype(np.float32)), bits[:, 1] ^ bits[:, 4], np.ones(400)


def test_the_decision_table_finds_the_features_that_matter():
    matrix, classes, weights = xor()
    table = fit("table", matrix, classes, weights)
    assert {1, 4} <= set(table.arrays["features"])
    assert (table(matrix).argmax(axis=1) == classes).all()


def test_the_classifier_is_chosen_by_the_data():
    assert choose(*xor())[0].classifier == "forest"
    matrix, classes = topics(4, 400, own=5)
    assert choose(normalize(matrix), classes, np.ones(400))[0].classifier in ("bayes", "svm")
