"""Markdown tables, and their places in docs/accuracy.md."""

from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs" / "accuracy.md"


def table(header, rows):
    """A float is a share, written in per cent. None is an empty cell."""
    lines = [header, ["---"] * len(header), *([_cell(value) for value in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value):
    if isinstance(value, float):
        return f"{100 * value:.1f}"
    return "–" if value is None else str(value)


def points(gain):
    return f"{100 * gain:+.1f}".replace("-", "−")


def rewrite(name, text):
    opening, closing = f"<!-- {name} -->\n", f"<!-- /{name} -->"
    before, rest = PAGE.read_text(encoding="utf-8").split(opening)
    PAGE.write_text(f"{before}{opening}{text}\n{rest[rest.index(closing) :]}", encoding="utf-8")
