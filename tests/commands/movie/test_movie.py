import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import sphagnum
from PIL import Image, ImageSequence

DECODE = """
import av, numpy, sys
with av.open(sys.argv[1]) as movie:
    video = movie.streams.video[0]
    assert (video.codec_context.name, video.format.name, video.average_rate) == ("h264", "yuv420p", 20)
    frames = [frame.to_ndarray(format="rgb24") for frame in movie.decode(video)]
numpy.save(sys.argv[2], frames)
"""


def frames_of(path):
    if path.suffix == ".gif":
        with Image.open(path) as movie:
            return np.array(
                [
                    np.asarray(each.convert("RGB"), int)
                    for each in ImageSequence.Iterator(movie)
                ]
            )
    python = (
        Path(sphagnum.__file__).parent / "bin"
    ).resolve().parent / "environment/bin/python"
    subprocess.run([python, "-c", DECODE, path, path.with_suffix(".npy")], check=True)
    return np.load(io.BytesIO(path.with_suffix(".npy").read_bytes())).astype(int)


def colored(frame):
    """Without the colour bar."""
    return np.ptp(frame[:, :-124], axis=2) > 70


@pytest.mark.parametrize("name", ["out/sliding/movie.mp4", "slides.gif"])
def test_a_value_has_one_colour_throughout(with_runs, name):
    options = [] if name.endswith(".mp4") else ["--out", name]
    # A display that is named, but is not there, must not matter.
    with_runs.expect(
        0,
        "movie",
        "out/sliding",
        "--color",
        "position_x",
        *options,
        env=os.environ | {"DISPLAY": ":77"},
    )
    frames = frames_of(with_runs / name)
    assert len(frames) == 5 and frames.shape[2] == 1280
    middles = [np.nonzero(colored(frame))[1].mean() for frame in frames]
    width = np.ptp(np.nonzero(colored(frames[0]))[1])
    assert np.diff(middles) == pytest.approx(width, rel=0.07)
    # With a scale for each frame, the block would look the same in all.
    lightness = [frame[:, :-124][colored(frame)].sum(axis=1).mean() for frame in frames]
    assert (np.diff(lightness) > 30).all()
    assert abs(frames[:, :, -124:] - frames[0, :, -124:]).mean() < 0.5


def test_a_3d_movie_takes_its_options(with_runs):
    options = "--color pressure --range 0 1000 --show water --camera 0 0 --width 601"
    with_runs.expect(0, "movie", "out/tank", *options.split())
    frames = frames_of(with_runs / "out/tank/movie.mp4")
    assert len(frames) == 3 and frames.shape[2] == 600
    # From the side, the water is 0.2 m by 0.1 m, and its pressure grows downwards.
    rows, columns = np.nonzero(colored(frames[0]))
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(2, rel=0.07)
    top, bottom = (
        frames[0][row, columns.min() + 5 : columns.min() + 40, 1].mean()
        for row in (rows.min() + 6, rows.max() - 6)
    )
    assert bottom > top + 80


def test_a_clip_takes_half_and_a_field_that_nothing_has_gets_no_scale(with_runs):
    widths = []
    for options in ([], ["--clip", "y"]):
        with_runs.expect(
            0,
            "movie",
            "out/tank",
            "--out",
            "top.gif",
            "--show",
            "water",
            "--camera",
            "0",
            "90",
            *options,
        )
        widths.append(
            np.ptp(np.nonzero(colored(frames_of(with_runs / "top.gif")[0]))[0])
        )
    assert widths[1] / widths[0] == pytest.approx(0.5, abs=0.05)
    with_runs.expect(
        0,
        "movie",
        "out/sliding",
        "--out",
        "floor.gif",
        "--show",
        "floor",
        "--color",
        "heat",
    )
    assert np.ptp(frames_of(with_runs / "floor.gif"), axis=3).max() < 70


def test_a_frame_that_is_cut_short_is_named_and_left_out(with_runs):
    os.truncate(with_runs / "out/sliding/block/block_000002.vtp", 2000)
    output = with_runs.expect(0, "movie", "out/sliding", "--out", "cut.gif")
    assert "block_000002.vtp" in output and "4 frames" in output
    assert len(frames_of(with_runs / "cut.gif")) == 4


def test_mistakes_get_a_message_and_leave_an_earlier_movie(with_runs):
    movie = with_runs / "out/sliding/movie.mp4"
    movie.write_text("earlier")
    for options, words in {
        "--color warmth": "no 'warmth'; choose from: id, velocity",
        "--show flor": "no 'flor'; choose from: block, floor",
        "--out movie.avi": "must end in .mp4 or .gif",
        "--range 2 1": "LOW must be less than HIGH",
    }.items():
        assert words in with_runs.expect(2, "movie", "out/sliding", *options.split())
    without_opengl = os.environ | {
        "VTK_DEFAULT_OPENGL_WINDOW": "vtkEGLRenderWindow",
        "__EGL_VENDOR_LIBRARY_FILENAMES": "none",
    }
    if not list(Path("/usr/lib").glob("*/libOSMesa.so*")):
        without_opengl.pop("DISPLAY", None)
        assert "apt-get install libegl1" in with_runs.expect(
            1, "movie", "out/sliding", env=without_opengl
        )
    for series in movie.parent.glob("*.pvd"):
        series.unlink()
    assert "add the stage 'vtk'" in with_runs.expect(2, "movie", "out/sliding")
    assert movie.read_text() == "earlier"
