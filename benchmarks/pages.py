"""Markdown tables, and writing each between its markers on a page of docs/."""

import argparse
import time
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"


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


def section_arguments(description, sections):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument(
        "--only", nargs="+", action="extend", choices=sections, metavar="NAME", help=", ".join(sections)
    )
    return parser


def regenerate(page_name, sections, only, context):
    """Each section makes a text of `context`, which goes between `<!-- name -->` and `<!-- /name -->`."""
    for name in only or sections:
        started = time.monotonic()
        text = sections[name](context)
        print(f"{name} ({time.monotonic() - started:.0f} s)\n{text}\n", flush=True)
        page, opening, closing = DOCS / page_name, f"<!-- {name} -->\n", f"<!-- /{name} -->"
        before, rest = page.read_text(encoding="utf-8").split(opening)
        page.write_text(f"{before}{opening}{text}\n{rest[rest.index(closing) :]}", encoding="utf-8")
