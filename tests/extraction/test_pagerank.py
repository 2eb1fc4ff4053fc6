import numpy as np
import pytest

from extraction.graph import Graph, pagerank, window_graph


@pytest.mark.parametrize("bias", [None, np.array([4.0, 0, 1, 1, 2])])
def test_scores_solve_the_pagerank_equation(bias):
    graph = Graph(5, np.array([0, 0, 1, 3]), np.array([1, 2, 2, 4]), np.array([3.0, 1, 2, 0]))
    restart = np.full(5, 0.2) if bias is None else bias / 8
    links = np.array([[0, 3 / 4, 1 / 4, 0, 0], [3 / 5, 0, 2 / 5, 0, 0], [1 / 3, 2 / 3, 0, 0, 0]])
    moves = np.vstack([links, restart, restart])
    expected = np.linalg.solve(np.eye(5) - 0.85 * moves.T, 0.15 * restart)
    assert pagerank(graph, bias) == pytest.approx(expected, abs=1e-5)


def test_a_graph_without_edges_or_nodes_has_even_scores():
    assert pagerank(window_graph(np.array([0, -1, 1]), 2, window=2)) == pytest.approx([0.5, 0.5])
    assert pagerank(window_graph(np.array([]), 0, window=10)).size == 0


def test_words_are_joined_once_for_each_time_they_share_a_window():
    graph = window_graph(np.array([0, 1, 0, -1, 2, -1, -1, 1]), 3, window=3)
    edges = zip(graph.first, graph.second, graph.weights, strict=True)
    assert list(edges) == [(0, 1, 2), (0, 2, 1)]
