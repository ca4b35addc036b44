import io
import re
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.util import Pt
from tests.service.documents import samples
from tests.service.documents.readers import assert_only_bold_was_added, deck_parts

from emplite import InputError

SLIDE = "ppt/slides/slide1.xml"
BOX = (0, 0, Pt(300), Pt(50))
# With `threshold=0`, a paragraph of these words that may be marked gets its last word in bold.
TEXT, EAGER = "Try the sale", {"threshold": 0, "never": ["try", "the"]}


def new_slide(layout=1):
    presentation = Presentation()
    return presentation, presentation.slides.add_slide(presentation.slide_layouts[layout])


def saved(presentation):
    presentation.save(file := io.BytesIO())
    return file.getvalue()


def repacked(parts, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_paragraph(xml, base=deck_parts(saved(new_slide()[0]))):  # noqa: B008
    """A deck whose body is this paragraph."""
    head, _, tail = base[SLIDE].rpartition(b"<a:p/>")
    return repacked(base | {SLIDE: head + f"<a:p>{xml}</a:p>".encode() + tail})


def run(text, properties=""):
    return f"<a:r>{properties}<a:t>{text}</a:t></a:r>"


def bold_texts(content):
    slide = Presentation(io.BytesIO(content)).slides[0]
    return slide.element.xpath(".//a:r[a:rPr/@b='1']/a:t/text()")


def test_a_deck_gains_bold_on_some_bullets_once(mark):
    source = samples.deck(3)
    once = mark(source, "pptx").content
    assert_only_bold_was_added(source, once)
    assert bold_texts(once)
    assert mark(once, "pptx").content == once


def test_groups_and_tables_are_marked_but_titles_and_headers_are_not(mark):
    presentation, slide = new_slide()
    slide.shapes.title.text = "Try the title"
    slide.shapes.add_group_shape().shapes.add_group_shape().shapes.add_textbox(
        *BOX
    ).text = "Try the group"
    table = slide.shapes.add_table(2, 1, *BOX).table
    table.cell(0, 0).text, table.cell(1, 0).text = "Try the header", "Try the cell"
    slide.notes_slide.notes_text_frame.text = "Try the notes"
    source = saved(presentation)
    result = mark(source, "pptx", **EAGER)
    assert (bold_texts(result.content), result.marks) == (["group", "cell"], 2)
    assert_only_bold_was_added(source, result.content)


def test_a_large_text_box_is_the_title_of_a_slide_that_has_none(mark):
    presentation, slide = new_slide(layout=6)
    for word, size in (("body", 20), ("heading", 40)):
        paragraph = slide.shapes.add_textbox(*BOX).text_frame.paragraphs[0]
        paragraph.text = f"Try the {word}"
        paragraph.runs[0].font.size = Pt(size)
    assert bold_texts(mark(saved(presentation), "pptx", **EAGER).content) == ["body"]


def test_a_word_split_across_runs_keeps_each_run_s_properties(mark):
    font = '<a:rPr lang="en-GB" sz="900"><a:latin typeface="Georgia"/></a:rPr>'
    field = '<a:fld id="{1}" type="slidenum"><a:t>1</a:t></a:fld>'
    source = with_paragraph(run("Try R&amp;D sa") + run("le &lt;now&gt;", font) + "<a:br/>" + field)
    result = mark(source, "pptx", only=["R&D sale"]).content
    assert bold_texts(result) == ["R&D sa", "le"]
    assert_only_bold_was_added(source, result)


@pytest.mark.parametrize(
    "paragraph",
    [
        run("Try ", '<a:rPr b="1"/>') + run("the sale"),
        run("Try ", '<a:rPr i="1"/>') + run("the sale"),
        run("Try ", '<a:rPr><a:solidFill><a:srgbClr val="FF0000"/></a:solidFill></a:rPr>')
        + run("the sale"),
        run("Try the ") + run("sale", "<a:rPr><a:hlinkClick/></a:rPr>"),
        run(TEXT, '<a:rPr><a:latin typeface="Open Sans Bold"/></a:rPr>'),
        run(TEXT, '<a:rPr><a:latin typeface="Consolas"/></a:rPr>'),
        run("$ try the sale"),
        run("try --the sale"),
    ],
)
def test_emphasised_paragraphs_links_and_code_are_left_alone(mark, paragraph):
    source = with_paragraph(paragraph)
    assert mark(source, "pptx", **EAGER).content == source


def test_a_run_that_was_unbolded_stays_plain(mark):
    source = with_paragraph(run("Try the ") + run("sale", '<a:rPr b="0"/>') + run(" today"))
    assert bold_texts(mark(source, "pptx", only=["sale", "today"]).content) == ["today"]


def test_an_exporter_s_spelled_out_defaults_are_no_correction(mark):
    source = with_paragraph(run(TEXT, '<a:rPr b="0" strike="noStrike"/>'))
    assert bold_texts(mark(source, "pptx", only=["sale"]).content) == ["sale"]


def test_a_bold_label_does_not_block_its_bullet(mark):
    source = with_paragraph(run("Tip:", '<a:rPr b="1"/>') + run(f" {TEXT}"))
    assert bold_texts(mark(source, "pptx", **EAGER).content) == ["Tip:", "sale"]


def test_a_reference_table_is_left_alone(mark):
    presentation, slide = new_slide(layout=6)
    for number, row in enumerate(slide.shapes.add_table(3, 2, *BOX).table.rows):
        row.cells[0].text, row.cells[1].text = f"E{number}", TEXT
    assert mark(saved(presentation), "pptx", **EAGER).marks == 0
    assert mark(saved(presentation), "pptx", only=["sale"]).marks == 2


def test_slides_are_numbered_as_they_are_shown(mark):
    presentation, first = new_slide()
    second = presentation.slides.add_slide(presentation.slide_layouts[1])
    first.placeholders[1].text, second.placeholders[1].text = "Try the soup", "Try the cake"
    parts = deck_parts(saved(presentation))
    swap = rb"(<p:sldId [^>]*>)(<p:sldId [^>]*>)"
    parts["ppt/presentation.xml"] = re.sub(swap, rb"\2\1", parts["ppt/presentation.xml"])
    changes = mark(repacked(parts), "pptx", only=["soup", "cake"]).changes
    assert [(c.place, c.text) for c in changes] == [("slide 1", "cake"), ("slide 2", "soup")]


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("ppt/slideMasters/slideMaster1.xml", b'<a:defRPr sz="3200"', b'<a:defRPr b="1" sz="3200"'),
        (
            "ppt/slideLayouts/slideLayout2.xml",
            b"<a:lstStyle/>",
            b'<a:lstStyle><a:lvl1pPr><a:defRPr><a:latin typeface="Menlo"/></a:defRPr></a:lvl1pPr>'
            b"</a:lstStyle>",
        ),
    ],
)
def test_inherited_bold_and_code_fonts_count(mark, part, old, new):
    parts = deck_parts(with_paragraph(run(TEXT)))
    assert mark(repacked(parts), "pptx", **EAGER).marks == 1
    assert mark(repacked(parts | {part: parts[part].replace(old, new)}), "pptx", **EAGER).marks == 0


