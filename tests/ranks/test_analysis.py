"""Stages that look beyond a particle's neighbours: `nearest`, `grid` and `surface`."""

from collections import Counter

import numpy as np
import pytest
from launching import last_frame, run
from scipy.spatial import KDTree

# The cloud lies across the periodic seam, and a wall dips into it. The grid spans more than two periods.
SCENE = """
dimensions: 3
spacing: 0.025
periodic: {x: [0, 1.5]}
groups:
  cloud:
    kind: points
    fill:
      - sphere: {center: [0.1, 0, 0], radius: 0.3}
      - cylinder: {from: [0.5, 0, 0], to: [1.1, 0.1, 0.2], radius: 0.08}
      - points: {file: spray.csv}
    initial: {height: 3 - 2 * y + z}
  post: {kind: wall, fill: [box: {min: [0.7, -0.2, -0.2], max: [0.8, 0.3, 0.1]}]}
  few: {kind: points, fill: [box: {min: [0.9, 2, 0], max: [0.975, 2.025, 0.025]}]}
stages:
  - nearest: {groups: [cloud, few], in: cloud, k: 5, id: near_id, distance: near}
  - nearest: {groups: [cloud, few], in: few, k: 3, id: far_id, distance: far}
  - grid: {groups: cloud, min: [-2, -0.5, -0.5], max: [2, 0.5, 0.5], spacing: 0.043, fields: [height], gradients: true}
  - surface: {groups: cloud}
  - surface: {groups: cloud, name: closed, closed: true, cell: 0.05}
  - vtk
"""


def write_points(path, points):
    np.savetxt(path, points, delimiter=",", header="x,y,z", comments="")


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysis")
    spray = np.random.default_rng(1).uniform(
        [0.2, -0.4, 0.35], [1.3, 0.4, 0.45], (200, 3)
    )
    write_points(folder / "spray.csv", spray)
    (folder / "scene.yaml").write_text(SCENE)
    for ranks in (1, 4):
        run(ranks, folder / "scene.yaml", folder / str(ranks))
    return folder / "1", folder / "4"


@pytest.mark.parametrize(("source", "name"), [("cloud", "near"), ("few", "far")])
@pytest.mark.parametrize("target", ["cloud", "few"])
def test_the_nearest_are_found_on_any_rank(runs, source, name, target):
    alone, split = (last_frame(folder, target) for folder in runs)
    np.testing.assert_array_equal(split[f"{name}_id"], alone[f"{name}_id"])
    points = last_frame(runs[1], source)["position"].astype(float)
    # SciPy's box is periodic along every axis, so the others are made too long to matter.
    tree = KDTree(points + [0, 9, 9], boxsize=[1.5, 99, 99])
    own = int(source == target)
    distances = tree.query(split["position"] + [0, 9, 9], split[name].shape[1] + own)[0]
    np.testing.assert_allclose(split[name], distances[:, own:], atol=1e-5)


def test_a_grid_is_exact_for_a_linear_field_and_has_the_nodes_of_one_rank(runs):
    alone, split = (last_frame(folder, "grid") for folder in runs)
    np.testing.assert_array_equal(split["particle_count"], alone["particle_count"])
    np.testing.assert_array_equal(
        np.isnan(split["height"]), alone["particle_count"] == 0
    )
    inside = split["particle_count"] > 40
    assert inside.sum() > 3000
    np.testing.assert_allclose(
        split["height"][inside], 3 + split["position"][inside] @ [0, -2, 1], atol=1e-4
    )
    assert np.abs(split["height_gradient"][inside] - [0, -2, 1]).max() < 1e-3


@pytest.mark.parametrize("name", ["surface", "closed"])
def test_a_surface_is_that_of_one_rank_with_no_seams(runs, name):
    alone, split = (last_frame(folder, name) for folder in runs)
    assert len(split["cells"]) == len(alone["cells"]) > 2000
    assert len(split["position"]) == len(alone["position"])
    assert KDTree(alone["position"]).query(split["position"])[0].max() < 1e-5
    if name == "closed":
        sides = np.sort(split["cells"][:, [[0, 1], [1, 2], [2, 0]]]).reshape(-1, 2)
        loose = [
            side for side, count in Counter(map(tuple, sides)).items() if count != 2
        ]
        assert set(split["position"][np.ravel(loose), 0]) == {0, 1.5}


def test_a_cloud_with_no_spacing_gets_the_radius_of_one_rank(tmp_path):
    write_points(
        tmp_path / "cloud.csv", np.random.default_rng(2).normal(size=(5000, 3))
    )
    (tmp_path / "scene.yaml").write_text("""
dimensions: 3
groups: {cloud: {kind: points, fill: [points: {file: cloud.csv}], initial: {height: x}}}
stages: [grid: {min: [0, 0, 0], max: [1, 1, 1], spacing: 0.1, fields: [height]}]
""")
    for ranks in (1, 3):
        run(ranks, tmp_path / "scene.yaml", tmp_path / str(ranks))
    alone, split = (
        last_frame(tmp_path / ranks, "grid")["particle_count"] for ranks in "13"
    )
    assert alone.max() > 50
    np.testing.assert_array_equal(split, alone)
