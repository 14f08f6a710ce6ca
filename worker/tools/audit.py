"""Show that each input offset is in a route's output or its dead letters, once."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tingfeng.errors import TingfengError
from tingfeng.worker.clients.interface import Partition
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.config.settings import Config
from tingfeng.worker.delivery.progress import read_progress
from tingfeng.worker.routes.publish.results import Origin, origin
from tingfeng.worker.tools.dead_letters import waiting_letters
from tingfeng.worker.tools.offset_census import OffsetCensus
from tingfeng.worker.topics import OffsetRanges, Topics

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
        committed = read_progress(topics.cluster, config.kafka.group, asked).offsets
        spans = {each: span[: max(0, committed.get(each, 0) - span.start)] for each, span in asked.items()}

        census = OffsetCensus(Path(folder))
        current = _Inputs(topics.cluster.topic_ids(inputs), _count_inputs(topics, spans, census))
        for kind, origins in (
            ("result", _results(topics, routes)),
            ("dead", _letters(topics, config, routes)),
        ):
            for found in origins:
                partition, _, offset = found.source.rpartition("/")
                if offset.isdecimal() and len(offset) < 19 and current.holds(found):
                    census.add((kind, found.route, partition), int(offset))
        return [
            _account(census, route.name, partition, span, len(asked[partition]) - len(span))
            for route in routes
            for partition, span in spans.items()
            if partition.topic in route.input
        ]


def _asked_spans(
    topics: Topics, inputs: list[str], since_ms: int | None, first: int, last: int | None
) -> OffsetRanges:
    spans: OffsetRanges = {}
    for topic in inputs:
        if not (available := topics.spans(topic)):
            raise TingfengError(f"topic {topic!r} does not exist, so there is nothing to audit")
        since = {} if since_ms is None else topics.cluster.offsets(available, since_ms)
        for partition, span in available.items():
            stop = span.stop if last is None else min(span.stop, last + 1)
            start = stop if since.get(partition) == -1 else max(span.start, first, since.get(partition, 0))
            spans[partition] = range(min(start, stop), stop)
    return spans


def _count_inputs(topics: Topics, spans: OffsetRanges, census: OffsetCensus) -> dict[str, int]:
    """Return each topic's earliest timestamp. Transactions and compaction leave offsets without a record."""
    earliest: dict[str, int] = {}
    for batch in topics.read(spans):
        earliest[batch.topic] = min(*batch.timestamps, earliest.get(batch.topic, batch.timestamps[0]))
        for number, offset in zip(batch.partitions, batch.offsets, strict=True):
            census.add((batch.topic, number), offset)
    return earliest


class _Inputs(NamedTuple):
    """The input topics as they are now. An output may also hold results for earlier ones of their names."""

    ids: dict[str, str]
    earliest: dict[str, int]

    def holds(self, found: Origin) -> bool:
        topic = found.source.partition("/")[0]
        if found.topic_id and self.ids.get(topic):
            return found.topic_id == self.ids[topic]
        return found.timestamp is None or found.timestamp >= self.earliest.get(topic, found.timestamp)


def _results(topics: Topics, routes: Sequence[RouteConfig]) -> Iterator[Origin]:
    for topic in sorted({route.output for route in routes}):
        writers = {route.name for route in routes if route.output == topic}
        for batch in topics.read(topics.spans(topic)):
            origins = map(origin, batch.values, batch.headers)
            yield from (found for found in origins if found and found.route in writers)


def _letters(topics: Topics, config: Config, routes: Sequence[RouteConfig]) -> Iterator[Origin]:
    for route in routes:
        for letter in waiting_letters(topics, config.kafka.group, route):
            yield Origin(route.name, letter.source, letter.topic_id or "", letter.timestamp)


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
