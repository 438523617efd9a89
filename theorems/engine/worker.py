"""Runs a search in a process of its own, which can be killed when it overruns its time."""

import multiprocessing
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from multiprocessing.connection import wait
from typing import Any, Self

from hypothesis.configuration import set_hypothesis_home_dir

GRACE = 1.5  # The search watches its own deadline; it is killed at this multiple of it.
Search = Callable[..., Iterator[Any]]


class Workers:
    """The processes of one run. Leaving the ``with`` block ends any that are left."""

    def __init__(self) -> None:
        self._running: set[Any] = set()
        self._closed = False

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Workers, ()  # A machine of a joblib cluster looks after its own processes.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for process in list(self._running):
            process.kill()
            process.join()

    def last_result(
        self, nothing: Any, search: Search, problem: Any, seconds: float, *more: Any
    ) -> Any:
        """The last result that ``search(problem, seconds, *more)`` yields, or else ``nothing``."""
        started, result, notes = time.monotonic(), nothing, []
        # A daemon may not have children, so there the search's own deadline has to do.
        run = _guarded if multiprocessing.current_process().daemon else self._isolated
        for message in run(search, problem, seconds, *more):
            if isinstance(message, str):
                notes.append(message)
            else:
                result = message
        return replace(result, notes=(*result.notes, *notes), seconds=time.monotonic() - started)

    def _isolated(self, search: Search, problem: Any, seconds: float, *more: Any) -> Iterator[Any]:
        # Forking takes milliseconds, where a new interpreter would import for seconds.
        context: Any = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")
        receiver, sender = context.Pipe(duplex=False)
        arguments = (sender, os.getpid(), search, problem, seconds, *more)
        process = context.Process(target=_serve, args=arguments, daemon=True)
        with receiver:
            with sender, warnings.catch_warnings():
                # The child uses none of the other threads' locks, and is killed if it hangs.
                warnings.filterwarnings("ignore", ".*multi-threaded.*fork", DeprecationWarning)
                process.start()
            self._running.add(process)
            try:
                deadline = time.monotonic() + GRACE * seconds
                while not self._closed and (left := deadline - time.monotonic()) > 0:
                    if wait([receiver], min(left, 0.2)):
                        if (message := receiver.recv()) is None:
                            return
                        yield message
                    elif not process.is_alive() and not receiver.poll():
                        raise EOFError
                yield "the time ran out"
            except (EOFError, OSError):
                yield "the solver's process died"
            finally:
                process.kill()
                process.join()
                self._running.discard(process)


def _guarded(search: Search, *arguments: Any) -> Iterator[Any]:
    try:
        yield from search(*arguments)
    except (RecursionError, MemoryError):
        yield "the claim is too large for the search"
    except Exception as error:  # A fault of ours must cost this claim alone, and never be hidden.
        yield f"internal error, please report it: {type(error).__name__}: {str(error)[:200]}"


def _serve(sender: Any, parent: int, search: Search, *arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    warnings.simplefilter("ignore")
    set_hypothesis_home_dir(os.devnull)  # Otherwise it leaves a folder in the user's directory.
    try:
        for message in _guarded(search, *arguments):
            sender.send(message)
        sender.send(None)
    finally:
        os._exit(0)


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.05)
    os._exit(1)
