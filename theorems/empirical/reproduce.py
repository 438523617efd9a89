"""``noiseproof reproduce``. Only the standard library is loaded until it runs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from _noiseproof.packages import require_ours
from theorems.empirical.experiments import NAMES


def add_arguments(parser: ArgumentParser) -> None:
    """Add the command's own arguments. ``--seed``, ``--jobs`` and ``--json`` are the caller's."""
    parser.add_argument(
        "targets", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)} (default: all)"
    )
    parser.add_argument(
        "--quick", action="store_true", help="a few repeats on scikit-learn's bundled data"
    )
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="the folder of .npz files (default: use OpenML)"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("results"),
        metavar="DIR",
        help="where to write tables, figures and raw results (default: results)",
    )


def run(arguments: Namespace) -> int:
    """Run the experiments and return the exit status: 0, whether or not the findings hold.

    Raises
    ------
    ValueError
        On bad input or missing data, before any experiment starts.
    """
    require_ours("samplers", "learners")
    from theorems.empirical.experiments.command import reproduce

    reproduce(arguments)
    return 0
