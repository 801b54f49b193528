"""A run or a study as one HTML file, with all its pictures within it."""

import base64
import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from matplotlib.figure import Figure

from .._pictures.look import checked_color
from .._pictures.painter import Painter, look_for_file
from .._pictures.survey import outline_of
from .._runs.charts import chart_of, chart_style
from .._runs.folder import RunFolder, is_study
from .._runs.panels import panels_of
from .._runs.saving import replacing
from .._study.files import open_finished_runs, read_study
from .._study.plots import measures_figure, overlays
from .._study.results import row_texts, value_text, values_text
from .balance import accounts_of, balance_panels, density_errors, mass_balance

_PICTURES = 6


def write_report(
    folder: Path, path: Path, color: str | None, clip: str | None
) -> list[str]:
    """Returns what could not be read, which the report names too."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(number=value_text, values=values_text, row_texts=row_texts)
    with chart_style():
        if is_study(folder):
            name, facts = "study.html", _study_facts(folder, color, clip)
        else:
            name, facts = "run.html", _single_run_facts(folder, color, clip)
    with replacing(path) as unfinished:
        unfinished.write_text(
            templates.get_template(name).render(facts), encoding="utf-8"
        )
    return list(facts["problems"])


def _run_facts(run: RunFolder, color: str | None, clip: str | None) -> dict[str, Any]:
    accounts, errors = accounts_of(run), density_errors(run)
    balance = balance_panels(run, accounts, errors)
    return {
        "run": run,
        "scene_name": Path(run.record.scene_file).stem,
        "pictures": _pictures_of(run, checked_color(run, color), clip),
        "accounts": accounts,
        "mass": mass_balance(run, accounts),
        "density_errors": errors,
        "balance_chart": _inline(chart_of(balance)) if balance else None,
    }


def _single_run_facts(
    folder: Path, color: str | None, clip: str | None
) -> dict[str, Any]:
    run = RunFolder(folder)
    run.refuse_if_unreadable()
    shown = _run_facts(run, color, clip)
    panels = {name: panels_of(run, table) for name, table in run.tables().items()}
    charts = {name: _inline(chart_of(each)) for name, each in panels.items() if each}
    return {"shown": shown, "charts": charts, "problems": run.problems}


def _study_facts(folder: Path, color: str | None, clip: str | None) -> dict[str, Any]:
    study = read_study(folder)
    runs, problems = open_finished_runs(study)
    done = [row for row in study.runs if row.folder in runs]
    finest = min(done, key=lambda row: row.spacing or 0, default=None)
    figure = measures_figure(study)
    return {
        "study": study,
        "runs": runs,
        "measures_chart": _inline(figure) if figure else None,
        "overlays": {name: _inline(figure) for name, figure in overlays(study, runs)},
        "finest": finest,
        "shown": _run_facts(runs[finest.folder], color, clip) if finest else None,
        "problems": problems
        + [problem for run in runs.values() for problem in run.problems],
    }


def _pictures_of(run: RunFolder, color: str, clip: str | None) -> list[dict[str, Any]]:
    if not run.layers:
        return []
    outline = outline_of(run)
    # A flume takes the page's whole width, and other scenes go two abreast.
    is_wide = run.dimensions == 2 and outline.extent[0] > 2.5 * outline.extent[1]
    look = look_for_file(run, outline, 1100 if is_wide else 680, color, clip)
    painter = Painter()
    pictures = []
    for index in np.unique(
        np.linspace(0, len(run.times) - 1, _PICTURES).round().astype(int)
    ):
        with run.noting_problems():
            time = run.times[index]
            file = io.BytesIO()
            painter.paint(run, outline, replace(look, time=time)).image.save(
                file, "JPEG", quality=85
            )
            pictures.append(
                {"time": time, "is_wide": is_wide, "source": _address(file, "jpeg")}
            )
    return pictures


def _inline(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None})
    return _address(file, "svg+xml")


def _address(file: io.BytesIO, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
