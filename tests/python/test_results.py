"""Reads and plots output whose values are formulas of the position."""

import shutil

import numpy as np
import pytest
import sphagnum
from numpy.testing import assert_allclose, assert_array_equal

SCENE = """
parameters: {rows: 4}
dimensions: 2
spacing: 1
end_time: 1
groups:
  dust:
    kind: points
    fill: [box: {min: [0, 0], max: [2 * rows, rows]}]
    initial: {heat: x + 10 * y, velocity: [3, 4]}
stages:
  - integrate: {time_step: 0.5}
  - z_index: {cell: 1}
  - totals: {name: totals, every: 0.5}
  - vtk: {every: 0.5}
  - grid: {name: map, min: [4, 3], max: [7, 4], spacing: 1, fields: [heat], radius: 3, every: 0.5}
"""


@pytest.fixture(scope="module")
def out(tmp_path_factory, command):
    folder = tmp_path_factory.mktemp("results")
    (folder / "scene.yaml").write_text(SCENE)
    command(folder, "run", "scene.yaml", "--out", "small")
    raw = SCENE.replace("vtk: {", "vtk: {encoding: raw, ")
    (folder / "raw.yaml").write_text(raw)
    large = ("--set", "rows=300", "--steps", "0")
    command(folder, "run", "scene.yaml", "--out", "large", *large)
    command(folder, "run", "raw.yaml", "--out", "raw")
    return folder


@pytest.mark.parametrize(
    ("size", "times"), [("small", [0, 0.5, 1]), ("large", [0]), ("raw", [0, 0.5, 1])]
)
def test_frames_are_in_the_order_of_ids(out, size, times):
    series = sphagnum.read_series(out / size / "dust.pvd")
    assert (b"<AppendedData" in series.files[0].read_bytes()) == (size == "raw")
    assert [frame.time for frame in series] == times == list(series.times)
    start = series[0]["position"]
    for frame in series[::-1]:
        assert_array_equal(frame["id"], np.arange(len(start)))
        assert_array_equal(frame["heat"], start @ [1, 10, 0])
        assert_allclose(frame["position"], start + frame.time * np.array([3, 4, 0]))


def test_a_frame_in_pieces_is_joined(out, tmp_path):
    files = sphagnum.read_series(out / "small/dust.pvd").files
    pieces = "".join(
        f'<Piece Source="{shutil.copy(files[k], tmp_path)}"/>' for k in (0, 2)
    )
    path = tmp_path / "both.pvtp"
    path.write_text(
        f'<VTKFile type="PPolyData"><PPolyData>{pieces}</PPolyData></VTKFile>'
    )
    frame = sphagnum.read_frame(path)
    assert_array_equal(frame["id"], np.arange(32).repeat(2))
    assert_allclose(frame["position"][1::2] - frame["position"][::2], [[3, 4, 0]] * 32)


def test_a_grid_takes_the_subscripts_x_y_z(out):
    grid = sphagnum.read_series(out / "small/map.pvd")[1]
    assert grid["heat"].shape == (4, 2, 1)
    assert_array_equal(grid["position"][3, 1, 0], [7, 4, 0])
    assert_allclose(
        grid["heat"], (grid["position"] - [1.5, 2, 0]) @ [1, 10, 0], rtol=1e-5
    )


def test_tables_and_plots(out):
    table = sphagnum.read_table(out / "small/totals.csv")
    (line,) = sphagnum.plot_table(table, "center_x").lines
    assert_allclose(line.get_xydata(), [[0, 4], [0.5, 5.5], [1, 7]], rtol=1e-6)
    with pytest.raises(sphagnum.InputError, match="no 'centre_x'.* center_x"):
        sphagnum.plot_table(table, "centre_x")

    frame = sphagnum.read_series(out / "small/dust.pvd")[-1]
    (dots,) = sphagnum.plot_frame(frame, "velocity").collections
    assert_array_equal(dots.get_offsets(), frame["position"][:, :2])
    assert_array_equal(dots.get_array(), 5)
    ax = sphagnum.plot_frame({"position": np.eye(3)})
    ax.figure.savefig(out / "points.png")
    assert ax.name == "3d"


@pytest.mark.parametrize(
    ("read", "name"),
    [
        (sphagnum.read_frame, "small/dust/dust_000000.vtp"),
        (sphagnum.read_frame, "raw/dust/dust_000000.vtp"),
        (sphagnum.read_series, "small/dust.pvd"),
        (sphagnum.read_table, "small/totals.csv"),
    ],
)
def test_a_file_that_is_cut_short_is_refused(out, tmp_path, read, name):
    content = (out / name).read_bytes()
    (tmp_path / "part").write_bytes(content[: len(content) * 2 // 3])
    with pytest.raises(sphagnum.InputError, match="/part:"):
        read(tmp_path / "part")
