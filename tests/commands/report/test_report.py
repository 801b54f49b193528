"""Opens reports in Chromium, and compares their figures with hand calculations."""

import json
import re

import numpy as np
import pytest
import sphagnum

# 0.08 m² of water falls freely from a mean height of 1.1 m, and its right half leaves the domain.
FALLING = """
parameters: {duration: 0.1}
dimensions: 2
spacing: 0.02
gravity: [0, -10]
end_time: duration
domain: {min: [-1, -1], max: [0.6, 2]}
groups:
  drop: {kind: fluid, density: 1000, fill: [box: {min: [0, 1], max: [0.2, 1.2]}], initial: {pressure: 0}}
  stray: {kind: fluid, density: 1000, fill: [box: {min: [0.38, 1], max: [0.58, 1.2]}], initial: {pressure: 0, velocity: [5, 0]}}
stages: [flow: {speed: 5}, vtk: {every: 0.02}]
"""

CHANNEL = """
dimensions: 2
spacing: 0.025
gravity: [0, -9.81]
end_time: 0.2
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.5, 0.2]}]}
  bed: {kind: wall, fill: [box: {min: [0, -0.1], max: [0.6, 0]}, box: {min: [0.5, 0], max: [0.6, 0.4]}]}
stages:
  - inlet: {from: [0, 0], to: [0, 0.2], direction: [1, 0], velocity: [0.5, 0], every: 0.1}
  - totals: {name: corner, within: [box: {min: [0.4, 0], max: [0.5, 1]}], every: 0.1}
  - totals: {name: all, every: 0.1}
"""


def opened(browser, project, folder):
    """Returns the report's text."""
    project.expect(0, "report", folder)
    path = project / folder / "report.html"
    browser.get(path.as_uri())
    sources = re.findall(r'<\w+ [^<>]*(?:src|href)="(.{5})', path.read_text())
    assert set(sources) <= {"data:"}
    assert browser.execute_script(
        "return [...document.images].every((image) => image.naturalWidth > 0)"
    )
    return browser.find_element("tag name", "body").text


def cells(browser, heading, row=1):
    rows = browser.find_elements(
        "xpath", f"//*[text()='{heading}']/following-sibling::table[1]//tr"
    )
    return [cell.text for cell in rows[row].find_elements("tag name", "td")]


def captions(browser):
    return [
        image.get_attribute("alt") for image in browser.find_elements("tag name", "img")
    ]


def test_it_has_the_scene_as_it_ran_with_pictures_and_plots(browser, with_runs):
    scene = (with_runs / "sliding.yaml").read_text()
    (with_runs / "sliding.yaml").unlink()
    text = opened(browser, with_runs, "out/sliding")
    device = json.loads((with_runs / "out/sliding/run.json").read_text())["device"]
    for part in (
        scene.strip(),
        f"Sphagnum {sphagnum.__version__}",
        device,
        "reached its end at t = 4 s",
    ):
        assert part in text
    assert captions(browser)[:6] == [
        *(f"The scene at t = {t} s" for t in range(5)),
        "The columns of totals.csv in time",
    ]


def test_the_density_error_is_that_of_the_frames(browser, with_runs):
    opened(browser, with_runs, "out/tank")
    frames = sphagnum.read_series(with_runs / "out/tank/water.pvd")
    greatest = max(np.abs(frame["density"] - 1000).max() for frame in frames) / 10
    assert float(
        cells(browser, "Greatest density error")[1].split()[0]
    ) == pytest.approx(greatest, rel=0.01)
    assert float(cells(browser, "Balance of mass")[1]) == pytest.approx(
        1000 * 0.1 * (0.02 - 0.0025), rel=0.002
    )


def test_losses_and_energies_and_the_warnings_from_before_a_resume(browser, project):
    (project / "falling.yaml").write_text(FALLING.replace("vtk:", "checkpoint, vtk:"))
    first = project.expect(0, "run", "falling.yaml", "--set", "duration=0.06")
    project.expect(0, "run", "falling.yaml", "--resume")
    text = opened(browser, project, "out/falling")
    warnings = re.findall(r" warning (.*)", first)
    assert len(warnings) >= 2 and all(text.count(warning) == 1 for warning in warnings)
    assert cells(browser, "Lost particles", 2) == ["stray", "fluid", "0", "100"]
    assert cells(browser, "Balance of mass")[1:] == ["80", "0", "0", "40", "40 (50 %)"]
    start, end, _, kinetic = map(float, cells(browser, "Balance of energy")[1:5])
    assert (start, end, kinetic) == pytest.approx(
        (40 * 10 * 1.1, 40 * 10 * 1.1, 40 * 1**2 / 2), rel=1e-3
    )


