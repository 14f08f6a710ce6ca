"""Rows of a file, as the keys and values that a route reads."""

from collections.abc import Sequence
from typing import Any

import msgspec

from tingfeng.errors import TingfengError
from tingfeng.worker.config.routes import RouteConfig


def input_keys(ids: Sequence[object]) -> list[bytes | None]:
    """With its id as the key, the turns of one call stay in order."""
    return [None if id_ in (None, "") else str(id_).encode() for id_ in ids]


def input_values(
    route: RouteConfig,
    rows: list[dict[str, Any]],
    texts: list[str],
    text_column: str,
    places: Sequence[object],
) -> list[bytes]:
    """The text moves from `text_column` to the route's `text_field`. `places` name the rows in an error."""
    values = texts.copy()
    if route.format == "json":
        for number, row in enumerate(rows):
            given = row.pop(text_column, None)
            _put(row, route.text_field.split("."), given if isinstance(given, list) else texts[number])
            values[number] = msgspec.json.encode(row).decode()
    try:
        return [value.encode(route.encoding) for value in values]
    except UnicodeEncodeError as error:
        raise TingfengError(
            f"Row {places[values.index(error.object)]} has a character that the route's encoding, "
            f"{route.encoding}, lacks. Remove it, or use gb18030, which has them all."
        ) from None


def _put(row: dict[str, Any], path: list[str], value: object) -> None:
    for key in path[:-1]:
        if not isinstance(row.get(key), dict):
            row[key] = {}
        row = row[key]
    row[path[-1]] = value
