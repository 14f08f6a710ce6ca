"""Find, before a deploy, what would stop a config from working. Commits nothing and creates nothing."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from tingfeng.errors import TingfengError
from tingfeng.worker.clients.producers import require_transactions
from tingfeng.worker.config.kafka import KafkaConfig
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.config.settings import Config
from tingfeng.worker.delivery.group import Group
from tingfeng.worker.delivery.progress import read_progress
from tingfeng.worker.routes.decode.reader import Reader
from tingfeng.worker.routes.serving_model import load_for
from tingfeng.worker.topics import Topics

RECENT_RECORDS = 100
"""How many of each partition's last records are tried."""


class Finding(NamedTuple):
    verdict: Literal["ok", "warning", "failed"]
    subject: str
    detail: str


def check(config: Config) -> Iterator[Finding]:
    """Goes on after a failure wherever it can, so that one run shows every problem."""
    yield _attempt("routes", _check_flow, config)
    for route in config.routes:
        yield _attempt(f"model of {route.name}", _check_model, route)
    try:
        topics = Topics(config.kafka)
    except TingfengError as error:
        yield Finding("failed", "cluster", str(error))
        return
    with topics:
        kafka = config.kafka
        yield Finding(
            "ok", "cluster", f"{kafka.bootstrap_servers}, {kafka.security_protocol}, {kafka.client}"
        )
        if kafka.delivery == "exactly-once":
            yield _attempt("exactly-once", _check_delivery, kafka, topics)
        usable = []
        for topic in dict.fromkeys([*config.inputs, *config.outputs]):
            yield (finding := _attempt(f"topic {topic}", _check_topic, topics, topic))
            if finding.verdict == "ok" and topic in config.inputs:
                usable.append(topic)
        if usable:
            yield from _review_group(config, topics, usable)
        for route in config.routes:
            for topic in filter(usable.__contains__, route.input):
                yield _attempt(f"records of {topic} for {route.name}", _check_records, topics, route, topic)


class _Doubt(Exception):
    """Worth a look, but no reason to stop a deploy."""


def _attempt(subject: str, test: Callable[..., str], *arguments: object) -> Finding:
    try:
        return Finding("ok", subject, test(*arguments))
    except _Doubt as doubt:
        return Finding("warning", subject, str(doubt))
    except TingfengError as error:
        return Finding("failed", subject, str(error))


def _check_flow(config: Config) -> str:
    config.refuse_feedback()
    return ", ".join(route.name for route in config.routes)


def _check_model(route: RouteConfig) -> str:
    model = load_for(route)
    return f"{model.name}, {len(model.labels)} labels"


def _check_topic(topics: Topics, topic: str) -> str:
    partitions = topics.cluster.partitions(topic)
    if not partitions:
        raise TingfengError("does not exist; create it with `tingfeng topics`, or correct its name")
    if leaderless := [str(partition) for partition, has_leader in partitions.items() if not has_leader]:
        raise TingfengError(f"no broker leads {', '.join(leaderless)}")
    return f"{len(partitions)} partitions"


def _check_delivery(kafka: KafkaConfig, topics: Topics) -> str:
    require_transactions(kafka, topics.cluster)
    return "the brokers fence a dropped worker's transactions"


def _check_group(topics: Topics, group: str, inputs: list[str]) -> str:
    spans = {partition: span for topic in inputs for partition, span in topics.spans(topic).items()}
    progress = read_progress(topics.cluster, group, spans)
    committed = progress.offsets
    if aged_out := sum(max(0, spans[each].start - offset) for each, offset in committed.items()):
        raise _Doubt(f"{aged_out:,} offsets aged out of retention before the group read them")
    lag = sum(max(0, span.stop - committed.get(each, span.start)) for each, span in spans.items())
    if committed or progress.void:
        return f"{lag:,} records behind"
    return f"new; it starts at the earliest of {lag:,} records"


def _review_group(config: Config, topics: Topics, usable: list[str]) -> list[Finding]:
    subject = f"group {config.kafka.group}"
    try:
        warnings = Group(config, topics.cluster).review()
    except TingfengError as error:
        return [Finding("failed", subject, str(error))]
    progress = _attempt(subject, _check_group, topics, config.kafka.group, usable)
    return [progress, *(Finding("warning", subject, warning) for warning in warnings)]


def _check_records(topics: Topics, route: RouteConfig, topic: str) -> str:
    reader, total, problems = Reader(route), 0, Counter[str]()
    for batch in topics.read(topics.spans(topic, last=RECENT_RECORDS)):
        total += sum(value is not None for value in batch.values)
        problems.update(bad.message for bad in reader.read(batch).bad.values())
    if not total:
        raise _Doubt("there are none yet to try the route on")
    if not problems:
        return f"the last {total:,} can be read"
    summary = (
        f"{problems.total():,} of the last {total:,} would be dead letters. {problems.most_common(1)[0][0]}"
    )
    raise TingfengError(summary) if 2 * problems.total() > total else _Doubt(summary)
