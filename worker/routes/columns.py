"""Working on whole columns, so that no Python code runs for a record that needs nothing special."""

from collections.abc import Callable, Iterable
from itertools import compress, count
from typing import Any, TypeVar

T = TypeVar("T")


def attempt(
    function: Callable[..., T], *columns: Iterable[Any], otherwise: T
) -> tuple[list[T], dict[int, str]]:
    """Map a decoder over columns. A row that it refuses gets `otherwise`, and its error is kept by row."""
    done: list[T] = []
    errors: dict[int, str] = {}
    rest = map(function, *columns)
    while True:
        try:
            done.extend(rest)  # Keeps what came before a failure; `rest` resumes after it.
        except (ValueError, RecursionError) as error:
            errors[len(done)] = str(error)
            done.append(otherwise)
        else:
            return done, errors


def true_rows(flags: Iterable[object]) -> list[int]:
    return list(compress(count(), flags))
