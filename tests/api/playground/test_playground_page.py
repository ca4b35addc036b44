"""Typing, the preview, copying, and the page as a whole."""

import json
import sys

import pytest
from benchmarks.processes import ROOT, Server, emplite, free_port
from playwright.sync_api import expect
from tests.api.playground.actions import SUBTITLES, choose, download
from tests.support import run, tool

from emplite.model.bundle import default_folder, read_manifest

pytestmark = pytest.mark.full

STORED_BUNDLE = ROOT / "tests/service/model/stored_bundles/format-2"
AGENDA = "\n".join(f"{line}. Review the budget for the new office" for line in range(1, 11))
# A word that the browser has broken covers more than one line.
LINES_OF_FIRST_WORD = """() => {
    const range = new Range();
    range.selectNodeContents(document.querySelector("#poster strong"));
    return range.getClientRects().length;
}"""


def test_typing_updates_the_preview_and_the_heat_map(page, write, emphasizer):
    text = "🔥🔥 Huge sale on shoes"
    write(text)
    result = emphasizer.emphasize(text)
    assert result.spans
    expect(page.locator("#heat-map .word")).to_have_text([word.text for word in result.words])
    expect(page.locator("#poster strong")).to_have_text([span.text for span in result.spans])
    expect(page.locator("#about")).to_contain_text(result.model)


def test_text_that_looks_like_html_stays_text(page, write, client):
    text = '<img src=x onerror="alert(1)"> <b>bold</b> &amp;'
    write(text)
    expect(page.locator("#poster")).to_have_text(text)
    assert page.locator("main img, .result b").count() == 0
    policy = client.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("width", [320, 820, 1280])
def test_the_preview_breaks_no_word(page, write, width):
    page.set_viewport_size({"width": 1000, "height": 700})
    page.fill("#top-m", "1")
    for word in ("CONGRATULATIONS", "Internationalisation"):
        write(word)
        page.set_viewport_size({"width": width, "height": 700})
        page.wait_for_function("() => poster.scrollWidth <= poster.clientWidth")
        assert page.evaluate(LINES_OF_FIRST_WORD) == 1
        assert page.inner_text("#poster") == word


@pytest.mark.parametrize("width", [320, 1280])
@pytest.mark.parametrize("text", [AGENDA, "\n".join([AGENDA] * 8), "x" * 300], ids=len)
def test_the_preview_cuts_nothing_off_and_the_page_fits_its_screen(page, write, width, text):
    page.set_viewport_size({"width": width, "height": 700})
    write(text)
    preview = page.locator("#preview").bounding_box()
    drawn = page.evaluate("""() => {
        const range = new Range();
        range.selectNodeContents(poster);
        return range.getBoundingClientRect().toJSON();
    }""")
    assert preview["y"] < drawn["top"] < drawn["bottom"] < preview["y"] + preview["height"]
    assert preview["x"] < drawn["left"] < drawn["right"] < preview["x"] + preview["width"]
    assert page.evaluate("parseInt(getComputedStyle(poster).fontSize)") >= 15
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_heat_map_outlines_a_phrase_as_one(page, write):
    page.get_by_text("Your own rules").click()
    page.fill("#always", "fresh brown bread\nmorning")
    page.fill("#never", "every")
    write("Fresh brown bread every morning")
    expect(page.locator("#heat-map .continues .word")).to_have_text(["Fresh", "brown"])


