"""Which rules have fired for which live calls: a route's only state."""

from collections import OrderedDict, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from tingfeng.columnar import true_rows
from tingfeng.decoding.fields import NULL
from tingfeng.worker.records import Batch
from tingfeng.worker.routes.decode.messages import Messages

MAX_CALLS = 100_000
SILENCE_MS = 300_000
"""A turn that comes this long after the last one with its id begins a new call."""
_LIFETIME_MS = 3_600_000
"""Longer than the silence, since one partition may be read well behind another."""

Rule = TypeVar("Rule", bound=Hashable)


def call_id(messages: Messages, row: int) -> bytes | None:
    """The record's key, or else its id."""
    id_ = messages.ids[row]
    return messages.batch.keys[row] or (None if id_ == NULL else bytes(id_).strip(b'"')) or None


@dataclass(slots=True)
class _Call:
    place: tuple[str, int]
    """The topic and partition of its latest turn, which `offset` and `timestamp` belong to as well."""
    offset: int
    timestamp: int
    fired: dict[Hashable, int] = field(default_factory=dict)
    """By rule, the offset of the turn that fired it."""


class LiveCalls:
    """Forgetting only ever repeats an alert, so every doubt is settled by forgetting.

    An alert is noted before the broker acknowledges it, so that the next batch does not repeat it. That
    cannot lose it: without an acknowledgement its record is read again, and `_rewind` then forgets it.
    Time is the records' own, so a backlog gives the same alerts as live traffic.
    """

    def __init__(self) -> None:
        self._calls: OrderedDict[int, _Call] = OrderedDict()
        """Those that have fired, by the hash of their id, which may be long. The latest to speak is last."""
        self._latest_offsets: dict[tuple[str, int], int] = {}

    def first_firings(
        self, messages: Messages, firings: Sequence[tuple[int, Rule]]
    ) -> list[tuple[int, Rule]]:
        """The pairs of row and rule that are news to their call, in order of row. Give it every batch."""
        batch = messages.batch
        if not self._calls and not firings:
            return []
        self._rewind(batch)
        rules = defaultdict(list)
        for row, rule in firings:
            rules[row].append(rule)
        ids = batch.keys if all(batch.keys) else [call_id(messages, row) for row in range(len(batch.keys))]
        hashes = list(map(hash, ids))
        followed = (self._calls.keys() & hashes) | {hashes[row] for row in rules}

        first = []
        for row in true_rows(map(followed.__contains__, hashes)):
            fired = self._follow(hashes[row], batch, row).fired if ids[row] else {}
            for rule in rules[row]:
                if rule not in fired:
                    fired[rule] = batch.offsets[row]
                    first.append((row, rule))
        return first

    def _follow(self, key: int, batch: Batch, row: int) -> _Call:
        """Note a turn, and return the call that it belongs to."""
        place, offset, timestamp = (
            (batch.topic, batch.partitions[row]),
            batch.offsets[row],
            batch.timestamps[row],
        )
        calls = self._calls
        call = calls.get(key)
        if not call or call.place != place or abs(timestamp - call.timestamp) >= SILENCE_MS:
            call = calls[key] = _Call(place, offset, timestamp)
        call.offset, call.timestamp = offset, timestamp
        calls.move_to_end(key)
        self._latest_offsets[place] = max(offset, self._latest_offsets.get(place, -1))
        while len(calls) > MAX_CALLS or next(iter(calls.values())).timestamp <= timestamp - _LIFETIME_MS:
            calls.popitem(last=False)
        return call

    def _rewind(self, batch: Batch) -> None:
        """Forget what was fired by records that are now being read again."""
        first_rows = dict(zip(reversed(batch.partitions), reversed(range(len(batch.keys))), strict=True))
        for partition, row in first_rows.items():
            place, first = (batch.topic, partition), batch.offsets[row]
            if first <= self._latest_offsets.get(place, -1):
                for call in self._calls.values():
                    if call.place == place and call.offset >= first:
                        call.fired = {rule: offset for rule, offset in call.fired.items() if offset < first}
                        call.offset, call.timestamp = first - 1, batch.timestamps[row]
                self._latest_offsets[place] = first - 1
