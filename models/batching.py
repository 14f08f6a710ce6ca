"""Checking the texts given to `classify`, and cutting them into pieces that fit the processor's cache."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import TypeVar, cast

import numpy as np

from tingfeng.errors import TingfengError
from tingfeng.missing import is_missing

LONGEST_TEXT = 10_000_000
_CHARACTERS_A_CHUNK = 32_000
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_THREADS = min(_CORES, 2)
"""Kernels run without the GIL. Beyond two threads, more workers make better use of the cores."""

Outcome = TypeVar("Outcome")

# Once glibc has seen a large block freed, it keeps smaller ones for reuse. Otherwise it would hand every
# chunk's arrays back to the system, and fault them in again for the next.
np.empty(8 << 20, np.uint8)


def clean_texts(texts: Iterable[object]) -> list[str]:
    if isinstance(texts, str | bytes):
        raise TingfengError("classify takes a list of texts. For one text, write classify([text])[0].")
    listed = list(texts)
    if {str}.issuperset(map(type, listed)):
        return cast(list[str], listed)
    return [_clean_text(row, text) for row, text in enumerate(listed)]


def _clean_text(row: int, text: object) -> str:
    if isinstance(text, str):
        return str(text)
    if is_missing(text):
        return ""
    raise TingfengError(f"Text {row} is of type {type(text).__name__}. Convert it to str, or pass None.")


def map_chunks(job: Callable[[list[str]], Outcome], texts: list[str]) -> list[Outcome]:
    """The job's outcome for each chunk, in order."""
    pieces = list(chunks(texts))
    return list((map if len(pieces) == 1 or _THREADS == 1 else _pool(os.getpid()).map)(job, pieces))


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(_THREADS, "tingfeng-scan")


def chunks(texts: list[str]) -> Iterator[list[str]]:
    """At least one chunk, even of no texts."""
    if len(texts) < 100 and sum(map(len, texts)) <= _CHARACTERS_A_CHUNK:
        yield texts
        return
    lengths = np.fromiter(map(len, texts), np.intp, len(texts))
    if lengths.max() > LONGEST_TEXT:
        raise TingfengError(
            f"Text {lengths.argmax()} has {lengths.max():,} characters, and the limit is {LONGEST_TEXT:,}. "
            "Split it into messages."
        )
    cuts = np.diff(np.cumsum(lengths + 1) // _CHARACTERS_A_CHUNK).nonzero()[0] + 1
    for start, end in pairwise([0, *cuts.tolist(), len(texts)]):
        yield texts[start:end]
