"""A dropped or chosen file is marked, and offered for download."""

import json

import pytest
from playwright.sync_api import expect
from tests.api.playground.actions import (
    MARKING,
    SUBTITLES,
    choose,
    download,
    drop,
    expect_no_download,
    press_mark,
)

from emplite.documents import DOCUMENT_TYPES

pytestmark = pytest.mark.full


def test_a_dropped_file_comes_back_as_the_service_marks_it(page, client):
    drop(page, "My talk.v2.SRT")
    expected = client.post("/emphasize/document?type=srt", content=SUBTITLES).content
    assert b"<b>" in expected
    expect(page.locator("#marks li")).to_have_count(expected.count(b"<b>"))
    assert download(page) == ("My talk.v2.bold.SRT", expected)


def test_a_file_that_gains_no_mark_shows_the_services_warning(page):
    choose(page, "notes.md", "Fresh **bread** every morning\n")
    expect(page.locator("#file-message")).to_contain_text("Nothing was marked")


def test_the_page_knows_every_extension_of_every_type(page):
    page.route(MARKING, lambda route: route.abort())
    for name, info in DOCUMENT_TYPES.items():
        for extension in info.extensions:
            page.set_input_files("#file", {"name": f"a{extension}", "mimeType": "", "buffer": b"a"})
            expect(page.get_by_label("Read as")).to_have_value(name)


def test_a_new_selection_withdraws_the_download_and_applies_to_the_next(page):
    choose(page, "talk.srt", SUBTITLES)
    expect(page.locator("#download")).to_be_visible()
    page.get_by_text("Your own rules").click()
    page.fill("#always", "to the\ntown")
    page.fill("#never", "welcome\nbest\ncafé")
    expect_no_download(page, "Press Mark")
    press_mark(page)
    expect(page.locator("#download")).to_be_focused()
    assert "Welcome <b>to the</b> best café" in download(page)[1].decode()


def test_a_threshold_that_no_word_reaches_is_named(page):
    page.fill("#threshold", "1")
    choose(page, "notes.md", "Fresh bread every morning\n")
    expect(page.locator("#file-message")).to_contain_text("threshold of 100%")


def test_a_csv_file_offers_its_real_headers(page):
    rows = 'Spring report\n\nId,"Cost, in EUR",Headline\n1,5,Sale\n2,6,Sale\n'
    choose(page, "ads.csv", rows)
    expect_no_download(page, "Choose the column")
    expect(page.get_by_label("Column")).to_be_focused()
    headers = ["Choose…", "Id", "Cost, in EUR", "Headline"]
    expect(page.locator("#column option")).to_have_text(headers)
    page.get_by_label("Column").select_option("Headline")
    press_mark(page)
    assert download(page) == ("ads.bold.csv", rows.replace("Sale", "**Sale**").encode())


def test_the_headers_follow_the_encoding(page):
    choose(page, "ads.csv", "Id,Café\n1,Sale\n".encode("cp1252"))
    expect_no_download(page, "Encoding list")
    page.get_by_label("Encoding").select_option("windows-1252")
    press_mark(page)
    expect(page.locator("#column option").last).to_have_text("Café")


@pytest.mark.parametrize(("name", "media_type"), [("beach.jpg", "image/jpeg"), ("beach", "")])
def test_a_photo_is_refused_with_the_types_that_can_be_marked(page, name, media_type):
    choose(page, name, b"\xff\xd8\xff\xe0", media_type)
    expect_no_download(page, "cannot be marked")
    expect(page.locator("#file-message")).to_contain_text("PowerPoint, Word, Markdown")
    expect(page.get_by_label("Read as")).to_be_visible(visible=not media_type)


@pytest.mark.parametrize(("name", "advice"), [("a.sub", "Read as"), ("a.vtt", "SRT under Read as")])
def test_a_file_under_another_name_can_be_given_its_type(page, name, advice):
    choose(page, name, SUBTITLES)
    expect_no_download(page, advice)
    page.get_by_label("Read as").select_option("srt")
    press_mark(page)
    assert download(page)[0] == name.replace(".", ".bold.")


TRANSCRIPT = json.dumps({"words": [{"word": "Café", "start": 0, "end": 1}]}, ensure_ascii=False)


@pytest.mark.parametrize(("name", "content"), [("a.srt", SUBTITLES), ("a.json", TRANSCRIPT)])
def test_an_encoding_error_offers_the_list(page, name, content):
    choose(page, name, content.encode("cp1252"))
    expect_no_download(page, "Encoding list")
    expect(page.get_by_label("Encoding")).to_be_focused()
    page.get_by_label("Encoding").select_option("windows-1252")
    press_mark(page)
    assert "afé".encode("cp1252" if name == "a.srt" else "utf-8") in download(page)[1]


@pytest.mark.parametrize(
    ("status", "detail", "shown"),
    [
        (408, "the body took over 10 s to arrive", "the upload was too slow"),
        (422, "a part is over the limit of 6,291,456 bytes (max_xml_bytes)", "limit of 6.3 MB."),
        (500, "internal error", "the service failed (HTTP 500)"),
    ],
)
def test_a_refusal_is_put_in_the_terms_of_the_page(page, status, detail, shown):
    page.route(MARKING, lambda route: route.fulfill(status=status, json={"detail": detail}))
    choose(page, "talk.srt", SUBTITLES)
    expect_no_download(page, shown)


@pytest.mark.parametrize(("content", "shown"), [(SUBTITLES, "Untick"), ("%PDF-1.7", "a PDF")])
def test_on_a_phone_the_outcome_is_in_view(page, content, shown):
    page.set_viewport_size({"width": 320, "height": 560})
    choose(page, "talk.srt", content)
    expect(page.locator("#file-message")).to_contain_text(shown)
    expect(page.locator("#outcome")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_a_bad_file_names_its_fault_and_leaves_no_earlier_download(page):
    choose(page, "talk.srt", SUBTITLES)
    expect(page.locator("#download")).to_be_visible()
    choose(page, "<img src=x>.pptx", "%PDF-1.7")
    expect_no_download(page, "it is a PDF")
    expect(page.locator("#file-name")).to_have_text("<img src=x>.pptx")


def test_a_file_over_the_limit_is_not_uploaded(page, client, tmp_path):
    path, uploads = tmp_path / "film.srt", []
    with path.open("wb") as file:
        file.truncate(client.get("/info").json()["limits"]["max_document_text_bytes"] + 1)
    page.route(MARKING, lambda route: uploads.append(route))
    page.set_input_files("#file", path)
    expect_no_download(page, "over the limit of 6.3 MB")
    assert uploads == []


def test_a_failed_upload_can_be_repeated(page):
    page.route(MARKING, lambda route: route.abort(), times=1)
    choose(page, "talk.srt", SUBTITLES)
    expect_no_download(page, "cannot be reached")
    press_mark(page)
    assert download(page)[0] == "talk.bold.srt"


def test_a_slow_file_does_not_replace_the_next_one(page):
    held = []
    page.route(MARKING, lambda route: held.append(route), times=1)
    with page.expect_request(MARKING):
        choose(page, "slow.srt", SUBTITLES)
    with page.expect_event("requestfailed"):
        choose(page, "notes.md", "Fresh bread every morning\n")
    assert download(page)[0] == "notes.bold.md"


def test_several_files_are_refused(page):
    drop(page, "a.srt", "b.srt")
    expect_no_download(page, "one file at a time")
