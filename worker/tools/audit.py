"""Show that each input offset is in a route's output or its dead letters, once."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tingfeng.errors import TingfengError
from tingfeng.worker.clients.interface import Partition
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.config.settings import Config
from tingfeng.worker.routes.publish.results import origin
from tingfeng.worker.tools.dead_letters import waiting_letters
from tingfeng.worker.tools.offset_census import OffsetCensus
from tingfeng.worker.topics import Spans, Topics

LISTED_RUNS = 20


@dataclass(slots=True)
class OffsetRuns:
    """A set of offsets: how many, and the first few runs of them as [first, last]."""

    count: int = 0
    runs: list[list[int]] = field(default_factory=list)

    def add(self, offsets: NDArray[np.intp]) -> None:
        """`offsets` ascend, and follow all that were added before."""
        self.count += len(offsets)
        firsts = offsets[np.diff(offsets, prepend=-2) > 1][: LISTED_RUNS + 1]
        lasts = offsets[np.diff(offsets, append=-1) != 1][: LISTED_RUNS + 1]
        for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
            if self.runs and self.runs[-1][1] == first - 1:
                self.runs[-1][1] = last
            elif len(self.runs) < LISTED_RUNS:
                self.runs.append([first, last])


@dataclass(slots=True)
class Account:
    """What became of one partition's records on one route, in the offsets `range(start, stop)`."""

    route: str
    topic: str
    partition: int
    start: int
    stop: int
    pending: int
    """Offsets in the range asked for that the group has not yet committed. They are not audited."""
    records: int = 0
    results: int = 0
    dead_letters: int = 0
    missing: OffsetRuns = field(default_factory=OffsetRuns)
    duplicated: OffsetRuns = field(default_factory=OffsetRuns)


def audit(
    config: Config,
    routes: Sequence[RouteConfig],
    *,
    since_ms: int | None = None,
    first: int = 0,
    last: int | None = None,
) -> list[Account]:
    inputs = sorted({topic for route in routes for topic in route.input})
    with Topics(config.kafka) as topics, tempfile.TemporaryDirectory(prefix="tingfeng-audit-") as folder:
        asked = _asked_spans(topics, inputs, since_ms, first, last)
        # Taken before the outputs are read, so that a worker can go on running meanwhile.
        committed = topics.cluster.committed(config.kafka.group, asked)
        spans = {each: span[: max(0, committed.get(each, 0) - span.start)] for each, span in asked.items()}

        census = OffsetCensus(Path(folder))
        _count_inputs(topics, spans, census)
        _count_results(topics, routes, census)
        for route in routes:
            for letter in waiting_letters(topics, config.kafka.group, route):
                census.add(("dead", route.name, f"{letter.topic}/{letter.partition}"), letter.offset)
        return [
            _account(census, route.name, partition, span, len(asked[partition]) - len(span))
            for route in routes
            for partition, span in spans.items()
            if partition.topic in route.input
        ]


def _asked_spans(
    topics: Topics, inputs: list[str], since_ms: int | None, first: int, last: int | None
) -> Spans:
    spans: Spans = {}
    for topic in inputs:
        if not (available := topics.spans(topic)):
            raise TingfengError(f"topic {topic!r} does not exist, so there is nothing to audit")
        since = {} if since_ms is None else topics.cluster.offsets(available, since_ms)
        for partition, span in available.items():
            stop = span.stop if last is None else min(span.stop, last + 1)
            start = stop if since.get(partition) == -1 else max(span.start, first, since.get(partition, 0))
            spans[partition] = range(min(start, stop), stop)
    return spans


def _count_inputs(topics: Topics, spans: Spans, census: OffsetCensus) -> None:
    """Not every offset holds a record: transactions and compaction leave holes."""
    for batch in topics.read(spans):
        for number, offset in zip(batch.partitions, batch.offsets, strict=True):
            census.add((batch.topic, number), offset)


def _count_results(topics: Topics, routes: Sequence[RouteConfig], census: OffsetCensus) -> None:
    for topic in sorted({route.output for route in routes}):
        writers = {route.name for route in routes if route.output == topic}
        for route, source in _origins(topics, topic):
            partition, _, offset = source.rpartition("/")
            if route in writers and offset.isdecimal() and len(offset) < 19:
                census.add(("result", route, partition), int(offset))


def _origins(topics: Topics, topic: str) -> Iterator[tuple[str, str]]:
    for batch in topics.read(topics.spans(topic)):
        yield from filter(None, map(origin, batch.values, batch.headers))


def _account(census: OffsetCensus, route: str, partition: Partition, span: range, pending: int) -> Account:
    account = Account(route, *partition, span.start, span.stop, pending)
    series = (partition, ("result", route, str(partition)), ("dead", route, str(partition)))
    for (base, inputs), (_, results), (_, dead) in zip(
        *(census.counts(each, span) for each in series), strict=True
    ):
        account.records += int(inputs.sum())
        account.results += int(results.sum())
        account.dead_letters += int(dead.sum())
        account.missing.add(base + np.flatnonzero(inputs > results + dead))
        account.duplicated.add(base + np.flatnonzero(results + dead > 1))
    return account
