"""The pieces of the demo's terminal output."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from tingfeng.cli.demo.feed import Entry
from tingfeng.cli.result_lines import coloured, label_style
from tingfeng.cli.terminal import plain_table, printable
from tingfeng.models.results import STAGES
from tingfeng.worker.monitoring.page.summary import RouteSummary, Summary
from tingfeng.worker.worker import Worker

_LABEL_WIDTH = 15
_ALERT_STYLE = "bold reverse red"
_REJECTS = {
    "objective": "objective",
    "low_margin": "low margin",
    "uncertain": "uncertain",
    "dead_letter": "dead",
}

MESSAGE_HEADINGS = Text(f"{'label':{_LABEL_WIDTH}} conf  by   message", "dim")
KEY = Text("? unsure · ! alert · empty: no text to judge · low margin: NB passed it on", "dim")


def addresses(worker: Worker, outputs: Sequence[str]) -> list[Text]:
    url, config = worker.http.url, worker.config
    inputs = " or ".join(route.input[0] for route in config.routes)
    return [
        _labelled("Page", (f"{url}/", "bold"), "   ", ("Metrics ", "dim"), f"{url}/metrics"),
        _labelled("Kafka", (config.kafka.bootstrap_servers, "bold"), f'   send {{"text": "…"}} to {inputs}'),
        _labelled("Results", ", ".join(outputs)),
    ]


def message_line(entry: Entry, *, with_rules: bool = True) -> Text:
    """The phrases that decided are coloured, and the words that fired an alert are reversed."""
    result = entry.result
    sure = result.status == "labelled"
    label = f"{result.label}{'' if sure else '?'}" if result.label else result.status
    style = label_style(result.label) if sure else "yellow"
    line = Text.assemble(
        (printable(f"{label:{_LABEL_WIDTH}}"), style),
        f" {result.confidence:4.2f}  ",
        (f"{result.stage or '-':3}  ", "dim"),
    )
    tags = [("yours", "reverse")] * entry.own
    tags += [(f"! {rule}", _ALERT_STYLE) for rule in entry.alerts if with_rules]
    for tag, tag_style in tags:
        line += Text.assemble((printable(f"[{tag}]"), tag_style), " ")
    text = Text(printable(entry.text))
    if result.evidence:
        text = coloured(entry.text, result.evidence, label_style(result.label))
    for trigger in entry.alerts.values():
        for start, end in trigger.spans:
            text.stylize(_ALERT_STYLE, start, end)
    return line + text


def pace_line(summary: Summary) -> Text:
    pace, lags = summary.pace, list(summary.lag.values())
    return _labelled(
        "Rate",
        (f"{pace.rate:,.1f} a second", "bold"),
        ("   Latency ", "dim"),
        f"p50 {_duration(pace.p50)}, p99 {_duration(pace.p99)}",
        ("   Lag ", "dim"),
        f"{sum(filter(None, lags)):,.0f}" if lags and None not in lags else "unknown",
    )


def routes_table(routes: Sequence[RouteSummary]) -> Table:
    """How many each stage decided, then the reject rates."""
    numbers = ("read", *STAGES, *_REJECTS.values())
    table = plain_table("route", *numbers, numbers=numbers)
    table.pad_edge = False
    for route in routes:
        decided = (f"{route.decided[stage]:,.0f}" if stage in route.decided else "-" for stage in STAGES)
        rejects = (f"{route.rejects[each].share:.0%}" if each in route.rejects else "-" for each in _REJECTS)
        table.add_row(route.name, f"{route.records:,.0f}", *decided, *rejects)
    return table


def watch_lines(routes: Sequence[RouteSummary]) -> list[Text]:
    alerts = [f"{rule} {count:,.0f}" for route in routes for rule, count in route.alerts.items()]
    mentions = [
        f"{subject} {sum(labels.values()):,.0f}, of which {labels.get('negative', 0):,.0f} negative"
        for route in routes
        for subject, labels in route.mentions.items()
    ]
    return [_labelled("Alerts", ", ".join(alerts)), _labelled("Mentions", "; ".join(mentions))]


def _labelled(name: str, *parts: str | tuple[str, str]) -> Text:
    return Text.assemble((f"{name:10}", "dim"), *parts)


def _duration(seconds: float | None) -> str:
    return "-" if seconds is None else f"{seconds * 1000:,.0f} ms"
