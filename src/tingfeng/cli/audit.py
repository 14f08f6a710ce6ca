"""`tingfeng audit`."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from tingfeng.cli.run import ConfigPath
from tingfeng.cli.terminal import console, plain_table, say

if TYPE_CHECKING:
    from tingfeng.worker.tools.audit import Account, OffsetRuns

RouteName = Annotated[str | None, typer.Option("--route", metavar="NAME", help="Only this route.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def audit(
    config: ConfigPath,
    route: RouteName = None,
    since: Annotated[
        datetime | None,
        typer.Option(metavar="TIME", help="Only records from this local time, as 2027-01-31T08:00:00."),
    ] = None,
    from_offset: Annotated[int, typer.Option(min=0, help="The first offset, in each partition.")] = 0,
    to_offset: Annotated[int | None, typer.Option(min=0, help="The last offset, in each partition.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show that each committed input is in the output or the dead letters.

    Exits 1 if one is missing, or, with exactly-once delivery, duplicated.
    """
    import msgspec

    from tingfeng.worker.config.loading import load_config
    from tingfeng.worker.tools import audit as auditing

    settings = load_config(config)
    since_ms = max(0, round(since.timestamp() * 1000)) if since else None
    routes = settings.routes_named(route)
    accounts = auditing.audit(settings, routes, since_ms=since_ms, first=from_offset, last=to_offset)
    missing = sum(account.missing.count for account in accounts)
    duplicated = sum(account.duplicated.count for account in accounts)
    if as_json:
        print(
            msgspec.json.encode(
                {"missing": missing, "duplicated": duplicated, "partitions": accounts}
            ).decode()
        )
    else:
        _show(accounts)
        records, pending = sum(each.records for each in accounts), sum(each.pending for each in accounts)
        say(f"{records:,} records audited: {missing:,} missing, {duplicated:,} duplicated.", "bold")
        if pending:
            say(f"{pending:,} later offsets are not audited, because the group has not yet committed them.")
    if missing or (duplicated and settings.kafka.delivery == "exactly-once"):
        raise typer.Exit(1)


def _show(accounts: "list[Account]") -> None:
    numbers = ("records", "results", "dead", "missing", "duplicated")
    table = plain_table("route", "partition", "offsets", *numbers, numbers=numbers)
    for each in accounts:
        counts = (each.records, each.results, each.dead_letters, each.missing.count, each.duplicated.count)
        offsets = f"{each.start}-{each.stop - 1}" if each.stop > each.start else "none"
        table.add_row(
            each.route, f"{each.topic}/{each.partition}", offsets, *(f"{count:,}" for count in counts)
        )
    console().print(table)
    for each in accounts:
        for kind, found in (("missing", each.missing), ("duplicated", each.duplicated)):
            if found.count:
                say(f"{each.route} {each.topic}/{each.partition} {kind}: {_listed(found)}")


def _listed(offsets: "OffsetRuns") -> str:
    runs = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in offsets.runs)
    unlisted = offsets.count - sum(last + 1 - first for first, last in offsets.runs)
    return f"{runs} and {unlisted:,} more" if unlisted else runs
