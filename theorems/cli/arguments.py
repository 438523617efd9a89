"""The command's arguments. ``run`` names the function that carries a subcommand out."""

import math
import os
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from theorems.empirical import reproduce
from theorems.language.errors import quote

EXIT_STATUS = (
    "Exit status: 0 every verdict is the expected one; 1 one is not; 2 bad input; "
    "3 the only surprises are 'tested' or 'unknown'."
)
# For each subcommand: its function, its summary, and how many of which targets it takes.
COMMANDS = {
    "check": ("solving:check", "prove or refute claims (default: the catalogue)", "*", "NAME|FILE"),
    "list": ("listing:run", "list the catalogue", "", ""),
    "explain": ("solving:explain", "show a claim and its derivation", "+", "NAME|FILE"),
    "weaken": ("solving:weaken", "drop each hypothesis in turn", "+", "NAME|FILE"),
    "bound": ("solving:bound", "find worst cases over all distributions", "+", "FILE"),
    "recheck": ("certificates:run", "check certificates without Z3 or SymPy", "+", "CERTIFICATE"),
    "reproduce": ("", "run the papers' experiments", "", ""),
}
TARGETS = {
    "NAME|FILE": "an entry of the catalogue, or a claim file",
    "FILE": "a claim file with [[bound]] tables",
    "CERTIFICATE": "a certificate, or a folder of them",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}\n  see '{self.prog} --help'")


def parse(argv: Sequence[str] | None) -> Namespace:
    parser = _parser()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    defaults = Namespace(json=False, timeout=30.0, seed=0, jobs=cores or 1)
    arguments, rest = parser.parse_known_args(argv, defaults)
    if arguments.command is None and not rest:
        parser.error(f"name a command: {', '.join(COMMANDS)}")
    # argparse leaves over the targets that follow an option.
    for extra in rest:
        if extra.startswith("-") or not hasattr(arguments, "targets"):
            parser.error(f"unexpected argument {quote(extra)}")
        arguments.targets.append(extra)
    return arguments


def seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"must be a positive number of seconds, got {quote(text)}")


def _jobs(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"must be a whole number from 1 up, got {quote(text)}")
    return int(text)


def _shared() -> _Parser:
    """With no defaults of their own, these may stand before or after the subcommand."""
    shared = _Parser(add_help=False, argument_default=SUPPRESS)
    add = shared.add_argument
    add("--json", action="store_true", help="print one JSON object")
    add("--timeout", type=seconds, metavar="SECONDS", help="for each claim (default: 30)")
    add("--seed", type=int, metavar="N", help="for the random search (default: 0)")
    add("--jobs", type=_jobs, metavar="N", help="how many run at once (default: the cores)")
    return shared


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="noiseproof",
        description="Prove a claim about label noise for all distributions, or refute it exactly.",
        epilog=EXIT_STATUS,
        parents=[_shared()],
    )
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    commands = {}
    for name, (function, summary, how_many, target) in COMMANDS.items():
        command = subparsers.add_parser(
            name, help=summary, description=summary, parents=[_shared()]
        )
        command.set_defaults(run=f"theorems.cli.{function}")
        if target:
            command.add_argument("targets", nargs=how_many, metavar=target, help=TARGETS[target])
        commands[name] = command
    commands["check"].add_argument(
        "--certificates", type=Path, metavar="DIR", help="also write a certificate for each claim"
    )
    commands["explain"].add_argument("--latex", action="store_true", help="print a LaTeX document")
    reproduce.add_arguments(commands["reproduce"])
    commands["reproduce"].set_defaults(run=f"{reproduce.__name__}:run")
    return parser
