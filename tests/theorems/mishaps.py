"""Stand-ins for the engine's task, which a worker runs in its place."""

import os
import pickle
import signal
import time
from importlib import import_module
from pathlib import Path

from theorems import pytest_tasks
from theorems.engine import tasks
from theorems.kernel.names import symbols


def stuck(*_):
    """Leaves a file named after its process, and never ends."""
    Path(os.environ["PROCESSES"], str(os.getpid())).touch()
    time.sleep(600)
    yield


def unlucky(conjecture, *rest):
    """The claim's constant says what goes wrong."""
    (constant,), _ = symbols(conjecture.terms)
    if constant == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    elif constant == "hung":
        time.sleep(600)
    elif constant == "faulty":
        raise KeyError(constant)
    elif constant == "talkative":
        print("chatter", flush=True)
    yield from tasks.check(conjecture, *rest)


def late(pickled, *rest):
    """For the pytest plugin. The process dies after its last report."""
    yield from pytest_tasks.check(pickled, *rest)
    if symbols(pickle.loads(pickled).conjecture.terms)[0] == ["killed"]:
        os.kill(os.getpid(), signal.SIGKILL)


def with_sympy():
    """Loads it in the worker, and sends nothing of it."""
    yield import_module("theorems.engine.solvers.symbolic") and None


def reading():
    yield os.read(0, 1)
