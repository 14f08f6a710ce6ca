"""`tingfeng compare`: what would change if one model replaced another."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tingfeng.cli.options import Encoding, LabelColumn, LabelMapOption, Sheet, TextColumn, parse_label_map
from tingfeng.cli.terminal import console, plain_table, printable, say
from tingfeng.errors import TingfengError

if TYPE_CHECKING:
    from tingfeng.trainer.evaluation.comparison import Comparison, Flip

_FLIPS_LISTED = 15


def compare(
    old_name: Annotated[str, typer.Argument(metavar="OLD", help="The model in use.")],
    new_name: Annotated[str, typer.Argument(metavar="NEW", help="The model that would replace it.")],
    data: Annotated[Path, typer.Argument(metavar="DATA", help="Messages that neither was trained on.")],
    require_gain: Annotated[
        bool, typer.Option("--require-gain", help="Also fail unless NEW is better beyond chance.")
    ] = False,
    max_flips: Annotated[
        float, typer.Option(min=0, max=1, metavar="SHARE", help="Also fail if more of the labels change.")
    ] = 1.0,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    label_map: LabelMapOption = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Show which labels flip between two models. Exits with 1 if NEW is worse beyond chance."""
    from tingfeng.cli.command_input import report_reading
    from tingfeng.cli.data import read_file, resolver_for, to_examples
    from tingfeng.files.columns import Layout
    from tingfeng.models.model import load
    from tingfeng.trainer.evaluation.comparison import compare_models, count_flips

    old, new = load(old_name), load(new_name)
    if old.task != new.task:
        raise TingfengError(
            f"{old_name} labels {old.task} and {new_name} {new.task}. Compare like with like."
        )
    read = read_file(data, Layout(text_column, label_column, sheet, encoding, new.task, require_gain))
    if not any(read.texts):
        raise TingfengError(f"{data} has no texts to compare the models on.")

    comparison = None
    if any(read.labels) or require_gain:
        examples = to_examples([read], resolver_for(new, parse_label_map(label_map))).examples
        comparison = compare_models(old, new, examples)
    else:
        report_reading(read.file, len(read.texts))
    flips = count_flips(old, new, read.texts)
    flipped, rows = sum(flip.rows for flip in flips), len(read.texts)
    say(f"{old.name} → {new.name}: {flipped:,} of {rows:,} labels flip ({flipped / rows:.1%})", "bold")
    _print_flips(flips)
    if comparison:
        _print_verdict(comparison)
    else:
        say("The data has no labels, so it cannot tell which model is better.")

    if comparison and (comparison.is_worse or (require_gain and not comparison.is_better)):
        raise typer.Exit(1)
    if flipped / rows > max_flips:
        say(f"More labels flip than --max-flips {max_flips} allows.", "red")
        raise typer.Exit(1)


def _print_flips(flips: list["Flip"]) -> None:
    if flips:
        table = plain_table("old", "new", "rows", "for example", numbers=("rows",))
        for flip in flips[:_FLIPS_LISTED]:
            labels = (printable(label or "-") for label in (flip.old, flip.new))
            table.add_row(*labels, f"{flip.rows:,}", printable(flip.example[:60]))
        console().print(table)
    if len(flips) > _FLIPS_LISTED:
        say(f"  and {len(flips) - _FLIPS_LISTED:,} rarer kinds of flip")


def _print_verdict(comparison: "Comparison") -> None:
    say(
        f"Accuracy on {comparison.rows:,} labelled rows: {comparison.old_accuracy:.1%} → "
        f"{comparison.new_accuracy:.1%}. NEW mends {comparison.mended:,} and breaks {comparison.broken:,}."
    )
    if comparison.is_better:
        verdict, style = "NEW is better beyond chance", "bold green"
    elif comparison.is_worse:
        verdict, style = "NEW is worse beyond chance", "bold red"
    else:
        verdict, style = "The difference could be chance", "bold"
    say(f"{verdict} (McNemar's test, p = {comparison.p_value:.2g}).", style)
