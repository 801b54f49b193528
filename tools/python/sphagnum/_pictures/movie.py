"""A run's frames as an MP4 or a GIF."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image
from tqdm import tqdm

from .._native import InputError
from .._runs.folder import RunFolder
from .._runs.saving import replacing
from .look import is_colored
from .painter import Painter, look_for_file
from .survey import outline_of


def write_movie(
    run: RunFolder,
    path: Path,
    *,
    color: str | None,
    clip: str | None,
    limits: tuple[float, float] | None,
    layers: Sequence[str],
    direction: tuple[float, float],
    width: int,
    rate: float,
) -> int:
    """Returns the number of frames. One that cannot be read is noted as a problem of the run."""
    writers = {".mp4": _write_mp4, ".gif": _write_gif}
    if path.suffix.lower() not in writers:
        raise InputError(f"{path}: a movie's name must end in .mp4 or .gif")
    _refuse_without_frames(run)
    known = {layer.name: is_colored(layer) for layer in run.layers}
    for name in layers:
        if name not in known:
            raise InputError(
                f"{run.path}: it has no '{name}'; choose from: {', '.join(known)}"
            )
    shown = {name: known[name] for name in layers}
    outline = outline_of(run)
    look = look_for_file(run, outline, width, color, clip, shown, limits)
    look = replace(look, azimuth=direction[0], elevation=direction[1])
    drawn = (layer for layer in run.layers if layer.name in look.shown)
    times = sorted({time for layer in drawn for time in layer.times})
    painter = Painter()
    count = 0

    def pictures() -> Iterator[Image.Image]:
        nonlocal count
        for time in tqdm(times, unit="frame", leave=False, disable=None):
            with run.noting_problems():
                image = painter.paint(run, outline, replace(look, time=time)).image
                count += 1
                yield image.reduce(2)
        if count == 0:
            raise InputError(
                f"{run.path}: none of its frames can be read: {run.problems[-1]}"
            )

    with replacing(path) as unfinished:
        writers[path.suffix.lower()](unfinished, pictures(), look.size, rate)
    return count


def _refuse_without_frames(run: RunFolder) -> None:
    if not run.layers:
        causes = "".join(f"\n  {problem}" for problem in run.problems)
        remedy = f":{causes}" if causes else "; add the stage 'vtk' to the scene"
        raise InputError(f"{run.path}: this run has no frames{remedy}")


def _write_mp4(
    path: Path, pictures: Iterable[Image.Image], size: tuple[int, int], rate: float
) -> None:
    # H.264 in 4:2:0, with its index in front, plays in browsers and slides.
    with av.open(
        str(path), "w", format="mp4", options={"movflags": "+faststart"}
    ) as movie:
        stream = movie.add_stream(
            "libx264", Fraction(rate).limit_denominator(1000), {"crf": "18"}
        )
        stream.width, stream.height = size
        stream.pix_fmt = "yuv420p"
        for picture in pictures:
            frame = av.VideoFrame.from_ndarray(np.asarray(picture), "rgb24")
            movie.mux(stream.encode(frame))
        movie.mux(stream.encode())


def _write_gif(
    path: Path, pictures: Iterable[Image.Image], size: tuple[int, int], rate: float
) -> None:
    remaining = iter(pictures)
    opening = next(remaining)
    # The first has the whole colour bar, so its palette serves all, and no colour flickers.
    palette = opening.quantize(method=Image.Quantize.MAXCOVERAGE)
    # Pillow matches colours by six bits, and would take a near white for the background.
    colors = np.reshape(palette.getpalette() or [], (-1, 3))
    colors[colors.min(axis=1) >= 247] = 255
    palette.putpalette(colors.ravel().tolist())

    def reduced(picture: Image.Image) -> Image.Image:
        return picture.quantize(palette=palette, dither=Image.Dither.NONE)

    reduced(opening).save(
        path,
        "GIF",
        save_all=True,
        append_images=map(reduced, remaining),
        duration=1000 / rate,
        loop=0,
    )
