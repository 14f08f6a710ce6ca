"""Writing a new model's card."""

from collections import Counter

from tingfeng.models.model import Task
from tingfeng.models.model_file import Card
from tingfeng.trainer.classifiers.assessment import Assessment, readable
from tingfeng.trainer.data.examples import Examples
from tingfeng.trainer.gate.transfer import TrainedGate
from tingfeng.trainer.plan import Plan

_NO_GATE = (
    "No row is labelled neutral or objective, so this model has no gate and calls every message positive "
    "or negative. Add such rows, or borrow a gate with --gate starter:sentiment."
)
_WEAK_GATE = (
    "Most neutral rows read too much like opinions for the gate to stop them without losing complaints. If "
    "neutral means a middling opinion here, use `train intent`, which treats the three labels alike."
)


def write_card(
    plan: Plan, examples: Examples, settings: dict[str, str], assessment: Assessment, gate: TrainedGate | None
) -> Card:
    inherited = [source for model in plan.parents for source in model.card.sources]
    return Card(
        name=plan.task,
        recipe=plan.base.card.recipe if plan.base else plan.recipe.name,
        settings=settings | ({"gate": f"from {plan.lender.name}"} if plan.lender else {}),
        sources=list(dict.fromkeys([*plan.sources, *inherited])),
        rows=dict(Counter(examples.labels).most_common()),
        spellings=examples.spellings,
        validation=assessment.figures | readable(gate.figures if gate else {}),
        expected_rejects=assessment.expected_rejects,
        expected_unknown_share=assessment.expected_unknown_share,
        notes=_notes(plan.task, gate),
    )


def _notes(task: Task, gate: TrainedGate | None) -> list[str]:
    if gate is None:
        return [_NO_GATE] if task == "sentiment" else []
    return [_WEAK_GATE] if gate.figures.get("gate_neutral_recall", 1) < 0.5 else []
