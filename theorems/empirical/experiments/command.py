"""Checks the command's input, then runs and reports each chosen experiment."""

import json
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from theorems.empirical.experiments import NAMES
from theorems.empirical.experiments.data import load
from theorems.empirical.experiments.output import Outcome
from theorems.empirical.experiments.runner import Settings, open_store, run_cells
from theorems.empirical.experiments.summary import Results
from theorems.language.errors import quote, unknown


def reproduce(arguments: Namespace) -> None:
    """Do ``noiseproof reproduce``. All data is loaded and checked before any experiment starts."""
    settings = Settings(quick=arguments.quick, seed=arguments.seed)
    if settings.quick and arguments.data is not None:
        raise ValueError("--quick uses scikit-learn's bundled data, not --data; drop one of them")
    chosen = _choose(arguments.targets or NAMES, settings.quick)
    folder = None if arguments.data is None else Path(arguments.data)
    datasets = load((each for sets in chosen.values() for each in sets), folder)

    out, summaries = Path(arguments.out), []
    with open_store(out) as store:
        for name, sets in chosen.items():
            experiment, data = _module(name), {each: datasets[each] for each in sets}
            with _progress() as progress:
                task = progress.add_task(name, total=None)
                cells = list(experiment.cells(settings, data))
                progress.update(task, total=len(cells))
                rows = run_cells(
                    name,
                    cells,
                    settings=settings,
                    data=data,
                    store=store,
                    jobs=arguments.jobs,
                    advance=partial(progress.advance, task),
                )
            origins = {each: dataset.origin for each, dataset in data.items()}
            report = experiment.report(Results(rows))
            outcome = Outcome(name, experiment.TITLE, settings, origins, rows, report, out)
            outcome.write()
            summaries.append(outcome.as_json())
            if not arguments.json:
                outcome.show(Console())
    if arguments.json:
        print(json.dumps({"format": 1, "results": summaries}))


def _choose(words: Sequence[str], quick: bool) -> dict[str, list[str]]:
    """Read words such as ``digits`` and ``digits:mnist``; return each experiment's data sets."""
    chosen: dict[str, list[str]] = {}
    for word in words:
        name, colon, one_set = word.partition(":")
        if name not in NAMES:
            raise ValueError(unknown("experiment", name, NAMES))
        known = _module(name).QUICK_SETS if quick else _module(name).SETS
        if colon and len(known) < 2:
            raise ValueError(f"{quote(word)}: there are no data sets to choose from; write {name}")
        if colon and one_set not in known:
            raise ValueError(unknown("--quick data set" if quick else "data set", one_set, known))
        wanted = [*chosen.get(name, []), *([one_set] if colon else known)]
        chosen[name] = [each for each in known if each in wanted]
    return chosen


def _module(name: str) -> ModuleType:
    return import_module(f"{__package__}.{name.replace('-', '_')}")


def _progress() -> Progress:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
