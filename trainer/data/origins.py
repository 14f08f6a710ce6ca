"""Rules for rows that come from several files: whose label wins, and what 0 means."""

from collections.abc import Mapping, Sequence

from tingfeng.errors import TingfengError
from tingfeng.models.results import NEUTRAL
from tingfeng.trainer.data.checks import canonical_text
from tingfeng.trainer.data.labels import NEGATIVE, Resolve


def overruled_rows(texts: Sequence[str], origins: Sequence[str], reviewed: Sequence[int]) -> set[int]:
    """The rows whose text a person has judged in another row. Of two origins with a review, the later wins.

    `reviewed` are the numbers of the rows that a person confirmed or corrected.
    """
    if not reviewed:
        return set()
    keys = list(map(canonical_text, texts))
    judges = {keys[row]: origins[row] for row in reviewed}
    standing = {row for row in reviewed if judges[keys[row]] == origins[row]}
    return {row for row, key in enumerate(keys) if key in judges and row not in standing}


def refuse_two_meanings_of_zero(
    spellings_by_origin: Mapping[str, list[str]], labels: Mapping[str, str], resolve: Resolve
) -> None:
    """A file of 1/0 beside a file of 1/0/-1 would have its negative rows taken for neutral ones.

    `labels` gives each spelling's label when all the origins are read together.
    """
    for origin, spellings in spellings_by_origin.items() if len(spellings_by_origin) > 1 else ():
        try:
            alone = resolve(spellings)
        except TingfengError:
            continue  # Its labels are plain only beside the others'.
        for spelling, label in alone.items():
            if {label, labels[spelling]} == {NEGATIVE, NEUTRAL}:
                raise TingfengError(
                    f"The label {spelling} looks {label} in {origin} but not in another file. If it means "
                    "one thing, say which with --label-map (label_map= in Python); otherwise write one "
                    "file's labels as words."
                )
