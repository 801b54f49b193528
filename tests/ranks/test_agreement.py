import os

import numpy as np
import pytest
import sphagnum
from launching import ROOT, assert_agree, assert_tables_agree, last_frame, report, run

# SPHAGNUM_TEST_RANKS="2 3 4" tries each scene on each of these.
ASKED = [int(count) for count in os.environ.get("SPHAGNUM_TEST_RANKS", "").split()]


# The scalar form is that of a GPU.
@pytest.mark.parametrize(
    ("scene", "usual", "form", "spacing", "sound_speed", "fields"),
    [
        ("scenes/dam_break_2d.yaml", 4, "vector", 0.05715 / 30, 21.1, []),
        ("scenes/cooling_wave.yaml", 3, "vector", 0.02, 1, ["temperature"]),
        ("scenes/floating_box.yaml", 2, "scalar", 0.01, 40, []),
        ("tests/formats/flume.yaml", 3, "vector", 0.01, 12, ["dye"]),
    ],
)
def test_a_scene_agrees_with_one_rank(
    tmp_path, scene, usual, form, spacing, sound_speed, fields
):
    options = ("--steps", 100, "--form", form)
    run(1, ROOT / scene, tmp_path / "1", *options)
    for ranks in ASKED or [usual]:
        folder = tmp_path / str(ranks)
        run(ranks, ROOT / scene, folder, *options)
        assert_agree(tmp_path / "1", folder, spacing, sound_speed, fields)
        assert_tables_agree(tmp_path / "1", folder)
        assert len(list(folder.glob("water/water_000000.rank*.vtp"))) == ranks


def test_a_wave_cools_across_the_ranks_as_theory_says(tmp_path):
    run(3, ROOT / "scenes/cooling_wave.yaml", tmp_path)
    water = last_frame(tmp_path, "water")
    wave = np.sin(2 * np.pi * water["position"][:, 0])
    amplitude = 2 * np.mean((water["temperature"] - 300) * wave)
    assert amplitude == pytest.approx(10 * np.exp(-4 * np.pi**2 * 0.01 * 2), rel=0.02)


COUNTING = """
kernel void count(PARTICLES, NEIGHBORS, global const int* j_id, global int* sum_of_ids) {
  FOR_PARTICLES(i) {
    sum_of_ids[i] = 0;
    FOR_NEIGHBORS(i, j, pair) sum_of_ids[i] += j_id[j];
  }
}
"""

# Its shapes overlap, and it is sheared across its own periodic seam, and then drains from the domain.
# A whole row leaves at once, so for an even load it must be well under a fifth of a rank's share.
SHEARED = """
dimensions: 2
spacing: 0.025
end_time: 1
periodic: {x: [0, 2]}
domain: {min: [0, -0.2], max: [2, 2]}
plugins: [counting.yaml]
groups:
  grains:
    kind: points
    fill:
      - box: {min: [0, 0], max: [1.2, 1]}
      - sphere: {center: [1.3, 0.6], radius: 0.42}
      - box: {min: [0.01, 1.01], max: [0.31, 1.21]}
    initial: {velocity: [3 * y, -0.6], heat: 2 * y}
  lone: {kind: points, fill: [box: {min: [1.9, 0.3], max: [1.95, 0.35]}]}
stages:
  - integrate: {time_step: 0.02, groups: grains}
  - counting: {radius: 0.1234}
  - neighbors: {radius: 0.1789, count: near}
  - gradient: {of: heat, groups: grains, radius: 0.16}
  - z_index: {cell: 0.3}
  - vtk: {every: 0.25}
"""


def test_neighbours_are_those_of_brute_force_while_particles_migrate(tmp_path):
    (tmp_path / "counting.cl").write_text(COUNTING)
    (tmp_path / "counting.yaml").write_text(
        "name: counting\nsource: counting.cl\nstep: [count]\nfields: {sum_of_ids: {type: integer}}\n"
    )
    (tmp_path / "scene.yaml").write_text(SHEARED)
    run(1, tmp_path / "scene.yaml", tmp_path / "1")
    printed = run(3, tmp_path / "scene.yaml", tmp_path / "3")
    assert printed.count("has left the domain") == 1
    assert_agree(tmp_path / "1", tmp_path / "3", 0.025, 1, ["z_index", "heat_gradient"])
    assert report(tmp_path / "3")["groups"]["grains"]["lost"] > 100
    assert report(tmp_path / "3")["ranks"]["rebalances"] > 0
    assert report(tmp_path / "3")["ranks"]["greatest_imbalance"] < 1.2

    frames = [
        sphagnum.read_series(tmp_path / f"3/{group}.pvd")[1]
        for group in ("grains", "lone")
    ]
    found = {
        name: np.concatenate([frame[name] for frame in frames])
        for name in ("position", "id", "near", "sum_of_ids")
    }
    apart = found["position"][:, None] - found["position"][None]
    apart[..., 0] -= 2 * np.round(apart[..., 0] / 2)
    distance = np.linalg.norm(apart, axis=2) + np.diag(np.full(len(apart), np.inf))
    np.testing.assert_array_equal(found["near"], (distance < 0.1789).sum(axis=1))
    np.testing.assert_array_equal(
        found["sum_of_ids"], (distance < 0.1234) @ found["id"]
    )


def test_ranks_may_have_no_particles(tmp_path):
    (tmp_path / "scene.yaml").write_text("""
dimensions: 2
spacing: 0.05
gravity: [0, -2]
end_time: 1
groups:
  grains: {kind: points, fill: [box: {min: [0, 0], max: [0.1, 0.05]}]}
  none: {kind: points}
stages:
  - integrate: {time_step: 0.01}
  - neighbors: {radius: 0.06, count: near}
  - totals: {of: grains}
  - vtk
""")
    run(4, tmp_path / "scene.yaml", tmp_path / "4")
    grains = last_frame(tmp_path / "4", "grains")
    assert list(grains["near"]) == [1, 1]
    np.testing.assert_allclose(grains["velocity"][:, 1], -2, rtol=1e-5)
    assert list(sphagnum.read_table(tmp_path / "4/totals.csv")["count"]) == [2, 2]
