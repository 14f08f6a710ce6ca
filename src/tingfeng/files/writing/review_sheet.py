"""The workbook in which a person checks a model's guesses, and which of its rows they have vouched for."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tingfeng.atomic import replacing
from tingfeng.files.columns import plain
from tingfeng.files.rows import Row
from tingfeng.files.writing.excel import MAX_CELL_CHARS, add_sheet, new_workbook, write_row

_YES = {"yes", "y", "x", "ok", "true", "1", "✓", "✔", "√", "是", "对", "确认"}
_INSTRUCTIONS = (
    "Right label: set confirmed to yes. Wrong label: choose another. Rows left alone are not used."
)


class Guess(NamedTuple):
    text: str
    label: str
    confidence: float
    source: str
    label_in_data: str | None = None


def write_review_sheet(path: Path, guesses: Sequence[Guess], labels: Sequence[str]) -> None:
    # The guess is there twice, so that a correction shows as a difference.
    widths = {"text": 80, "label": 26, "confirmed": 12, "model_guess": 26, "confidence": 12, "source": 26}
    if any(guess.label_in_data for guess in guesses):
        widths["label_in_data"] = 26
    with replacing(path) as stream, new_workbook(stream) as book:
        sheet = add_sheet(book, "review", list(widths))
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        for index, width in enumerate(widths.values()):
            sheet.set_column(index, index, width, wrapped)
        for row, (text, label, confidence, source, label_in_data) in enumerate(guesses, 1):
            write_row(
                sheet, row, [text[:MAX_CELL_CHARS], label, None, label, confidence, source, label_in_data]
            )

        # A list written into the drop-down itself holds only 255 characters.
        choices = book.add_worksheet("labels")
        choices.hide()
        for row, label in enumerate(labels):
            write_row(choices, row, [label])
        drop_down = {"validate": "list", "input_message": _INSTRUCTIONS}
        # Only a warning, since the messages that a model is unsure of are where new intents turn up.
        labels_range = {"source": f"=labels!$A$1:$A${len(labels)}", "error_type": "warning"}
        sheet.data_validation(1, 1, len(guesses), 1, drop_down | labels_range)
        sheet.data_validation(1, 2, len(guesses), 2, drop_down | {"source": ["yes"], "show_error": False})


def is_from_review_sheet(row: Row) -> bool:
    """By its column, so that a sheet saved again as CSV is still known."""
    return "model_guess" in row


def is_checked(row: Row, label: object) -> bool:
    corrected = plain(str(label)) != plain(str(row["model_guess"]))
    return corrected or plain(str(row.get("confirmed"))) in _YES
