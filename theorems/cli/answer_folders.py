"""The folders that ``bound`` and ``when`` write certificates and plots to."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from theorems.cli.certificate_folder import save_certificate
from theorems.cli.claim_files import files_for
from theorems.cli.plot_folder import save_plot
from theorems.language.claim import Problem
from theorems.results import BoundResult, WhenResult

Answered = TypeVar("Answered", BoundResult, WhenResult)


class AnswerFolders:
    """The files' endings keep them apart from those that ``check`` writes for the same name."""

    def __init__(self, arguments: Namespace, problems: Sequence[Problem]) -> None:
        folder, plots = arguments.certificates, arguments.plots
        self._answers = folder and files_for(problems, folder, ".answer.json", "--certificates")
        self._converses = folder and files_for(problems, folder, ".converse.json", "--certificates")
        self._plots = plots and files_for(problems, plots, ".answer.png", "--plots")

    def save(self, problem: Problem, result: Answered) -> Answered:
        notes, solution = list(result.notes), result.solution
        if self._answers:
            notes += save_certificate(
                self._answers[problem], solution.theorem, solution.certificate
            )
            notes += save_certificate(
                self._converses[problem], solution.converse, solution.converse_certificate
            )
        if self._plots:
            notes += save_plot(self._plots[problem], result.plot if solution.answer else None)
        return replace(result, notes=tuple(notes))
