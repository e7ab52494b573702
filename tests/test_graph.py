"""The solvers against a dense restatement of the equations, and the index against the solvers."""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensownik.arrays import pointers, shares_of
from sensownik.graph import WHOLE, Groups, Index, Queries, elimination, solver
from sensownik.graph.adjacency import Graph
from sensownik.graph.converged import Converged
from sensownik.graph.index_builder import build_index
from sensownik.graph.power import PowerIteration

seeds = st.integers(0, 10_000)


def problem(seed, size=40, extra=15, length=30, window=4):
    """A forest with extra edges, loops, repeats and lone nodes, and a text over it. Both may be weighted."""
    random = np.random.default_rng(seed)
    children = np.flatnonzero(random.random(size) < 0.9)
    edges = np.column_stack([children, (random.random(len(children)) ** 2 * children).astype(int)])
    edges = np.vstack([edges, edges[:3, ::-1], random.integers(size, size=(extra, 2))])
    weights = random.choice([0, 0.2, 1, 5] if seed & 1 else [1.0], len(edges))
    members = [random.choice(size, random.integers(1, 5), replace=False) for _ in range(size // 2)]
    sizes = np.array(list(map(len, members)))
    shares = shares_of(random.integers(1, 9, sizes.sum()), sizes)
    groups = Groups(pointers(sizes), np.concatenate(members), shares, np.arange(sizes.sum()))
    places = np.arange(length)
    queries = Queries(
        random.integers(len(members), size=length),
        (random.choice([0, 0.3, 1, 2] if seed & 2 else [1], length) * WHOLE).astype(np.int64),
        np.maximum(places - window, 0),
        np.minimum(places + window + 1, length),
        np.flatnonzero(random.random(length) < 0.7),
        bool(seed & 4),
    )
    return (size, edges, weights), groups, queries


def dense(graph, groups, queries, leave_out, damping=0.85, rounds=None, tolerance=0, like_ukb=False):
    size, links = graph[0], np.zeros((graph[0], graph[0]))
    for (a, b), weight in zip(*graph[1:], strict=True):
        links[a, b] = links[b, a] = max(links[a, b], weight * (a != b))
    linked = links.any(axis=0)
    step = damping * links / np.where(linked, links.sum(axis=0), 1)
    cells = [slice(*groups.pointer[group : group + 2]) for group in range(len(groups.pointer) - 1)]
    scores = []
    for target in queries.targets:
        word, tokens = queries.sequence[target], defaultdict(list)
        for position in range(queries.starts[target], queries.stops[target]):
            tokens[queries.sequence[position]].append(queries.weights[position])
        weights = {other: sum(own) // (1 if queries.repeats else len(own)) for other, own in tokens.items()}
        whole = sum(weights.values())
        weights[word] *= not leave_out
        vector = np.zeros(size)
        for other, weight in weights.items():
            total = whole if like_ukb else sum(weights.values())
            vector[groups.nodes[cells[other]]] += groups.shares[cells[other]] * weight / max(total, 1)
        if rounds is None:
            ranks = np.linalg.solve(np.eye(size) - step, (1 - damping) * vector)
        else:
            ranks = linked / linked.sum() if like_ukb and vector.any() else vector
            for _ in range(rounds):
                before, ranks = ranks, step @ ranks + (1 - damping) * vector
                if np.abs(ranks - before).sum() < tolerance:
                    break
        scores.extend(ranks[groups.nodes[cells[word]]])
    return np.array(scores)


def index_of(graph, groups, damping=0.85, **options):
    wanted = np.bincount(groups.nodes, minlength=graph.size) > 0
    return Index(build_index(graph, damping, wanted, **options), len(groups.nodes))


@given(seeds, st.booleans(), st.sampled_from([0.3, 0.85, 0.99]), st.sampled_from([0, 15, 300]))
def test_converged_solver_matches_a_dense_solution(seed, leave_out, damping, extra):
    graph, groups, queries = problem(seed, extra=extra)
    ours = Converged(Graph(*graph), damping).rank(groups, queries, leave_out)
    assert ours == pytest.approx(dense(graph, groups, queries, leave_out, damping), abs=1e-11)


@given(
    seeds, st.booleans(), st.booleans(), st.sampled_from([(1, None), (30, None), (30, 1e-2), (None, 1e-4)])
)
def test_power_iteration_starts_and_stops_as_the_paper_or_ukb_does(seed, leave_out, like_ukb, stop):
    graph, groups, queries = problem(seed)
    ours = PowerIteration(Graph(*graph), 0.85, *stop, like_ukb).rank(groups, queries, leave_out)
    expected = dense(graph, groups, queries, leave_out, 0.85, stop[0] or 999, stop[1] or 0, like_ukb)
    assert ours == pytest.approx(expected, abs=1e-6 if like_ukb else 1e-13)


def test_start_vectors_may_be_made_in_several_rounds(monkeypatch):
    graph, groups, queries = problem(3, window=99)
    monkeypatch.setattr(solver, "_ROUND", 3)
    assert Converged(Graph(*graph), 0.85).rank(groups, queries, True) == pytest.approx(
        dense(graph, groups, queries, True)
    )


@pytest.mark.parametrize("make", [Converged, lambda *given: PowerIteration(*given, 99, None)])
def test_static_pagerank_of_a_star_and_of_no_edges(make):
    ranks = make(Graph(4, np.array([[0, 1], [0, 2], [0, 3]])), 0.5).static()
    assert ranks == pytest.approx([5 / 12, 7 / 36, 7 / 36, 7 / 36])
    assert make(Graph(2, np.empty((0, 2), int)), 0.5).static() == pytest.approx([0.25, 0.25])


@given(seeds, st.booleans(), st.sampled_from([0, 8, 100]), st.sampled_from([0.5, 0.85]))
def test_an_index_with_whole_rows_gives_the_exact_scores(seed, leave_out, core_size, damping):
    graph, groups, queries = problem(seed)
    ours = index_of(Graph(*graph), groups, damping, core_size=core_size).rank(groups, queries, leave_out)
    assert ours == pytest.approx(dense(graph, groups, queries, leave_out, damping), rel=0.01, abs=1e-4)


@pytest.mark.parametrize(("extra", "max_links"), [(1500, 10**7), (12_000, 10**7), (12_000, 150_000)])
def test_an_index_with_cut_rows_picks_what_the_solver_picks(extra, max_links, monkeypatch):
    monkeypatch.setattr(elimination, "_MAX_LINKS", max_links)
    graph, groups, queries = problem(8, size=5000, extra=extra, length=900, window=20)
    graph = Graph(*graph)
    cuts = np.cumsum(np.diff(groups.pointer)[queries.sequence[queries.targets]])[:-1]
    ours = np.split(index_of(graph, groups, core_size=300).rank(groups, queries, True), cuts)
    exact = np.split(Converged(graph, 0.85).rank(groups, queries, True), cuts)
    assert np.mean([a.argmax() == b.argmax() for a, b in zip(ours, exact, strict=True) if len(a) > 1]) > 0.96


@given(seeds, st.booleans())
def test_a_query_gives_the_same_bits_alone_and_among_others(seed, leave_out):
    graph, groups, queries = problem(seed, length=25)
    graph = Graph(*graph)
    for ranker in (
        index_of(graph, groups, width=6, core_size=5),
        Converged(graph, 0.85),
        PowerIteration(graph, 0.85, 30, 1e-3),
        PowerIteration(graph, 0.85, 30, 1e-3, like_ukb=True),
    ):
        singles = [
            ranker.rank(groups, queries._replace(targets=np.array([target])), leave_out)
            for target in queries.targets[::-1]
        ]
        assert np.array_equal(ranker.rank(groups, queries, leave_out), np.concatenate(singles[::-1]))
