"""Runs tasks in fresh interpreters, which can be killed when they overrun their time.

A worker sees the installed packages, and nothing of the caller's folder, modules or state. It
serves one task after another, and is replaced if it dies.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from io import BytesIO
from typing import Any, NamedTuple, Self

from _noiseproof.packages import HOME
from _noiseproof.serve import FAILED, GREETING, RESULT, STARTED, TOO_LARGE, send

GRACE = 1.5  # A task watches its own deadline, and is killed at this multiple of it.
LEAST_GRACE = 1.1  # The same, once started, if starting has used up the rest.
SECONDS_TO_START = 120.0
OUT_OF_TIME, OUT_OF_ROOM = "the time ran out", "the claim is too large for the search"
DIED = "the solver's process died"
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # The order of a set must not vary from run to run.
    "OMP_NUM_THREADS": "1",  # Workers run side by side already.
    # glibc keeps freed memory, which Z3 would otherwise fetch again for every claim.
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
}
# Our folder goes first just long enough to load this package. Last, it hides no other module.
BOOTSTRAP = (
    "import sys; sys.path.insert(0, sys.argv[1]); import _noiseproof; "
    "sys.path.append(sys.path.pop(0)); from _noiseproof.serve import main; main(sys.argv[2:])"
)


class Outcome(NamedTuple):
    last: Any  # What the task yielded last, or None.
    mishap: str | None  # Why it did not finish.
    seconds: float

    @property
    def crash(self) -> str | None:
        """The mishap, unless the task only reached a limit."""
        return None if self.mishap in (OUT_OF_TIME, OUT_OF_ROOM) else self.mishap

    def after(self, earlier: Iterable["Outcome"]) -> "Outcome":
        """This outcome, which has crashed if one of the tasks that it builds on has."""
        crash = next(filter(None, (each.crash for each in (self, *earlier))), None)
        return self._replace(mishap=crash) if crash else self


class _Answer(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        """Import the package before its module, as any other thread does.

        Two threads that enter SymPy by different modules each get it half loaded.
        """
        import_module(module.partition(".")[0])
        return super().find_class(module, name)


class _Worker:
    def __init__(self, *modules: str) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", BOOTSTRAP, str(HOME), *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if sys.flags.dev_mode else subprocess.DEVNULL,
            env=os.environ | ENVIRONMENT,
        )
        self._alarm: threading.Timer | None = None
        self._overran = self._has_greeted = False

    def run(self, task: str, arguments: tuple[Any, ...], seconds: float) -> Outcome:
        assert self._process.stdin and self._process.stdout
        asked = started = time.monotonic()
        last, mishap = None, None
        try:
            self._kill_in(SECONDS_TO_START)
            send(self._process.stdin, (task, arguments))
            if not self._has_greeted:
                self._has_greeted = any(line.endswith(GREETING) for line in self._process.stdout)
            while True:
                kind, content = _Answer(BytesIO(pickle.load(self._process.stdout))).load()
                if kind == STARTED:
                    started = time.monotonic()
                    self._kill_in(max(GRACE * seconds - (started - asked), LEAST_GRACE * seconds))
                elif kind == RESULT:
                    last = content
                else:
                    mishap = {FAILED: content, TOO_LARGE: OUT_OF_ROOM}.get(kind)
                    break
        except (EOFError, OSError, pickle.UnpicklingError):
            mishap = OUT_OF_TIME if self._overran else DIED
        finally:
            self._stop_alarm()
        return Outcome(last, mishap, time.monotonic() - started)

    def _kill_in(self, seconds: float) -> None:
        self._stop_alarm()
        self._alarm = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self._overrun)
        self._alarm.daemon = True
        self._alarm.start()

    def _stop_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
            self._alarm.join()

    def _overrun(self) -> None:
        self._overran = True
        self.kill()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        """Only the thread that runs its tasks may close its pipes."""
        self.kill()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):  # What was never read cannot be flushed.
                assert pipe
                pipe.close()


class Workers:
    """As many workers as there are tasks at once. Leaving the ``with`` block ends them all."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, how_many: int, *, loading: Sequence[str]) -> None:
        """Start workers ahead of their first tasks, and have them import modules meanwhile."""
        with self._lock:
            self._idle += [_Worker(*loading) for _ in range(how_many)]

    def run(self, task: str, *arguments: Any, seconds: float) -> Outcome:
        """Run the generator function named ``module:function``, which should take ``seconds``."""
        worker = self._take()
        outcome = None
        try:
            outcome = worker.run(task, arguments, seconds)
            return outcome
        finally:
            self._give_back(worker, is_sound=outcome is not None and outcome.mishap is None)

    def _take(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise ValueError("this engine is closed; make a new one")
            while self._idle and not self._idle[-1].is_alive:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else _Worker()
            self._busy.add(worker)
            return worker

    def _give_back(self, worker: _Worker, is_sound: bool) -> None:
        with self._lock:
            self._busy.remove(worker)
            if is_sound and not self._closed:
                self._idle.append(worker)
            else:
                worker.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()
