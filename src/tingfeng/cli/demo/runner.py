"""The demo from start to end."""

import math
import signal
import time
from collections.abc import Callable
from contextlib import ExitStack
from threading import Event

from tingfeng.cli.demo.feed import Entry, Feed
from tingfeng.cli.demo.services import demo_worker, running
from tingfeng.cli.demo.traffic import Traffic
from tingfeng.cli.demo.views import view_for
from tingfeng.cli.demo.web import add_panel
from tingfeng.errors import TingfengError
from tingfeng.worker.topics import Topics
from tingfeng.worker.worker import Worker

START_SECONDS = 60


def run_demo(seconds: int | None) -> None:
    """Send samples for so long, or until a signal if None. Raise `TingfengError` if a result is missing."""
    with ExitStack() as stack:
        worker = stack.enter_context(demo_worker())
        interrupted = _interruption()
        config = worker.config
        topics = stack.enter_context(Topics(config.kafka))
        traffic = Traffic({topic: stack.enter_context(topics.writer(topic)) for topic in config.inputs})
        feed = Feed(worker.routes)
        add_panel(worker.http, feed, traffic)
        check_worker = stack.enter_context(running(worker))
        _wait_until_ready(worker, check_worker, interrupted)

        ends_at = time.monotonic() + (seconds or math.inf)
        view = stack.enter_context(view_for(worker, feed, ends_at))
        traffic.send_due()  # However slow the machine, something is sent before the time is up.
        for batch in topics.follow(feed.topics, last=None):
            check_worker()
            arrivals = feed.take(batch) if batch else ()
            for arrival in arrivals:
                if isinstance(arrival, Entry):
                    traffic.answered(arrival.id)
            view.update(arrivals)
            time_is_up = time.monotonic() >= ends_at
            if interrupted.is_set() or (traffic.all_answered() and time_is_up):
                break
            if not time_is_up:
                traffic.send_due()
        view.finish()


def _interruption() -> Event:
    """Set by Ctrl-C or SIGTERM. An exception would not be safe inside the Kafka client."""
    interrupted = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: interrupted.set())
    return interrupted


def _wait_until_ready(worker: Worker, check_worker: Callable[[], None], interrupted: Event) -> None:
    """Samples that waited for the worker to join its group would count that wait as latency."""
    deadline = time.monotonic() + START_SECONDS
    while not (report := worker.health.report()).ready and not interrupted.is_set():
        check_worker()
        if time.monotonic() > deadline:
            cause = "; ".join(report.problems) or "it has not joined its group"
            raise TingfengError(f"the worker is not ready after {START_SECONDS} s: {cause}")
        time.sleep(0.1)
