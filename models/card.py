"""What a model says about itself."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Card:
    name: str
    """The part of a result's `model` before the @."""
    recipe: str
    settings: dict[str, str]
    """What validation chose, for people to read."""
    sources: list[str]
    """The training data, with its licences."""
    rows: dict[str, int]
    """Training rows for each label."""
    spellings: dict[str, str]
    """The label that each spelling in the training data stands for."""
    validation: dict[str, float]
    """Figures from folds inside the training data."""
    expected_rejects: dict[str, float]
    """The shares of validation messages that were `objective`, `low_margin` and `uncertain`."""
    expected_unknown_share: float
    notes: list[str]
