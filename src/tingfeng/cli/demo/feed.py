"""The latest results and their alerts, as read back from Kafka."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from tingfeng.cli.demo.traffic import MAX_CHARS, SAMPLE_PREFIX, TYPED_PREFIX
from tingfeng.models.results import Result
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.records import Batch
from tingfeng.worker.routes.alerts.rules import Alert
from tingfeng.worker.routes.alerts.words import WordSets
from tingfeng.worker.routes.route import Route
from tingfeng.worker.tools.published import results_in

KEPT = 100
TYPED_KEPT = 4


class Trigger(msgspec.Struct):
    """Why a rule fired. Without words, it was for the label."""

    words: list[str]
    spans: list[tuple[int, int]]
    """Where the text has them, in code points."""
    denied: bool


class Entry(msgspec.Struct):
    id: str
    route: str
    source: str
    text: str
    result: Result
    mentions: list[str]
    own: bool
    """Typed into the page, or sent by the user's producer."""
    alerts: dict[str, Trigger] = {}
    """By rule."""


class _Tags(msgspec.Struct):
    id: object
    route: str
    mentions: list[str] = []


class Feed:
    """What it holds is replaced whole, so any thread may read it."""

    def __init__(self, routes: Sequence[Route]) -> None:
        self._configs = [route.config for route in routes]
        self._alert_topics = {rule.topic for config in self._configs for rule in config.alerts}
        self._words = {
            (route.config.name, rule.name): WordSets([rule], route.model)
            for route in routes
            for rule in route.config.alerts
        }
        self._alerts: deque[Alert] = deque(maxlen=KEPT)
        self.topics = [*(config.output for config in self._configs), *sorted(self._alert_topics)]
        self.entries: list[Entry] = []
        self.typed: list[Entry] = []
        """From the page's box. They stay however many other messages pass."""

    def take(self, batch: Batch) -> Sequence[Entry | Alert]:
        """Keep what is in a batch from one of `topics`, and return it."""
        arrivals: Sequence[Entry | Alert]
        if batch.topic in self._alert_topics:
            arrivals = alerts = _alerts_in(batch)
            self._alerts.extend(alerts)
        else:
            arrivals = entries = _entries_in(batch, self._configs)
            typed = [entry for entry in entries if entry.id.startswith(TYPED_PREFIX)]
            self.entries, self.typed = [*self.entries, *entries][-KEPT:], [*self.typed, *typed][-TYPED_KEPT:]
        self._attach_alerts()
        return arrivals

    def _attach_alerts(self) -> None:
        """An alert can come before its result or after it."""
        by_source = {entry.source: entry for entry in (*self.typed, *self.entries)}
        for alert in self._alerts:
            if (entry := by_source.get(alert.source)) and alert.rule not in entry.alerts:
                trigger = Trigger(alert.words, self._spans(alert, entry.text), alert.denied)
                entry.alerts = entry.alerts | {alert.rule: trigger}

    def _spans(self, alert: Alert, text: str) -> list[tuple[int, int]]:
        if not (words := self._words.get((alert.route, alert.rule))):
            return []
        (hits,) = words.find([text])
        return [(hit.start, hit.end) for hit in hits if hit.word in alert.words]


def _entries_in(batch: Batch, routes: Sequence[RouteConfig]) -> list[Entry]:
    entries = []
    for value, result, source, text in results_in(batch, routes):
        with suppress(msgspec.DecodeError):  # Anyone can write to these topics.
            tags = msgspec.json.decode(value, type=_Tags)
            name, text = str(tags.id), text[:MAX_CHARS] + "…" * (len(text) > MAX_CHARS)
            own = not name.startswith(SAMPLE_PREFIX)
            entries.append(Entry(name, tags.route, source, text, result, tags.mentions, own))
    return entries


def _alerts_in(batch: Batch) -> list[Alert]:
    alerts = []
    for value in filter(None, batch.values):
        with suppress(ValueError, RecursionError):
            alerts.append(msgspec.json.decode(value, type=Alert))
    return alerts
