"""The subcommands that run the engine: ``check``, ``explain``, ``weaken`` and ``bound``."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

from _noiseproof.workers import Workers
from theorems.api import Engine, engine_on
from theorems.claims import Claim
from theorems.cli.certificate_folder import CertificateFolder
from theorems.cli.output import Status, show, show_json
from theorems.cli.plot_folder import PlotFolder
from theorems.cli.progress import with_progress
from theorems.cli.targets import read_bounds, read_claims
from theorems.language.claim import VERDICTS
from theorems.plain import UNDECIDED, PlainResult
from theorems.report.as_json import to_dict
from theorems.report.latex_document import document
from theorems.report.lines import Line, counted
from theorems.report.verdicts import content, surprise
from theorems.results import Weakening


class Tally:
    """Counts verdicts, so that results need not be kept."""

    def __init__(self) -> None:
        self.verdicts, self.surprises = Counter[str](), Counter[str]()
        self.certified = 0

    def add(self, result: PlainResult) -> None:
        self.verdicts[result.verdict] += 1
        if result.certified:
            self.certified += 1
        if not result.as_expected:
            self.surprises[result.verdict] += 1

    @property
    def status(self) -> Status:
        if set(self.surprises) - set(UNDECIDED):
            return Status.SURPRISE
        return Status.UNDECIDED if self.surprises else Status.AS_EXPECTED

    def line(self, unchecked: int) -> Line:
        total = counted(self.verdicts.total(), "claim")
        counts = ", ".join(f"{self.verdicts[v]:,} {v}" for v in VERDICTS if self.verdicts[v])
        parts = [f"{total}: {counts}" if counts else total]
        if self.certified:
            parts.append(f"{self.certified:,} certified")
        surprises = self.surprises.total()
        parts.append(f"{surprises:,} not as expected" if surprises else "all as expected")
        if unchecked:
            parts.append(f"{unchecked} more not checked")
        return Line(["; ".join(parts)])


def check(arguments: Namespace, workers: Workers) -> Status:
    claims, every, unchecked = read_claims(arguments.targets, arguments.patterns)
    folder = CertificateFolder(arguments.certificates, every) if arguments.certificates else None
    plots = PlotFolder(arguments.plots, every) if arguments.plots else None
    tally, rows = Tally(), []
    method = partial(Engine.check, certify=bool(folder))
    with _solved(method, claims, arguments, workers) as results:
        for result in results:
            tally.add(result)
            if folder:
                result = folder.save(result)
            if plots:
                result = plots.save(result)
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


def explain(arguments: Namespace, workers: Workers) -> Status:
    with _solved(Engine.explain, _checkable(arguments), arguments, workers) as results:
        explanations = list(results)
    if arguments.json:
        latex = arguments.latex
        show_json([e.to_dict() | ({"latex": e.latex()} if latex else {}) for e in explanations])
    elif arguments.latex:
        print(document("\n".join(e.latex(standalone=False) for e in explanations)), end="")
    else:
        show([line for e in explanations for line in (Line([]), *e.lines())][1:])
    tally = Tally()
    for explanation in explanations:
        tally.add(explanation.result)
    return tally.status


def weaken(arguments: Namespace, workers: Workers) -> Status:
    def is_decided(weakening: Weakening) -> bool:
        needs = [need.needed for need in weakening.hypotheses]
        return weakening.result.verdict not in UNDECIDED and None not in needs

    return _report(Engine.weaken, _checkable(arguments), arguments, workers, is_decided)


def bound(arguments: Namespace, workers: Workers) -> Status:
    bounds = read_bounds(arguments.targets, arguments.patterns).chosen
    return _report(Engine.bound, bounds, arguments, workers, lambda result: result.closed)


def _report(
    method: Callable[..., Any],
    problems: Sequence[Any],
    arguments: Namespace,
    workers: Workers,
    is_decided: Callable[[Any], bool],
) -> Status:
    status, rows = Status.AS_EXPECTED, []
    with _solved(method, problems, arguments, workers) as results:
        for result in results:
            if not is_decided(result):
                status = Status.UNDECIDED
            if arguments.json:
                rows.append(to_dict(result))
            else:
                show(content(result))
    if arguments.json:
        show_json(rows)
    return status


@contextmanager
def _solved(
    method: Callable[..., Any], problems: Sequence[Any], arguments: Namespace, workers: Workers
) -> Iterator[Iterator[Any]]:
    """The results of an engine's method, in order. No process outlives the block."""
    # Threads suffice, as each only waits for a process. The engine is left first, which ends those.
    with ThreadPoolExecutor(arguments.jobs) as threads, engine_on(workers) as engine:
        solve = partial(method, engine, timeout=arguments.timeout, seed=arguments.seed)
        yield with_progress(threads.map(solve, problems), len(problems))


def _checkable(arguments: Namespace) -> list[Claim]:
    claims, _, unchecked = read_claims(arguments.targets, arguments.patterns)
    if unchecked:
        raise ValueError(f"{unchecked[0].name} is listed but not checked: {unchecked[0].reason}")
    return claims


def _unchecked_row(entry: Any) -> dict[str, Any]:
    verdict = {"verdict": "unknown", "expected": "unknown", "certified": False, "seconds": 0.0}
    return {"name": entry.name, **verdict, "notes": [f"not checked: {entry.reason}"]}
