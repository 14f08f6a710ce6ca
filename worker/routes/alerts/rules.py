"""Alert rules, and the records that they publish."""

from collections.abc import Sequence
from hashlib import blake2b

import msgspec
import numpy as np
from msgspec import UNSET, Raw, UnsetType

from tingfeng.models.results import LABELLED, Results
from tingfeng.worker.config.routes import AlertConfig, RouteConfig
from tingfeng.worker.records import Outgoing, Record
from tingfeng.worker.routes.alerts.negation import is_negated
from tingfeng.worker.routes.alerts.watching import Sighting
from tingfeng.worker.routes.calls.fired import Fired
from tingfeng.worker.routes.decode.fields import NULL
from tingfeng.worker.routes.decode.messages import Messages
from tingfeng.worker.routes.privacy.personal_data import mask_all
from tingfeng.worker.routes.publish.results import encode_lines
from tingfeng.worker.routes.publish.stand_ins import TOO_LARGE, small_headers, small_id, small_key

MAX_WORDS = 20
"""How many of the words that fired it an alert lists."""


class Alert(msgspec.Struct, gc=False):
    """The fields are described in docs/messages.md."""

    alert_id: str
    rule: str
    route: str
    source: str
    timestamp: int
    id: Raw
    status: str
    label: str | None
    confidence: float
    words: list[str]
    omitted: str | UnsetType = UNSET


def matching_rows(
    rule: AlertConfig, sightings: list[Sighting], texts: list[str], results: Results
) -> dict[int, list[str]]:
    """The rows that meet a rule, in order, each with the rule's words that it holds."""
    fits = None
    if rule.labels:
        wanted = np.array([label in rule.labels for label in results.label_names])
        sure = (results.status_codes == LABELLED) & (results.confidences >= rule.min_confidence)
        fits = sure & wanted[results.label_codes]
        if not rule.words:
            return {row: [] for row in fits.nonzero()[0].tolist()}
    rows: dict[int, list[str]] = {}
    for row, word, start, end in sightings:
        words = rows.get(row, [])
        is_new = len(words) < MAX_WORDS and word not in words
        if is_new and (fits is None or fits[row]) and not is_negated(texts[row], start, end):
            rows[row] = [*words, word]
    return rows


class Alerter:
    """Turns the rows that meet a rule into alerts: one a record, or one a call where calls are live."""

    def __init__(self, config: RouteConfig) -> None:
        self._config = config
        self._fired = Fired()
        words = [word for rule in config.alerts for word in rule.words]
        self._masked_words = dict(zip(words, mask_all(words), strict=True)) if config.redact else {}

    def alerts(
        self, matches: Sequence[dict[int, list[str]]], read: Messages, public: Messages, results: Results
    ) -> dict[str, Outgoing]:
        """By rule. Calls are told apart in `read`; only what is in `public` is published."""
        is_live = self._config.calls == "live"
        if is_live:
            self._fired.rewind(read.batch)
        outgoing = {}
        for rule, rows in zip(self._config.alerts, matches, strict=True):
            if is_live:
                rows = {row: words for row, words in rows.items() if self._is_first(rule, read, row)}
            if rows:
                outgoing[rule.name] = self._records(rule, rows, read, public, results)
        return outgoing

    def _is_first(self, rule: AlertConfig, read: Messages, row: int) -> bool:
        call = _call_id(read, row)
        return call is None or self._fired.add(self._digest(rule, call), read.batch, row)

    def _alert_id(self, rule: AlertConfig, read: Messages, public: Messages, row: int) -> str:
        call = _call_id(public, row) if self._config.calls == "live" else None
        # Masked call ids are all alike, and a plain hash of a phone number is easily reversed.
        if call is None or (not self._config.redact_secret and call != _call_id(read, row)):
            call = read.sources[row].encode()
        return self._digest(rule, call).hex()

    def _digest(self, rule: AlertConfig, subject: bytes) -> bytes:
        return blake2b(f"{self._config.name}\0{rule.name}\0".encode() + subject, digest_size=16).digest()

    def _records(
        self,
        rule: AlertConfig,
        rows: dict[int, list[str]],
        read: Messages,
        public: Messages,
        results: Results,
    ) -> Outgoing:
        batch, statuses, labels = public.batch, results.statuses, results.labels
        alerts = [
            Alert(
                self._alert_id(rule, read, public, row),
                rule.name,
                self._config.name,
                public.sources[row],
                batch.timestamps[row],
                public.ids[row],
                statuses[row],
                labels[row],
                results.confidences.item(row),
                [self._masked_words.get(word, word) for word in words],
            )
            for row, words in rows.items()
        ]
        keys = [batch.keys[row] for row in rows]
        headers = [batch.headers[row] for row in rows]

        def stand_in(row: int) -> Record:
            alert = msgspec.structs.replace(alerts[row], id=small_id(alerts[row].id), omitted=TOO_LARGE)
            return small_key(keys[row]), encode_lines([alert])[0], small_headers(headers[row])

        return Outgoing(rule.topic, keys, encode_lines(alerts), headers, stand_in)


def _call_id(messages: Messages, row: int) -> bytes | None:
    """The record's key, or else its id."""
    id_ = messages.ids[row]
    return messages.batch.keys[row] or (None if id_ == NULL else bytes(id_).strip(b'"')) or None
