"""A route: one batch in, its results, alerts and dead letters out."""

import logging
from dataclasses import replace
from time import perf_counter

from tingfeng.errors import TingfengError
from tingfeng.models.model import Model
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.monitoring.metrics import Metrics
from tingfeng.worker.records import Batch, Outgoing, Processed, Record
from tingfeng.worker.routes.alerts.rules import Alerter, matching_rows
from tingfeng.worker.routes.alerts.words import WordSets, find_mentions
from tingfeng.worker.routes.calls.judged_text import JudgedText
from tingfeng.worker.routes.decode.reader import Reader
from tingfeng.worker.routes.privacy.redaction import Redactor, mask_evidence
from tingfeng.worker.routes.publish.dead_letters import dead_letters
from tingfeng.worker.routes.publish.results import result_records
from tingfeng.worker.routes.route_metrics import RouteMetrics
from tingfeng.worker.routes.serving_model import file_version, load_for

log = logging.getLogger(__name__)


class Route:
    """Loads and warms its model when made, raising `TingfengError` if that model cannot serve it."""

    def __init__(self, config: RouteConfig, metrics: Metrics) -> None:
        self.config = config
        self._reader = Reader(config)
        self._redactor = Redactor(config) if config.redact else None
        self._alerter = Alerter(config)
        self._route_metrics = RouteMetrics(config, metrics)
        self._file_version = file_version(config.model)
        self._serve(load_for(config))
        # An empty batch compiles or loads the route's own kernels, so that the first real one is not held up.
        self._reader.read(Batch("", [], [], [], [], [], []))

    def process(self, batch: Batch) -> Processed:
        """Publishes nothing itself. Each record ends up in the output or in the dead letters."""
        config, route_metrics = self.config, self._route_metrics
        started = perf_counter()
        read = self._reader.read(batch)
        decode_seconds = perf_counter() - started

        texts = self._judged_text.for_model(read)
        results = self.model.classify(
            texts, explain=config.explain, threshold=config.threshold, effort=config.effort
        )
        hits = self._judged_text.customers_hits(self._word_sets.find(texts), texts)
        rules = zip(config.alerts, hits, strict=False)
        matches = [matching_rows(rule, found, texts, results) for rule, found in rules]
        mentions = find_mentions(list(config.mentions), hits[len(config.alerts) :], results)

        public = read
        if self._redactor:
            public = self._redactor.messages(read)
            results = mask_evidence(results, public.texts)
        alerts = self._alerter.alerts(matches, read, public, results)
        subjects = mentions.subjects if config.mentions else None
        outgoing = [*alerts.values(), result_records(config, public, results, subjects)]
        if read.bad:
            outgoing.append(
                dead_letters(batch, read.bad, config.name, config.dead_letter_topic, self._redactor)
            )

        route_metrics.records.inc(len(batch.values))
        route_metrics.time_stages({"decode": decode_seconds, **results.seconds})

        def acknowledged() -> None:
            route_metrics.count_results(read, results)
            route_metrics.count_alerts({rule: len(records.values) for rule, records in alerts.items()})
            route_metrics.count_mentions(mentions.counts)

        outgoing = [self._counting_stand_ins(records) for records in outgoing if records.values]
        return Processed(outgoing, sorted(read.bad), acknowledged)

    def refresh(self) -> None:
        """Serve the model file anew if it has changed. Call between batches; one `stat` if it has not."""
        version = file_version(self.config.model)
        if version is None or version == self._file_version:
            return
        self._file_version = version
        try:
            self._serve(load_for(self.config))
        except TingfengError as error:
            self._route_metrics.reload_failures.inc()
            log.error(
                "Route %r refused its new model and keeps %s. %s", self.config.name, self.model.name, error
            )
        else:
            log.info("Route %r now serves %s", self.config.name, self.model.name)

    def _serve(self, model: Model) -> None:
        # Words are folded by the model's own table, so they are compiled with it.
        word_sets = WordSets([*self.config.alerts, *self.config.subjects], model)
        self._word_sets, self._judged_text = word_sets, JudgedText(self.config, model)
        self.model = model
        self._route_metrics.serve(model)

    def _counting_stand_ins(self, records: Outgoing) -> Outgoing:
        def stand_in(row: int) -> Record:
            self._route_metrics.stand_ins.inc()
            return records.stand_in(row)

        return replace(records, stand_in=stand_in)
