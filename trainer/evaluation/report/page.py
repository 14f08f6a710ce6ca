"""Putting the report together."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from tingfeng.trainer.evaluation.figures import Evaluation, percent
from tingfeng.trainer.evaluation.report.charts import calibration_chart, coverage_chart, roc_chart
from tingfeng.trainer.evaluation.report.confusion import (
    MOST_LABELS,
    confusion_cells,
    confusion_matrix,
    errors_by_label,
)
from tingfeng.trainer.evaluation.report.mistakes import confident_mistakes
from tingfeng.trainer.evaluation.report.passing import passing_chart
from tingfeng.trainer.evaluation.report.roc import label_rocs
from tingfeng.trainer.evaluation.report.stages import ask_every_stage
from tingfeng.trainer.evaluation.report.thresholds import FEWEST_LABELLED, operating_points, points_by_goal


class Origin(NamedTuple):
    """Where the evaluated rows came from."""

    name: str
    skipped: Sequence[str]
    """A sentence for each reason that rows were left out."""
    locate: Callable[[Sequence[int]], str]
    """Says where these rows are in the file."""


def render(evaluation: Evaluation, origin: Origin) -> bytes:
    opinions = ask_every_stage(evaluation.model, evaluation.texts)
    rocs, cells = label_rocs(evaluation, opinions), confusion_cells(evaluation)
    points = operating_points(evaluation)
    page = _templates().get_template("page.html")
    html = page.render(
        origin=origin,
        model=evaluation.model,
        figures=evaluation.figures,
        weakest_first=evaluation.figures.weakest_first(among=MOST_LABELS),
        rocs=rocs,
        matrix=confusion_matrix(evaluation, cells),
        confusions=[cell for cell in cells if cell.truth != cell.answer],
        errors_by_label=errors_by_label(cells),
        goals=points_by_goal(points),
        fewest_labelled=FEWEST_LABELLED,
        coverage_chart=coverage_chart(evaluation, points),
        calibration_chart=calibration_chart(evaluation),
        roc_chart=roc_chart(rocs),
        passing_chart=passing_chart(evaluation, opinions),
        mistakes=confident_mistakes(evaluation),
    )
    # Half a surrogate pair has no UTF-8 form. As a character reference, a browser shows it as �.
    return html.encode(errors="xmlcharrefreplace")


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("tingfeng.trainer.evaluation.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(percent=percent, thousands="{:,}".format)
    return templates
