"""A trained model: texts in, results out."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np

from tingfeng.errors import TingfengError
from tingfeng.models import evidence, model_file, starters
from tingfeng.models.arrays import Floats
from tingfeng.models.batching import clean_texts, map_chunks
from tingfeng.models.consistency import check_shapes
from tingfeng.models.model_file import Card
from tingfeng.models.results import HMM, NEUTRAL, NONE, STAGES, Effort, Evidence, Results
from tingfeng.models.scanner.alphabet import Alphabet
from tingfeng.models.scanner.scan import scan
from tingfeng.models.scanner.units import split_units
from tingfeng.models.scanner.vocabulary import Vocabulary
from tingfeng.models.stages.calibration import Calibration, judge, signals, weight_table
from tingfeng.models.stages.cascade import Cascade
from tingfeng.models.stages.correction import Correction
from tingfeng.models.stages.gate import Gate, GateStage
from tingfeng.models.stages.net import Net
from tingfeng.models.stages.order import decide, in_order
from tingfeng.models.stages.stage import Decisions, Scanned, Stage, Stopwatch
from tingfeng.models.text.turns import customer_side

Task = Literal["sentiment", "intent"]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Made by `tingfeng.load` or `tingfeng.train`. It never changes, so threads can share one."""

    task: Task
    classes: tuple[str, ...]
    """The labels that the classifiers choose among."""
    threshold: float
    """A result with less confidence than this is `uncertain`."""
    card: Card
    alphabet: Alphabet
    vocabulary: Vocabulary
    gate: Gate | None
    cascade: Cascade
    calibration: Calibration
    net: Net | None = None
    correction: Correction | None = None

    def __post_init__(self) -> None:
        check_shapes(self)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return self.classes if self.gate is None or NEUTRAL in self.classes else (*self.classes, NEUTRAL)

    @cached_property
    def neutral(self) -> int:
        """That label's number, or NONE."""
        return self.labels.index(NEUTRAL) if NEUTRAL in self.labels else NONE

    def stages(self, effort: Effort = "full") -> list[Stage]:
        if effort not in self._stages:
            raise TingfengError(f"There is no effort {effort!r}. Choose full or fast.")
        return self._stages[effort]

    @cached_property
    def name(self) -> str:
        """Such as `sentiment@3f9a1c2e`. The hash changes whenever anything in the model does."""
        return _name(self, model_file.content_hash(self))

    def __repr__(self) -> str:
        return f"<Model {self.name}, {len(self.labels)} labels>"

    def save(self, path: str | PathLike[str]) -> None:
        model_file.write(self, Path(path))

    def warm(self) -> None:
        """Load the kernels and any parser now, so that the first batch is not the slow one."""
        if self.cascade.pairs is not None:
            self.cascade.pairs.warm(self.alphabet)
        self.classify(["会议定于周一在三楼举行。", "很好", "不", "ok", "?"])

    def classify(
        self,
        texts: Iterable[str | None],
        *,
        explain: bool = False,
        threshold: float | None = None,
        effort: Effort = "full",
    ) -> Results:
        """One result for each text, whatever else is in the batch. A missing value is `empty`.

        `explain` adds each result's evidence, and `threshold` replaces the model's own. With
        `effort="fast"`, the SVM has the last word.
        """
        if threshold is not None and not 0 <= threshold <= 1:
            raise TingfengError(f"The threshold is a confidence from 0 to 1, not {threshold}.")
        threshold = self.threshold if threshold is None else float(threshold)
        return Results.joined(
            map_chunks(partial(self._classify, self.stages(effort), explain, threshold), clean_texts(texts))
        )

    def _classify(self, stages: list[Stage], explain: bool, threshold: float, texts: list[str]) -> Results:
        scanned = self.scanned(texts)
        decisions, matches = decide(stages, scanned), scanned.found.matches
        measured = signals(decisions, scanned.counts.sizes, matches.unknown_shares, self.neutral)
        statuses, confidences = judge(
            decisions.stages, measured, self._weights, matches.recognised, threshold
        )
        return Results(
            self.name,
            self.labels,
            statuses,
            decisions.stages,
            decisions.labels[0],
            confidences,
            matches.unknown_shares,
            scanned.stopwatch.seconds,
            self._explain(texts, scanned, decisions) if explain else None,
        )

    def scanned(self, texts: list[str]) -> Scanned:
        stopwatch = Stopwatch()
        spoken = customer_side(texts, calls=self.task == "intent", markup=self.alphabet.reads_markup)
        found = scan(split_units(spoken, self.alphabet), self.vocabulary)
        counts = self.cascade.features(found)
        shifts = self.correction.shifts(found.counts) if self.correction else None
        stopwatch.lap("scan")
        return Scanned(spoken, self.alphabet, self.vocabulary, found, counts, shifts, stopwatch=stopwatch)

    def _explain(self, texts: list[str], scanned: Scanned, decisions: Decisions) -> list[Evidence | None]:
        units, matches, counts = scanned.found
        match_leads = np.zeros(len(matches.terms))
        for stage in self.stages():
            if len(rows := (decisions.stages == STAGES.index(stage.name)).nonzero()[0]):
                stage.add_leads(match_leads, scanned, rows, decisions)
        if self.correction and scanned.shifts:
            rows = scanned.shifts.applies.nonzero()[0]
            self.correction.scorer.add_leads(
                match_leads, matches, counts, rows, decisions.labels, np.ones(len(rows))
            )
        sentences = None
        if self.gate is not None:
            passed = (matches.recognised & (decisions.stages > HMM)).nonzero()[0]
            sentences = evidence.subjective_sentences(self.gate, units, passed, self.vocabulary)
        phrases = evidence.strongest_phrases(units, matches, match_leads)
        return evidence.assemble(texts, self.labels, decisions, phrases, sentences)

    @cached_property
    def _stages(self) -> dict[Effort, list[Stage]]:
        gate = GateStage(self.gate, self.neutral) if self.gate else None
        return {"full": in_order(gate, self.cascade, self.net), "fast": in_order(gate, self.cascade)}

    @cached_property
    def _weights(self) -> Floats:
        return weight_table(self.calibration)


def load(model: str | PathLike[str]) -> Model:
    """Open a model file, or `starter:sentiment`, `starter:hotline` or `starter:banking`."""
    loaded, content_hash = model_file.read(starters.locate(model), Model)
    vars(loaded)["name"] = _name(loaded, content_hash)
    return loaded


def _name(model: Model, content_hash: str) -> str:
    return f"{model.card.name}@{content_hash[:8]}"
