"""`tingfeng send`: put a file's rows on a route's input topic."""

from typing import TYPE_CHECKING, Any

from tingfeng.cli.options import Encoding, InputFile, RouteName, Sheet, TextColumn, Texts
from tingfeng.cli.run import ConfigPath
from tingfeng.cli.terminal import say
from tingfeng.errors import TingfengError

if TYPE_CHECKING:
    from tingfeng.files.reader import Batch
    from tingfeng.worker.config.routes import RouteConfig


def send(
    config: ConfigPath,
    file: InputFile = None,
    text: Texts = None,
    route: RouteName = None,
    text_column: TextColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Put a file's rows on a route's input topic, in the form that the route reads."""
    from tingfeng.cli.stream import Stream
    from tingfeng.files.columns import Layout
    from tingfeng.files.reader import column
    from tingfeng.worker.config.loading import load_config
    from tingfeng.worker.topics import Topics

    settings = load_config(config)
    routes = settings.routes_named(route)
    if len({each.input[0] for each in routes}) > 1:
        raise TingfengError(f"Say which route with --route: {', '.join(each.name for each in routes)}.")
    target, topic, sent = routes[0], routes[0].input[0], 0
    stream = Stream(file, Layout(text_column, None, sheet, encoding), "Sending", text)
    with Topics(settings.kafka) as topics, topics.writer(topic) as write:
        try:
            for batch in stream:
                # With its id as the key, the turns of one call stay in order.
                ids = column(batch.records, target.id_field)
                write(
                    [None if id_ in (None, "") else str(id_).encode() for id_ in ids], _values(batch, target)
                )
                sent += len(ids)
        finally:  # After a failure too, since sending the file again would repeat these.
            say(f"Sent {sent:,} to {topic}", stderr=True)
    stream.fail_if_rows_were_unreadable()


def _values(batch: "Batch", route: "RouteConfig") -> list[bytes]:
    import msgspec

    values = [text or "" for text in batch.texts]
    if route.format == "json":
        for row, record in enumerate(batch.records):
            given = record.pop(batch.text_column, None)
            _put(record, route.text_field.split("."), given if isinstance(given, list) else batch.texts[row])
            values[row] = msgspec.json.encode(record).decode()
    try:
        return [value.encode(route.encoding) for value in values]
    except UnicodeEncodeError as error:
        raise TingfengError(
            f"Row {batch.places[values.index(error.object)]} has a character that the route's encoding, "
            f"{route.encoding}, lacks. Remove it, or use gb18030, which has them all."
        ) from None


def _put(record: dict[str, Any], path: list[str], value: object) -> None:
    for key in path[:-1]:
        if not isinstance(record.get(key), dict):
            record[key] = {}
        record = record[key]
    record[path[-1]] = value
