"""The order of the stages, and asking them in it. Serving, validation and the report all start here."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from tingfeng.models.arrays import Floats, Rows
from tingfeng.models.results import NONE, StageName
from tingfeng.models.stages.cascade import Cascade, NbStage, SvmStage
from tingfeng.models.stages.gate import GateStage
from tingfeng.models.stages.net import Net, NetStage
from tingfeng.models.stages.stage import Decisions, Scanned, Stage, undecided


class Answers(NamedTuple):
    """What one stage says of every message, also of those that it would never be asked about."""

    decisions: Decisions
    sureness: Floats


@runtime_checkable
class ScoringStage(Protocol):
    """A stage that can have the last word, and so scores every class."""

    def scores(self, scanned: Scanned, rows: Rows) -> Floats: ...


def in_order(gate: GateStage | None, cascade: Cascade, net: Net | None = None) -> list[Stage]:
    short = net.short if net else 0
    stages: list[Stage | None] = [
        gate,
        NbStage(cascade, cascade.nb, short) if cascade.nb else None,
        SvmStage(cascade, net.threshold if net else 0.0, short) if cascade.svm else None,
        NetStage(net, cascade) if net else None,
    ]
    return [stage for stage in stages if stage]


def _ask(stage: Stage, scanned: Scanned, rows: Rows, decisions: Decisions) -> Floats:
    sureness = stage.answer(scanned, rows, decisions)
    if scanned.shifts is not None:
        sureness[scanned.shifts.applies[rows]] = -np.inf
    return sureness


def decide(stages: Sequence[Stage], scanned: Scanned) -> Decisions:
    """Each stage is asked about what the one before it passes on. The last answer stands."""
    decisions, rows = undecided(len(scanned.texts)), scanned.counts.sizes.nonzero()[0]
    for stage in stages:
        if len(rows):
            rows = rows[_ask(stage, scanned, rows, decisions) < stage.threshold]
            scanned.stopwatch.lap(stage.name)
    return decisions


def ask_all(stages: Sequence[Stage], scanned: Scanned) -> dict[StageName, Answers]:
    rows, messages = scanned.counts.sizes.nonzero()[0], len(scanned.texts)
    answers = {stage.name: Answers(undecided(messages), np.full(messages, -np.inf)) for stage in stages}
    for stage in stages:
        decisions, sureness = answers[stage.name]
        sureness[rows] = _ask(stage, scanned, rows, decisions)
    return answers


def replay(answers: Mapping[StageName, Answers], thresholds: Mapping[StageName, float]) -> Decisions:
    """What `decide` would give with these thresholds. A stage without one passes nothing on."""
    first = next(iter(answers.values())).decisions
    decided, asked = first, np.ones(len(first.stages), np.bool_)
    for name, (decisions, sureness) in answers.items():
        decided = Decisions._make(
            map(partial(np.where, asked & (decisions.stages != NONE)), decisions, decided)
        )
        asked &= sureness < thresholds.get(name, -np.inf)
    # Only a gate measures subjectivity, and it comes first.
    return decided._replace(subjectivity=first.subjectivity)


def joined(parts: Sequence[Mapping[StageName, Answers]]) -> dict[StageName, Answers]:
    """The answers to consecutive batches, as one batch."""
    join = partial(np.concatenate, axis=-1)
    return {
        name: Answers(
            Decisions._make(map(join, zip(*(part[name].decisions for part in parts), strict=True))),
            join([part[name].sureness for part in parts]),
        )
        for name in parts[0]
    }
