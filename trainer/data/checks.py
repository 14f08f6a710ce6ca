"""What is worth knowing about labelled data before a model is trained on it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

RARE = 10
"""A label with fewer examples than this is learnt poorly and validated worse."""

_NOT_A_WORD = re.compile(r"[\W_]+")


def fingerprint(text: str) -> str:
    """The text without punctuation, spaces, width and case: equal for copies of one message.

    A text with no letter or digit keeps its symbols, because 👍 is no copy of 👎.
    """
    # Stripping first spares most Chinese texts the slow path of NFKC, which full-width commas would take.
    words = _NOT_A_WORD.sub("", text)
    return unicodedata.normalize("NFKC", words).casefold() or "".join(text.split())


@dataclass(frozen=True, slots=True)
class DataCheck:
    """Findings about examples, which are named by their index."""

    label_counts: dict[str, int]
    """Commonest first."""
    duplicates: list[int]
    """Examples that repeat an earlier one's text and label."""
    conflicts: list[list[int]]
    """Groups of examples with one text and several labels."""
    in_test: list[int]
    """Examples whose text is also in the test data."""

    @property
    def rare_labels(self) -> list[str]:
        return [label for label, count in self.label_counts.items() if count < RARE]


def check_data(texts: Sequence[str], labels: Sequence[str], test_texts: Iterable[str] = ()) -> DataCheck:
    copies: defaultdict[str, list[int]] = defaultdict(list)
    seen: set[tuple[str, str]] = set()
    duplicates = []
    for index, (key, label) in enumerate(zip(map(fingerprint, texts), labels, strict=True)):
        copies[key].append(index)
        if (key, label) in seen:
            duplicates.append(index)
        seen.add((key, label))
    shared = copies.keys() & map(fingerprint, test_texts)
    return DataCheck(
        label_counts=dict(Counter(labels).most_common()),
        duplicates=duplicates,
        conflicts=[group for group in copies.values() if len({labels[i] for i in group}) > 1],
        in_test=sorted(index for key in shared for index in copies[key]),
    )
