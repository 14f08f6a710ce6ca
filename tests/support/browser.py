"""The system's Chromium, driven by Playwright. `apt-get install chromium fonts-noto-cjk` provides it."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import Page, sync_playwright

PHONE = 390
"""The width of a phone's screen, in CSS pixels."""

_UNREADABLE = """but => {
    const faults = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const width = document.documentElement.clientWidth;
    if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
    while (walker.nextNode()) {
        const node = walker.currentNode, parent = node.parentElement, range = document.createRange();
        if (!node.data.trim() || !parent.checkVisibility() || parent.closest(but)) continue;
        const scale = parent.closest("svg")?.getScreenCTM().a ?? 1;
        if (parseFloat(getComputedStyle(parent).fontSize) * scale < 9) faults.push(`tiny: ${node.data}`);
        const box = parent.closest("svg, td, th, p, li, div, .name")?.getBoundingClientRect();
        for (const word of node.data.matchAll(/[A-Za-z0-9]+/g)) {
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            const { left, right } = range.getBoundingClientRect();
            if (range.getClientRects().length > 1) faults.push(`broken: ${word[0]}`);
            const outside = box && (left < box.left - 1 || right > box.right + 1);
            if (outside || right > width) faults.push(`cut or overlapping: ${word[0]}`);
        }
    }
    return [...new Set(faults)];
}"""


@dataclass
class Visit:
    page: Page
    requests: list[str] = field(default_factory=list)
    """Every address that the page asked for, its own included."""
    errors: list[str] = field(default_factory=list)
    """Uncaught exceptions, and errors on the console such as an asset that failed to load."""


@contextmanager
def chromium():
    """Starting it takes a second or two, so share one between tests."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        yield browser


@contextmanager
def visit(browser, url, *, width=1280, height=900, **options):
    with browser.new_page(viewport={"width": width, "height": height}, **options) as page:
        seen = Visit(page)
        page.on("request", lambda request: seen.requests.append(request.url))
        page.on("pageerror", lambda error: seen.errors.append(str(error)))
        page.on("console", lambda line: seen.errors.append(line.text) if line.type == "error" else None)
        page.goto(url)
        yield seen


def unreadable(page, but="noscript"):
    """The words that are tiny, broken across lines or outside their box. `but` selects what to pass over."""
    return page.evaluate(_UNREADABLE, but)
