"""Texts and labels as a user hands them over, made fit to train on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any

from tingfeng.errors import TingfengError
from tingfeng.missing import is_missing
from tingfeng.trainer.data.labels import LabelMap, Resolve, labels_for_model
from tingfeng.trainer.data.origins import overruled_rows, refuse_two_meanings_of_zero


@dataclass(frozen=True, slots=True)
class Examples:
    """The rows that have both a text and a label."""

    texts: list[str]
    labels: list[str]
    spellings: dict[str, str]
    """The label of each spelling in the data; `""` where the label map leaves it out."""
    rows: list[int]
    """Where each example stood in the input, from 0."""
    dropped: dict[str, list[int]]
    """The other rows, by reason."""


def prepare(
    texts: Iterable[Any],
    labels: Iterable[Any],
    task: str,
    label_map: LabelMap | None = None,
    *,
    base_labels: Sequence[str] = (),
    origins: Iterable[Any] | None = None,
    reviewed: Iterable[Any] | None = None,
) -> Examples:
    """Examples to train on, from lists, arrays or pandas columns. Raises if no model can be made of them."""
    examples = collect(texts, labels, resolver_for_training(task, label_map, base_labels), origins, reviewed)
    if len({*examples.labels, *base_labels}) < 2:
        raise TingfengError(
            f"Every row is labelled {examples.labels[0]!r}, and a model needs at least two labels to tell "
            "apart. Add examples of another label."
        )
    return examples


def resolver_for_training(task: str, label_map: LabelMap | None, base_labels: Iterable[str]) -> Resolve:
    """A label that the model being adapted already has is spelled as it spells it."""
    known = tuple(base_labels)
    return lambda spellings: labels_for_model(spellings, task, {}, known, label_map)


def collect(
    texts: Iterable[Any],
    labels: Iterable[Any],
    resolve: Resolve,
    origins: Iterable[Any] | None = None,
    reviewed: Iterable[Any] | None = None,
) -> Examples:
    """The usable rows, with the labels that `resolve` gives their spellings. Raises if there are none.

    `origins` names each row's file, and `reviewed` says of each row whether a person checked its label.
    """
    all_texts = _column(texts, "text")
    count = len(all_texts)
    all_labels = _column(labels, "label", count)
    all_origins = [""] * count if origins is None else _column(origins, "origin", count)
    complete = [row for row in range(count) if all_texts[row] and all_labels[row]]
    is_reviewed = [False] * count if reviewed is None else _flags(reviewed, count)
    overruled = overruled_rows(all_texts, all_origins, [row for row in complete if is_reviewed[row]])

    by_origin: dict[str, list[str]] = {}
    for row in complete:
        if row not in overruled:
            by_origin.setdefault(all_origins[row], []).append(all_labels[row])
    spellings = resolve([spelling for written in by_origin.values() for spelling in written])
    refuse_two_meanings_of_zero(by_origin, spellings, resolve)

    rows: list[int] = []
    dropped: dict[str, list[int]] = {}
    for row, (text, label) in enumerate(zip(all_texts, all_labels, strict=True)):
        if row in overruled:
            dropped.setdefault("replaced by a reviewed row", []).append(row)
        elif text and spellings.get(label):
            rows.append(row)
        else:
            reason = "no text" if not text else "left out by the label map" if label else "no label"
            dropped.setdefault(reason, []).append(row)
    if not rows:
        raise TingfengError("No row has both a text and a label. Check that these are the right columns.")
    kept_labels = [spellings[all_labels[row]] for row in rows]
    return Examples([all_texts[row] for row in rows], kept_labels, spellings, rows, dropped)


def _flags(values: Iterable[Any], count: int) -> list[bool]:
    flags = _column(values, "review flag", count)
    if not {"True", "1", "1.0", "False", "0", "0.0", ""}.issuperset(flags):
        raise TingfengError("reviewed= takes True or False for each row.")
    return [flag in ("True", "1", "1.0") for flag in flags]


def _column(values: Iterable[Any], name: str, count: int | None = None) -> list[str]:
    """Every value as a string, with `""` for one that is missing or blank."""
    is_flat = isinstance(values, Iterable) and getattr(values, "ndim", 1) == 1
    if not is_flat or isinstance(values, str | bytes | Mapping | set):
        raise TingfengError(
            f"The {name}s must be one list, array or pandas column, not this {type(values).__name__}."
        )
    strings = [_string(value, name, row) for row, value in enumerate(values)]
    if count not in (None, len(strings)):
        raise TingfengError(
            f"There are {count:,} texts but {len(strings):,} {name}s. Give each text one {name}."
        )
    return strings


def _string(value: Any, name: str, row: int) -> str:
    if isinstance(value, str):
        return "" if value.isspace() else str(value)
    if is_missing(value):
        return ""
    if isinstance(value, Number) or getattr(value, "dtype", None) == "bool":
        return str(value)
    raise TingfengError(
        f"The {name} at index {row} is of type {type(value).__name__}. Give one string or number a row."
    )
