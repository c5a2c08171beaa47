import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"width": 360, "height": 740}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="session")
def site(tmp_path_factory, prepared):
    """gunicorn with all the content and the real model, on a database of its own."""
    with prepared.copy_to(tmp_path_factory.mktemp("site")).serving() as running:
        yield running


def chromium():
    return os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture(scope="module")
def browser():
    # By module, because Django refuses queries while Playwright's event loop runs.
    path = chromium()
    if not path and not os.environ.get("CI"):
        pytest.skip("install Chromium, or name it in CHROMIUM, to run the browser tests")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def new_page(browser, site):
    """Open the site in a fresh phone-sized browser. Script errors and policy violations fail the test."""
    contexts, faults = [], []

    def make(**options):
        contexts.append(
            browser.new_context(**{"base_url": site.url, "viewport": PHONE, "locale": "en"} | options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield make
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
