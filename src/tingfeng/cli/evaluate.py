"""`tingfeng evaluate`: how well a model labels messages whose labels are known."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tingfeng.cli.options import (
    Encoding,
    LabelColumn,
    LabelMapOption,
    ModelArgument,
    Sheet,
    TextColumn,
    parse_label_map,
)
from tingfeng.cli.terminal import console, plain_table, printable, say, until_the_reader_leaves
from tingfeng.errors import TingfengError

if TYPE_CHECKING:
    from tingfeng.cli.data import LabelledData
    from tingfeng.trainer.evaluation.figures import Evaluation, Figures

_LABELS_LISTED = 15


def evaluate(
    model_name: ModelArgument,
    path: Annotated[Path, typer.Argument(metavar="DATA", help="Labelled messages it was not trained on.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page with plots and errors.")
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="CONFIDENCE", help="In place of the model's own threshold."),
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    label_map: LabelMapOption = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Measure a model on labelled messages."""
    from tingfeng.cli.data import read_examples_for
    from tingfeng.files.columns import Layout
    from tingfeng.models.model import load
    from tingfeng.trainer.evaluation.figures import Evaluation

    # `--report test.csv`, typed by mistake, must not overwrite the data.
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise TingfengError(
            f"--report writes a web page, so give it a name that ends in .html, not {report}."
        )
    model, layout = load(model_name), Layout(text_column, label_column, sheet, encoding)
    data = read_examples_for(model, [path], layout, parse_label_map(label_map))
    evaluation = Evaluation(model, data.examples.texts, data.examples.labels, threshold)
    if report:  # First, because `| head` ends the command.
        _write_report(report, evaluation, data)
    with until_the_reader_leaves():
        if as_json:
            print(json.dumps(asdict(evaluation.figures), indent=2), flush=True)
        else:
            _print_summary(evaluation.figures)
            _print_labels(evaluation.figures)
    if report:
        say(f"Wrote {report}", stderr=True)


def _write_report(path: Path, evaluation: "Evaluation", data: "LabelledData") -> None:
    from tingfeng.atomic import replacing
    from tingfeng.trainer.evaluation.report.page import Origin, render

    file, _ = data.places[0]
    with replacing(path) as stream:
        stream.write(render(evaluation, Origin(Path(file.name).name, file.skipped.describe(), data.locate)))


def _print_summary(figures: "Figures") -> None:
    from tingfeng.trainer.evaluation.figures import percent

    low, high = figures.accuracy_interval
    stages = [f"{name} {stage.share:.1%}" for name, stage in figures.stages.items() if stage.share]
    say(f"{figures.model} on {figures.rows:,} labelled row{'s' * (figures.rows != 1)}", "bold")
    say(f"  accuracy           {figures.accuracy:6.1%}  95% interval {low:.1%} to {high:.1%}")
    say(f"  macro F1           {figures.macro_f1:6.1%}")
    say(f"  coverage           {figures.coverage:6.1%}  not uncertain at threshold {figures.threshold:g}")
    say(f"  precision          {percent(figures.precision):>6}  right among those")
    say(f"  calibration error  {figures.calibration_error:6.3f}")
    say(f"  decided by          {', '.join(stages) or 'no stage: every text is empty'}")


def _print_labels(figures: "Figures") -> None:
    from tingfeng.trainer.evaluation.figures import percent

    names = list(figures.labels)
    say()
    if len(names) > _LABELS_LISTED:
        say(f"The weakest of {len(names):,} labels (--json has them all)", "bold")
        names = figures.weakest_first()
    numbers = ("rows", "answered", "precision", "recall", "F1")
    table = plain_table("label", *numbers, numbers=numbers)
    for name in names[:_LABELS_LISTED]:
        label = figures.labels[name]
        shares = map(percent, (label.precision, label.recall, label.f1))
        table.add_row(printable(name), f"{label.rows:,}", f"{label.answered:,}", *shares)
    console().print(table)
    if missing := figures.missing_labels:
        rows = sum(figures.labels[name].rows for name in missing)
        listed = ", ".join(name[:60] for name in missing[:_LABELS_LISTED])
        more = f" and {len(missing) - _LABELS_LISTED:,} more" * (len(missing) > _LABELS_LISTED)
        say()
        say(
            f"The model lacks these labels, so their rows ({rows:,}) count as wrong: {listed}{more}", "yellow"
        )
        say("To rename them or leave their rows out, use --label-map.", "yellow")
