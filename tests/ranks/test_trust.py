"""Checkpoints and failures on several ranks."""

import shutil

import pytest
from launching import (
    COMMAND,
    ROOT,
    assert_agree,
    assert_tables_agree,
    last_frame,
    launch,
    report,
    results,
    run,
)

FLUME = ROOT / "tests/formats/flume.yaml"


@pytest.fixture(scope="module")
def flume(tmp_path_factory):
    """A folder with a whole run on three ranks, and one that was stopped."""
    folder = tmp_path_factory.mktemp("flume")
    run(3, FLUME, folder / "whole")
    run(3, FLUME, folder / "stopped", "--steps", 130)
    return folder


def test_the_same_ranks_give_the_same_bits_though_stopped_and_a_piece_is_damaged(
    flume, tmp_path
):
    folder = shutil.copytree(flume / "stopped", tmp_path / "resumed")
    piece = folder / "checkpoints/step_000000130.rank2.h5"
    piece.write_bytes(piece.read_bytes()[:-1])
    printed = run(3, FLUME, folder, "--resume")
    assert printed.count("is damaged; falling back") == 1
    assert results(folder) == results(flume / "whole")
    assert len(list((folder / "checkpoints").iterdir())) == 2 * 3


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_piece_that_is_missing_or_from_another_run_is_named(flume, tmp_path, ranks):
    folder = shutil.copytree(flume / "stopped", tmp_path / "resumed")
    older, newer = sorted(folder.glob("checkpoints/*.rank1.h5"))
    printed = run(1, FLUME, folder, "--resume", newer, status=2)
    assert "piece of a checkpoint; name" in printed
    older.replace(newer)
    printed = run(ranks, FLUME, folder, "--resume", folder, status=2)
    assert printed.count(f"has a piece from another run, '{newer.name}'") == 1
    assert printed.count(f"lacks its piece '{older.name}'") == 1


def test_running_again_on_fewer_ranks_leaves_no_piece_behind(flume, tmp_path):
    folder = shutil.copytree(flume / "whole", tmp_path / "again")
    earlier = {path.relative_to(folder) for path in folder.rglob("*.rank2.*")}
    run(2, FLUME, folder, "--steps", 1)
    moved = (folder / "previous").rename(tmp_path / "previous")
    assert {path.relative_to(moved) for path in moved.rglob("*.rank2.*")} == earlier
    assert list(folder.rglob("*.rank1.*"))
    assert not list(folder.rglob("*.rank2.*"))


def test_a_checkpoint_resumes_on_any_number_of_ranks(flume, tmp_path):
    folder = shutil.copytree(flume / "stopped", tmp_path / "resumed")
    assert "after step 130" in run(2, FLUME, folder, "--resume", "--steps", 140)
    assert "after step 140" in run(1, FLUME, folder, "--resume", "--steps", 150)
    assert "after step 150" in run(4, FLUME, folder, "--resume")
    assert_agree(flume / "whole", folder, 0.01, 12, ["dye"])
    assert_tables_agree(flume / "whole", folder)


ROW = """
dimensions: 2
spacing: 0.05
end_time: 1
plugins: [spoiler.yaml]
groups:
  row: {kind: points, fill: [box: {min: [0, 0], max: [3, 0.05]}]}
stages:
  - integrate: {time_step: 0.125}
  - spoiler
  - vtk: {every: 0.25}
"""


@pytest.fixture
def row(tmp_path):
    (tmp_path / "spoiler.yaml").write_text(
        "name: spoiler\nbefore: |\n  i.acceleration.x += i.id == 57 && t > 0.4 ? sqrt(-t) : 0\n"
    )
    (tmp_path / "row.yaml").write_text(ROW)
    return tmp_path / "row.yaml"


def test_a_fault_on_one_rank_ends_all_with_one_message(row, tmp_path):
    printed = run(3, row, tmp_path / "out", status=1)
    assert printed.count("is no longer finite") == 1
    assert "in step 5, 'spoiler'" in printed
    assert "for particle 57 of 'row' at (2.875, 0.025)" in printed
    assert report(tmp_path / "out")["status"] == "failed"
    assert len(list((tmp_path / "out/last_good").iterdir())) == 3


def test_a_piece_that_cannot_be_written_ends_all_and_is_not_listed(row, tmp_path):
    (tmp_path / "out/row/row_000001.rank2.vtp/in_the_way").mkdir(parents=True)
    printed = run(3, row, tmp_path / "out", "--overwrite", status=1)
    assert printed.count("cannot write") == 1
    assert (tmp_path / "out/row.pvd").read_text().count("<DataSet") == 1


def test_bad_input_gets_one_message_and_leaves_no_output(row, tmp_path):
    row.write_text(ROW + "  - nearest: {in: row}\n")
    printed = run(2, row, tmp_path / "out", status=2)
    assert printed.count("'nearest' needs the key") == 1
    assert "row.yaml:12:" in printed
    assert not (tmp_path / "out").exists()


def test_a_kernel_that_walks_around_neighbours_is_refused_by_name(row, tmp_path):
    (tmp_path / "spoiler.yaml").write_text(
        "name: spoiler\nsource: ring.cl\nstep: [ring]\nradius: 0.06\nfields: {paths: {type: integer}}\n"
    )
    (
        tmp_path / "ring.cl"
    ).write_text("""kernel void ring(PARTICLES, NEIGHBORS, global int* paths) {
  FOR_PARTICLES(i) FOR_NEIGHBORS(i, j, near) FOR_NEIGHBORS(j, k, far) paths[i] += 1;
}""")
    run(1, row, tmp_path / "1", "--steps", 1)
    assert list(last_frame(tmp_path / "1", "row")["paths"][:4]) == [2, 3, 4, 4]
    printed = run(2, row, tmp_path / "2", status=2)
    assert printed.count("ring.cl:2:60: 'spoiler' walks the neighbours of a") == 1


def test_ranks_that_do_not_share_the_output_folder_are_refused(row, tmp_path):
    first, second = ((COMMAND, "run", row, "--out", tmp_path / name) for name in "ab")
    printed = launch(2, *first, ":", "-n", 1, *second, status=2)
    assert printed.count("not the same folder for all ranks") == 1


def test_a_wrong_option_on_one_rank_ends_all_with_one_message(row, tmp_path):
    line = (COMMAND, "run", row, "--out", tmp_path / "out")
    printed = launch(2, *line, ":", "-n", 1, *line, "--bogus", status=2)
    assert printed.count("not expected: --bogus") == 1


def test_a_script_may_call_other_commands_before_it_runs(row, tmp_path):
    script = '"$0" devices && "$0" run "$1" --steps 1 --out "$2"'
    printed = launch(2, "sh", "-c", script, COMMAND, row, tmp_path / "out")
    assert printed.count("(the default)") == 1
    assert report(tmp_path / "out")["ranks"]["count"] == 2


def test_a_lone_task_of_slurm_leaves_mpi_alone(row, tmp_path):
    # With no such layer, Open MPI cannot start.
    settings = ("PMIX_RANK=0", "SLURM_STEP_NUM_TASKS=1", "OMPI_MCA_pml=absent")
    line = (COMMAND, "run", row, "--steps", 1, "--out", tmp_path / "out")
    assert "after 1 step" in launch(1, "env", *settings, *line)
