"""What is worth knowing about labelled data before a model is trained on it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

RARE = 10
"""A label with fewer examples than this is learnt poorly and validated worse."""

_NOT_A_WORD = re.compile(r"[\W_]+")
_EMOTICON = re.compile(r"[:;=]['-]?[()]|[()]-?:(?!\S)|\^[_.-]*\^|>[_.]?<|-[_.]+-|</?3")
_SIGN_OR_POINT = re.compile(r"(?<![^\s:])-(?=\d)|(?<=\d)[./](?=\d)")
_KEPT = re.compile(f"({_EMOTICON.pattern}|{_SIGN_OR_POINT.pattern})|[\\W_]")


def fingerprint(text: str) -> str:
    """The letters and digits alone, without width and case. Texts that share them share a fold.

    A text with no letter or digit keeps its symbols, because 👍 is no copy of 👎.
    """
    # Stripping first spares most Chinese texts the slow path of NFKC, which full-width commas would take.
    words = _NOT_A_WORD.sub("", text)
    return unicodedata.normalize("NFKC", words).casefold() or "".join(text.split())


def canonical_text(text: str) -> str:
    """Equal only for one message, whatever its punctuation, spaces, width and case.

    Unlike `fingerprint`, it keeps whatever may change the label: 收到了👍 is not 收到了😡, nor is 1.5 15.
    """
    kept = _KEPT.sub(lambda found: found[1] or _if_meaningful(found[0]), unicodedata.normalize("NFKC", text))
    return kept.casefold() or "".join(text.split())


@cache
def _if_meaningful(character: str) -> str:
    """Pictures such as 👍 and ★, signs of money, and the marks that some scripts write their vowels with."""
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    return character * (
        unicodedata.category(character) in ("So", "Sc", "Mn", "Mc") and not is_variation_selector
    )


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
    for index, (key, label) in enumerate(zip(map(canonical_text, texts), labels, strict=True)):
        copies[key].append(index)
        if (key, label) in seen:
            duplicates.append(index)
        seen.add((key, label))
    shared = copies.keys() & map(canonical_text, test_texts)
    return DataCheck(
        label_counts=dict(Counter(labels).most_common()),
        duplicates=duplicates,
        conflicts=[group for group in copies.values() if len({labels[i] for i in group}) > 1],
        in_test=sorted(index for key in shared for index in copies[key]),
    )
