"""The demo in a terminal, where it redraws itself, and in a pipe, where it is a line a message."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.rule import Rule
from rich.text import Text

from tingfeng.cli.demo import lines
from tingfeng.cli.demo.feed import Entry, Feed
from tingfeng.cli.terminal import console, printable
from tingfeng.worker.monitoring.page.summary import Summary
from tingfeng.worker.routes.alerts.rules import Alert
from tingfeng.worker.worker import Worker

_REDRAW_SECONDS = 0.15
_TITLE = "Tingfeng 听风: model-written samples, labelled through Kafka"
_NEXT = "Next: `tingfeng demo --stay` keeps the page and the broker up."


@contextmanager
def view_for(worker: Worker, feed: Feed, ends_at: float) -> Iterator["TerminalView | PipeView"]:
    output = console()
    if output.is_interactive:
        with Live(console=output, auto_refresh=False) as live:
            yield TerminalView(live, worker, feed, ends_at)
    else:
        yield PipeView(output, worker, feed)
    if math.isfinite(ends_at):
        output.print(_NEXT, style="dim", soft_wrap=True)


class TerminalView:
    def __init__(self, live: Live, worker: Worker, feed: Feed, ends_at: float) -> None:
        self._live = live
        self._worker = worker
        self._feed = feed
        self._ends_at = ends_at
        self._drawn_at = 0.0

    def update(self, arrivals: Sequence[Entry | Alert]) -> None:
        now = time.monotonic()
        if now - self._drawn_at >= _REDRAW_SECONDS:
            self._drawn_at, left = now, max(self._ends_at - now, 0)
            status = f"ends in {left:.0f} s" if math.isfinite(left) else "Ctrl-C stops"
            self._draw(self._worker.http.summariser.summary(), status)

    def finish(self) -> None:
        self._draw(self._worker.http.summariser.summary(max_age=0), "ended")

    def _draw(self, summary: Summary, status: str) -> None:
        terminal, feed, rule = self._live.console, self._feed, Rule(style="dim")
        title = Text.assemble((_TITLE, "bold"), (f"  {status}", "dim"))
        head: list[RenderableType] = [title, *lines.addresses(self._worker, feed.topics)]
        head += [rule, lines.MESSAGE_HEADINGS]
        foot = [rule, *_figures(summary)]
        # Two lines are left for the last word and the prompt, so that the addresses stay on the screen.
        room = max(terminal.height - len(terminal.render_lines(Group(*head, *foot))) - 2, 1)
        shown = [lines.message_line(entry) for entry in feed.entries[-room:]]
        for line in shown:
            # One cell is spare, because terminals disagree about the width of some emoji.
            line.truncate(terminal.width - 1, overflow="ellipsis")
        self._live.update(Group(*head, *shown, *[""] * (room - len(shown)), *foot), refresh=True)


class PipeView:
    def __init__(self, output: Console, worker: Worker, feed: Feed) -> None:
        self._output = output
        self._worker = worker
        self._print(Text(_TITLE), *lines.addresses(worker, feed.topics), Text(), lines.MESSAGE_HEADINGS)

    def update(self, arrivals: Sequence[Entry | Alert]) -> None:
        for each in arrivals:
            self._print(
                _alert_line(each) if isinstance(each, Alert) else lines.message_line(each, with_rules=False)
            )

    def finish(self) -> None:
        self._output.print(Group("", *_figures(self._worker.http.summariser.summary(max_age=0))))

    def _print(self, *texts: Text) -> None:
        print(*texts, sep="\n", flush=True)


def _figures(summary: Summary) -> list[RenderableType]:
    routes = summary.routes
    return [lines.routes_table(routes), lines.pace_line(summary), *lines.watch_lines(routes), lines.KEY]


def _alert_line(alert: Alert) -> Text:
    cause = " ".join(alert.words) or alert.label
    return Text(printable(f"! alert {alert.rule}: {cause}, in {alert.source}"), "red")
