"""`tingfeng dead-letters list` and `replay`."""

import typer

from tingfeng.cli.audit import AsJson, RouteName
from tingfeng.cli.run import ConfigPath
from tingfeng.cli.terminal import say

app = typer.Typer(help="List or replay the records that could not be labelled.", no_args_is_help=True)


@app.command("list")
def list_causes(config: ConfigPath, route: RouteName = None, as_json: AsJson = False) -> None:
    """Count the dead letters that are waiting, by reason."""
    import msgspec

    from tingfeng.worker.config.loading import load_config
    from tingfeng.worker.tools.dead_letters import causes
    from tingfeng.worker.topics import Topics

    settings = load_config(config)
    routes = settings.routes_named(route)
    with Topics(settings.kafka) as topics:
        found = [cause for each in routes for cause in causes(topics, settings.kafka.group, each)]
    if as_json:
        print(msgspec.json.encode(found).decode())
        return
    for cause in found:
        say(f"{cause.count:>9,}  {cause.reason}, on route {cause.route}", "bold")
        say(f"{'':11}{cause.source}: {cause.message}")
    say(f"Once a cause is fixed: tingfeng dead-letters replay {config}" if found else "No dead letters.")


@app.command()
def replay(config: ConfigPath, route: RouteName = None) -> None:
    """Send the waiting dead letters through their own route again, once each."""
    from tingfeng.worker.config.loading import load_config
    from tingfeng.worker.tools import replay as replaying

    settings = load_config(config)
    settings.refuse_feedback()
    for each in settings.routes_named(route):
        outcome = replaying.replay(settings.kafka, each)
        gone = f", {outcome.gone:,} no longer in their source topic" if outcome.gone else ""
        say(f"{each.name}: {outcome.labelled:,} labelled, {outcome.still_bad:,} still bad{gone}")
