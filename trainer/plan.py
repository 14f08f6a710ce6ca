"""What is to be trained, checked before any work is done."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tingfeng.errors import TingfengError
from tingfeng.models.model import Model, Task
from tingfeng.models.scanner.alphabet import Alphabet
from tingfeng.trainer.data.labels import NEGATIVE, POSITIVE, SUBJECTIVE
from tingfeng.trainer.features.alphabet import build_alphabet
from tingfeng.trainer.recipes import Recipe


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The fields are `tingfeng.train`'s arguments."""

    task: Task
    recipe: Recipe
    seed: int = 0
    gate: Model | None = None
    base: Model | None = None
    target_precision: float | None = None
    expand: str | None = None
    pipelines: Sequence[str] = ()
    words: Sequence[str] = ()
    stopwords: Sequence[str] = ()
    lexicon: Sequence[str] = ()
    groups: Sequence[object] = ()
    sources: Sequence[str] = ()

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
    def alphabet(self) -> Alphabet:
        if self.base:
            return self.base.alphabet
        return replace(self.gate.alphabet, reads_markup=True) if self.gate else build_alphabet()

    def classes(self, labels: Sequence[str]) -> tuple[str, ...]:
        """What the classifiers tell apart. Beside both polarities, `subjective` rows only train the gate."""
        found = dict.fromkeys([*(self.base.classes if self.base else ()), *sorted(set(labels))])
        if self.task == "sentiment" and NEGATIVE in found and POSITIVE in found:
            return tuple(label for label in found if label != SUBJECTIVE or self._base_has(label))
        return tuple(found)

    def _base_has(self, label: str) -> bool:
        return self.base is not None and label in self.base.classes


def check_base(base: Model, task: str) -> None:
    if base.task != task:
        raise TingfengError(
            f"{base.name} is for {base.task}, so it cannot be adapted to {task}. Choose another base."
        )
    if base.cascade.svm is None or base.cascade.feature_of_term is not None or base.cascade.pairs is not None:
        raise TingfengError(
            f"{base.name} cannot be adapted: that needs an SVM, without synonyms or dependency pairs. "
            "Train the base with the default recipe."
        )
