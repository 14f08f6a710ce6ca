"""`tingfeng inspect`: a model's card."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from tingfeng.cli.options import ModelArgument
from tingfeng.cli.terminal import console, plain_table, printable, say, until_the_reader_leaves

if TYPE_CHECKING:
    from tingfeng.models.model import Model

_REJECTS = {
    "objective": "stopped by the gate, as neutral",
    "low_margin": "passed on by naive Bayes",
    "uncertain": "below the threshold",
}


def inspect(
    model_name: ModelArgument,
    as_json: Annotated[bool, typer.Option("--json", help="Print the card as JSON.")] = False,
) -> None:
    """Show a model's card: its labels, recipe, sources and validated figures."""
    from tingfeng.models.model import load
    from tingfeng.models.starters import locate

    model, size = load(model_name), locate(model_name).stat().st_size
    with until_the_reader_leaves():
        if as_json:
            print(json.dumps(_card(model, size), indent=2), flush=True)
        else:
            _print_card(model, size)


def _card(model: "Model", size: int) -> dict[str, object]:
    return asdict(model.card) | {
        "name": model.name,
        "task": model.task,
        "labels": model.labels,
        "threshold": model.threshold,
        "gate": model.gate is not None,
        "stages": [stage.name for stage in model.stages()],
        "terms": model.vocabulary.size,
        "bytes": size,
    }


def _print_card(model: "Model", size: int) -> None:
    from tingfeng.cli.figures import figure_lines

    card = model.card
    gate = "none" if model.gate is None else "stops messages without an opinion, as neutral"
    overview = {
        "task": model.task,
        "threshold": f"uncertain below {model.threshold:g}",
        "gate": gate,
        "stages": ", ".join(stage.name for stage in model.stages()),
        "size": f"{size / 1e6:.2f} MB, {model.vocabulary.size:,} terms",
    }
    say(model.name, "bold")
    for line in _aligned(overview):
        say(f"  {line}")
    _section("Notes", card.notes)
    _print_labels(model)
    _section(f"Recipe: {card.recipe}", _aligned(card.settings))
    _section("Validated on rows held out from training", figure_lines(card.validation))
    rejects = {
        reason: f"{card.expected_rejects[reason]:6.1%}  {meaning}"
        for reason, meaning in _REJECTS.items()
        if reason in card.expected_rejects
    }
    rejects["unknown"] = f"{card.expected_unknown_share:6.1%}  of a message's terms are new to the model"
    _section("Expected on messages like the training data", _aligned(rejects))
    _section("Sources", card.sources or ["none recorded"])


def _print_labels(model: "Model") -> None:
    spellings: dict[str, list[str]] = {}
    for spelling, label in model.card.spellings.items():
        if spelling != label:
            spellings.setdefault(label, []).append(repr(spelling))
    left_out = spellings.pop("", [])
    table = plain_table("label", "rows", *(["also written as"] if spellings else []), numbers=("rows",))
    for label in dict.fromkeys([*model.labels, *model.card.rows]):
        written = [", ".join(spellings[label])] if label in spellings else []
        table.add_row(printable(label), f"{model.card.rows.get(label, 0):,}", *written)
    say()
    say(f"{len(model.labels):,} labels, from {sum(model.card.rows.values()):,} training rows", "bold")
    console().print(table)
    if left_out:
        say(f"  Left out by the label map: {', '.join(left_out)}")


def _aligned(facts: dict[str, str]) -> list[str]:
    width = max(map(len, facts), default=0)
    return [f"{name:{width}}  {fact}" for name, fact in facts.items()]


def _section(heading: str, lines: Iterable[str]) -> None:
    for index, line in enumerate(lines):
        if index == 0:
            say()
            say(heading, "bold")
        say(f"  {line}")
