"""The controls of the selection, and what the page says about a result."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.full

TEXT = "Get cheap train tickets to San Diego with Amtrak from $19 this weekend"


def expect_spans(page, result):
    expect(page.locator("body")).to_have_attribute("data-age", "current")
    marks = page.locator("#poster strong")
    expect(marks).to_have_text([span.text for span in result.spans])
    levels = marks.evaluate_all("marks => marks.map(mark => Number(mark.dataset.level))")
    assert levels == [span.level for span in result.spans]


def slider_labels(page):
    return page.locator(".sliders [id$=-value]")


def set_control(page, name, value):
    control = page.get_by_label(name, exact=True)
    control.check() if value is True else control.fill(value)


@pytest.mark.parametrize(
    ("controls", "options"),
    [
        ({}, {}),
        ({"How many": "1"}, {"unit": "phrase", "top_m": 1}),
        ({"Words": True, "How many": "3"}, {"unit": "word", "top_m": 3}),
        ({"Density": "0.6"}, {"density": 0.6}),
        ({"Threshold": "0.2"}, {"unit": "phrase", "threshold": 0.2}),
        ({"Figures": True, "Names": True}, {"prefer": ["figures", "names"]}),
        ({"Always": " with \n\n$1,500\n"}, {"always": ["with", "$1,500"]}),
        ({"Never": "cheap\nSan Diego"}, {"never": ["cheap", "San Diego"]}),
        ({"Keep together": "tickets to"}, {"keep_together": ["tickets to"]}),
    ],
)
def test_each_control_sets_its_option(page, write, emphasizer, controls, options):
    page.get_by_text("Your own rules").click()
    for name, value in controls.items():
        set_control(page, name, value)
    with page.expect_request(lambda sent: TEXT in (sent.post_data or "")) as sent:
        write(TEXT)
    assert sent.value.post_data_json == {
        "text": TEXT,
        "unit": "phrase",
        "format": "markdown",
        **options,
    }
    expect_spans(page, emphasizer.emphasize(TEXT, **options))


def test_a_number_and_a_density_replace_each_other(page):
    expect(slider_labels(page)).to_have_text(["auto", "auto", "none"])
    page.fill("#top-m", "2")
    page.fill("#density", "0.5")
    expect(slider_labels(page)).to_have_text(["any", "50%", "none"])
    page.fill("#top-m", "3")
    expect(slider_labels(page)).to_have_text(["3", "any", "none"])
    expect(page.locator("#copy")).to_be_enabled()


def test_rules_that_are_folded_away_are_still_counted(page, write):
    write("Fly this spring only")
    page.get_by_text("Your own rules").click()
    page.fill("#always", "spring\nonly")
    page.fill("#never", "fly")
    page.get_by_text("Your own rules").click()
    expect(page.get_by_text("3 in use")).to_be_visible()


def test_a_rule_gets_a_note_just_when_the_service_finds_no_match(page, write, emphasizer):
    write(text := "Ann’s café has red, ripe plums. Get ice-cream for $5")
    page.get_by_text("Your own rules").click()
    found = ("CAFE", "ann", "red ripe", "ripe, plums", "$5", "ice-cream")
    for entry in (*found, "pears", "red, plums", "plum", "plums get", "🎉", "("):
        page.fill("#never", entry)
        expect(page.locator("body")).to_have_attribute("data-age", "current")
        count = "1 in use" if entry in found else "0 of 1 in use"
        expect(page.locator("#rule-count")).to_have_text(count)
        has_note = f"“{entry}” matched nothing" in page.text_content("#rule-note")
        assert has_note == (entry not in found)
    for entry in (*found, "red, plums", "plum", "plums get"):
        reasons = [span.reason for span in emphasizer.emphasize(text, always=[entry]).spans]
        assert ("always" in reasons) == (entry in found)


def test_each_span_says_why_it_was_picked(page, write):
    page.get_by_text("Your own rules").click()
    page.fill("#always", "plums")
    page.fill("#threshold", "1")
    write("We have plums")
    expect(page.locator("#reasons li")).to_have_text(["In your Always list: plums"])
    page.fill("#always", "")
    page.fill("#threshold", "0")
    expect(page.locator("#reasons")).to_contain_text("Chosen by the model")


def test_warnings_name_the_controls_of_the_page(page, write):
    page.fill("#top-m", "9")
    write("Big sale")
    expect(page.locator("#message")).to_contain_text("How many")


def test_each_level_is_drawn_larger_than_the_last(page, write):
    write(TEXT)
    sizes = page.locator("#poster strong").first.evaluate("""mark => [1, 2, 3].map(level => {
        mark.dataset.level = level;
        return parseFloat(getComputedStyle(mark).fontSize);
    })""")
    assert sizes[0] < sizes[1] < sizes[2]


def test_labels_and_result_follow_the_controls_after_back(page, write, emphasizer, server):
    page.get_by_label("Words", exact=True).check()
    page.fill("#top-m", "4")
    page.fill("#threshold", "0.1")
    write(TEXT)
    page.goto(f"{server.url}/healthz")
    page.go_back()
    expect(page.locator("#top-m")).to_have_value("4")
    expect(slider_labels(page)).to_have_text(["4", "any", "10%"])
    expect(page.locator("#poster")).to_have_text(TEXT)
    expect_spans(page, emphasizer.emphasize(TEXT, top_m=4, threshold=0.1, unit="word"))


def test_it_works_by_keyboard(page):
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#poster")).to_contain_text("Small steps")
    for key in (*["Tab"] * 4, "ArrowRight", "Tab", *["ArrowRight"] * 3):
        page.keyboard.press(key)
    expect(slider_labels(page).first).to_have_text("3")
    expect(page.locator("#heat-map .selected")).to_have_count(3)
    for key in (*["Tab"] * 5, "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.get_by_label("Always")).to_be_focused()


@pytest.mark.parametrize(
    ("text", "controls", "explanation"),
    [
        (" ", {}, "Type or paste some English text"),
        ("🎉!", {}, "no words to emphasise"),
        ("Big sale", {"Threshold": "1"}, "No word reaches the threshold of 100%"),
        ("Big sale", {"Never": "big\nsale"}, "Never list"),
    ],
)
def test_an_empty_selection_is_explained(page, write, text, controls, explanation):
    page.get_by_text("Your own rules").click()
    for name, value in controls.items():
        set_control(page, name, value)
    write(text)
    expect(page.locator("#poster strong")).to_have_count(0)
    expect(page.locator("#message")).to_contain_text(explanation)


def test_a_skipped_link_is_explained(page, write):
    write("Big sale today")
    expect(page.locator("#message")).to_be_empty()
    write("Big sale at https://example.org/sale or hi@example.org")
    expect(page.locator("#message")).to_contain_text("never marked")
    skipped = page.locator("#heat-map .skipped .word")
    expect(skipped).to_have_text(["https://example.org/sale", "hi@example.org"])


def test_it_says_that_it_is_for_english(page, write, emphasizer):
    expect(page.get_by_label("in English")).to_be_visible()
    write(text := "Большая зимняя распродажа")
    expect(page.locator("#message")).to_contain_text(emphasizer.emphasize(text).warnings[0].message)
