"""The toolkit against SciPy and NumPy."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.spatial
import sphagnum
from numpy.testing import assert_allclose, assert_array_equal

random = np.random.default_rng(1)
POINTS = random.random((300, 3))
QUERIES = random.random((4, 5, 3))


@pytest.fixture(scope="module", params=[None, [1, 1, 0]], ids=["open", "periodic"])
def trees(request, device):
    # Strided, and in the other byte order.
    awkward = np.asfortranarray(POINTS).astype(">f8")
    return (
        sphagnum.KDTree(awkward, boxsize=request.param, device=device),
        scipy.spatial.KDTree(POINTS, boxsize=request.param),
    )


@pytest.mark.parametrize("x", [QUERIES, QUERIES[0, ::2], QUERIES[0, 0], QUERIES[0, :0]])
def test_queries_match_scipy(trees, x):
    def both(method, *arguments, **options):
        return [getattr(tree, method)(x, *arguments, **options) for tree in trees]

    for k, bound in ((1, np.inf), ([1], np.inf), ([4, 2], np.inf), (4, 0.12)):
        ours, theirs = both("query", k, distance_upper_bound=bound)
        assert np.shape(ours[0]) == np.shape(ours[1]) == np.shape(theirs[0])
        assert_allclose(ours[0], theirs[0], rtol=1e-12)
        assert_array_equal(ours[1], theirs[1])
    for r in (0.2, random.uniform(0, 0.3, x.shape[:-1])):
        ours, theirs = both("query_ball_point", r, return_sorted=True)
        assert type(ours) is type(theirs)
        assert np.array(ours).tolist() == np.array(theirs).tolist()
        assert_array_equal(*both("query_ball_point", r, return_length=True))


def test_pairs_match_scipy(trees):
    ours, theirs = trees
    assert ours.query_pairs(0.15) == theirs.query_pairs(0.15)
    assert ours.query_ball_tree(ours, 0.15) == [
        sorted(near) for near in theirs.query_ball_tree(theirs, 0.15)
    ]


def test_a_ball_includes_its_surface_and_points_may_run_out(device):
    tree = sphagnum.KDTree([[0, 0, 0], [3, 4, 0], [0, 0, 0]], device=device)
    assert tree.query_ball_point([0, 0, 0], 5) == [0, 2, 1]
    assert tree.query_ball_point([0, 0, 0], 0) == [0, 2]
    assert tree.query_ball_point([9, 9, 9], np.inf) == [1, 0, 2]
    assert_array_equal(tree.query([0, 0, 0], 4), [[0, 0, 5, np.inf], [0, 2, 1, 3]])
    assert sphagnum.KDTree(POINTS[:0], device=device).query([0, 0, 0]) == (np.inf, 0)


def test_threads_may_share_a_device(device):
    def nearest_to_origin(shift):
        return sphagnum.KDTree(np.roll(POINTS, shift, 0), device=device).query(
            [0, 0, 0]
        )

    first = np.linalg.norm(POINTS, axis=1).argmin()
    with ThreadPoolExecutor(4) as pool:
        found = [index for _, index in pool.map(nearest_to_origin, range(20))]
    assert found == [(first + shift) % len(POINTS) for shift in range(20)]


def test_brute_force_takes_any_dimension(device):
    points, queries = np.split(random.random((60, 7), np.float32), [50])
    distances, indices = sphagnum.nearest(points, queries, 3, device=device)
    expected = scipy.spatial.KDTree(points).query(queries, 3)
    assert distances.dtype == np.float32
    assert_allclose(distances, expected[0], rtol=1e-5)
    assert_array_equal(indices, expected[1])


def test_neighbor_lists_match_scipy(device):
    oracle = scipy.spatial.KDTree(POINTS)
    for queries in (None, QUERIES[0]):
        offsets, indices = sphagnum.neighbor_lists(
            POINTS, 0.2, queries=queries, device=device
        )
        expected = oracle.query_ball_point(POINTS if queries is None else queries, 0.2)
        assert [sorted(near) for near in np.split(indices, offsets[1:-1])] == [
            [j for j in near if queries is not None or j != i]
            for i, near in enumerate(expected)
        ]


def test_gradients(device):
    slopes = np.array([[1, 2, 3], [-4, 0, 5]])
    gradient = sphagnum.cloud_gradient(POINTS, POINTS @ slopes.T, 0.4, device=device)
    assert_allclose(gradient, np.broadcast_to(slopes, (300, 2, 3)), atol=1e-9)

    volume = random.random((4, 5, 6))
    for spacing in ((1, 2, 3), (0.5, 2)):
        expected = np.gradient(volume, *spacing, axis=range(len(spacing)), edge_order=2)
        gradient = sphagnum.volume_gradient(volume, spacing, device=device)
        assert_allclose(gradient, np.stack(expected, axis=-1), atol=1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tree: sphagnum.KDTree([[0, 0], [1, np.nan]]), r"data\[1, 1\] is nan"),
        (lambda tree: sphagnum.KDTree([[0, 0], [1]]), "data is no array"),
        (lambda tree: sphagnum.KDTree(np.ones((5, 4))), r"not \(5, 4\)"),
        (lambda tree: sphagnum.KDTree(POINTS + 1j), "not complex128"),
        (lambda tree: sphagnum.KDTree(np.ma.masked_less(POINTS, 0.5)), "masked"),
        (lambda tree: sphagnum.KDTree(POINTS, boxsize=[1, 1]), "one number or 3"),
        (lambda tree: tree.query([0, 0]), r"x must have the shape \(..., 3\)"),
        (lambda tree: tree.query([0, 0, 0], 0), "k must be from 1"),
        (lambda tree: tree.query([0, 0, 0], 1.5), "k must be a whole number"),
        (lambda tree: tree.query_ball_point([0, 0, 0], np.nan), "r must be"),
        (lambda tree: tree.query_ball_point(QUERIES, [1, 2]), "does not suit x"),
        (lambda tree: sphagnum.cloud_gradient(POINTS, [1, 2], 1), "each of the 300"),
        (lambda tree: sphagnum.neighbor_lists(POINTS, 0.5, boxsize=1), "half a period"),
        (lambda tree: sphagnum.volume_gradient([1, 2, 3]), "2 or 3 axes"),
    ],
)
def test_bad_input_is_named(call, message, device):
    with pytest.raises(sphagnum.InputError, match=message):
        call(sphagnum.KDTree(POINTS, device=device))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_gets_an_error_and_does_not_hang(trees):
    if (child := os.fork()) == 0:
        try:
            trees[0].query([0, 0, 0])
        except sphagnum.Error as error:
            os._exit(0 if "spawn" in str(error) else 2)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