@pytest.mark.parametrize(
    ("properties", "children"),
    [
        ("", ["solidFill"]),
        ('<a:rPr><a:ln/><a:latin typeface="A"/></a:rPr>', ["ln", "solidFill", "latin"]),
        ('<a:rPr><a:gradFill/><a:latin typeface="A"/></a:rPr>', ["solidFill", "latin"]),
    ],
)
def test_color_takes_the_fill_s_place_in_the_schema(mark, properties, children):
    result = mark(with_paragraph(run(TEXT, properties)), "pptx", color="#FFD166", **EAGER)
    body = Presentation(io.BytesIO(result.content)).slides[0].placeholders[1]
    font = body.text_frame.paragraphs[0].runs[1].font
    assert [child.tag.partition("}")[2] for child in font._element] == children
    assert (font.bold, font.color.rgb) == (True, RGBColor(0xFF, 0xD1, 0x66))


runs = st.builds(
    run,
    st.lists(
        st.sampled_from(["big ", "sa", "le ", "&amp;", "é", "🔥", "&#13;", "\t"]), max_size=5
    ).map("".join),
    st.sampled_from(["", "<a:rPr/>", "<a:rPr i='0' b = '0' altLang='a>b'></a:rPr>"]),
)


@settings(max_examples=40)
@given(st.lists(runs | st.just("<a:br/>"), max_size=6).map("".join))
def test_only_bold_is_added_and_only_once(mark, paragraph):
    source = with_paragraph(paragraph)
    once = mark(source, "pptx", density=0.5).content
    assert_only_bold_was_added(source, once)
    assert mark(once, "pptx", density=0.5).content == once


def test_a_damaged_deck_is_refused_with_the_part(refusal):
    source = samples.deck(1)
    parts = deck_parts(source)
    assert "zip directory is damaged or cut short" in refusal(source[:-200], "pptx")
    assert f"{SLIDE} is not valid XML" in refusal(repacked(parts | {SLIDE: b"<a><b>"}), "pptx")
    stored = repacked(parts, zipfile.ZIP_STORED).replace(b"Good news", b"Evil news")
    assert refusal(stored, "pptx") == f"malformed_document: {SLIDE} is damaged or cut short"
    assert "compressed in a way" in refusal(repacked(parts, zipfile.ZIP_BZIP2), "pptx")
    del parts[SLIDE]
    assert f"{SLIDE} is missing" in refusal(repacked(parts), "pptx")


def test_other_archives_are_named(refusal):
    relations = deck_parts(samples.deck(1))["_rels/.rels"].replace(
        b"ppt/presentation", b"word/document"
    )
    word = repacked({"_rels/.rels": relations, "word/document.xml": "<document/>"})
    assert refusal(word, "pptx").endswith("it is a Word document")
    assert refusal(repacked({"a.txt": "a"}), "pptx").endswith("it is another zip archive")
    assert refusal(saved(Presentation()), "pptx").endswith("the deck has no slides")


@pytest.mark.parametrize(
    ("part", "content", "expected"),
    [
        (SLIDE, b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities are never expanded"),
        (SLIDE, b"<a>" * 101, "limit of 100 (max_xml_depth)"),
        (SLIDE, b"<a>" + b"<b/>" * 6_001, "limit of 6,000 elements"),
        (SLIDE, b" " * 300_001, "limit of 300,000 bytes (max_document_text_bytes)"),
        ("ppt/media/image1.bmp", bytes(1_000_000), "limit of 1,000,000 bytes (max_unpacked_bytes)"),
    ],
    ids=["entity", "depth", "elements", "part", "unpacked"],
)
def test_limits(refusal, part, content, expected):
    source = repacked(deck_parts(samples.deck(1)) | {part: content})
    limits = {"max_unpacked_bytes": 1_000_000, "max_document_text_bytes": 300_000}
    assert expected in refusal(source, "pptx", limits=limits)


@settings(max_examples=60)
@given(st.data())
def test_a_changed_byte_is_refused_or_does_no_harm(mark, data):
    source = bytearray(with_paragraph(run(TEXT)))
    source[-data.draw(st.integers(1, 4000))] ^= data.draw(st.integers(1, 255))
    with suppress(InputError):
        assert zipfile.is_zipfile(io.BytesIO(mark(bytes(source), "pptx", **EAGER).content))
