"""An independent solution of the moving square, for cases/moving_square.py.

It is incompressible, on a staggered grid of half of the box, in the frame of the square.
The ends of the box stay where they are at the time of interest.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import splu

Grid = NDArray[np.float64]
Mask = NDArray[np.bool_]
VISCOSITY = 0.01


def speed(time: float) -> float:
    return (1 + math.erf((time - 0.5256) / 0.2)) / 2


def poisson_solver(is_open_x: Mask, is_open_y: Mask) -> Callable[[Grid], Grid]:
    """For the negative Laplacian of unit cells, with flux only through open faces."""
    shape = (is_open_y.shape[0], is_open_x.shape[1])
    cell = np.arange(math.prod(shape)).reshape(shape)
    first = np.r_[cell[:-1][is_open_x], cell[:, :-1][is_open_y]]
    second = np.r_[cell[1:][is_open_x], cell[:, 1:][is_open_y]]
    links = sparse.coo_matrix((np.ones(len(first)), (first, second)), (cell.size,) * 2)
    links += links.T
    matrix = sparse.diags(np.ravel(links.sum(axis=1)) + 1e-10) - links
    factors = splu(matrix.tocsc(), permc_spec="MMD_AT_PLUS_A")
    return lambda source: factors.solve(source.ravel()).reshape(shape)


def drags(across: int, behind: float, end: float) -> Iterator[float]:
    """The drag coefficient in each step, with `behind` metres of fluid at the back."""
    width = 1 / across
    back, top = round(behind * across), across // 2
    front = back + across
    is_fluid = np.ones((10 * across, 5 * top), bool)
    is_fluid[back:front, :top] = False
    is_open_x = is_fluid[:-1] & is_fluid[1:]
    is_open_y = is_fluid[:, :-1] & is_fluid[:, 1:]
    solve = poisson_solver(is_open_x, is_open_y)
    u, v = np.zeros((10 * across + 1, 5 * top)), np.zeros((10 * across, 5 * top + 1))
    last_u, last_v = np.zeros(is_open_x.shape), np.zeros(is_open_y.shape)
    step = min(0.15 * width, 0.1 * width**2 / VISCOSITY)
    for time in np.arange(0, end, step):
        wide_u = np.c_[u[:, :1], u, -2 * speed(time) - u[:, -1:]]
        wide_v = np.r_[-v[:1], v, -v[-1:]]
        shear_u, shear_v = np.diff(wide_u) / width, np.diff(wide_v, axis=0) / width
        # The square's faces are half a cell from the nearest velocity along them.
        shear_u[back + 1 : front, top] *= 2
        shear_v[[back, front], :top] *= 2
        for shear in (shear_u, shear_v):
            shear[[back, front], top] *= 1.5
        carried = (wide_u[:, 1:] + wide_u[:, :-1]) * (wide_v[1:] + wide_v[:-1]) / 4
        # Stresses, less the flux of momentum.
        xx = VISCOSITY * np.diff(u, axis=0) / width - (u[1:] + u[:-1]) ** 2 / 4
        yy = VISCOSITY * np.diff(v) / width - (v[:, 1:] + v[:, :-1]) ** 2 / 4
        xy, yx = VISCOSITY * shear_u - carried, VISCOSITY * shear_v - carried
        rate_u = (np.diff(xx, axis=0) + np.diff(xy)[1:-1]) / width * is_open_x
        rate_v = (np.diff(yy) + np.diff(yx, axis=0)[:, 1:-1]) / width * is_open_y
        # Adams-Bashforth, and then Chorin's projection.
        u[1:-1] += step * (1.5 * rate_u - 0.5 * last_u)
        v[:, 1:-1] += step * (1.5 * rate_v - 0.5 * last_v)
        last_u, last_v = rate_u, rate_v
        u[[0, -1]] = -speed(time + step)
        pressure = solve(-(np.diff(u, axis=0) + np.diff(v)) * width / step)
        u[1:-1] -= step / width * np.diff(pressure, axis=0) * is_open_x
        v[:, 1:-1] -= step / width * np.diff(pressure) * is_open_y
        push = (pressure - xx)[:, :top].sum(axis=1)
        force = push[front] - push[back - 1] - xy[back : front + 1, top].sum()
        # The frame's acceleration adds a buoyancy.
        buoyancy = (speed(time + step) - speed(time)) / step * (1 + width)
        yield 2 * (2 * width * force - buoyancy)


if __name__ == "__main__":
    for cells in (20, 40, 80):
        peak, (*_, steady) = max(drags(cells, 1.05, 0.7)), drags(cells, 4.5, 4)
        print(f"{cells} cells across: greatest {peak:.3f}, at 4 s {steady:.3f}")
