"""Writing a new model's card."""

from collections import Counter

from tingfeng.models.model_file import Card
from tingfeng.models.results import NEUTRAL
from tingfeng.trainer.classifiers.assessment import Assessment, readable
from tingfeng.trainer.data.examples import Examples
from tingfeng.trainer.plan import Plan

_NO_GATE = (
    "No row is labelled neutral or objective, so this model has no gate and calls every message positive "
    "or negative. Add such rows, or borrow a gate with --gate starter:sentiment."
)


def write_card(
    plan: Plan,
    examples: Examples,
    settings: dict[str, str],
    assessment: Assessment,
    gate_figures: dict[str, float],
) -> Card:
    inherited = [source for model in plan.parents for source in model.card.sources]
    has_neutral = plan.gate or NEUTRAL in examples.labels or (plan.base and NEUTRAL in plan.base.labels)
    return Card(
        name=plan.task,
        recipe=plan.base.card.recipe if plan.base else plan.recipe.name,
        settings=settings | ({"gate": f"from {plan.gate.name}"} if plan.gate else {}),
        sources=list(dict.fromkeys([*plan.sources, *inherited])),
        rows=dict(Counter(examples.labels).most_common()),
        spellings=examples.spellings,
        validation=assessment.figures | readable(gate_figures),
        expected_rejects=assessment.expected_rejects,
        expected_unknown_share=assessment.expected_unknown_share,
        notes=[_NO_GATE] if plan.task == "sentiment" and not has_neutral else [],
    )
