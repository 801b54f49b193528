"""Reads a frame's header, or single fields of it."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._arrays import Array
from .._native import InputError
from .._results import Frame, joined, pieces_of, read_piece, reading
from .._vtk_xml import VtkFile


@dataclass(frozen=True)
class RunFile:
    """A file within a run's folder. It is unequal to itself once it has changed."""

    folder: Path
    path: Path
    size: int
    modified: int

    @staticmethod
    def at(folder: Path, path: Path) -> "RunFile":
        """Refuses a path or link that leads out of the folder."""
        try:
            status = path.stat()
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{path}: this lies outside the run's folder")
        if not path.is_file():
            raise InputError(f"{path}: this is not a file")
        return RunFile(folder, path, status.st_size, status.st_mtime_ns)

    def pieces(self) -> list[Path]:
        with reading(self.path, "frame"):
            return [RunFile.at(self.folder, path).path for path in pieces_of(self.path)]


@dataclass(frozen=True)
class Contents:
    """What a frame holds, as far as its header tells."""

    #: "particles", "grid", "lines" or "triangles".
    form: str
    count: int
    #: The number of components of each.
    fields: dict[str, int]
    #: Of a grid.
    spacing: float | None = None


@functools.lru_cache(maxsize=4096)
def contents_of(frame: RunFile) -> Contents:
    with reading(frame.path, "frame"):
        files = [VtkFile(path).data for path in frame.pieces()]
        fields = {
            array.attrib["Name"]: int(array.get("NumberOfComponents", 1))
            for data in files
            for array in data.iterfind("Piece/PointData/DataArray")
        }
        if files[0].tag == "ImageData":
            extent = np.array(files[0].attrib["WholeExtent"].split(), int)
            count = int(np.prod(extent[1::2] - extent[::2] + 1))
            spacing = max(map(float, files[0].attrib["Spacing"].split()[:2]))
            return Contents("grid", count, fields, spacing)

        def total(what: str) -> int:
            pieces = (piece for data in files for piece in data.iterfind("Piece"))
            return sum(int(piece.get(f"NumberOf{what}", 0)) for piece in pieces)

        form = (
            "particles"
            if "id" in fields
            else "lines"
            if total("Lines")
            else "triangles"
        )
        return Contents(form, total("Points"), fields)


def read_fields(frame: RunFile, *names: str) -> Frame:
    """`position`, any `cells`, and those of the fields that it has: a row for each point."""
    read = joined([read_piece(path, names) for path in frame.pieces()])
    if read["position"].ndim == 2:
        return read
    return Frame(
        {name: rows.reshape(-1, *rows.shape[3:]) for name, rows in read.items()}
    )


def fingerprint_of(points: Array) -> tuple[int, ...]:
    """For each axis a sum of bits: the same in any order of the points, and 0 if all are at 0."""
    bits = (points + 0).view(f"u{points.itemsize}")
    return tuple(bits.sum(axis=0, dtype=np.uint64).tolist())


@dataclass(frozen=True)
class Quantity:
    """One number of each particle: a field, its length, or one of its components."""

    field: str
    component: int | None = None

    def of(self, frame: Frame) -> Array | None:
        values = frame.get(self.field)
        if values is None or values.ndim == 1:
            return values
        if self.component is None:
            return np.asarray(np.sqrt(np.einsum("ij,ij->i", values, values)))
        return values[:, self.component]


def quantities_of(fields: dict[str, int], dimensions: int) -> dict[str, Quantity]:
    """By the names that tables give them, such as `velocity` and `velocity_x`."""
    axes = list(enumerate("xyz"[:dimensions]))
    parts = {
        1: [],
        3: axes,
        9: [(3 * row + column, a + b) for row, a in axes for column, b in axes],
    }
    quantities = {}
    for name, count in {**fields, "position": 3}.items():
        if name != "position":
            quantities[name] = Quantity(name)
        for index, ending in parts.get(count, [(k, str(k)) for k in range(count)]):
            quantities.setdefault(f"{name}_{ending}", Quantity(name, index))
    return quantities
