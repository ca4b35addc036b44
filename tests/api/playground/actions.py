"""What a person does with a file in the playground."""

from playwright.sync_api import expect

MARKING = "**/emphasize/document?*"
SUBTITLES = "1\r\n00:00:01,000 --> 00:00:03,000\r\nWelcome to the best café in town.\r\n"


def choose(page, name, content, media_type=""):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    buffer = content.encode() if isinstance(content, str) else content
    chooser.value.set_files({"name": name, "mimeType": media_type, "buffer": buffer})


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
        page.get_by_role("button", name="Download").click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def press_mark(page):
    page.get_by_role("button", name="Mark", exact=True).click()


def expect_no_download(page, message):
    expect(page.locator("#file-message")).to_contain_text(message)
    expect(page.locator("#download")).to_be_hidden()
