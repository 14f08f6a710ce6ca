"""Whether the worker is alive and ready, and when it should give up."""

import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tingfeng.errors import TingfengError
from tingfeng.worker.config.settings import HealthConfig

GRACE_LOOKS, LOOK_SECONDS = 300, 0.1


@dataclass(frozen=True, slots=True)
class Trouble:
    """Something that has been wrong since `since`, in the words of its latest sign."""

    message: str
    since: float

    @staticmethod
    def continuing(earlier: "Trouble | None", message: str) -> "Trouble":
        return Trouble(message, earlier.since if earlier else time.monotonic())


@dataclass(frozen=True, slots=True)
class Survey:
    """What the monitor last found."""

    joined: bool = False
    lag: dict[str, int] = field(default_factory=dict)
    problems: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Report:
    state: str
    """`starting`, `idle`, `working`, `degraded` or `stuck`."""
    alive: bool
    ready: bool
    problems: list[str]
    lag: dict[str, int]


class Health:
    """The loop and the monitor replace its fields whole, so any thread may read it."""

    def __init__(self, config: HealthConfig) -> None:
        self._config = config
        self._beat_at = time.monotonic()
        self._allowed_silence = config.stall_seconds
        self._loop_thread = 0
        self._stuck_looks = 0
        self.caught_up_seconds = 0.0
        """A clock that runs only while the consumer has less to give than is asked of it."""
        self.survey = Survey()
        self.outage: Trouble | None = None
        """The cluster does not answer."""
        self.fault: Trouble | None = None
        """A session failed, and no later one has got past it."""
        self.paused: dict[str, str] = {}
        """Why, by topic."""

    def beat(self) -> None:
        """Called as the loop turns. Raises once the cluster has been away for too long."""
        self._beat_at, self._loop_thread = time.monotonic(), threading.get_ident()
        self._give_up_on(self.outage)

    @contextmanager
    def awaiting(self, seconds: float) -> Iterator[None]:
        """A loop that waits for the broker is not stuck until its own time limit has passed."""
        self._allowed_silence = max(seconds, self._config.stall_seconds)
        try:
            yield
        finally:
            self._beat_at, self._allowed_silence = time.monotonic(), self._config.stall_seconds

    def look_at_the_loop(self) -> None:
        """Call every `LOOK_SECONDS`, from another thread. Raises once the loop has been stuck for long.

        Looks are counted, not seconds, so that a process which was merely frozen gets time to go on.
        """
        self._stuck_looks = 0 if self.report().alive else self._stuck_looks + 1
        if self._stuck_looks >= GRACE_LOOKS:
            frames = traceback.extract_stack(sys._current_frames().get(self._loop_thread), limit=4)
            calls = " > ".join(frame.name for frame in frames)
            raise TingfengError(
                f"the delivery loop is stuck in {calls}. Exiting without a commit; start the worker again"
            )

    def note_fault(self, message: str) -> None:
        """Raises once faults have gone on for too long."""
        self.fault = Trouble.continuing(self.fault, message)
        self._give_up_on(self.fault)
        self.beat()

    def _give_up_on(self, trouble: Trouble | None) -> None:
        if trouble and (seconds := time.monotonic() - trouble.since) > self._config.give_up_seconds:
            raise TingfengError(f"giving up after {seconds:.0f} s: {trouble.message}")

    def report(self) -> Report:
        survey, silence = self.survey, time.monotonic() - self._beat_at
        alive = silence < self._allowed_silence
        problems = [trouble.message for trouble in (self.outage, self.fault) if trouble]
        problems += [*self.paused.copy().values(), *survey.problems]
        if not alive:
            state = "stuck"
            problems.append(f"the delivery loop has not turned for {silence:.0f} s")
        elif problems:
            state = "degraded"
        elif not survey.joined:
            state = "starting"
        else:
            state = "working" if any(survey.lag.values()) else "idle"
        return Report(state, alive, state in ("idle", "working"), problems, survey.lag)
