"""The ``noiseproof`` command. Each subcommand imports what it needs only when it runs."""

import io
import os
import sys
from collections.abc import Sequence
from pkgutil import resolve_name

from theorems.cli.arguments import parse
from theorems.cli.output import Status
from theorems.language.errors import TwoReadings
from theorems.report.lines import printable_lines


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = parse(argv)
        status = resolve_name(arguments.run)(arguments)
        sys.stdout.flush()
        return int(status)
    except SystemExit as stop:  # argparse has printed the help, or what is wrong.
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return _fail("interrupted", Status.INTERRUPTED)
    except BrokenPipeError:
        # Python flushes stdout once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.PIPE_CLOSED
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except TwoReadings as error:
        return _fail(
            f"{error}\n  for a file from version 0.1.0, 'noiseproof upgrade' keeps its old reading"
        )
    except ValueError as error:
        return _fail(str(error))
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        problem = f"internal error, please report it: {type(error).__name__}: {str(error)[:200]}"
        return _fail(f"{problem}\n  PYTHONDEVMODE=1 shows where", Status.INTERNAL_ERROR)


def _fail(message: str, status: Status = Status.BAD_INPUT) -> int:
    print("noiseproof:", printable_lines(message), file=sys.stderr)
    return int(status)
