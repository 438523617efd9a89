"""The progress bar."""

import sys
from collections.abc import Iterator
from typing import Any


def with_progress(results: Iterator[Any], total: int) -> Iterator[Any]:
    """The results, with a bar on stderr while each is awaited, if that is a terminal."""
    if not sys.stderr.isatty():
        yield from results
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("", total=total)
    for _ in range(total):
        with bar:
            result = next(results)
        bar.advance(task)
        yield result
