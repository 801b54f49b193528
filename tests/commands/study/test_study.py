import csv
import json
import math
import os
import signal
import time

import pytest
import sphagnum


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def files_in(folder):
    return {
        path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()
    }


def status_of(folder):
    try:
        record = json.loads((folder / "run.json").read_text())
    except FileNotFoundError:
        return None
    return record["status"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_known_orders_are_found_and_the_bands_hold_the_exact_values(project):
    # The mean over a lattice is the midpoint rule, of second order. The last particle lies
    # half a spacing from the end, which is of first order.
    scene = project / "sliding.yaml"
    scene.write_text(
        scene.read_text().replace("heat: y", "heat: exp(y)") + "precision: double\n"
    )
    output = project.expect(
        0, "study", "sliding.yaml", "--vary", "dp=1/5,0.1,1/30", "--out", "orders",
        "--measure", "integral=last(totals.heat_mean)", "--measure", "end=max(totals.max_x)",
        "--measure", "count=last(totals.count)",
    )  # fmt: skip
    assert [float(row["dp"]) for row in rows_of(project / "orders/study.csv")] == [
        0.2,
        0.1,
        1 / 30,
    ]
    integral, end, count = rows_of(project / "orders/convergence.csv")
    for row, order, exact in ((integral, 2, math.e - 1), (end, 1, 5)):
        error = abs(float(row["finest"]) - exact)
        assert float(row["order"]) == pytest.approx(order, abs=0.01)
        assert error < float(row["error_band"]) < 1.3 * error
        assert abs(float(row["extrapolated"]) - exact) < error / 100
    assert count["verdict"] == "diverges"
    assert (
        "order 2.00" in output
        and "does not converge" in output
        and "3 of 3 runs" in output
    )
    assert {path.name for path in (project / "orders/plots").iterdir()} == {
        "measures.png",
        "table_totals.png",
    }


def test_python_runs_each_combination_and_its_formulas_mean_what_they_say(project):
    found = sphagnum.study(
        project / "sliding.yaml",
        {"duration": [2, 4], "dp": [0.1, 0.05]},
        {
            "mean": "mean(totals.center_x)",
            "rms": "rms(totals.center_x - 0.5)",
            "travel": "max(totals.center_x) - min(totals.center_x)",
            "mixed": "-2^2 + max(last(totals.time) / duration, 0.5) * sqrt(max(abs(-totals.count)))",
            "swing": "max(totals.center_x - mean(totals.center_x))",
        },
        parameters={"interval": 0.02, "step": 0.02},
        from_time=0.999,
        output_folder=project / "grid",
        progress=False,
    )
    assert [run.values for run in found.runs] == [
        {"duration": t, "dp": dp} for t in (2, 4) for dp in (0.1, 0.05)
    ]
    for run in found.runs:
        end, dp = run.values.values()
        expected = [
            0.5 + (1 + end) / 2,
            math.sqrt((end**3 - 1) / 3 / (end - 1)),
            end - 1,
            1 / dp - 4,
            (end - 1) / 2,
        ]
        assert list(run.measures.values()) == pytest.approx(expected, rel=1e-4)
    assert {(each.parameter, each.verdict) for each in found.convergence} == {
        ("dp", "too few")
    }
    assert len(found.convergence) == 2 * 5


def test_a_mean_weighs_rows_by_their_times_and_passes_over_gaps(project):
    options = {"output_folder": project / "study", "progress": False}
    (run,) = sphagnum.study(project / "sliding.yaml", {"dp": [0.1]}, **options).runs
    (run.folder / "uneven.csv").write_text("time,y\n0,0\n1,2\n4,2\n5,nan\n")
    (run.folder / "poses.csv").write_text(
        "time,body,y\n0,0,1\n0,1,9\n0,2,2\n1,0,1\n1,1,9\n1,2,2\n"
    )
    # Each discharge is the mean since the row before, as a `section` writes it.
    (run.folder / "section.csv").write_text(
        "time,discharge,volume\n0,0,0\n1,5,5\n4,1,8\n"
    )
    measures = {name: f"mean({name}.y)" for name in ("uneven", "poses")}
    measures |= {"bodies": "last(poses.y)", "flow": "mean(2 * section.discharge)"}
    (run,) = sphagnum.study(
        project / "sliding.yaml", {"dp": [0.1]}, measures, **options
    ).runs
    assert run.measures == pytest.approx(
        {"uneven": (1 + 6) / 4, "poses": 4, "bodies": 4, "flow": 2 * 8 / 4}
    )
    assert "over all bodies" in run.cause
    assert "1 of 4 rows of 'uneven' have no number" in run.cause


def test_a_failed_run_is_a_row_with_its_cause_and_names_stay_text(project):
    scene = project / "sliding.yaml"
    text = (
        scene.read_text()
        .replace("{dp:", "{speed: 1, dp:")
        .replace("[1, 0], heat", "[speed, 0], heat")
    )
    scene.write_text(text.replace("{of:", '{name: "in <b>-1", of:'))
    labels = [project.odd_name, 'a=b, "c"']
    measures = [f"--measure={label}=last(in <b>-1.center_x)" for label in labels]
    project.expect(
        1,
        "study",
        "sliding.yaml",
        "--vary",
        "speed=-1,3e38,-nothing,max(1, 2)",
        *measures,
    )
    rows = rows_of(project / "out/sliding_study/study.csv")
    assert list(rows[0]) == [
        "speed",
        f"'{labels[0]}",
        labels[1],
        "status",
        "cause",
        "folder",
    ]
    assert [row["speed"] for row in rows] == ["-1", "3e+38", "'-nothing", "2"]
    assert [row["status"] for row in rows] == ["done", "failed", "failed", "done"]
    assert [float(row[labels[1]] or 0) for row in rows] == pytest.approx(
        [-3.5, 0, 0, 8.5]
    )
    assert "step " in rows[1]["cause"] and "'nothing'" in rows[2]["cause"]


@pytest.mark.parametrize("kills_runs", [False, True])
def test_killed_and_started_again_it_repeats_no_finished_run(project, kills_runs):
    scene = project / "sliding.yaml"
    scene.write_text(scene.read_text() + "precision: double\n")
    line = (
        "study",
        "sliding.yaml",
        "--vary",
        "step=2e-5,0.25,0.5",
        "--jobs",
        "1",
        "--measure",
        "x=last(totals.center_x)",
    )
    short, long = (
        project / f"out/sliding_study/step={step}" for step in ("0.25", "2e-05")
    )
    with project.start(*line) as first:
        wait_until(lambda: status_of(long) == "running")
        if kills_runs:
            with open(f"/proc/{first.pid}/task/{first.pid}/children") as children:
                run = int(children.read())
            first.send_signal(signal.SIGSTOP)
            os.kill(run, signal.SIGKILL)
        first.kill()
    assert [row["status"] for row in rows_of(short.parent / "study.csv")] == [
        "unfinished",
        "done",
        "done",
    ]
    before = files_in(short)
    project.expect(0, *line)
    assert files_in(short) == before
    assert [
        float(row["x"]) for row in rows_of(short.parent / "study.csv")
    ] == pytest.approx([4.5] * 3, abs=0.01)
    # A run that was told to stop goes on from its checkpoint; a killed one starts anew.
    assert (long / "previous").exists() == kills_runs


def test_new_values_and_measures_cost_no_old_run_but_a_changed_scene_does(project):
    scene = project / "sliding.yaml"
    scene.write_text(scene.read_text() + "  - checkpoint\n")
    folder = project / "out/sliding_study"
    project.expect(0, "study", "sliding.yaml", "--vary", "dp=0.1")
    before = files_in(folder / "dp=0.1")
    line = (
        "study",
        "sliding.yaml",
        "--vary",
        "dp=0.10, 0.05",
        "--measure",
        "x=last(totals.center_x)",
    )
    project.expect(0, *line)
    assert files_in(folder / "dp=0.1") == before
    scene.write_text(scene.read_text().replace("[1, 0], heat", "[2, 0], heat"))
    project.expect(0, *line)
    assert [float(row["x"]) for row in rows_of(folder / "study.csv")] == pytest.approx(
        [8.5, 8.5]
    )
    assert (folder / "dp=0.1/previous/totals.csv").exists()
    (project / "other.yaml").write_text(scene.read_text())
    assert "another scene" in project.expect(
        2, "study", "other.yaml", "--vary", "dp=0.1", "--out", str(folder)
    )


def test_runs_go_side_by_side_and_ctrl_c_keeps_their_checkpoints(project):
    folders = [project / f"out/sliding_study/dp={dp}" for dp in (0.1, 0.05)]
    with project.start(
        "study", "sliding.yaml", "--vary=dp=0.1,0.05", "--set=step=1e-7", "--jobs=2"
    ) as study:
        try:
            wait_until(
                lambda: [status_of(folder) for folder in folders] == ["running"] * 2
            )
            wait_until(
                lambda: all(
                    json.loads((folder / "run.json").read_text())["steps"]
                    for folder in folders
                )
            )
        finally:
            study.send_signal(signal.SIGINT)
        assert "Traceback" not in study.communicate()[0]
    assert study.returncode == 130
    assert [status_of(folder) for folder in folders] == ["interrupted"] * 2
    # With another step the checkpoints are of no use, but they are kept.
    project.expect(0, "study", "sliding.yaml", "--vary=dp=0.1,0.05")
    assert status_of(project / "out/sliding_study/previous/dp=0.1") == "interrupted"


def test_a_wrong_measure_stops_a_long_study_early(project):
    output = project.expect(
        2,
        "study",
        "sliding.yaml",
        "--vary=dp=0.1",
        "--set=step=1e-7",
        "--measure=x=max(totals.max_q)",
    )
    assert "'totals' has no column 'max_q'; choose from: time, count" in output
    late = ("--measure=x=max(totals.max_x)", "--from-time=5")
    assert "ends at 4 s" in project.expect(
        2, "study", "sliding.yaml", "--vary=dp=0.1", *late
    )


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("max(total.max_x)", "no table 'total'; it has: totals"),
        ("totals.max_x", "is a whole column"),
        ("max(max_x)", "write a column as TABLE.COLUMN"),
        ("median(totals.max_x)", "no function 'median'"),
        ("max(totals.max_x", "parentheses"),
        ("max(totals.max_x) +", "no formula"),
        ("__import__('os')", "no function '__import__'"),
        ("max(totals.max_x)[0]", "only numbers"),
        ("mean(2)", "needs a column"),
    ],
)
def test_a_wrong_formula_is_named(finished, formula, words):
    with pytest.raises(sphagnum.InputError) as error:
        sphagnum.study(
            finished / "sliding.yaml",
            {"dp": [0.1]},
            {"x": formula},
            output_folder=finished / "study",
            progress=False,
        )
    assert words in str(error.value) and formula in str(error.value)


def test_wrong_options_are_refused_before_anything_is_written(project):
    for options, words in {
        "--vary 0.1,0.2": "with a name in front",
        "--vary dp=0.1 0.2": "by commas",
        "--vary dp=0,1,0,05": "decimal point",
        "--vary dp=0.1,,0.2": "is empty",
        "--vary pd=0.1,0.2": "'pd'",
        "--vary dp=0.1 --vary dp=0.2": "given twice",
        "--vary dp=0.1 --set dp=0.2": "both set and varied",
        "--vary dp=0.1 --measure dp=last(totals.count)": "already a column",
        "--vary dp=0.1 --out sliding.yaml": "this is a file",
    }.items():
        assert words in project.expect(2, "study", "sliding.yaml", *options.split())
    assert "missing.yaml" in project.expect(
        2, "study", "missing.yaml", "--vary", "dp=1"
    )
    assert not (project / "out").exists()
