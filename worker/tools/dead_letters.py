"""A route's dead letters that no replay has dealt with yet."""

from collections.abc import Iterator
from dataclasses import dataclass

from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.delivery.progress import read_progress
from tingfeng.worker.records import Batch
from tingfeng.worker.routes.publish.dead_letters import DeadLetter
from tingfeng.worker.topics import OffsetRanges, Topics


@dataclass(slots=True)
class Cause:
    """The dead letters of one route that have one reason, with the latest of them as an example."""

    route: str
    reason: str
    count: int
    source: str
    message: str


def replay_group(group: str, route: RouteConfig) -> str:
    """The consumer group whose offsets in the dead-letter topic say how far replays have come."""
    return f"{group}.replay.{route.name}"


def waiting_spans(topics: Topics, group: str, route: RouteConfig) -> OffsetRanges:
    spans = topics.spans(route.dead_letter_topic)
    replayed = read_progress(topics.cluster, replay_group(group, route), spans).offsets
    return {each: range(max(span.start, replayed.get(each, 0)), span.stop) for each, span in spans.items()}


def letters_in(batch: Batch, route: RouteConfig) -> dict[int, DeadLetter]:
    """By row. Routes may share a dead-letter topic, so those of others are left out."""
    letters = enumerate(map(DeadLetter.from_headers, batch.headers))
    return {row: letter for row, letter in letters if letter and letter.route == route.name}


def waiting_letters(topics: Topics, group: str, route: RouteConfig) -> Iterator[DeadLetter]:
    for batch in topics.read(waiting_spans(topics, group, route)):
        yield from letters_in(batch, route).values()


def causes(topics: Topics, group: str, route: RouteConfig) -> list[Cause]:
    """The commonest first."""
    counts: dict[str, int] = {}
    latest: dict[str, DeadLetter] = {}
    for letter in waiting_letters(topics, group, route):
        counts[letter.reason] = counts.get(letter.reason, 0) + 1
        if letter.timestamp >= latest.get(letter.reason, letter).timestamp:
            latest[letter.reason] = letter
    found = [
        Cause(route.name, reason, counts[reason], each.source, each.message)
        for reason, each in latest.items()
    ]
    return sorted(found, key=lambda cause: -cause.count)
