"""Moorings, joints, absorbing paddles, series and many bodies, on three ranks and resumed."""

import shutil

import pytest
from launching import ROOT, assert_agree, assert_tables_agree, report, results, run


@pytest.mark.parametrize(
    ("scene", "spacing", "steps"),
    [("moored_flap_2d", 0.02, 70), ("debris_3d", 0.025, 20)],
)
def test_a_scene_resumes_to_the_same_bits_and_agrees_on_three_ranks(
    tmp_path, scene, spacing, steps
):
    path = tmp_path / "scene.yaml"
    text = (ROOT / f"tests/regression/{scene}.yaml").read_text()
    text = text.replace("file: ", f"file: {ROOT}/tests/regression/")
    path.write_text(
        text if "vtk" in text else text.replace("stages:", "stages:\n  - vtk")
    )
    for ranks in (1, 3):
        whole, resumed = tmp_path / f"whole{ranks}", tmp_path / f"resumed{ranks}"
        run(ranks, path, whole)
        run(ranks, path, resumed, "--steps", steps)
        assert report(resumed)["steps"] < report(whole)["steps"]
        run(ranks, path, resumed, "--resume")
        shutil.rmtree(resumed / "previous")
        assert results(resumed) == results(whole)
    assert_agree(tmp_path / "whole1", tmp_path / "whole3", spacing, 15)
    assert_tables_agree(tmp_path / "whole1", tmp_path / "whole3")
