"""What the figures have in common. Pyplot is not used, so they need no display."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from theorems.empirical.experiments.summary import Estimate

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#56B4E9", "#0072B2", "#D55E00", "#009E73", "#000000")
_MARKERS = "v^osD"


def style(series: int) -> dict[str, Any]:
    """Return the colour and marker of the series with this number."""
    return {"color": _COLOURS[series], "marker": _MARKERS[series], "markersize": 4}


def panels(rows: int, columns: int, height: float = 2.8, **shared: Any) -> tuple[Figure, Any]:
    """Return a figure as wide as a page, and its axes in an array of shape (rows, columns)."""
    figure = Figure(figsize=(7.5, 0.5 + height * rows), dpi=110, layout="constrained")
    axes = figure.subplots(rows, columns, squeeze=False, **shared)
    for panel in axes.flat:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def curve(panel: Axes, x: Sequence[float], y: Sequence[Estimate], series: int, label: str) -> None:
    """Draw means with bars of one standard error."""
    means, errors = [each.mean for each in y], [each.standard_error for each in y]
    panel.errorbar(x, means, errors, label=label, linewidth=1.2, **style(series))


def with_legend(figure: Figure) -> Figure:
    """Put the first panel's legend under all of them."""
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(
        handles,
        labels,
        loc="outside lower center",
        ncols=len(labels),
        frameon=False,
        columnspacing=1.2,
    )
    return figure