def test_it_follows_the_colour_scheme(page):
    light = page.evaluate(background := "getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light


def test_typing_at_once_replaces_the_sample(page):
    page.keyboard.type("Hello")
    expect(page.locator("#poster")).to_have_text("Hello")


def test_typing_before_the_script_has_loaded_is_kept_alone(blank_page, server):
    held = []
    blank_page.route("**/playground.js", lambda route: held.append(route))
    blank_page.goto(server.url, wait_until="commit")
    expect(blank_page.locator("#text")).to_be_focused()
    blank_page.keyboard.type("Hel")
    held[0].continue_()
    expect(blank_page.locator("#poster")).to_have_text("Hel")
    blank_page.keyboard.type("lo")
    expect(blank_page.locator("#poster")).to_have_text("Hello")


def test_an_example_is_undone_by_the_usual_key(page, write):
    write("My own words")
    page.get_by_role("button", name="Slide").click()
    expect(page.locator("#poster")).to_contain_text("This quarter")
    page.keyboard.press("ControlOrMeta+z")
    expect(page.locator("#poster")).to_have_text("My own words")
    expect(page.locator("#restore")).to_be_hidden()


def test_a_button_restores_the_text_from_before_several_examples(page, write):
    page.get_by_role("button", name="Chat").click()
    expect(page.locator("#restore")).to_be_hidden()
    write("My own words\non two lines")
    for name in ("Quote", "Slide", "Restore my text"):
        page.get_by_role("button", name=name).click()
    expect(page.locator("#text")).to_have_value("My own words\non two lines")
    expect(page.locator("#poster")).to_contain_text("My own words")


def test_restoring_a_text_keeps_the_one_that_it_replaces(page, write):
    write("First words")
    page.get_by_role("button", name="Quote").click()
    write("Second words")
    for expected in ("First words", "Second words"):
        page.get_by_role("button", name="Restore my text").click()
        expect(page.locator("#text")).to_have_value(expected)


def test_a_reload_keeps_the_texts_and_the_options(page, write):
    write("First words")
    page.get_by_role("button", name="Quote").click()
    write("Second words")
    page.get_by_label("Words", exact=True).check()
    page.get_by_label("Names").check()
    page.fill("#density", "0.5")
    page.fill("#top-m", "2")
    page.select_option("#format", "curl")
    expect(page.locator("#output")).to_contain_text('"top_m":2,"prefer":["names"]')
    command = page.text_content("#output")
    page.reload()
    expect(page.locator("#output")).to_have_text(command)
    page.get_by_role("button", name="Restore my text").click()
    expect(page.locator("#poster")).to_have_text("First words")


@pytest.mark.parametrize(
    "format", ["markdown", "html", "ssml", "ssml_document", "whatsapp", "slack"]
)
def test_copy_gives_the_chosen_format(page, write, emphasizer, format):
    write("Fresh fish & chips")
    page.select_option("#format", format)
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    expected = emphasizer.emphasize("Fresh fish & chips", format=format).formatted
    assert page.evaluate("navigator.clipboard.readText()") == expected


def test_the_copied_curl_command_gives_the_same_result(page, write):
    tool("curl")
    text = 'It\'s $HOME `id` "time" \\'
    page.fill("#top-m", "2")
    page.select_option("#format", "curl")
    write(text)
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    answer = json.loads(run("sh", "-c", page.evaluate("navigator.clipboard.readText()")))
    assert answer["text"] == text
    expect(page.locator("#poster strong")).to_have_text([span["text"] for span in answer["spans"]])


def test_the_key_field_appears_when_a_key_is_set(page):
    expect(page.get_by_label("API key")).to_be_hidden()
    with emplite("--drain-seconds", "0", EMPLITE_API_KEY="s3cret") as guarded:
        page.goto(guarded.url)
        expect(page.locator("#message")).to_contain_text("needs its API key")
        page.get_by_label("API key").fill("wrong")
        expect(page.locator("#message")).to_contain_text("key is wrong")
        page.get_by_label("API key").fill("s3cret")
        page.reload()
        expect(page.locator("#copy")).to_be_enabled()
        page.select_option("#format", "curl")
        expect(page.locator("#output")).to_contain_text("$EMPLITE_API_KEY")
        expect(page.get_by_text("set the variable EMPLITE_API_KEY")).to_be_visible()


def test_one_of_several_models_can_be_chosen(page):
    expect(page.locator("#about")).not_to_be_empty()
    expect(page.get_by_label("Model", exact=True)).to_be_hidden()
    name, models = read_manifest(STORED_BUNDLE).name, map(str, (default_folder(), STORED_BUNDLE))
    with emplite("--drain-seconds", "0", *(f"--model={model}" for model in models)) as several:
        page.goto(several.url)
        page.get_by_label("Model", exact=True).select_option(name)
        expect(page.locator("#about")).to_contain_text(f"{name} ·")
        page.reload()
        expect(page.locator("#about")).to_contain_text(f"{name} ·")
        with page.expect_request(f"**/emphasize/document?*model={name}*"):
            choose(page, "talk.srt", SUBTITLES)


MOUNTED = """
import sys, fastapi, uvicorn
from emplite.api import create_app
shop = fastapi.FastAPI()
shop.mount("/tools/emphasis", create_app())
uvicorn.run(shop, host="127.0.0.1", port=int(sys.argv[1]))
"""


def test_it_works_when_mounted_in_another_app(blank_page):
    port = free_port()
    with Server([sys.executable, "-c", MOUNTED, str(port)], port, "/tools/emphasis/") as shop:
        blank_page.goto(f"{shop.url}/tools/emphasis")
        expect(blank_page.locator("#poster strong").first).to_be_visible()
        choose(blank_page, "talk.srt", SUBTITLES)
        assert b"<b>" in download(blank_page)[1]


@pytest.fixture
def prefixed_url(server, tmp_path):
    """The service at /tools/emplite/ of an nginx that serves nothing else."""
    port, kinds = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    config = tmp_path / "nginx.conf"
    config.write_text(f"""
        daemon off; pid {tmp_path}/pid; events {{}}
        http {{
            access_log off; {" ".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)}
            server {{
                listen 127.0.0.1:{port};
                location /tools/emplite/ {{ proxy_pass {server.url}/; proxy_buffering off; }}
                location / {{ return 404; }}
            }}
        }}""")
    command = [tool("nginx"), "-e", "stderr", "-c", str(config)]
    with Server(command, port, "/tools/emplite/healthz") as proxy:
        yield f"{proxy.url}/tools/emplite/"


def test_both_pages_work_under_a_path_prefix(blank_page, prefixed_url):
    page, failed = blank_page, []
    page.on("response", lambda response: response.ok or failed.append(response.url))
    page.goto(prefixed_url)
    page.select_option("#format", "curl")
    expect(page.locator("#output")).to_contain_text(f"{prefixed_url}emphasize")
    page.get_by_role("link", name="API reference").click()
    page.locator('[data-path="/emphasize"]').click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response(lambda response: response.request.method == "POST") as scored:
        page.get_by_role("button", name="Execute").click()
    assert scored.value.url.startswith(f"{prefixed_url}emphasize")
    assert failed == []
