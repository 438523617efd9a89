"""The subcommands that run the engine: ``check``, ``explain``, ``weaken`` and ``bound``.

Every import stands at the top, so that none is under way in one thread while another forks.
"""

import warnings
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from theorems.cli.certificates import Folder
from theorems.cli.output import Status, show, show_json
from theorems.cli.progress import with_progress
from theorems.cli.targets import read_targets
from theorems.engine.api import Run, each
from theorems.engine.worker import Workers
from theorems.language.claim import VERDICTS, Claim
from theorems.language.files import load_bounds
from theorems.report.as_json import to_dict
from theorems.report.explanation import Explanation
from theorems.report.latex_document import document
from theorems.report.lines import Line, counted
from theorems.report.verdicts import content, surprise
from theorems.results import UNDECIDED, Result


class Tally:
    """Counts verdicts, so that results need not be kept."""

    def __init__(self) -> None:
        self.verdicts, self.surprises = Counter[str](), Counter[str]()
        self.certified = 0

    def add(self, result: Result) -> None:
        self.verdicts[result.verdict] += 1
        self.certified += result.certified
        if not result.as_expected:
            self.surprises[result.verdict] += 1

    @property
    def status(self) -> Status:
        if set(self.surprises) - set(UNDECIDED):
            return Status.SURPRISE
        return Status.UNDECIDED if self.surprises else Status.AS_EXPECTED

    def line(self, unchecked: int) -> Line:
        counts = ", ".join(f"{self.verdicts[v]:,} {v}" for v in VERDICTS if self.verdicts[v])
        parts = [
            counted(self.verdicts.total(), "claim") + f": {counts}" * bool(counts),
            *[f"{self.certified:,} certified"] * bool(self.certified),
            f"{self.surprises.total():,} not as expected" if self.surprises else "all as expected",
            *[f"{unchecked} more not checked"] * bool(unchecked),
        ]
        return Line(["; ".join(parts)])


def check(arguments: Namespace) -> Status:
    claims, unchecked = read_targets(arguments.targets)
    folder = arguments.certificates and Folder(arguments.certificates)
    tally, rows = Tally(), []
    with _solved(Run.check, claims, arguments, certify=bool(folder)) as results:
        for result in results:
            tally.add(result)
            if folder:
                folder.save(result.claim.name, result.certificate)
            if arguments.json:
                rows.append(to_dict(result))
            else:
                show([*content(result), *surprise(result)])
    if arguments.json:
        show_json([*rows, *map(_unchecked_row, unchecked)])
    else:
        for entry in unchecked:
            show([Line([f"{entry.name}   (not checked: {entry.reason})"], label="unknown")])
        show([tally.line(len(unchecked))])
    return tally.status


def explain(arguments: Namespace) -> Status:
    tally, explanations = Tally(), []
    with _solved(Run.check, _checkable(arguments.targets), arguments, certify=True) as results:
        for result in results:
            tally.add(result)
            explanations.append(Explanation(result))
    if arguments.json:
        latex = arguments.latex
        show_json([e.to_dict() | ({"latex": e.latex()} if latex else {}) for e in explanations])
    elif arguments.latex:
        print(document("\n".join(e.latex(standalone=False) for e in explanations)), end="")
    else:
        show([line for e in explanations for line in (Line([]), *e.lines())][1:])
    return tally.status


def weaken(arguments: Namespace) -> Status:
    def decided(weakening: Any) -> bool:
        needs = [need.needed for need in weakening.hypotheses]
        return weakening.result.verdict not in UNDECIDED and None not in needs

    return _report(Run.weaken, _checkable(arguments.targets), arguments, decided)


def bound(arguments: Namespace) -> Status:
    bounds = [problem for target in arguments.targets for problem in load_bounds(target)]
    return _report(Run.bound, bounds, arguments, lambda result: result.closed)


def _report(
    task: Callable[..., Any],
    problems: Sequence[Any],
    arguments: Namespace,
    decided: Callable[[Any], bool],
) -> Status:
    status, rows = Status.AS_EXPECTED, []
    with _solved(task, problems, arguments) as results:
        for result in results:
            status = status if decided(result) else Status.UNDECIDED
            if arguments.json:
                rows.append(to_dict(result))
            else:
                show(content(result))
    if arguments.json:
        show_json(rows)
    return status


@contextmanager
def _solved(
    task: Callable[..., Any], problems: Sequence[Any], arguments: Namespace, certify: bool = False
) -> Iterator[Iterator[Any]]:
    """The task's results, in order. However the block is left, no process outlives it."""
    with warnings.catch_warnings(), Workers() as workers:
        # joblib warns of the results that an interrupted run leaves unread.
        warnings.filterwarnings("ignore", category=UserWarning, module="joblib")
        run = Run(workers, arguments.timeout, arguments.seed, certify)
        jobs = max(1, min(arguments.jobs, len(problems)))
        results: Any = each(partial(task, run), problems, jobs)
        with closing(results):
            yield with_progress(results, len(problems))


def _checkable(targets: Sequence[str]) -> list[Claim]:
    claims, unchecked = read_targets(targets)
    for entry in unchecked:
        raise ValueError(f"{entry.name} is listed but not checked: {entry.reason}")
    return claims


def _unchecked_row(entry: Any) -> dict[str, Any]:
    verdict = {"verdict": "unknown", "expected": "unknown", "certified": False, "seconds": 0.0}
    return {"name": entry.name, **verdict, "notes": [f"not checked: {entry.reason}"]}
