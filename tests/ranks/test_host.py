import os

import numpy as np
from launching import launch

SCENE = """
dimensions: 2
spacing: 0.01
gravity: [0, -9.81]
end_time: 1
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.1, 0.1]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.25, 0.15]}]}
stages:
  - wcsph: {sound_speed: 15}
"""


def test_a_host_passes_its_own_communicator_and_sees_all_particles(tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE)
    printed = launch(3, os.environ["SPHAGNUM_RANKS_HOST"], tmp_path / "scene.yaml")
    lines = [
        line.split()
        for line in printed.splitlines()
        if line.startswith(("alone ", "split "))
    ]
    found = {(team, name): np.array(values, float) for team, name, *values in lines}
    assert list(found["split", "added"]) == [100, 101, 102]
    assert list(found["split", "ids"]) == sorted(set(range(103)) - {0, 57, 99})
    np.testing.assert_allclose(
        found["split", "position"], found["alone", "position"], rtol=0, atol=1e-5
    )
    np.testing.assert_allclose(
        found["split", "force"], found["alone", "force"], rtol=0, atol=0.1
    )
    np.testing.assert_array_equal(found["split", "again"], found["split", "position"])
    assert list(found["split", "stepped"]) == [0]
    assert list(found["split", "caught"]) == [17]
    # Both ranks of the team hear of it, and the lone one does not.
    assert printed.count("census.yaml:3:10: the stage 'census' cannot run split") == 2
