"""What both clients are given alike."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from typing import Any, TypeVar

from tingfeng.errors import TingfengError
from tingfeng.worker.faults import PassingFault

T = TypeVar("T")

log = logging.getLogger("tingfeng.kafka")

SESSION_TIMEOUT_MS = 15_000
HEARTBEAT_MS = 1_000
METADATA_AGE_MS = 5_000  # How soon a new topic or partition is noticed.
RECONNECT_MS = 1_000
FETCH_BYTES = 2 << 20
CLOSE_SECONDS = 5

_SET_ELSEWHERE = {
    "bootstrap.servers": "kafka.bootstrap_servers",
    "group.id": "kafka.group",
    "transactional.id": "kafka.delivery",
}


def refuse_unsafe(options: Mapping[str, Any], fixed: Mapping[str, Collection[str]]) -> None:
    """Raise for an option that the delivery promise rests on, unless its value is among the `fixed`."""
    for key, value in options.items():
        name = key.removeprefix("topic.")
        if other_key := _SET_ELSEWHERE.get(name.replace("_", ".")):
            raise TingfengError(f"`kafka.options` may not set {key!r}; use `{other_key}`")
        if name in fixed and str(value).lower() not in fixed[name]:
            raise TingfengError(
                f"`kafka.options` may not change {key!r}: the delivery promise depends on it. Remove that key"
            )


def within(seconds: float, action: str, call: Callable[[], T]) -> T:
    """Put a time limit on a library call that has none. A late call is left behind on its own thread."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, name=action, daemon=True)
    thread.start()
    thread.join(seconds)
    if not outcome.done():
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


def commit_failed(cause: object) -> None:
    log.warning("a commit failed, so some records may be labelled again after a restart: %s", cause)
