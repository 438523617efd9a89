"""Sees to it that a lemma is proved once, however many claims and threads use it."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future

from _noiseproof.workers import Outcome

MOST_KEPT = 1_000


class Outcomes:
    """Those of the claims that an engine has checked of late, or is checking."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: dict[Hashable, Future[Outcome]] = {}
        self._unasked: set[Hashable] = set()  # So far, these were wanted only as lemmas.

    def of_a_lemma(self, key: Hashable, run: Callable[[], Outcome]) -> Outcome:
        with self._lock:
            earlier = self._kept.get(key)
            if earlier is None:
                self._unasked.add(key)
                pending = self._pending(key)
        return earlier.result() if earlier else self._fulfil(key, pending, run)

    def of_a_claim(self, key: Hashable, run: Callable[[], Outcome], *, anew: bool) -> Outcome:
        """It is worked out, unless it just has been for the sake of another claim."""
        with self._lock:
            earlier = self._kept.get(key) if key in self._unasked and not anew else None
            self._unasked.discard(key)
            if earlier is None:
                pending = self._pending(key)
        return earlier.result() if earlier else self._fulfil(key, pending, run)

    def _pending(self, key: Hashable) -> Future[Outcome]:
        if len(self._kept) >= MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        self._kept[key] = Future()
        return self._kept[key]

    def _fulfil(
        self, key: Hashable, pending: Future[Outcome], run: Callable[[], Outcome]
    ) -> Outcome:
        try:
            pending.set_result(run())
        except BaseException as error:  # Whoever waits for it must not wait for ever.
            with self._lock:
                self._kept.pop(key, None)
            pending.set_exception(error)
        return pending.result()