def test_a_body_has_its_own_mass_and_a_second_run_no_warning_about_the_first(
    browser, project
):
    groups = "".join(
        f"  {name}: {{kind: body, density: 300, fill: [box: {{min: [{x}, 1], max: [{x + 0.2}, 1.2]}}]}}\n"
        for name, x in (("raft", -0.9), ("float", -0.5))
    )
    scene = FALLING.replace(
        "stages: [", groups + "stages: [totals: {of: raft}, "
    ).replace("[5, 0]", "[0, 0]")
    (project / "bodies.yaml").write_text(scene)
    project.expect(0, "run", "bodies.yaml")
    assert "previous" in project.expect(0, "run", "bodies.yaml")
    assert "previous" not in opened(browser, project, "out/bodies")
    name, start, *_ = cells(browser, "Balance of energy", -1)
    assert (name, float(start)) == (
        "raft",
        pytest.approx(300 * 0.04 * 10 * 1.1, rel=1e-3),
    )


def test_what_an_inlet_brings_is_in_the_balance(browser, project):
    (project / "channel.yaml").write_text(CHANNEL)
    project.expect(0, "run", "channel.yaml")
    assert "no frames" in opened(browser, project, "out/channel")
    start, came_in, went_out, end, missing = cells(browser, "Balance of mass")[1:]
    assert float(start) == pytest.approx(100, rel=0.01)
    # Particles come in by whole columns, of 5 kg/m each.
    assert float(came_in) - float(went_out) == pytest.approx(
        1000 * 0.2 * 0.5 * 0.2, abs=5.1
    )
    assert float(end) > float(start) and missing == "none"


def test_a_squeeze_between_frames_and_a_failure_are_told(browser, project):
    scene = FALLING.replace("velocity: [5, 0]", "velocity: [-8, 0]").replace(
        "speed: 5", "speed: 1"
    )
    (project / "crash.yaml").write_text(scene.replace("{every: 0.02}", "{every: 1}"))
    project.expect(0, "run", "crash.yaml")
    opened(browser, project, "out/crash")
    _, in_frames, _, in_steps = cells(browser, "Greatest density error")
    assert float(in_steps.split()[0]) > max(10, float(in_frames.split()[0]))

    sliding = (project / "sliding.yaml").read_text()
    (project / "endless.yaml").write_text(
        sliding.replace("[1, 0], heat", "[3e38, 0], heat")
    )
    cause = project.expect(1, "run", "endless.yaml", "--quiet").splitlines()[0]
    text = opened(browser, project, "out/endless")
    assert "This run failed" in text and cause in text


def test_a_half_written_run_is_reported_with_what_is_missing(browser, with_runs):
    run = with_runs / "out/sliding"
    (run / "run.json").unlink()
    (run / "block/block_000004.vtp").write_bytes(b"")
    (run / "floor.pvd").write_text((run / "floor.pvd").read_text()[:150])
    (run / "totals.csv").write_text((run / "totals.csv").read_text()[:-9])
    text = opened(browser, with_runs, "out/sliding")
    for part in (
        "not known whether this run finished",
        "run.json",
        "block_000004.vtp",
        "floor.pvd",
        "last row is cut short",
    ):
        assert part in text
    assert sum("The scene at" in caption for caption in captions(browser)) == 4


def test_names_stay_text(browser, project):
    name = project.run_with_odd_names()
    text = opened(browser, project, name)
    assert browser.title == name
    assert f"{name}.csv" in text and f"</pre>{name}" in text
    assert cells(browser, "Lost particles", 2)[0] == name
    assert "x" not in [
        image.get_dom_attribute("src")
        for image in browser.find_elements("tag name", "img")
    ]


def test_a_study_has_its_results_verdicts_and_failures(browser, project):
    label = project.odd_name
    project.expect(
        1,
        "study",
        "sliding.yaml",
        "--vary",
        "dp=0.1,0.05,0.025,-1",
        "--measure",
        f"{label}=last(totals.max_x)",
    )
    text = opened(browser, project, "out/sliding_study")
    assert cells(browser, "Results", 3)[:2] == ["0.025", "4.9875"]
    for part in (
        f"{label}. It converges with order 1.00 towards 5",
        "3 of 4 runs",
        "'spacing' must be above zero",
        "The run with dp = 0.025",
    ):
        assert part in text
    assert [captions(browser)[k] for k in (0, -1)] == [
        "Each measure against what varies",
        "The columns of totals.csv in each run",
    ]
    assert "name one of the runs" in project.expect(2, "view", "out/sliding_study")
