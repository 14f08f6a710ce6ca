"""What `tingfeng train` prints before and after training."""

import shlex
from pathlib import Path

from tingfeng.cli.data import LabelledData
from tingfeng.cli.figures import figure_lines
from tingfeng.cli.terminal import console, plain_table, printable, say
from tingfeng.models.model import Model
from tingfeng.trainer.data.checks import RARE, check_data

_LISTED = 5


def print_data_check(data: LabelledData, test_texts: list[str] | None) -> None:
    examples = data.examples
    check = check_data(examples.texts, examples.labels, test_texts or ())
    spellings: dict[str, list[str]] = {}
    for spelling, label in examples.spellings.items():
        spellings.setdefault(label, []).append(spelling)

    say(f"Data check: {len(examples.texts):,} examples, {len(check.label_counts):,} labels", "bold")
    table = plain_table("label", "rows", "share", "written as", numbers=("rows", "share"))
    for label, count in check.label_counts.items():
        written = "" if spellings[label] == [label] else ", ".join(map(repr, spellings[label]))
        table.add_row(printable(label), f"{count:,}", f"{count / len(examples.texts):.1%}", written)
    console().print(table)

    if rare := check.rare_labels:
        listed = ", ".join(rare[:_LISTED]) + (
            f" and {len(rare) - _LISTED} more" if len(rare) > _LISTED else ""
        )
        _warn(f"Rare labels, with under {RARE} rows: {listed}. Add examples, or merge them with --label-map.")
    if check.duplicates:
        _warn(f"Duplicates: {len(check.duplicates):,}, at {data.locate(check.duplicates)}.")
    if check.conflicts:
        _warn(f"Texts with conflicting labels: {len(check.conflicts):,}.")
        for group in check.conflicts[:_LISTED]:
            _warn(
                f"  {' / '.join(sorted({examples.labels[index] for index in group}))}: {data.locate(group)}"
            )
    if check.in_test:
        _warn(
            f"Also in the test data: {len(check.in_test):,}, at {data.locate(check.in_test)}. "
            "Scores on that data will be too high."
        )
    if not (rare or check.duplicates or check.conflicts):
        say("  No rare labels, duplicates or conflicting labels.")
    if test_texts is not None and not check.in_test:
        say("  No overlap with the test data.")


def print_outcome(model: Model, path: Path, test: Path | None) -> None:
    validation = model.card.validation
    if validation:
        say()
        say("Validated on rows held out from training", "bold")
    for line in figure_lines(validation):
        say(f"  {line}")
    say(f"  {'uncertain below':26}{model.threshold:6.2f}")
    for note in model.card.notes:
        _warn(note)
    say()
    say(f"Saved {model.name} to {path}. Next:", "bold")
    if test:
        say(f"  {shlex.join(['tingfeng', 'evaluate', str(path), str(test)])}")
    else:
        say(f"  tingfeng classify {shlex.quote(str(path))} --explain --text 'a message of yours'")


def _warn(line: str) -> None:
    say(f"  {line}", "yellow")
