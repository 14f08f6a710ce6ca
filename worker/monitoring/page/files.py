"""The page's own files, by the path that serves each."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tingfeng.worker.monitoring.responses import Response

_TYPES = {".css": "text/css", ".js": "text/javascript"}
_PANEL_PLACE = "<!-- panel -->"


def page_paths(panel: Path | None = None) -> dict[str, Callable[[], Response]]:
    """`panel` is a piece of HTML to show beside the figures. The styles and scripts next to it come too."""
    here = Path(__file__).parent
    index = (here / "index.html").read_text("utf-8")
    files = list(here.iterdir())
    if panel:
        index = index.replace(_PANEL_PLACE, panel.read_text("utf-8"))
        files += panel.parent.iterdir()
    contents = {"/": (index.encode(), "text/html")} | {
        f"/{file.name}": (file.read_bytes(), _TYPES[file.suffix]) for file in files if file.suffix in _TYPES
    }
    return {
        path: partial(Response, body, f"{kind}; charset=utf-8") for path, (body, kind) in contents.items()
    }
