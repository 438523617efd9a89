"""The folder that ``check --plots`` writes to."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

from theorems.cli.claim_files import files_for
from theorems.language.claim import PlainClaim
from theorems.plain import PlainResult
from theorems.report.files import write_whole
from theorems.report.plot import can_be_plotted, plot

MARK = "noiseproof check --plots"  # In an image's metadata, it tells ours from any other.


class PlotFolder:
    def __init__(self, path: Path, claims: Iterable[PlainClaim]) -> None:
        self._files = files_for(claims, path, ".png", "--plots")

    def save(self, result: PlainResult) -> PlainResult:
        witness = result.witness
        draw = partial(plot, witness) if witness and can_be_plotted(witness) else None
        return replace(result, notes=(*result.notes, *save_plot(self._files[result.claim], draw)))


def save_plot(file: Path, draw: Callable[[Any], object] | None) -> list[str]:
    """With nothing to draw, remove an earlier plot, and return a note that says so."""
    if draw:
        write_whole(file, _image(draw))
    elif file.is_file() and MARK.encode() in file.read_bytes():
        file.unlink()
        return [f"the stale plot {file} was removed: there is no function to plot now"]
    return []


def _image(draw: Callable[[Any], object]) -> bytes:
    from matplotlib.figure import Figure  # Unlike pyplot, it needs no display.

    figure, image = Figure(layout="constrained"), BytesIO()
    draw(figure.subplots())
    figure.savefig(image, format="png", dpi=150, metadata={"Software": MARK})
    return image.getvalue()
