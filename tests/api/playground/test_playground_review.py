"""A file's marks are reviewed before the download, and captions are played."""

import io
import json
import zipfile

import pytest
from benchmarks.processes import emplite
from playwright.sync_api import expect
from pptx import Presentation
from tests.api.playground.actions import (
    choose,
    download,
    press_mark,
)

pytestmark = pytest.mark.full

WORDS = "Tonight we finally won the great northern cup".split()  # noqa: SIM905
TIMED = [{"word": f" {word}", "start": at, "end": at + 0.9} for at, word in enumerate(WORDS)]
TRANSCRIPT = json.dumps({"words": TIMED})


def always(page, entries):
    page.get_by_text("Your own rules").click()
    page.fill("#always", entries)


def test_an_unticked_mark_is_left_out_of_the_download(page):
    always(page, "plums\npears\nfigs")
    choose(page, "shop.txt", "🔥 The plums\n\nThe pears\n\nThe figs\n")
    expect(page.locator("#marks mark")).to_have_text(["plums", "pears", "figs"])
    expect(page.locator("#marks span").first).to_have_text("🔥 The plums")
    expect(page.locator("#marks small").last).to_contain_text("line 5 · In your Always list")
    page.get_by_role("checkbox", name="pears").uncheck()
    expect(page.locator("#file-message")).to_have_text("2 of 3 marks kept.")
    assert download(page)[1].decode() == "🔥 The **plums**\n\nThe pears\n\nThe **figs**\n"


def test_a_long_list_comes_in_parts_and_all_can_be_unticked(page):
    always(page, "plums")
    choose(page, "shop.csv", "Fruit\n" + "The plums\n" * 250)
    expect(page.locator("#marks li")).to_have_count(200)
    page.get_by_label("All marks").uncheck()
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#marks li")).to_have_count(250)
    page.locator("#marks input").last.check()
    assert download(page)[1].decode() == "Fruit\n" + "The plums\n" * 249 + "The **plums**\n"


def test_marks_that_are_too_many_to_list_can_still_be_downloaded(blank_page):
    with emplite("--drain-seconds", "0", "--max-document-text-bytes", "100000") as small:
        blank_page.goto(small.url)
        always(blank_page, "a")
        choose(blank_page, "shop.csv", "Fruit\n" + "a\n" * 10_050)
        expect(blank_page.locator("#file-message")).to_contain_text("too many to list")
        assert download(blank_page)[1].count(b"**a**") == 10_050


def test_a_deck_is_reviewed_by_slide(page):
    deck, saved = Presentation(), io.BytesIO()
    deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = "We sell plums by the box"
    deck.save(saved)
    always(page, "plums")
    choose(page, "shop.pptx", saved.getvalue())
    expect(page.locator("#marks small").first).to_contain_text("slide 1")
    name, content = download(page)
    assert name == "shop.bold.pptx"
    assert b' b="1"' in zipfile.ZipFile(io.BytesIO(content)).read("ppt/slides/slide1.xml")


def test_the_caption_options_reach_the_download(page, client):
    choose(page, "talk.json", TRANSCRIPT)
    assert download(page)[0] == "talk.bold.srt"
    expect(page.get_by_label("Karaoke")).to_be_hidden()
    page.get_by_label("Captions as").select_option("ass")
    for name in ("Mark every cue", "Karaoke", "Capitals"):
        page.get_by_label(name).check()
    for name, value in {"cue_words": "3", "font": "Impact", "font_size": "80"}.items():
        page.fill(f"[name={name}]", value)
    page.select_option("[name=look]", "box")
    page.select_option("[name=position]", "top")
    press_mark(page)
    query = (
        "type=whisper&unit=phrase&to=ass&every_cue=true&karaoke=true&uppercase=true&cue_words=3"
        "&font=Impact&font_size=80&look=box&position=top"
    )
    expected = client.post(f"/emphasize/document?{query}", content=TRANSCRIPT).content
    assert b"Impact" in expected
    assert download(page) == ("talk.bold.ass", expected)
    expect(page.locator("#frame")).to_have_class("box top upright")


def test_the_preview_plays_the_cues_and_follows_the_review(page):
    always(page, "cup")
    choose(page, "talk.json", TRANSCRIPT)
    page.get_by_label("Captions as").select_option("vtt")
    page.get_by_label("Karaoke").check()
    page.get_by_label("Words in a cue").fill("3")
    press_mark(page)
    frame = page.locator("#frame")
    expect(frame).to_contain_text("Tonight")
    expect(frame).not_to_contain_text("cup")
    expect(frame.locator(".unspoken").first).to_contain_text("we")
    page.get_by_label("Time", exact=True).fill("7.2")
    expect(frame.locator("b").last).to_contain_text("cup")
    expect(frame.locator(".unspoken")).to_have_count(0)
    page.get_by_label("All marks").uncheck()
    expect(frame.locator("b")).to_have_count(0)

    page.get_by_label("Time", exact=True).fill("0")
    page.get_by_role("button", name="Play").click()
    expect(frame).to_contain_text("cup")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_markup_in_a_cue_does_not_run(page):
    choose(page, "talk.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nBig <img src=x> &lt;sale&gt;\n")
    expect(page.locator("#frame")).to_contain_text("<sale>")
    expect(page.locator("#frame img")).to_have_count(0)
