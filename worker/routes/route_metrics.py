"""One route's metrics, updated once a batch."""

import time
from collections import Counter
from itertools import product

import numpy as np

from tingfeng.models.model import Model
from tingfeng.models.results import EMPTY, HMM, NB, NEUTRAL, STAGES, STATUSES, UNCERTAIN, Results
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.routes.decode.bad_records import REASONS
from tingfeng.worker.routes.decode.messages import Messages

REJECT_REASONS = ("objective", "low_margin", "uncertain", "empty", "dead_letter")


class RouteMetrics:
    """Series start at zero, because Prometheus cannot see the first increase of one that does not."""

    def __init__(self, config: RouteConfig, metrics: Metrics) -> None:
        self._metrics = metrics
        self._route = route = config.name
        self._effort = config.effort
        self._subjects = list(config.mentions)
        self._model_series: set[tuple[str, tuple[str, ...]]] = set()

        self.records = metrics.records.labels(route)
        self.stand_ins = metrics.stand_ins.labels(route)
        self.reload_failures = metrics.model_reload_failures.labels(route)
        self._tombstones = metrics.tombstones.labels(route)
        self._rejects = {reason: metrics.rejects.labels(route, reason) for reason in REJECT_REASONS}
        self._dead_letters = {reason: metrics.dead_letters.labels(route, reason) for reason in REASONS}
        self._alerts = {rule.name: metrics.alerts.labels(route, rule.name) for rule in config.alerts}
        for histogram in (metrics.latency_seconds, metrics.confidence, metrics.unknown_term_share):
            histogram.start(route)

    def serve(self, model: Model) -> None:
        """Start the model's series, and remove those that only the one before it had."""
        metrics, route = self._metrics, self._route
        outcomes = [("empty", "", "")]
        for stage in model.stages(self._effort):
            labels = (NEUTRAL,) if stage.name == STAGES[HMM] else model.classes
            outcomes += product(("labelled", "uncertain"), [stage.name], labels)
        mentions = product(self._subjects, (*model.labels, "uncertain", "empty"))
        series: set[tuple[str, tuple[str, ...]]] = {
            ("model_info", (model.name,)),
            *(("results", outcome) for outcome in outcomes),
            *(("mentions", mention) for mention in mentions),
            *(("expected_reject_rate", (reason,)) for reason in model.card.expected_rejects),
        }
        for metric, values in self._model_series - series:
            getattr(metrics, metric).remove(route, *values)
        for metric, values in sorted(series):
            getattr(metrics, metric).labels(route, *values)
        self._model_series = series

        metrics.model_info.labels(route, model.name).set(1)
        metrics.expected_unknown_term_share.labels(route).set(model.card.expected_unknown_share)
        for reason, share in model.card.expected_rejects.items():
            metrics.expected_reject_rate.labels(route, reason).set(share)

    def time_stages(self, seconds: dict[str, float]) -> None:
        for stage, spent in seconds.items():
            self._metrics.stage_seconds.labels(self._route, stage).observe(spent)

    def count_results(self, messages: Messages, results: Results) -> None:
        metrics, route = self._metrics, self._route
        # The code NONE is -1, which wraps to the last place.
        stages, labels = (*STAGES, ""), (*results.label_names, "")
        shape = len(STATUSES), len(stages), len(labels)
        codes = results.status_codes, results.stage_codes, results.label_codes
        counts = np.bincount(np.ravel_multi_index(codes, shape, mode="wrap"), minlength=np.prod(shape))
        table = counts.reshape(shape)
        table[EMPTY, -1, -1] -= len(messages.tombstones)

        for status, stage, label in np.argwhere(table).tolist():
            count = table.item(status, stage, label)
            metrics.results.labels(route, STATUSES[status], stages[stage], labels[label]).inc(count)
            if stage not in (NB, len(STAGES)):
                self._rejects["objective" if stage == HMM else "low_margin"].inc(count)
            if status in (UNCERTAIN, EMPTY):
                self._rejects[STATUSES[status]].inc(count)
        self._tombstones.inc(len(messages.tombstones))
        for reason, count in Counter(bad.reason for bad in messages.bad.values()).items():
            self._dead_letters[reason].inc(count)
            self._rejects["dead_letter"].inc(count)

        judged = results.status_codes != EMPTY
        metrics.confidence.observe(route, results.confidences[judged])
        metrics.unknown_term_share.observe(route, results.unknown_shares[judged])
        stamps = np.fromiter(messages.batch.timestamps, np.int64, len(results))
        # A record may have no timestamp, or one from a clock that runs ahead.
        metrics.latency_seconds.observe(route, np.maximum(time.time() - stamps[stamps >= 0] / 1000, 0))

    def count_alerts(self, counts: dict[str, int]) -> None:
        for rule, count in counts.items():
            self._alerts[rule].inc(count)

    def count_mentions(self, counts: Counter[tuple[str, str]]) -> None:
        for (subject, label), count in counts.items():
            self._metrics.mentions.labels(self._route, subject, label).inc(count)
