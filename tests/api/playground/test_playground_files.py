"""A dropped or chosen file is marked, and offered for download."""

import json

from playwright.sync_api import expect

from emplite.documents import DOCUMENT_TYPES

MARKING = "**/emphasize/document?*"
SUBTITLES = "1\r\n00:00:01,000 --> 00:00:03,000\r\nWelcome to the best café in town.\r\n"


def choose(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    buffer = content.encode() if isinstance(content, str) else content
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": buffer})


def drop(page, *names):
    make_files = """([names, content]) => {
        const transfer = new DataTransfer();
        for (const name of names) transfer.items.add(new File([content], name));
        return transfer;
    }"""
    dragged = {"dataTransfer": page.evaluate_handle(make_files, [names, SUBTITLES])}
    page.dispatch_event("#poster", "dragenter", dragged)
    expect(page.locator("body")).to_have_class("dragging")
    page.dispatch_event("#poster", "drop", dragged)
    expect(page.locator("body")).not_to_have_class("dragging")


def download(page):
    with page.expect_download() as started:
        page.get_by_role("link", name="Download").click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def press_mark(page):
    page.get_by_role("button", name="Mark").click()


def expect_no_download(page, message):
    expect(page.locator("#file-message")).to_contain_text(message)
    expect(page.locator("#download")).to_be_hidden()


def test_a_dropped_file_comes_back_as_the_service_marks_it(page, client):
    drop(page, "My talk.v2.SRT")
    expected = client.post("/emphasize/document?type=srt", content=SUBTITLES).content
    assert b"<b>" in expected
    assert download(page) == ("My talk.v2.bold.SRT", expected)
    expect(page.locator("#file-message")).to_contain_text(f"with {expected.count(b'<b>')} mark")


def test_a_file_that_gains_no_mark_shows_the_services_warning(page):
    choose(page, "notes.md", "Fresh **bread** every morning\n")
    expect(page.locator("#file-message")).to_contain_text("0 marks added. Nothing was marked")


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
    assert "Welcome <b>to the</b> best café" in download(page)[1].decode()
    expect(page.locator("#download")).to_be_focused()


def test_a_csv_file_asks_for_its_column(page):
    choose(page, "ads.csv", '"Id";Headline\n1;Sale\n')
    expect_no_download(page, "Name the column")
    expect(page.get_by_label("Column")).to_be_focused()
    expect(page.locator("#columns option").last).to_have_attribute("value", "Headline")
    page.keyboard.type("Headlin\n")
    expect_no_download(page, "Not marked")
    page.keyboard.type("e\n")
    assert download(page) == ("ads.bold.csv", b'"Id";Headline\n1;**Sale**\n')


def test_a_header_in_another_encoding_is_not_suggested_garbled(page):
    choose(page, "ads.csv", "Id,Café,,Headline\n".encode("cp1252"))
    expect(page.locator("#columns option")).to_have_count(2)


def test_a_transcript_becomes_the_chosen_captions(page):
    words = enumerate(["We", "won", "the", "final."])
    timed = [{"word": f" {word}", "start": at, "end": at + 1} for at, word in words]
    choose(page, "talk.json", json.dumps({"words": timed}))
    assert download(page)[0] == "talk.bold.srt"
    page.get_by_label("Captions as").select_option("vtt")
    press_mark(page)
    name, captions = download(page)
    assert (name, captions[:6]) == ("talk.bold.vtt", b"WEBVTT")


def test_an_unknown_extension_asks_for_the_type(page):
    choose(page, "talk.txt", SUBTITLES)
    expect_no_download(page, "what kind of file")
    page.get_by_label("Read as").select_option("srt")
    press_mark(page)
    assert download(page)[0] == "talk.bold.txt"


def test_a_file_in_an_older_encoding_keeps_it(page):
    saved = SUBTITLES.encode("cp1252")
    choose(page, "talk.srt", saved)
    expect_no_download(page, "encoding")
    page.get_by_label("Encoding").select_option("windows-1252")
    press_mark(page)
    assert download(page)[1].replace(b"<b>", b"").replace(b"</b>", b"") == saved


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
    expect_no_download(page, "the limit is")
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
