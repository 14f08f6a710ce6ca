"""What a model says about a batch of texts: columns for speed, `Result` objects on request."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Literal, overload

import msgspec
import numpy as np
from numpy.typing import NDArray

Status = Literal["labelled", "uncertain", "empty"]
StageName = Literal["hmm", "nb", "svm", "net"]
Effort = Literal["full", "fast"]
"""`fast` stops after the SVM."""

STATUSES: tuple[Status, ...] = ("labelled", "uncertain", "empty")
LABELLED, UNCERTAIN, EMPTY = range(3)
STAGES: tuple[StageName, ...] = ("hmm", "nb", "svm", "net")
HMM, NB, SVM, NET = range(4)
NONE = -1
"""The stage and the label of an empty message."""

NEUTRAL = "neutral"
"""The label of a message that the gate stops."""


class Phrase(msgspec.Struct, frozen=True, gc=False):
    """`text` is the message's `[start:end]`, in code points. A positive `weight` speaks for the label."""

    text: str
    start: int
    end: int
    weight: float


class RunnerUp(msgspec.Struct, frozen=True, gc=False):
    """A label that lost, and by how much of the deciding stage's score."""

    label: str
    margin: float


class Evidence(msgspec.Struct, frozen=True, gc=False):
    """Why a label won. The phrases' weights and `rest` add up to the margin over the first runner-up."""

    runners_up: tuple[RunnerUp, ...]
    phrases: tuple[Phrase, ...]
    rest: float
    subjective_sentences: tuple[tuple[int, int], ...]


class Result(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """One message's answer."""

    status: Status
    label: str | None
    confidence: float
    stage: StageName | None
    model: str
    evidence: Evidence | None = None


@dataclass(slots=True, eq=False, repr=False)
class Results(Sequence[Result]):
    """A sequence of `Result`, kept as one array a field."""

    model: str
    label_names: tuple[str, ...]
    status_codes: NDArray[np.int8]
    """Indices into `STATUSES`."""
    stage_codes: NDArray[np.int8]
    """Indices into `STAGES`, or `NONE`."""
    label_codes: NDArray[np.int32]
    """Indices into `label_names`, or `NONE`."""
    confidences: NDArray[np.float64]
    """Rounded to four decimals; 0 for an empty message."""
    unknown_shares: NDArray[np.float32]
    """The share of each message's units and unit pairs that the model has never seen."""
    seconds: dict[str, float]
    """Time spent in each of scan, hmm, nb, parse, svm and net that ran."""
    evidence: Sequence[Evidence | None] | None = None

    @staticmethod
    def joined(parts: "Sequence[Results]") -> "Results":
        """One model's results for consecutive batches, as one batch."""
        first = parts[0]
        if len(parts) == 1:
            return first
        seconds: dict[str, float] = {}
        for part in parts:
            for stage, spent in part.seconds.items():
                seconds[stage] = seconds.get(stage, 0.0) + spent
        return Results(
            first.model,
            first.label_names,
            np.concatenate([part.status_codes for part in parts]),
            np.concatenate([part.stage_codes for part in parts]),
            np.concatenate([part.label_codes for part in parts]),
            np.concatenate([part.confidences for part in parts]),
            np.concatenate([part.unknown_shares for part in parts]),
            seconds,
            first.evidence and list(chain.from_iterable(part.evidence or () for part in parts)),
        )

    @property
    def statuses(self) -> list[Status]:
        return [STATUSES[code] for code in self.status_codes.tolist()]

    @property
    def stages(self) -> list[StageName | None]:
        names = (*STAGES, None)
        return [names[code] for code in self.stage_codes.tolist()]

    @property
    def labels(self) -> list[str | None]:
        names = (*self.label_names, None)
        return [names[code] for code in self.label_codes.tolist()]

    def __len__(self) -> int:
        return len(self.status_codes)

    def __iter__(self) -> Iterator[Result]:
        columns = self.statuses, self.labels, self.confidences.tolist(), self.stages
        return map(Result, *columns, repeat(self.model), self.evidence or repeat(None))

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> list[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | list[Result]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        return Result(
            STATUSES[self.status_codes.item(index)],
            (*self.label_names, None)[self.label_codes.item(index)],
            self.confidences.item(index),
            (*STAGES, None)[self.stage_codes.item(index)],
            self.model,
            self.evidence[index] if self.evidence else None,
        )

    def __repr__(self) -> str:
        return f"Results({self[:10]}{' …' if len(self) > 10 else ''})"
