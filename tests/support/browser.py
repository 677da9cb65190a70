"""Fixtures for pages in a real browser. Import them into a conftest."""

import os
import shutil

import pytest

QUIET_NETWORK = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
OWN_ADDRESSES = ("http://127.0.0.1:", "file:", "data:")
PATIENCE_MS = 60_000
PHONE = {"width": 360, "height": 720}


@pytest.fixture(scope="module")
def browser():
    """One Chromium for a file of tests. Playwright's event loop must not outlive them."""
    from playwright.sync_api import expect, sync_playwright

    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if not program:
        stop = pytest.fail if os.environ.get("LMKB_REQUIRE_BROWSER") else pytest.skip
        stop("there is no chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_NETWORK)


@pytest.fixture
def page(browser):
    """A page that fails its test on a script error, a blocked resource or a request elsewhere."""
    faults = []
    with browser.new_context(reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda r: r.url.startswith(OWN_ADDRESSES) or faults.append(r.url))
        yield page
        # Before closing, which would report what was still loading when the test's server stopped.
        assert faults == []
