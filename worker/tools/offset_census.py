"""Counts how often each offset of a span is mentioned, in memory that does not grow with the span."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WINDOW = 1 << 20
_BUFFERED = 1 << 20


class OffsetCensus:
    """Mentions come in any order, so they are spilled to one file in `folder` for each window of offsets."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[tuple[object, int], Path] = {}
        self._buffers: dict[object, array[int]] = defaultdict(lambda: array("q"))
        self._buffered = 0

    def add(self, series: object, offset: int) -> None:
        self._buffers[series].append(offset)
        self._buffered += 1
        if self._buffered >= _BUFFERED:
            self._spill()

    def _spill(self) -> None:
        for series, buffer in self._buffers.items():
            windows, places = np.divmod(np.frombuffer(buffer, np.int64), WINDOW)
            for window in np.unique(windows).tolist():
                path = self._files.setdefault((series, window), self._folder / str(len(self._files)))
                with path.open("ab") as file:
                    places[windows == window].astype(np.int32).tofile(file)
        self._buffers.clear()
        self._buffered = 0

    def counts(self, series: object, span: range) -> Iterator[tuple[int, NDArray[np.intp]]]:
        """Yield the span in pieces: the first offset of each, and the count of every offset in it."""
        self._spill()
        for base in range(span.start - span.start % WINDOW, span.stop, WINDOW):
            path = self._files.get((series, base // WINDOW))
            places = np.fromfile(path, np.int32) if path else np.empty(0, np.int32)
            first, stop = max(span.start - base, 0), min(span.stop - base, WINDOW)
            yield base + first, np.bincount(places, minlength=stop)[first:stop]
