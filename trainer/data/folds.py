"""Validation folds inside the training data, and running a job on each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from joblib import Parallel, cpu_count, delayed

from tingfeng.errors import TingfengError
from tingfeng.models.arrays import Rows
from tingfeng.trainer.data.checks import fingerprint

FOLDS = 4
_WORTH_PROCESSES = 20_000_000
"""Matrix entries times classes from which a job outlasts the start of a process."""

Progress = Callable[[str, int, int], None]
"""Told a step's name, how much of it is done, and how much there is."""
Outcome = TypeVar("Outcome")


class Fold(NamedTuple):
    training: Rows
    held_out: Rows


def assign_folds(
    texts: Sequence[str], labels: Sequence[str], seed: int, fewest: int = FOLDS, groups: Sequence[object] = ()
) -> Rows:
    """Each row's fold. Labels are spread evenly. Copies of one text, or rows of one group, stay together."""
    first_copy: dict[object, int] = {}
    keys = groups or map(fingerprint, texts)
    originals = np.array([first_copy.setdefault(key, row) for row, key in enumerate(keys)])
    shuffled = np.random.default_rng(seed).permutation(np.unique(originals))
    if len(shuffled) < fewest:
        raise TingfengError(
            f"Training needs at least {fewest} different texts, and five a label is better. Add rows."
        )
    by_label = shuffled[np.argsort(np.array(labels)[shuffled], kind="stable")]
    folds = np.empty(len(texts), np.intp)
    folds[by_label] = np.arange(len(by_label)) % FOLDS
    return folds.take(originals)


def split(assigned: Rows) -> list[Fold]:
    return [
        Fold((assigned != fold).nonzero()[0], (assigned == fold).nonzero()[0]) for fold in np.unique(assigned)
    ]


def each(
    job: Callable[[Fold], Outcome], folds: Sequence[Fold], work: int, step: str, progress: Progress
) -> Iterator[Outcome]:
    """The job's outcome for each fold, in order."""
    # Processes, since liblinear keeps its random state in a global. Arrays are sent whole, since mapped
    # ones are read-only and every kernel would be compiled again for them.
    processes = min(len(folds), cpu_count()) if work >= _WORTH_PROCESSES else 1
    outcomes: Iterable[Outcome] = Parallel(processes, return_as="generator", max_nbytes=None)(
        map(delayed(job), folds)
    )
    progress(step, 0, len(folds))
    for done, outcome in enumerate(outcomes, 1):
        progress(step, done, len(folds))
        yield outcome
