"""What the viewer serves, to whom, and what it refuses."""

import http.client
import io
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
import sphagnum
from PIL import Image


def get(address, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    return response.status, response.read(), response.headers


def test_it_listens_on_the_loopback_and_serves_nothing_outside_the_folder(
    with_runs, view
):
    run = with_runs / "out/sliding"
    (with_runs / "out/private.csv").write_text("time,secret\n0,314159\n")
    (run / "linked.csv").symlink_to("../private.csv")
    (run / "astray.pvd").write_text(
        (run / "block.pvd").read_text().replace("block/block", "../tank/water/water")
    )
    address = view("out/sliding")
    port = urlsplit(address).port
    sockets = [
        line.split()
        for table in Path("/proc/net").glob("tcp*")
        for line in table.read_text().splitlines()
    ]
    listening = [
        row[1] for row in sockets if row[3] == "0A" and row[1].endswith(f":{port:04X}")
    ]
    assert listening == [f"0100007F:{port:04X}"]

    for path in (
        "/../private.csv",
        "/static/../server.py",
        "/static/%2e%2e/server.py",
        "/table?name=../private",
        "/table?name=linked",
        f"/{with_runs / 'out/private.csv'}",
    ):
        status, body, _ = get(address, path)
        assert status != 200 and b"314159" not in body, path
    state = json.loads(get(address, "/state")[1])
    assert [layer["name"] for layer in state["layers"]] == ["block", "floor"]
    assert sum("outside the run's folder" in text for text in state["warnings"]) >= 2

    # A tunnel's other end has a port of its own, but another site's name is refused.
    assert get(address, "/state", Host="localhost:1234")[0] == 200
    assert get(address, "/state", Host="elsewhere.example")[0] == 400
    assert get(address, "/picture?zoom=nan")[0] == 422


def test_a_large_frame_is_thinned_without_holes_and_whole_from_nearby(project, view):
    project.expect(0, "run", "sliding.yaml", "--set", "dp=1/700", "--steps", "0")
    address = view("out/sliding")
    _, body, headers = get(address, "/picture?color=heat&layers=[[%22block%22,true]]")
    assert json.loads(headers["Picture-Facts"])["remark"].endswith(
        "of 490,000 particles"
    )
    colored = (
        np.ptp(np.asarray(Image.open(io.BytesIO(body)), int)[40:, :-124], axis=2) > 70
    )
    rows, columns = np.nonzero(colored)
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=2)
    assert colored.sum() > 0.98 * np.ptp(rows) * np.ptp(columns) > 10_000
    _, body, headers = get(address, "/picture?color=heat&zoom=20&right=-0.7")
    assert json.loads(headers["Picture-Facts"])["remark"] == ""
    assert (
        np.ptp(np.asarray(Image.open(io.BytesIO(body)), int), axis=2) > 70
    ).mean() > 0.5


def test_a_folder_of_release_0_1_opens(with_runs, view):
    file = with_runs / "out/tank/run.json"
    record = json.loads(file.read_text())
    del record["scene"], record["warnings"]
    file.write_text(json.dumps(record))
    address = view("out/tank")
    state = json.loads(get(address, "/state")[1])
    assert (state["dimensions"], state["warnings"]) == (3, [])
    assert {layer["name"] for layer in state["layers"] if layer["isColored"]} == {
        "water"
    }
    picture = np.asarray(Image.open(io.BytesIO(get(address, "/picture")[1])), int)
    assert (np.ptp(picture, axis=2) > 70).mean() > 0.05
    with_runs.expect(0, "report", "out/tank")
    assert "did not record its warnings" in (file.parent / "report.html").read_text()


@pytest.mark.parametrize("command", ["view", "report", "movie"])
def test_a_folder_with_no_run_gets_a_message(with_runs, command):
    (with_runs / "empty").mkdir()
    (with_runs / "broken").mkdir()
    (with_runs / "broken/run.json").write_text('{"status": "runn')
    (with_runs / "broken/water.pvd").touch()
    for place, words in {
        "missing": "missing: there is no such folder",
        "empty": "empty: this folder is empty",
        "out": "name one of the runs in it:\n  out/sliding\n  out/tank",
        "out/tank/water.pvd": "this is a file",
        "broken": "broken/run.json: this is no whole report",
    }.items():
        assert words in with_runs.expect(2, command, place)
    assert not list((with_runs / "empty").iterdir())


def test_a_port_in_use_and_a_wrong_scene_get_a_message(with_runs):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"port {port} is in use" in with_runs.expect(
            1, "view", "out/tank", "--port", port
        )
    assert "'deepness'" in with_runs.expect(
        2, "view", "sliding.yaml", "--set", "deepness=1"
    )


def test_what_is_not_installed_is_named(with_runs):
    prefix = Path(sphagnum.__file__).parent
    # Away from its build folder, the command is that of a .deb or an archive.
    (with_runs / "bin").mkdir()
    command = shutil.copy(prefix / "bin/sphagnum", with_runs / "bin")
    bare = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    (with_runs / "hiding/flask").mkdir(parents=True)
    (with_runs / "hiding/flask/__init__.py").write_text(
        "raise ModuleNotFoundError(name='flask')"
    )
    for variables, words in (
        ({"SPHAGNUM_PYTHON": "no_python"}, ".whl[view]"),
        ({"SPHAGNUM_PYTHON": sys.executable}, ".whl[view]"),
        (
            {
                "SPHAGNUM_PYTHON": sys.executable,
                "PYTHONPATH": f"hiding:{prefix.parent}",
            },
            "pip install 'sphagnum[view]'",
        ),
    ):
        done = subprocess.run(
            [command, "view", "out/tank"],
            cwd=with_runs.folder,
            env=bare | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 1
        assert words in done.stderr and "Traceback" not in done.stderr


def test_simulating_imports_none_of_the_libraries_for_pictures():
    code = "import sphagnum, sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "sphagnum" in modules
    assert not {"flask", "matplotlib", "pyvista", "scipy", "tqdm"} & set(modules)
