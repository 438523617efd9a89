"""The worker's side: a fresh interpreter that runs one task after another.

It writes ``GREETING`` to its standard output, and reads pickled requests on its standard input. It
answers each with ``STARTED``, a ``RESULT`` for each value that the task yields, and then ``DONE``,
``TOO_LARGE`` or ``FAILED``.
"""

import gc
import os
import pickle
import signal
import sys
import threading
import traceback
import warnings
from contextlib import suppress
from importlib import import_module
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import IO, Any

from _noiseproof.packages import prefer_ours

STARTED, RESULT, DONE, TOO_LARGE, FAILED = "started", "result", "done", "too large", "failed"
GREETING = b"noiseproof's worker answers from here on\n"  # Python's start may print before it.
RECURSION_LIMIT = 3000
ALLOCATIONS_PER_COLLECTION = 50_000  # Importing and searching make many objects, and few cycles.


def send(pipe: IO[bytes], message: object) -> None:
    """Pickled twice, so that reading a message imports nothing until it is opened."""
    pickle.dump(pickle.dumps(message), pipe)
    pipe.flush()


def main(modules: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends this process.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not be taken for an answer.
    answers.write(GREETING)
    # On Windows, loading NumPy waits for any thread that is reading the standard input itself.
    asked = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.set_int_max_str_digits(0)  # Z3 gives and takes its numbers as text.
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(RECURSION_LIMIT)
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    prefer_ours()
    requests = SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(asked, requests), daemon=True).start()
    for module in modules:
        with suppress(ImportError):  # The task that needs it will say so.
            import_module(module)
    while True:
        gc.freeze()  # Modules are all that lives between tasks, and need never be looked through.
        send(answers, _run(requests.get(), answers))
        gc.collect()  # The next task then reuses the solver's memory.


def _listen(pipe: IO[bytes], requests: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, however it does, and then so does this process."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _run(request: bytes, answers: IO[bytes]) -> tuple[str, Any]:
    """Send the task's results, and return the last message."""
    try:
        name, arguments = pickle.loads(request)
        task = resolve_name(name)
        send(answers, (STARTED, None))
        for result in task(*arguments):
            send(answers, (RESULT, result))
    except (RecursionError, MemoryError):
        return TOO_LARGE, None
    except Exception as error:  # A fault of ours must cost this task alone, and never be hidden.
        traceback.print_exc()
        problem = f"{type(error).__name__}: {str(error)[:200]}"
        return FAILED, f"internal error, please report it: {problem}"
    return DONE, None
