"""Time limits for calls into a client."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from tingfeng.worker.faults import PassingFault

T = TypeVar("T")

log = logging.getLogger(__name__)

CLOSE_SECONDS = 5

_running: set[Future[Any]] = set()


def in_background(action: str, call: Callable[[], T]) -> Future[T]:
    """On a thread of its own, which does not keep the process alive."""
    outcome: Future[T] = Future()
    _running.add(outcome)
    outcome.add_done_callback(_running.discard)

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name=action, daemon=True).start()
    return outcome


def any_left_behind() -> bool:
    """Whether a call is still inside a library, where it could hold up or crash the interpreter's exit."""
    return not all(outcome.done() for outcome in _running.copy())


def within(seconds: float, action: str, call: Callable[[], T]) -> T:
    """Put a time limit on a library call that has none. A late call is left behind on its own thread."""
    return awaited(seconds, action, in_background(action, call))


def awaited(seconds: float, action: str, outcome: Future[T]) -> T:
    if wait([outcome], seconds).not_done:
        raise PassingFault(f"could not {action} within {seconds:g} s")
    return outcome.result()


def persistently(seconds: float, ask: Callable[[float], T]) -> T:
    """Ask until it works, as while a leader or a coordinator moves. `ask` takes a timeout, which grows."""
    deadline, timeout = time.monotonic() + seconds, 1.0
    while True:
        try:
            return ask(min(timeout, max(deadline - time.monotonic(), 0.1)))
        except PassingFault:
            if time.monotonic() >= deadline:
                raise
        timeout *= 2
        time.sleep(0.2)


def tidy_up(action: str, call: Callable[[], object]) -> None:
    """Try a last courtesy to the broker, which reaches the same end by itself after a timeout."""
    try:
        within(CLOSE_SECONDS, action, call)
    except Exception as error:
        log.debug("could not %s: %s", action, error)
