"""`tingfeng tail`: watch a route's results."""

import sys
from contextlib import suppress
from itertools import islice
from typing import Annotated

import typer

from tingfeng.cli.options import RouteName
from tingfeng.cli.run import ConfigPath
from tingfeng.cli.terminal import say, until_the_reader_leaves


def tail(
    config: ConfigPath,
    route: RouteName = None,
    last: Annotated[int, typer.Option(min=0, help="Begin this many results back in each partition.")] = 10,
    count: Annotated[
        int | None, typer.Option(min=1, help="Stop after this many. Otherwise Ctrl-C stops.")
    ] = None,
) -> None:
    """Show results as they arrive: a table on a terminal, and JSON Lines otherwise."""
    from tingfeng.cli.result_lines import ResultLines
    from tingfeng.worker.config.loading import load_config
    from tingfeng.worker.tools.published import results_in
    from tingfeng.worker.topics import Topics

    settings = load_config(config)
    routes = settings.routes_named(route)
    outputs = sorted({each.output for each in routes})
    with suppress(KeyboardInterrupt), until_the_reader_leaves(), Topics(settings.kafka) as topics:
        say(f"Following {', '.join(outputs)}", "dim", stderr=True)
        table = ResultLines() if sys.stdout.isatty() else None
        shown = 0
        for batch in filter(None, topics.follow(outputs, last=last)):
            found = list(islice(results_in(batch, routes), count and count - shown))
            if table:
                table.print([each.text for each in found], [each.result for each in found])
            else:
                sys.stdout.buffer.writelines(each.value + b"\n" for each in found)
                sys.stdout.buffer.flush()
            shown += len(found)
            if shown == count:
                return
