"""A pile of cubes under waves, none of which may pass through another or the slope."""

from pathlib import Path
from typing import Any

from model import Case, Figure, Panel, Run, read_table
from series import Curve

PLACES = Path(__file__).resolve().parents[3] / "scenes/validation/armour.csv"


def deepest_overlap(centers: Any, axes: Any, side: float) -> float:
    """By the separating axes of each near pair. `axes` has each cube's three as rows."""
    import numpy as np
    from scipy.spatial import KDTree

    one, other = KDTree(centers).query_pairs(3**0.5 * side, output_type="ndarray").T
    crossed = np.cross(axes[one][:, :, None], axes[other][:, None]).reshape(-1, 9, 3)
    lines = np.concatenate([axes[one], axes[other], crossed], axis=1)
    sizes = np.linalg.norm(lines, axis=2)
    reach = sum(
        abs(lines @ axes[k].transpose(0, 2, 1)).sum(axis=2) for k in (one, other)
    )
    apart = abs(np.einsum("pld,pd->pl", lines, centers[one] - centers[other]))
    overlaps = np.where(
        sizes > 1e-3, (side / 2 * reach - apart) / np.maximum(sizes, 1e-3), np.inf
    )
    return float(overlaps.min(axis=1).max(initial=0))


def compare(run: Run) -> list[Figure | Panel]:
    import numpy as np
    from scipy.spatial.transform import Rotation

    def turns(table: Any) -> Any:
        angles = np.transpose([table[name] for name in ("roll", "pitch", "yaw")])
        return Rotation.from_euler("xyz", angles).as_matrix()

    given = run.report()["parameters"]
    side = given["side"]
    starts = turns(read_table(PLACES))
    table = run.table("poses")
    shape = (-1, len(starts), 3)
    centers = np.transpose([table[f"center_{axis}"] for axis in "xyz"]).reshape(shape)
    axes = (turns(table).reshape(*shape, 3) @ starts).swapaxes(2, 3)
    times = table["time"][:: len(starts)]
    overlaps = [100 * deepest_overlap(*row, side) / side for row in zip(centers, axes)]
    normal = np.array([-1, 0, 4]) / 17**0.5
    heights = (centers - [given["toe"], 0, 0]) @ normal - side / 2 * abs(
        axes @ normal
    ).sum(axis=2)
    # They have all landed after a second and a half.
    landed = sum(time < 1.5 for time in times)
    moved = np.linalg.norm(centers[-1] - centers[landed], axis=1) > side
    # A cube that passed through another would overlap it by the whole side on its way.
    return [
        Figure("Deepest overlap of two cubes, of a side", max(overlaps), "%", limit=25),
        Figure(
            "Deepest in the slope, of a side",
            -100 * float(heights.min()) / side,
            "%",
            limit=25,
        ),
        Figure("Cubes that the waves moved by over a side", int(moved.sum())),
        Panel("Deepest overlap", "t (s)", "% of a side", Curve(times, overlaps)),
    ]


CASES = [Case("armour", "validation/armour.yaml", (0.02,), compare)]
