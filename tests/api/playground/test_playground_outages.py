"""A service that stops, hangs, is slow or refuses: the page says so, and then recovers."""

import signal

import pytest
from benchmarks.processes import emplite
from playwright.sync_api import expect

pytestmark = pytest.mark.full

SCORING = "**/emphasize?*"


def expect_old(page, text, message):
    expect(page.locator("#message")).to_contain_text(message)
    expect(page.get_by_text("Old result")).to_be_visible()
    expect(page.locator("#poster")).to_have_text(text)
    expect(page.locator("#poster")).to_have_css("opacity", "0.4")
    expect(page.locator("#copy")).to_be_disabled()


def expect_current(page, text):
    expect(page.locator("#poster")).to_have_text(text)
    expect(page.locator("#message")).to_be_empty()
    expect(page.locator("#age")).to_be_hidden()
    expect(page.locator("#copy")).to_be_enabled()


def hold_requests(page):
    held = []
    page.route(SCORING, lambda route: held.append(route))
    return held


def test_it_recovers_after_a_restart(page, write):
    with emplite("--drain-seconds", "0") as first:
        page.goto(first.url)
        write("Winter sale")
    page.fill("#text", "Summer party")
    expect_old(page, "Winter sale", "cannot be reached")
    with emplite("--drain-seconds", "0", port=first.port):
        expect_current(page, "Summer party")


def test_it_recovers_when_a_frozen_service_goes_on(page, write, server):
    write("Winter sale")
    server.process.send_signal(signal.SIGSTOP)
    try:
        page.fill("#text", "Summer party")
        expect_old(page, "Winter sale", "slow to answer")
    finally:
        server.process.send_signal(signal.SIGCONT)
    expect_current(page, "Summer party")


def test_a_request_that_is_never_answered_is_sent_again(page, write):
    write("Winter sale")
    held = []
    page.route(SCORING, lambda route: held.append(route), times=1)
    page.fill("#text", "Summer party")
    expect_old(page, "Winter sale", "slow to answer")
    expect_current(page, "Summer party")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"status": 502, "body": "<h1>Bad Gateway</h1>"}, "unavailable (HTTP 502)"),
        ({"status": 429, "json": {"detail": "too much work"}}, "too much work"),
        ({"status": 200, "body": "<h1>Sign in</h1>"}, "not EmpLite's"),
    ],
)
def test_it_tries_again_after_a_passing_error(page, write, answer, message):
    write("Winter sale")
    page.route(SCORING, lambda route: route.fulfill(**answer))
    page.fill("#text", "Summer party")
    expect_old(page, "Winter sale", message)
    page.unroute(SCORING)
    expect_current(page, "Summer party")


def test_it_recovers_when_its_first_request_fails(blank_page, server):
    blank_page.route(SCORING, lambda route: route.abort())
    blank_page.goto(server.url)
    expect(blank_page.locator("#message")).to_contain_text("cannot be reached")
    expect(blank_page.locator("#copy")).to_be_disabled()
    blank_page.unroute(SCORING)
    expect_current(blank_page, blank_page.input_value("#text"))


def test_a_problem_is_in_view_above_a_long_result(page, write):
    write("Winter sale\n" * 100)
    page.fill("#text", "a" * 10_001)
    expect(page.locator("#message .problem")).to_be_in_viewport(ratio=1)


def test_a_refused_text_is_explained(page, write):
    write("Winter sale")
    page.fill("#text", "a" * 10_001)
    expect_old(page, "Winter sale", "10,000")


def test_copy_leaves_the_clipboard_alone_without_a_current_result(page, write):
    page.evaluate("navigator.clipboard.writeText('mine')")
    write("")
    page.click("#copy", force=True)
    write("Winter sale")
    hold_requests(page)
    page.fill("#text", "Summer party")
    page.click("#copy", force=True)
    expect(page.locator("#copy")).to_have_text("Copy")
    assert page.evaluate("navigator.clipboard.readText()") == "mine"


def test_the_preview_keeps_up_with_typing_on_a_slow_line(page, write):
    write("")
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    conditions = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", {"latency": 300, **conditions})
    text, seen_while_typing = "Come to our summer party in the garden", set()
    for character in text:
        page.keyboard.type(character, delay=80)
        seen_while_typing.add(page.text_content("#poster"))
    assert len(seen_while_typing) >= 4
    expect_current(page, text)


def test_a_late_answer_does_not_replace_a_newer_one(page):
    held = []
    page.route(SCORING, lambda route: held.append(route), times=1)
    with page.expect_request(SCORING):
        page.fill("#text", "Winter sale")
    page.fill("#text", "Summer party")
    expect_current(page, "Summer party")
    with page.expect_event("requestfinished"):
        held[0].continue_()
    page.wait_for_timeout(200)
    expect_current(page, "Summer party")
