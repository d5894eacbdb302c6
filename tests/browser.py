"""Opens a report in headless Chromium, as a reader with a phone and no network would."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

PHONE = {"width": 375, "height": 740}
OWN_CONTENT = ("data:", "blob:")


@contextmanager
def opened(path, viewport=PHONE):
    """A Playwright page. The test fails on an error, a request, a broken image or overflow."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    playwright = pytest.importorskip("playwright.sync_api")
    address = Path(path).resolve().as_uri()
    faults = []

    def on_console(message):
        if message.type == "error":
            faults.append(f"console: {message.text}")

    def on_request(route):
        if route.request.url == address or route.request.url.startswith(OWN_CONTENT):
            route.continue_()
        else:
            faults.append(f"request: {route.request.url}")
            route.abort()

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport=viewport, offline=True)
        page.route("**/*", on_request)
        page.on("console", on_console)
        page.on("pageerror", lambda error: faults.append(f"script: {error}"))
        page.goto(address)
        yield page
        if page.evaluate("document.documentElement.scrollWidth") > viewport["width"]:
            faults.append("the page scrolls sideways")
        if not page.evaluate("[...document.images].every(image => image.naturalWidth > 0)"):
            faults.append("an image is broken")
        browser.close()
    assert not faults, faults


def check_page(path):
    """The text of a page that opens without a fault."""
    with opened(path) as page:
        return page.inner_text("body")
