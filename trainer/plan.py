"""What is to be trained, checked before any work is done."""

from collections.abc import Sequence
from dataclasses import dataclass

from tingfeng.errors import TingfengError
from tingfeng.models.model import Model, Task
from tingfeng.models.scanner.alphabet import Alphabet
from tingfeng.trainer.classifiers.adaptation import check_base
from tingfeng.trainer.data.labels import NEGATIVE, POSITIVE
from tingfeng.trainer.features.alphabet import build_alphabet
from tingfeng.trainer.recipes import Recipe


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The fields are `tingfeng.train`'s arguments."""

    task: Task
    recipe: Recipe
    seed: int
    gate: Model | None
    base: Model | None
    target_precision: float | None
    expand: str | None
    pipelines: Sequence[str]
    words: Sequence[str]
    stopwords: Sequence[str]
    lexicon: Sequence[str]
    sources: Sequence[str]

    def __post_init__(self) -> None:
        if self.target_precision is not None and not 0 < self.target_precision <= 1:
            raise TingfengError(f"The target precision is a share such as 0.95, not {self.target_precision}.")
        if self.expand not in (None, "dependency"):
            raise TingfengError(f"There is no expansion {self.expand!r}. The only one is 'dependency'.")
        if self.pipelines and not self.expand:
            raise TingfengError(
                "Only dependency pairs use a pipeline. Add --expand dependency, or leave it out."
            )
        if self.gate is not None and self.gate.gate is None:
            raise TingfengError(
                f"{self.gate.name} has no gate to lend. Choose one that has, such as starter:sentiment."
            )
        if self.base is not None:
            check_base(self.base, self.task)
            if self.expand or self.recipe.name != "default":
                raise TingfengError(
                    "An adapted model keeps its base's recipe. Leave out --recipe and --expand."
                )

    @property
    def parents(self) -> list[Model]:
        return [model for model in (self.base, self.gate) if model]

    @property
    def lender(self) -> Model | None:
        """The model whose gate is taken over."""
        return self.gate or (self.base if self.base and self.base.gate else None)

    @property
    def alphabet(self) -> Alphabet:
        return self.parents[0].alphabet if self.parents else build_alphabet()

    def classes(self, labels: Sequence[str]) -> tuple[str, ...]:
        """What the cascade tells apart: where both polarities are known, neutral is the gate's business."""
        found = dict.fromkeys([*(self.base.classes if self.base else ()), *sorted(set(labels))])
        if self.task == "sentiment" and NEGATIVE in found and POSITIVE in found:
            return NEGATIVE, POSITIVE
        return tuple(found)
