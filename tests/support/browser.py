"""The system's Chromium, driven by Playwright. `apt-get install chromium fonts-noto-cjk` provides it."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import Page, sync_playwright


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
def visit(browser, url, *, width=1280, height=900):
    with browser.new_page(viewport={"width": width, "height": height}) as page:
        seen = Visit(page)
        page.on("request", lambda request: seen.requests.append(request.url))
        page.on("pageerror", lambda error: seen.errors.append(str(error)))
        page.on("console", lambda line: seen.errors.append(line.text) if line.type == "error" else None)
        page.goto(url)
        yield seen
