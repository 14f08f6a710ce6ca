"""Running a route on records, without Kafka."""

import json
import time

import msgspec

from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.records import Batch
from tingfeng.worker.routes.route import Route

PRAISE = "非常满意，质量很好，强烈推荐"
BLAME = "太差了，非常失望，再也不买了"


def route_config(**settings):
    defaults = {"name": "r", "input": ["in"], "output": "out", "model": "starter:sentiment"}
    return msgspec.convert(defaults | settings, RouteConfig)


def as_value(record):
    """A string stands for a record with that text."""
    if isinstance(record, str):
        record = {"text": record}
    return json.dumps(record, ensure_ascii=False).encode() if isinstance(record, dict) else record


def batch_of(*records, offset=0, keys=None, headers=None, timestamp=None):
    size = len(records)
    return Batch(
        "in",
        [3] * size,
        range(offset, offset + size),
        [timestamp or int(time.time() * 1000)] * size,
        keys or [None] * size,
        list(map(as_value, records)),
        headers or [None] * size,
    )


class Published:
    def __init__(self, processed):
        self.outgoing = processed.outgoing

    def records(self, topic):
        """Key, value and headers."""
        found = [out for out in self.outgoing if out.topic == topic]
        return [record for out in found for record in zip(out.keys, out.values, out.headers, strict=True)]

    def stand_in(self, topic, row=0):
        return next(out for out in self.outgoing if out.topic == topic).stand_in(row)

    @property
    def results(self):
        return [value and json.loads(value.decode()) for _, value, _ in self.records("out")]

    @property
    def alerts(self):
        return [json.loads(value) for _, value, _ in self.records("alerts")]


class RunningRoute:
    """A route whose batches follow on from each other, and are all acknowledged."""

    def __init__(self, **settings):
        self.metrics = Metrics()
        self.route = Route(route_config(**settings), self.metrics)
        self._offset = 0

    def send(self, *records, **columns):
        processed = self.route.process(batch_of(*records, offset=self._offset, **columns))
        self._offset += len(records)
        processed.acknowledged()
        return Published(processed)

    def metric(self, name, **labels):
        return self.metrics.registry.get_sample_value(f"tingfeng_{name}", {"route": "r", **labels})


def rule(name="rule", **conditions):
    return {"name": name, "topic": "alerts", **conditions}
