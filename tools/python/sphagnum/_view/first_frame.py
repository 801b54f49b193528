"""Writes the start of a scene that has no stage `vtk`, so that it can be looked at too."""

from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np
import pyvista
from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter

from .._arrays import Array
from .._simulation import Simulation


def write_first_frame(
    scene: Path, parameters: dict[str, str], device: str | None, folder: Path
) -> None:
    with Simulation(scene, parameters=parameters, device=device) as simulation:
        for group in simulation.groups:
            arrays = {
                name: _in_3d(simulation.read(group, name))
                for name in simulation.fields(group)
            }
            points = pyvista.PolyData(arrays.pop("position"))
            points.point_data.update(
                {name: rows for name, rows in arrays.items() if len(rows)}
            )
            frame = folder / f"{group}.vtp"
            writer = vtkXMLPolyDataWriter()
            writer.SetFileName(str(frame))
            writer.SetInputData(points)
            writer.SetCompressorTypeToNone()
            writer.SetDataModeToBinary()
            writer.Write()
            entry = (
                f'<DataSet timestep="{simulation.time}" file={quoteattr(frame.name)}/>'
            )
            series = (
                f'<VTKFile type="Collection"><Collection>{entry}</Collection></VTKFile>'
            )
            (folder / f"{group}.pvd").write_text(series, encoding="utf-8")


def _in_3d(rows: Array) -> Array:
    """Vectors get three components and matrices nine, as in a run's frames."""
    if rows.ndim == 1:
        return rows
    padded = np.pad(rows, [(0, 0), *((0, int(size == 2)) for size in rows.shape[1:])])
    return padded.reshape(len(rows), np.prod(padded.shape[1:]))
