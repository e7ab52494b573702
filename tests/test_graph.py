"""The solvers against a dense restatement of the paper's equations, and the index against the solvers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensownik.arrays import pointers
from sensownik.graph import Groups, Index, Queries, elimination
from sensownik.graph.adjacency import Graph
from sensownik.graph.exact import Converged, PowerIteration
from sensownik.graph.index_builder import build_index

seeds = st.integers(0, 10_000)


def problem(seed, size=40, extra=15, length=30, window=4):
    """A forest with extra edges, loops, repeats and lone nodes, and a text over it."""
    random = np.random.default_rng(seed)
    children = np.flatnonzero(random.random(size) < 0.9)
    edges = np.column_stack([children, (random.random(len(children)) ** 2 * children).astype(int)])
    edges = np.vstack([edges, edges[:3, ::-1], random.integers(size, size=(extra, 2))])
    members = [random.choice(size, random.integers(1, 5), replace=False) for _ in range(size // 2)]
    groups = Groups(pointers(map(len, members)), np.concatenate(members).astype(np.int32))
    targets = np.flatnonzero(random.random(length) < 0.7)
    sequence = random.integers(len(members), size=length)
    queries = Queries(
        sequence, targets, np.maximum(targets - window, 0), np.minimum(targets + window + 1, length)
    )
    return size, edges, members, groups, queries


def by_the_paper(size, edges, members, queries, leave_out, damping=0.85, rounds=None, tolerance=0):
    links = np.zeros((size, size))
    for a, b in edges:
        links[a, b] = links[b, a] = a != b
    step = damping * links / np.maximum(links.sum(axis=0), 1)
    scores = []
    for target, start, stop in zip(*queries[1:], strict=True):
        word = queries.sequence[target]
        context = set(queries.sequence[start:stop]) - ({word} if leave_out else set())
        vector = np.zeros(size)
        for other in context:
            vector[members[other]] += 1 / (len(context) * len(members[other]))
        if rounds is None:
            ranks = np.linalg.solve(np.eye(size) - step, (1 - damping) * vector)
        else:
            ranks = vector
            for _ in range(rounds):
                before, ranks = ranks, step @ ranks + (1 - damping) * vector
                if np.abs(ranks - before).sum() < tolerance:
                    break
        scores.extend(ranks[members[word]])
    return np.array(scores)


def index_of(graph, groups, damping=0.85, **options):
    wanted = np.bincount(groups.nodes, minlength=graph.size) > 0
    return Index(build_index(graph, damping, wanted, **options), groups)


@given(seeds, st.booleans(), st.sampled_from([0.3, 0.85, 0.99]), st.sampled_from([0, 15, 300]))
def test_converged_solver_matches_a_dense_solution(seed, leave_out, damping, extra):
    size, edges, members, groups, queries = problem(seed, extra=extra)
    ours = Converged(Graph(size, edges), groups, damping).rank(queries, leave_out)
    assert ours == pytest.approx(by_the_paper(size, edges, members, queries, leave_out, damping), abs=1e-11)


@given(seeds, st.booleans(), st.sampled_from([(1, None), (30, None), (30, 1e-2), (None, 1e-4)]))
def test_power_iteration_stops_as_the_paper_says(seed, leave_out, stop):
    size, edges, members, groups, queries = problem(seed)
    ours = PowerIteration(Graph(size, edges), groups, 0.85, *stop).rank(queries, leave_out)
    expected = by_the_paper(size, edges, members, queries, leave_out, 0.85, stop[0] or 999, stop[1] or 0)
    assert ours == pytest.approx(expected, abs=1e-13)


def test_static_pagerank_of_a_star():
    groups = Groups(np.array([0, 1]), np.array([0], np.int32))
    ranks = Converged(Graph(4, np.array([[0, 1], [0, 2], [0, 3]])), groups, 0.5).static()
    assert ranks == pytest.approx([5 / 12, 7 / 36, 7 / 36, 7 / 36])


@given(seeds, st.booleans(), st.sampled_from([0, 8, 100]), st.sampled_from([0.5, 0.85]))
def test_an_index_with_whole_rows_gives_the_exact_scores(seed, leave_out, core_size, damping):
    size, edges, members, groups, queries = problem(seed)
    ours = index_of(Graph(size, edges), groups, damping, core_size=core_size).rank(queries, leave_out)
    expected = by_the_paper(size, edges, members, queries, leave_out, damping)
    assert ours == pytest.approx(expected, rel=0.01, abs=1e-4)


@pytest.mark.parametrize(("extra", "max_links"), [(1500, 10**7), (12_000, 10**7), (12_000, 150_000)])
def test_an_index_with_cut_rows_picks_what_the_solver_picks(extra, max_links, monkeypatch):
    monkeypatch.setattr(elimination, "_MAX_LINKS", max_links)
    size, edges, members, groups, queries = problem(1, size=5000, extra=extra, length=900, window=20)
    graph = Graph(size, edges)
    cuts = np.cumsum([len(members[group]) for group in queries.sequence[queries.targets]])[:-1]
    ours = np.split(index_of(graph, groups, core_size=300).rank(queries, True), cuts)
    exact = np.split(Converged(graph, groups, 0.85).rank(queries, True), cuts)
    assert np.mean([a.argmax() == b.argmax() for a, b in zip(ours, exact, strict=True) if len(a) > 1]) > 0.96


@given(seeds, st.booleans())
def test_a_query_gives_the_same_bits_alone_and_among_others(seed, leave_out):
    size, edges, _, groups, queries = problem(seed, length=25)
    graph = Graph(size, edges)
    for ranker in (
        index_of(graph, groups, width=6, core_size=5),
        Converged(graph, groups, 0.85),
        PowerIteration(graph, groups, 0.85, 30, 1e-3),
    ):
        singles = [
            ranker.rank(Queries(queries.sequence, *(column[q : q + 1] for column in queries[1:])), leave_out)
            for q in reversed(range(len(queries.targets)))
        ]
        assert np.array_equal(ranker.rank(queries, leave_out), np.concatenate(singles[::-1]))
