"""A finished experiment as Markdown, JSON, a picture and terminal tables."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from theorems.empirical.experiments.runner import Row, Settings
from theorems.empirical.experiments.summary import Report, Table
from theorems.report.files import write_whole

_QUICK_NOTE = "Quick run, with few repeats and stand-in data: it is no test of the papers."


@dataclass(frozen=True)
class Outcome:
    """Everything about one run of one experiment. ``origins`` says where each set came from."""

    name: str
    title: str
    settings: Settings
    origins: dict[str, str]
    rows: list[Row]
    report: Report
    folder: Path

    @property
    def paths(self) -> dict[str, Path]:
        stem = f"{self.name}-quick" if self.settings.quick else self.name
        suffixes = {"table": "md", "raw": "json", "figure": "png"}
        return {kind: self.folder / f"{stem}.{suffix}" for kind, suffix in suffixes.items()}

    def write(self) -> None:
        """Write the three files. Each is whole or untouched."""
        picture = BytesIO()
        self.report.figure.savefig(picture, format="png", metadata={"Software": None})
        raw = json.dumps({"format": 1, **self._provenance(), "rows": self.rows})
        contents = {
            "table": self._markdown().encode(),
            "raw": raw.encode(),
            "figure": picture.getvalue(),
        }
        for kind, path in self.paths.items():
            write_whole(path, contents[kind])

    def as_json(self) -> dict[str, Any]:
        return self._provenance() | {
            "files": {kind: str(path) for kind, path in self.paths.items()},
            "tables": [asdict(table) for table in self.report.tables],
            "findings": [asdict(each) | {"verdict": each.verdict} for each in self.report.findings],
        }

    def show(self, console: Console) -> None:
        console.print(Text(f"{self.name}  {self.title}", style="bold"))
        for table in self._tables():
            shown = RichTable(title=Text(table.caption), title_justify="left", box=box.SIMPLE_HEAD)
            for column in table.columns:
                shown.add_column(Text(column), overflow="fold")
            for row in table.text():
                shown.add_row(*map(Text, row))
            console.print(shown)
        for note in self._notes():
            console.print(Text(note))
        console.print(Text(f"Wrote {', '.join(map(str, self.paths.values()))}\n"), soft_wrap=True)

    def _provenance(self) -> dict[str, Any]:
        return {"name": self.name, **asdict(self.settings), "data": self.origins}

    def _tables(self) -> list[Table]:
        findings = [finding.text() for finding in self.report.findings]
        return [Table("Findings", ["statement", "test", "verdict"], findings), *self.report.tables]

    def _notes(self) -> list[str]:
        notes = [_QUICK_NOTE] if self.settings.quick else []
        if fetched := [f"{name} is {at}" for name, at in self.origins.items() if "OpenML" in at]:
            notes.append(f"Data: {', '.join(fetched)}.")
        if warned := sum("warnings" in row for row in self.rows):
            notes.append(f"{warned} of {len(self.rows)} raw results carry a warning.")
        return notes

    def _markdown(self) -> str:
        blocks = []
        for table in self._tables():
            lines = [table.columns, ["---"] * len(table.columns), *table.text()]
            blocks += [f"**{table.caption}**", "\n".join(map(_markdown_row, lines))]
        return "\n\n".join(blocks + self._notes()) + "\n"


def _markdown_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
