"""The loop's and the audit's arithmetic, against plain references."""

import random
from collections import Counter
from itertools import groupby

import numpy as np
import pytest

from tingfeng.worker.delivery.batch_size import MOST_RECORDS, TARGET_BYTES, BatchSize
from tingfeng.worker.delivery.packer import Breaker
from tingfeng.worker.tools import offset_census
from tingfeng.worker.tools.audit import LISTED_RUNS, OffsetRuns


@pytest.mark.parametrize("seed", range(20))
def test_the_breaker_finds_the_first_long_run_however_it_is_batched(seed):
    rng = random.Random(seed)
    stream = "".join(rng.choices("xo", [2, 1], k=120))
    breaker, start, tripped = Breaker(9), 0, None
    while start < len(stream) and tripped is None:
        batch = stream[start : start + rng.randint(1, 15)]
        row = breaker.trips_at([row for row, kind in enumerate(batch) if kind == "x"], len(batch))
        if row is not None:
            tripped = start + row
            assert tripped == max(stream.index("x" * 9), start)
        start += len(batch)
    assert (tripped is not None) == ("x" * 9 in stream)


def test_batches_grow_until_time_or_bytes_bound_them():
    def settled(seconds_each, bytes_each):
        size = BatchSize()
        for _ in range(10):
            seconds = size.records * seconds_each
            size.observe(size.records, size.records * bytes_each, seconds, seconds + 0.2)
        return size.records

    assert settled(2e-6, 200) == MOST_RECORDS
    assert settled(0.006, 200) == 16
    assert settled(2e-6, TARGET_BYTES // 4) == 4
    assert settled(10, 200) == 1


@pytest.mark.parametrize("seed", range(5))
def test_the_census_counts_across_windows_and_spills(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(offset_census, "WINDOW", 64)
    monkeypatch.setattr(offset_census, "_BUFFERED", 50)
    rng, census = random.Random(seed), offset_census.OffsetCensus(tmp_path)
    mentions = [(rng.choice("ab"), rng.randrange(500)) for _ in range(700)]
    for mention in mentions:
        census.add(*mention)
    span = range(rng.randrange(100), rng.randrange(400, 700))
    counted = [
        (base + place, count)
        for base, counts in census.counts("a", span)
        for place, count in enumerate(counts)
    ]
    assert counted == [(offset, Counter(mentions)["a", offset]) for offset in span]


@pytest.mark.parametrize("seed", range(10))
def test_runs_join_across_pieces_and_stop_being_listed(seed):
    rng, found = random.Random(seed), OffsetRuns()
    offsets = sorted(rng.sample(range(200), rng.randrange(200)))
    for piece in np.array_split(np.array(offsets, dtype=np.intp), rng.randint(1, 9)):
        found.add(piece)
    runs = [
        [offset for _, offset in run]
        for _, run in groupby(enumerate(offsets), lambda pair: pair[1] - pair[0])
    ]
    assert (found.count, found.runs) == (len(offsets), [[run[0], run[-1]] for run in runs[:LISTED_RUNS]])
