"""The folder that ``check --plots`` writes to."""

from collections.abc import Iterable
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from theorems.cli.claim_files import files_for
from theorems.language.claim import PlainClaim
from theorems.plain import PlainResult, PlainWitness
from theorems.report.files import write_whole
from theorems.report.plot import plot

MARK = "noiseproof check --plots"  # In an image's metadata, it tells ours from any other.


class PlotFolder:
    def __init__(self, path: Path, claims: Iterable[PlainClaim]) -> None:
        self._files = files_for(claims, path, ".png", "--plots")

    def save(self, result: PlainResult) -> PlainResult:
        """Plot the witness's functions. Without any, remove an earlier plot, and say so."""
        file = self._files[result.claim]
        if result.witness and result.witness.formulas:
            write_whole(file, _image(result.witness))
        elif file.is_file() and MARK.encode() in file.read_bytes():
            file.unlink()
            note = f"the stale plot {file} was removed: there is no function to plot now"
            return replace(result, notes=(*result.notes, note))
        return result


def _image(witness: PlainWitness) -> bytes:
    from matplotlib.figure import Figure  # Unlike pyplot, it needs no display.

    figure, image = Figure(layout="constrained"), BytesIO()
    plot(witness, figure.subplots())
    figure.savefig(image, format="png", dpi=150, metadata={"Software": MARK})
    return image.getvalue()
