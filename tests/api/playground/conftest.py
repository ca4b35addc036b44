"""The pages, in real Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright
from tests.support import tool

QUIET = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"


# Playwright's event loop must end with each module, or later tests could not start their own.
@pytest.fixture(scope="module")
def browser():
    chromium = tool("chromium")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def blank_page(browser):
    """A tab that fails its test if a script throws, breaks the policy or calls another host."""
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield page
        assert faults == []


@pytest.fixture
def page(blank_page, server):
    blank_page.goto(server.url)
    expect(blank_page.locator("#copy")).to_be_enabled()
    return blank_page


@pytest.fixture
def write(page):
    """Replace the text, and wait for its result."""

    def write(text):
        page.get_by_label("Your text").fill(text)
        expect(page.locator("body")).to_have_attribute("data-age", "current")

    return write
