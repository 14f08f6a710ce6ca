"""Ends a process whose delivery loop is stuck inside a client, where not even SIGTERM can reach it."""

import logging
import os
import sys
import threading
import time
import traceback

from tingfeng.worker.monitoring.health import Health

log = logging.getLogger("tingfeng.worker")

GRACE_LOOKS, LOOK_SECONDS = 30, 1.0


def exit_when_stuck(health: Health) -> None:
    """Watch the calling thread's loop. Exiting commits nothing, so it loses nothing."""
    threading.Thread(
        target=_watch, args=(health, threading.get_ident()), name="watchdog", daemon=True
    ).start()


def _watch(health: Health, loop_thread: int) -> None:
    # Looks are counted, not seconds, so that a process which was merely frozen gets time to go on.
    looks = 0
    while looks < GRACE_LOOKS:
        time.sleep(LOOK_SECONDS)
        looks = 0 if health.report().alive else looks + 1
    frames = traceback.extract_stack(sys._current_frames()[loop_thread], limit=4)
    calls = " > ".join(frame.name for frame in frames)
    log.error("the delivery loop is stuck in %s. Exiting without a commit; start the worker again", calls)
    os._exit(1)
