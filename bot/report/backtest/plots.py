"""The page's plots, as images that carry their own data."""

import base64
import io

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from faultcast.models.backtest.evaluation import Evaluation
from faultcast.models.backtest.measures import EFFORT_SHARE
from faultcast.models.backtest.predictions import Predictions

_BLUE, _ORANGE, _GREY = "#0b5cad", "#c2570c", "#8c959f"


def effort_plot(rows: Predictions) -> str:
    axes = _axes("Changed lines read", "Defective files found", 1, "Any order")
    axes.axvline(EFFORT_SHARE, color=_GREY, linewidth=0.8)
    for method, name, colour in (
        ("lines_added", "By lines added", _ORANGE),
        ("faultcast", "By Faultcast's risk", _BLUE),
    ):
        steps = np.unique(-rows.scores(method), return_inverse=True)[1] + 1
        read = np.bincount(steps, rows.effort).cumsum()
        found = np.bincount(steps, rows.defective).cumsum()
        axes.plot(read / read[-1], found / found[-1], color=colour, linewidth=2, label=name)
    return _image(axes)


def calibration_plot(results: Evaluation) -> str:
    curves = (
        (results.change_calibration.bins, "Whole changes", "#1a7f37", "s"),
        (results.file_calibration.bins, "Files", _BLUE, "o"),
    )
    top = max(max(point.predicted, point.observed) for bins, *_ in curves for point in bins)
    axes = _axes("Risk given", "Needed a fix", min(1, 1.15 * top), "Exactly right")
    for bins, name, colour, marker in curves:
        points = np.array([(point.predicted, point.observed) for point in bins])
        axes.plot(*points.T, color=colour, marker=marker, markersize=4, label=name, clip_on=False)
    return _image(axes)


def _axes(across: str, up: str, limit: float, diagonal: str) -> Axes:
    axes = Figure(figsize=(4.6, 3.4), layout="constrained").subplots()
    axes.plot([0, limit], [0, limit], color=_GREY, linestyle="--", linewidth=1, label=diagonal)
    axes.set(xlabel=across, ylabel=up, xlim=(0, limit), ylim=(0, limit))
    axes.spines[["top", "right"]].set_visible(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0 if limit > 0.2 else 1))
    return axes


def _image(axes: Axes) -> str:
    axes.legend(loc="best", frameon=False, reverse=True)
    figure = axes.get_figure(root=True)
    assert figure
    svg = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "faultcast"}):  # the same bytes on every run
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
