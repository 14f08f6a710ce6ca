"""Results as a person reads them in a terminal: a line each, with the deciding phrases coloured."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from tingfeng.cli.terminal import console, printable
from tingfeng.models.results import Evidence, Result

_LABEL_STYLES = {"positive": "green", "negative": "red", "neutral": "blue"}
_EXPLAINED_CHARS = 2000


class ResultLines:
    """A table that is printed as its rows come."""

    def __init__(self, labels: Sequence[str] = ()) -> None:
        self._console = console()
        self._label_width = max(map(cell_len, ["uncertain", *labels]))
        self._console.print(f"{'label':{self._label_width}}  status     confidence  stage  text", style="dim")

    def print(self, texts: Iterable[str | None], results: Iterable[Result]) -> None:
        lines = []
        for text, result in zip(texts, results, strict=True):
            line = self._verdict(result)
            if result.evidence:
                line += coloured(text or "", result.evidence, label_style(result.label))
                lines += [line, _reasons(result.evidence)]
            else:
                line.append(printable((text or "")[: self._console.width]))
                line.truncate(max(self._console.width, self._label_width + 60), overflow="ellipsis")
                lines.append(line)
        if lines:
            self._console.print(Text("\n").join(lines), soft_wrap=True)

    def _verdict(self, result: Result) -> Text:
        label = printable(result.label or "-")
        return Text.assemble(
            (set_cell_size(label, max(self._label_width, cell_len(label))), label_style(result.label)),
            (f"  {result.status:9}", "dim" if result.status == "labelled" else "yellow"),
            f"  {result.confidence:10.2f}  {result.stage or '-':5}  ",
        )


def label_style(label: str | None) -> str:
    return _LABEL_STYLES.get(label or "", "cyan")


def coloured(text: str, evidence: Evidence, style: str) -> Text:
    """Phrases for the label take its colour, and those against it are yellow."""
    shown = Text(printable(text[:_EXPLAINED_CHARS]) + "…" * (len(text) > _EXPLAINED_CHARS))
    for phrase in evidence.phrases:
        shown.stylize(f"bold {style}" if phrase.weight > 0 else "yellow", phrase.start, phrase.end)
    return shown


def _reasons(evidence: Evidence) -> Text:
    strongest = sorted(evidence.phrases, key=lambda phrase: -abs(phrase.weight))
    parts = [f"{phrase.text} {phrase.weight:+.2f}" for phrase in strongest]
    parts += [f"(beats {rival.label} by {rival.margin:.2f})" for rival in evidence.runners_up[:2]]
    return Text(printable("  ↳ " + "  ".join(parts)), "dim")
