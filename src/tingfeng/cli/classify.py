"""`tingfeng classify`: label a file, a pipe or a few texts."""

import gc
import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tingfeng.cli.options import (
    EffortOption,
    Encoding,
    IdColumn,
    InputFile,
    ModelArgument,
    Sheet,
    TextColumn,
    Texts,
)
from tingfeng.cli.terminal import say, until_the_reader_leaves

if TYPE_CHECKING:
    from tingfeng.files.batches import FileBatch
    from tingfeng.files.writing.results import ResultColumns
    from tingfeng.models.results import Results


def classify(
    model_name: ModelArgument,
    file: InputFile = None,
    text: Texts = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .jsonl, .csv or .xlsx file to write.")
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Add the phrases that decided.")] = False,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="A lower confidence is uncertain. Default: the model's."),
    ] = None,
    effort: EffortOption = "full",
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Label texts. Prints a table on a terminal, and JSON Lines otherwise."""
    # Imports and batches make objects by the thousand, and each few hundred would start a collection.
    gc.set_threshold(100_000)
    from tingfeng.cli.command_input import CommandInput
    from tingfeng.files.columns import Layout
    from tingfeng.files.writing.destinations import refuse_writing_over
    from tingfeng.files.writing.results import json_lines_writer, open_writer
    from tingfeng.models.model import load

    refuse_writing_over(output or sys.stdout, [sys.stdin if file in (None, Path("-")) else file])
    model = load(model_name)
    to_terminal = output is None and sys.stdout.isatty()
    layout = Layout(text_column, None, sheet, encoding, id_column=id_column)
    batches = CommandInput(file, layout, None if to_terminal else "Classifying", text)
    judged = (
        (batch, model.classify(batch.judged_texts, explain=explain, threshold=threshold, effort=effort))
        for batch in batches
    )
    if output:
        # Closing takes the progress bar down before any error is printed.
        with open_writer(output) as write, closing(judged):
            for batch, results in judged:
                write(batch, _columns(results, explain))
        say(f"Wrote {output}", stderr=True)
    elif to_terminal:
        _show(judged, model.labels)
    else:
        write = json_lines_writer(sys.stdout.buffer)
        with until_the_reader_leaves():
            for batch, results in judged:
                write(batch, _columns(results, explain))
    batches.fail_if_rows_were_unreadable()


def _columns(results: "Results", explain: bool) -> "ResultColumns":
    import msgspec

    columns: ResultColumns = {
        "status": results.statuses,
        "label": results.labels,
        "confidence": results.confidences.tolist(),
        "stage": results.stages,
        "model": [results.model] * len(results),
    }
    if explain:
        columns["evidence"] = msgspec.to_builtins(results.evidence or [None] * len(results))
    return columns


def _show(judged: Iterable[tuple["FileBatch", "Results"]], labels: tuple[str, ...]) -> None:
    from tingfeng.cli.result_lines import ResultLines

    lines = None
    for batch, results in judged:
        lines = lines or ResultLines(labels)
        lines.print(batch.texts, results)
