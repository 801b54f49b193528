"""Reads what a run has written."""

import csv
import os
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import overload

import numpy as np

from ._arrays import Array
from ._native import InputError
from ._vtk_xml import VtkFile, child

PathLike = str | os.PathLike[str]


class Frame(dict[str, Array]):
    """Arrays by name, with `position` among them. Vectors have three components.

    Particles are in the order of their `id`. A grid's arrays take the subscripts
    [x, y, z]. A surface has `cells`: the points of each line or triangle.
    """

    #: Known if the frame is from a series.
    time: float | None = None

    def __missing__(self, name: str) -> Array:
        raise KeyError(f"the frame has no '{name}', but {', '.join(self)}")


class Series(Sequence[Frame]):
    """The frames of one group, grid or surface. Each is read when it is asked for."""

    def __init__(self, times: Array, files: Sequence[Path]) -> None:
        self.times = times
        self.files = files

    def __len__(self) -> int:
        return len(self.files)

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> "Series": ...
    def __getitem__(self, index: int | slice) -> "Frame | Series":
        if isinstance(index, slice):
            return Series(self.times[index], self.files[index])
        frame = read_frame(self.files[index])
        frame.time = float(self.times[index])
        return frame


@contextmanager
def reading(path: Path, what: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, SyntaxError, csv.Error) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: this is no {what} of a run: {cause}") from None


def read_series(path: PathLike) -> Series:
    """Opens a .pvd file, such as out/dam_break_2d/water.pvd."""
    path = Path(path)
    with reading(path, "series"):
        file = VtkFile(path)
        if file.kind != "Collection":
            raise ValueError("it is one frame, which read_frame() takes")
        times = np.array([float(entry.attrib["timestep"]) for entry in file.data])
        folder = path.absolute().parent
        return Series(times, [folder / entry.attrib["file"] for entry in file.data])


def read_frame(path: PathLike) -> Frame:
    """Reads a .vtp, .pvtp or .vti file."""
    path = Path(path)
    with reading(path, "frame"):
        frame = joined([read_piece(piece) for piece in pieces_of(path)])
    if "id" not in frame or "cells" in frame or frame["position"].ndim > 2:
        return frame
    order = np.argsort(frame["id"], kind="stable")
    return Frame({name: values[order] for name, values in frame.items()})


def pieces_of(path: Path) -> list[Path]:
    """The files that hold a frame: one for each rank, or else the frame's own."""
    file = VtkFile(path)
    if file.kind != "PPolyData":
        return [path]
    return [
        path.parent / piece.attrib["Source"] for piece in file.data.iterfind("Piece")
    ]


def read_piece(path: Path, fields: Container[str] | None = None) -> Frame:
    """The positions, the cells, and these fields or all, in the file's order."""
    with reading(path, "frame"):
        file = VtkFile(path)
        if file.kind == "ImageData":
            return _grid(file, fields)
        if file.kind == "PolyData":
            return _points(file, fields)
        raise ValueError(f"it is a {file.kind}; read_series() takes .pvd files")


def _points(file: VtkFile, fields: Container[str] | None) -> Frame:
    (piece,) = file.data.iterfind("Piece")
    frame = Frame(position=file.array(child(piece, "Points/DataArray")))
    frame.update(file.arrays(piece, "PointData", fields))
    for name, values in frame.items():
        if len(values) != int(piece.attrib["NumberOfPoints"]):
            raise ValueError(f"its '{name}' does not have a row for each point")
    for section in ("Lines", "Polys"):
        if count := int(piece.get(f"NumberOf{section}", 0)):
            frame["cells"] = file.arrays(piece, section)["connectivity"].reshape(
                count, -1
            )
    return frame


def joined(pieces: list[Frame]) -> Frame:
    if len(pieces) == 1:
        return pieces[0]
    pieces = [piece for piece in pieces if len(piece["position"])] or [pieces[0]]
    earlier = 0
    for piece in pieces:
        if "cells" in piece:
            piece["cells"] += earlier
        earlier += len(piece["position"])
    return Frame(
        {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}
    )


def _grid(file: VtkFile, fields: Container[str] | None) -> Frame:
    extent, origin, spacing = (
        np.array(file.data.attrib[key].split(), float)
        for key in ("WholeExtent", "Origin", "Spacing")
    )
    axes = [
        start + step * np.arange(first, last + 1)
        for start, step, (first, last) in zip(origin, spacing, extent.reshape(3, 2))
    ]
    frame = Frame(position=np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1))
    stored = [len(axis) for axis in reversed(axes)]
    for name, values in file.arrays(
        child(file.data, "Piece"), "PointData", fields
    ).items():
        frame[name] = values.reshape(*stored, *values.shape[1:]).swapaxes(0, 2)
    return frame


def read_table(path: PathLike) -> dict[str, Array]:
    """Reads the columns of a .csv file, such as out/dam_break_2d/totals.csv."""
    path = Path(path)
    with path.open(newline="", encoding="utf-8-sig") as file:
        return parse_table(file, path)


def parse_table(text: Iterable[str], path: Path) -> dict[str, Array]:
    """`text` gives the lines of that file."""
    with reading(path, "table"):
        lines = csv.reader(text)
        names = next(lines, [])
        if names[:1] != ["time"]:
            raise ValueError("its first column is not 'time'")
        values = []
        for cells in lines:
            try:
                if len(cells) != len(names):
                    raise ValueError(
                        f"{len(cells)} cells stand under {len(names)} names"
                    )
                values.append([float(cell) for cell in cells])
            except ValueError as error:
                raise InputError(f"{path}:{lines.line_num}: {error}") from None
    return dict(zip(names, np.array(values).reshape(-1, len(names)).T))
