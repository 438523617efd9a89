"""Stand-ins for the engine's task, which a worker runs in its place."""

import os
import signal
import time
from pathlib import Path

from theorems.engine import tasks
from theorems.kernel.terms import symbols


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
