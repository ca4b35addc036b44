"""The pages, in real Chromium."""

import json

import pytest
from benchmarks.processes import emplite
from playwright.sync_api import expect, sync_playwright
from tests.support import run, tool

QUIET = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"


@pytest.fixture(scope="module")
def browser():
    chromium = tool("chromium")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def page(browser, server):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        policy = page.goto(server.url).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        expect(page.locator("#heat-map li")).to_have_count(5)
        yield page
        assert faults == []


def test_typing_updates_the_poster_and_the_heat_map(page, emphasizer):
    text = "🔥🔥 Huge sale on shoes"
    page.get_by_label("Your text").fill(text)
    result = emphasizer.emphasize(text)
    expect(page.locator("#heat-map .word")).to_have_text([word.text for word in result.words])
    expect(page.locator("#poster strong")).to_have_text([span.text for span in result.spans])


def test_text_that_looks_like_html_stays_text(page):
    text = '<img src=x onerror="alert(1)"> <b>bold</b> &amp;'
    page.get_by_label("Your text").fill(text)
    expect(page.locator("#poster")).to_have_text(text)
    assert page.locator("main img, main b").count() == 0


def test_a_late_reply_does_not_replace_a_newer_one(page):
    held = []
    page.route("**/emphasize?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/emphasize?*"):
        page.fill("#text", "Older text")
    page.fill("#text", "Newer text")
    expect(page.locator("#poster")).to_have_text("Newer text")
    with page.expect_event("requestfinished"):
        held[0].continue_()
    page.wait_for_timeout(200)
    expect(page.locator("#poster")).to_have_text("Newer text")


def test_it_works_by_keyboard(page):
    page.focus("#text")
    for key in ("Tab", "Tab", "Enter", "Tab", "Tab", "Tab", *["ArrowRight"] * 3):
        page.keyboard.press(key)
    expect(page.locator("#poster")).to_contain_text("Small steps")
    expect(page.locator("#heat-map .selected")).to_have_count(3)
    for key in ("Tab", "End"):
        page.keyboard.press(key)
    expect(page.locator("#heat-map .selected")).to_have_count(0)


def test_the_copied_curl_command_runs(page):
    tool("curl")
    text = 'It\'s $HOME `id` "time" \\'
    page.fill("#text", text)
    page.select_option("#format", "curl")
    expect(page.locator("#output")).to_contain_text("$HOME")
    expect(page.locator("#output")).to_contain_text("curl")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    command = page.evaluate("navigator.clipboard.readText()")
    assert json.loads(run("sh", "-c", command))["text"] == text


def test_errors_are_shown(page):
    page.fill("#text", "a" * 10_001)
    expect(page.get_by_role("status")).to_contain_text("10,000")


def test_it_fits_a_phone_and_follows_the_colour_scheme(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.fill("#text", "x" * 300)
    expect(page.locator("#heat-map li")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    light = page.evaluate(background := "getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light


def test_the_key_field_appears_when_a_key_is_set(page):
    expect(page.get_by_label("API key")).to_be_hidden()
    with emplite("--drain-seconds", "0", EMPLITE_API_KEY="s3cret") as guarded:
        page.goto(guarded.url)
        expect(page.get_by_role("status")).to_contain_text("needs its API key")
        page.get_by_label("API key").fill("s3cret")
        expect(page.locator("#heat-map li")).to_have_count(5)


def test_the_openapi_page_works_offline(page):
    page.get_by_role("link", name="API reference").click()
    page.get_by_text("Score one text").click()
    expect(page.get_by_role("button", name="Try it out")).to_be_visible()
