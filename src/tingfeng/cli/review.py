"""`tingfeng review`: a workbook of the rows that are most worth a person's time."""

import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tingfeng.cli.options import (
    Encoding,
    LabelColumn,
    LabelMapOption,
    RouteName,
    Sheet,
    TextColumn,
    parse_label_map,
)
from tingfeng.cli.terminal import progress_bars, say
from tingfeng.errors import TingfengError

if TYPE_CHECKING:
    from tingfeng.cli.data import LabelledData
    from tingfeng.files.columns import Layout
    from tingfeng.files.writing.review_sheet import Guess
    from tingfeng.models.model import Model

Batches = Iterable[tuple[list[str], list[str]]]
"""Texts and their sources."""


def review(
    subject: Annotated[
        str,
        typer.Argument(metavar="MODEL|CONFIG", help="A model, or a .toml file to read a route's results."),
    ],
    data: Annotated[list[Path] | None, typer.Argument(metavar="[DATA]...", help="With MODEL: files.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="A new workbook.")] = Path("review.xlsx"),
    count: Annotated[int, typer.Option(min=1, max=10_000, help="Rows at most.")] = 200,
    wrong_labels: Annotated[
        bool, typer.Option("--wrong-labels", help="List the rows of DATA whose label is probably wrong.")
    ] = False,
    exclude: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Pass over this file's texts. Repeatable.")
    ] = None,
    route: RouteName = None,
    last: Annotated[int, typer.Option(min=1, help="With CONFIG: results to read a partition.")] = 100_000,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    label_map: LabelMapOption = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Write the messages most worth labelling, or the labels most worth doubting, to a workbook."""
    from_kafka = subject.lower().endswith(".toml")
    if from_kafka == bool(data) or (from_kafka and wrong_labels):
        raise TingfengError(
            "Give a model and files (review MODEL DATA...), or a config alone (review CONFIG)."
        )
    if output.suffix.lower() != ".xlsx" or output.exists():
        raise TingfengError(
            f"-o needs a new .xlsx file, and {output} is not one. A sheet is never overwritten."
        )

    from tingfeng.cli.command_input import CommandInput
    from tingfeng.cli.data import read_examples_for
    from tingfeng.files.columns import Layout
    from tingfeng.files.writing.review_sheet import write_review_sheet
    from tingfeng.models.model import load

    layout = Layout(text_column, label_column, sheet, encoding)
    model_name, batches = (subject, _from_files(data, layout)) if data else _from_route(subject, route, last)
    model = load(model_name)
    if data and wrong_labels:
        guesses = _doubtful(model, read_examples_for(model, data, layout, parse_label_map(label_map)))[:count]
    else:
        files = (CommandInput(path, Layout(encoding=encoding)) for path in exclude or ())
        known = [text for file in files for batch in file for text in batch.texts if text]
        guesses = _unsure(model, batches, count, known)
    if not guesses:
        say("Found nothing to review.")
        return
    write_review_sheet(output, guesses, model.labels)
    say(f"Wrote {len(guesses):,} rows to {output}. Confirm or correct their labels, then:", "bold")
    _print_retraining(model, model_name, data if data and wrong_labels else [], output)


def _print_retraining(model: "Model", model_name: str, labelled: list[Path], sheet: Path) -> None:
    """A sheet alone makes a far weaker model, so it goes with the model's own data or with the model."""
    from tingfeng.trainer.evaluation.review import can_be_adapted

    def command(*arguments: object) -> None:
        say(f"  {shlex.join(['tingfeng', 'train', model.task, *map(str, arguments), '-o', 'new.tingfeng'])}")

    adapting = ["--with", model_name] if can_be_adapted(model) else []
    is_made_of_users_data = not model_name.startswith("starter:") and "base" not in model.card.settings
    if is_made_of_users_data and any(path.resolve().name in model.card.sources for path in labelled):
        command(*labelled, sheet)
    elif adapting and not is_made_of_users_data:
        command(*labelled, sheet, *adapting)
    else:
        command("YOUR_DATA", *labelled, sheet)
        if adapting:
            say("or, without the data that this model was trained on:", "bold")
            command(*labelled, sheet, *adapting)


def _from_files(paths: list[Path], layout: "Layout") -> Iterator[tuple[list[str], list[str]]]:
    from tingfeng.cli.command_input import CommandInput

    for path in paths:
        for batch in CommandInput(path, layout, "Looking for unsure messages"):
            yield batch.texts, [f"{path.name}:{place}" for place in batch.places]


def _from_route(config: str, name: str | None, last: int) -> tuple[str, Batches]:
    from tingfeng.worker.config.loading import load_config
    from tingfeng.worker.tools.published import recent_messages

    settings = load_config(config)
    routes = settings.routes_named(name)
    if len(routes) > 1:
        raise TingfengError(f"Say which route with --route: {', '.join(route.name for route in routes)}.")
    return routes[0].model, recent_messages(settings.kafka, routes[0], last)


def _unsure(model: "Model", batches: Batches, count: int, known: list[str]) -> list["Guess"]:
    from tingfeng.files.writing.review_sheet import Guess
    from tingfeng.trainer.evaluation.review import worth_labelling

    picks = worth_labelling(model, batches, count, known)
    return [Guess(pick.text, pick.label, pick.confidence, pick.source) for pick in picks]


def _doubtful(model: "Model", data: "LabelledData") -> list["Guess"]:
    from tingfeng.files.writing.review_sheet import Guess
    from tingfeng.trainer.evaluation.review import doubtful_labels

    examples = data.examples
    with progress_bars() as progress:
        doubts = doubtful_labels(examples, model.task, progress)
    return [
        Guess(examples.texts[row], label, confidence, data.locate([row]), examples.labels[row])
        for confidence, row, label in doubts
    ]
