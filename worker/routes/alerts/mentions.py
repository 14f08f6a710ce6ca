"""Brand monitoring: which of a route's subjects each message mentions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tingfeng.models.results import Results
from tingfeng.worker.routes.alerts.watching import Sighting


@dataclass(slots=True)
class Mentions:
    subjects: list[tuple[str, ...]]
    """For each row, in the config's order."""
    counts: Counter[tuple[str, str]]
    """By subject and label. A result without a sure label counts under its status, not under a guess."""


def find_mentions(subjects: Sequence[str], sightings: Sequence[list[Sighting]], results: Results) -> Mentions:
    mentions = Mentions([()] * len(results), Counter())
    if any(sightings):
        statuses, labels = results.statuses, results.labels
        for subject, found in zip(subjects, sightings, strict=True):
            for row in {sighting.row for sighting in found}:
                mentions.subjects[row] += (subject,)
                label = labels[row] if statuses[row] == "labelled" else None
                mentions.counts[subject, label or statuses[row]] += 1
    return mentions
