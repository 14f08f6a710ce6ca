"""`tingfeng send`: put a file's rows on a route's input topic."""

from tingfeng.cli.options import Encoding, InputFile, RouteName, Sheet, TextColumn, Texts
from tingfeng.cli.run import ConfigPath
from tingfeng.cli.terminal import say
from tingfeng.errors import TingfengError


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
    from tingfeng.cli.command_input import CommandInput
    from tingfeng.files.batches import column
    from tingfeng.files.columns import Layout
    from tingfeng.worker.config.loading import load_config
    from tingfeng.worker.tools.input_records import input_keys, input_values
    from tingfeng.worker.topics import Topics

    settings = load_config(config)
    routes = settings.routes_named(route)
    if len({each.input[0] for each in routes}) > 1:
        raise TingfengError(f"Say which route with --route: {', '.join(each.name for each in routes)}.")
    target, topic, sent = routes[0], routes[0].input[0], 0
    stream = CommandInput(file, Layout(text_column, None, sheet, encoding), "Sending", text)
    with Topics(settings.kafka) as topics, topics.writer(topic) as write:
        try:
            for batch in stream:
                keys = input_keys(column(batch.records, target.id_field))
                write(keys, input_values(target, batch.records, batch.texts, batch.text_column, batch.places))
                sent += len(keys)
        finally:  # After a failure too, since sending the file again would repeat these.
            say(f"Sent {sent:,} to {topic}", stderr=True)
    stream.fail_if_rows_were_unreadable()
