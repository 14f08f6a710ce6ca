"""The latest results and alerts, as read back from Kafka."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec

from tingfeng.cli.demo.traffic import SAMPLE_PREFIX
from tingfeng.cli.published import results_in
from tingfeng.models.results import Result
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.records import Batch
from tingfeng.worker.routes.alerts.rules import Alert

KEPT = 100
SHOWN_CHARS = 500


class Message(msgspec.Struct):
    id: str
    route: str
    source: str
    text: str
    result: Result
    mentions: list[str]
    own: bool
    """Typed into the page, or sent by the user's producer."""


class _Tags(msgspec.Struct):
    id: object
    route: str
    mentions: list[str] = []


class Stream:
    """Its lists are replaced whole, so any thread may read them."""

    def __init__(self, routes: Sequence[RouteConfig]) -> None:
        self._routes = routes
        self._alert_topics = {alert.topic for route in routes for alert in route.alerts}
        self.topics = [*(route.output for route in routes), *sorted(self._alert_topics)]
        self.messages: list[Message] = []
        self.alerts: list[Alert] = []

    def take(self, batch: Batch) -> Sequence[Message | Alert]:
        """Keep what is in a batch from one of `topics`, and return it."""
        if batch.topic in self._alert_topics:
            alerts = _alerts_in(batch)
            self.alerts = [*self.alerts, *alerts][-KEPT:]
            return alerts
        messages = _messages_in(batch, self._routes)
        self.messages = [*self.messages, *messages][-KEPT:]
        return messages

    def rules_by_source(self) -> dict[str, list[str]]:
        rules: dict[str, list[str]] = {}
        for alert in self.alerts:
            rules.setdefault(alert.source, []).append(alert.rule)
        return rules


def _messages_in(batch: Batch, routes: Sequence[RouteConfig]) -> list[Message]:
    messages = []
    for value, result, source, text in results_in(batch, routes):
        with suppress(msgspec.DecodeError):  # Anyone can write to these topics.
            tags = msgspec.json.decode(value, type=_Tags)
            name, text = str(tags.id), text[:SHOWN_CHARS] + "…" * (len(text) > SHOWN_CHARS)
            own = not name.startswith(SAMPLE_PREFIX)
            messages.append(Message(name, tags.route, source, text, result, tags.mentions, own))
    return messages


def _alerts_in(batch: Batch) -> list[Alert]:
    alerts = []
    for value in filter(None, batch.values):
        with suppress(ValueError, RecursionError):
            alerts.append(msgspec.json.decode(value, type=Alert))
    return alerts
