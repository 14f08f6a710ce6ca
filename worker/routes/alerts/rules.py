"""Alert rules, and the records that they publish."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

import msgspec
import numpy as np
from msgspec import UNSET, Raw, UnsetType

from tingfeng.models.results import LABELLED, Results
from tingfeng.worker.config.routes import AlertConfig, RouteConfig
from tingfeng.worker.records import Outgoing, Record
from tingfeng.worker.routes.alerts.negation import Denial, denial_of
from tingfeng.worker.routes.alerts.words import Hit
from tingfeng.worker.routes.calls.live_calls import SILENCE_MS, LiveCalls, call_id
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
    denied: bool = False
    topic_id: str | UnsetType = UNSET
    omitted: str | UnsetType = UNSET


@dataclass(slots=True)
class Match:
    """Why a row meets a rule."""

    words: list[str] = field(default_factory=list)
    denied: bool = False
    """Whether the words are denied wherever they stand."""


def matching_rows(rule: AlertConfig, hits: list[Hit], texts: list[str], results: Results) -> dict[int, Match]:
    """The rows that meet a rule, in order."""
    fits = None
    if rule.labels:
        wanted = np.array([label in rule.labels for label in results.label_names])
        sure = (results.status_codes == LABELLED) & (results.confidences >= rule.min_confidence)
        fits = sure & wanted[results.label_codes]
        if not rule.words:
            return {row: Match() for row in fits.nonzero()[0].tolist()}
    matches: dict[int, Match] = {}
    for row, word, start, end in hits:
        match = matches.get(row) or Match(denied=True)
        is_new = len(match.words) < MAX_WORDS and word not in match.words
        if (is_new or match.denied) and (fits is None or fits[row]):
            denial = denial_of(texts[row], start, end)
            if not (rule.skip_denied and denial is Denial.INTENTION):
                match.words += [word] * is_new
                match.denied &= denial is not None
                matches[row] = match
    return matches


class Alerter:
    """Turns the rows that meet a rule into alerts: one a record, or one a call where calls are live."""

    def __init__(self, config: RouteConfig) -> None:
        self._config = config
        self._live_calls = LiveCalls()
        words = [word for rule in config.alerts for word in rule.words]
        self._masked_words = dict(zip(words, mask_all(words), strict=True)) if config.redact else {}

    def alerts(
        self, matches: Sequence[dict[int, Match]], read: Messages, public: Messages, results: Results
    ) -> dict[str, Outgoing]:
        """By rule. Calls are told apart in `read`; only what is in `public` is published."""
        if self._config.calls == "live":
            matches = self._first_in_their_calls(matches, read)
        return {
            rule.name: self._records(rule, rows, read, public, results)
            for rule, rows in zip(self._config.alerts, matches, strict=True)
            if rows
        }

    def _first_in_their_calls(
        self, matches: Sequence[dict[int, Match]], read: Messages
    ) -> list[dict[int, Match]]:
        # A denial fires apart, so that 不是要投诉 cannot use up the alert for a later 我要投诉.
        firings = [
            (row, (rule, match.denied)) for rule, rows in enumerate(matches) for row, match in rows.items()
        ]
        first: list[dict[int, Match]] = [{} for _ in matches]
        for row, (rule, _) in self._live_calls.first_firings(read, firings):
            first[rule][row] = matches[rule][row]
        return first

    def _alert_id(self, rule: AlertConfig, match: Match, read: Messages, public: Messages, row: int) -> str:
        config, subject = self._config, f"{read.batch.topic_id}{read.sources[row]}".encode()
        call = call_id(public, row) if config.calls == "live" else None
        # Without a secret, a call id that had to be replaced does not last through a restart.
        if call and (config.redact_secret or call == call_id(read, row)):
            # A silence parts two calls with one id, so they never fire in the same period.
            subject = b"%b\0%d\0%d" % (call, read.batch.timestamps[row] // SILENCE_MS, match.denied)
        return blake2b(f"{config.name}\0{rule.name}\0".encode() + subject, digest_size=16).hexdigest()

    def _records(
        self,
        rule: AlertConfig,
        rows: dict[int, Match],
        read: Messages,
        public: Messages,
        results: Results,
    ) -> Outgoing:
        batch, statuses, labels = public.batch, results.statuses, results.labels
        alerts = [
            Alert(
                self._alert_id(rule, match, read, public, row),
                rule.name,
                self._config.name,
                public.sources[row],
                batch.timestamps[row],
                public.ids[row],
                statuses[row],
                labels[row],
                results.confidences.item(row),
                [self._masked_words.get(word, word) for word in match.words],
                match.denied,
                batch.topic_id or UNSET,
            )
            for row, match in rows.items()
        ]
        keys = [batch.keys[row] for row in rows]
        headers = [batch.headers[row] for row in rows]

        def stand_in(row: int) -> Record:
            alert = msgspec.structs.replace(alerts[row], id=small_id(alerts[row].id), omitted=TOO_LARGE)
            return small_key(keys[row]), encode_lines([alert])[0], small_headers(headers[row])

        return Outgoing(rule.topic, keys, encode_lines(alerts), headers, stand_in)
