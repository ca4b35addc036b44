import io
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests import support
from tests.service.documents import samples
from tests.service.documents.readers import deck_parts as parts_of
from tests.service.documents.test_decks import EAGER, TEXT, repacked, saved

BODY = "word/document.xml"
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
BLANK = parts_of(saved(docx.Document()))
BLANK = {name: part for name, part in BLANK.items() if "Effects" not in name}


def with_body(xml, styles=""):
    return repacked(
        BLANK
        | {
            BODY: BLANK[BODY].replace(b"<w:body>", f"<w:body>{xml}".encode()),
            "word/styles.xml": f'<w:styles xmlns:w="{W[1:-1]}">{styles}</w:styles>',
        }
    )


def run(text, properties=""):
    head = f"<w:rPr>{properties}</w:rPr>" if properties else ""
    return f'<w:r>{head}<w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content=run(TEXT), properties=""):  # noqa: B008
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def field(result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>REF sale</w:instrText></w:r>{separate}{result}{end}"


def bold_texts(content):
    runs = ElementTree.fromstring(parts_of(content)[BODY]).iter(f"{W}r")
    return [r.findtext(f"{W}t") for r in runs if r.find(f"{W}rPr/{W}b") is not None]


def without_bold(element):
    """The XML as a list in which each character has its run's properties, but for bold."""
    if element.tag != f"{W}r":
        inner = (item for child in element for item in without_bold(child))
        return [(element.tag, element.attrib, element.text), *inner, "end"]
    own = [without_bold(p) for p in element.iterfind(f"{W}rPr/*") if p.tag != f"{W}b"]
    return [
        (element.attrib, own, item)
        for child in element
        if child.tag != f"{W}rPr"
        for item in ((child.text or "") if child.tag == f"{W}t" else without_bold(child))
    ]


def assert_only_bold_was_added(before, after):
    old, new = parts_of(before), parts_of(after)
    assert list(old) == list(new)
    trees = [ElementTree.fromstring(parts.pop(BODY)) for parts in (old, new)]
    assert old == new
    assert without_bold(trees[0]) == without_bold(trees[1])


def test_a_document_gains_bold_in_its_prose_once(mark):
    document = docx.Document()
    document.add_heading("News of the sale")
    document.add_paragraph("The sale starts today.")
    document.add_paragraph("A sale for all", style="List Bullet")
    table = document.add_table(2, 2, style="Light List")  # its first row is bold
    table.cell(0, 1).text, table.cell(1, 1).text = "The sale", "Our sale ends"
    document.sections[0].footer.paragraphs[0].text = "The sale"
    result = mark(source := saved(document), "docx", only=["sale"])
    assert [change.place for change in result.changes] == [f"paragraph {n}" for n in (2, 3, 5)]
    runs = docx.Document(io.BytesIO(result.content)).paragraphs[1].runs
    assert [(r.text, r.bold) for r in runs] == [
        ("The ", None),
        ("sale", True),
        (" starts today.", None),
    ]
    assert_only_bold_was_added(source, result.content)
    assert mark(result.content, "docx", only=["sale"]).content == result.content


@pytest.mark.parametrize(
    "content",
    [
        run("sale", '<w:b w:val="0"/>'),
        run("sale", '<w:rFonts w:ascii="Courier New"/>'),
        run("sale", "<w:vanish/>"),
        run("sale", '<w:rPrChange w:id="1"><w:rPr/></w:rPrChange>'),
        field(run("sale")),
        f'<w:fldSimple w:instr="TITLE">{run("sale")}</w:fldSimple>',
        f'<w:ins w:id="1">{run("sale")}</w:ins>',
        f'<w:moveFrom w:id="1">{run("sale")}</w:moveFrom>',
        f"<w:sdt><w:sdtPr><w:text/></w:sdtPr><w:sdtContent>{run('sale')}</w:sdtContent></w:sdt>",
        "<m:oMath><m:r><m:t>sale</m:t></m:r></m:oMath>",
        "<w:r><w:t> sale </w:t></w:r>",
    ],
)
def test_what_is_not_the_author_s_plain_prose_comes_through_whole(mark, content):
    source = with_body(paragraph(run("A ") + content + run(" for today")))
    result = mark(source, "docx", only=["sale", "today"])
    assert [change.text for change in result.changes] == ["today"]
    assert content.encode() in parts_of(result.content)[BODY]


def test_a_field_can_span_paragraphs(mark):
    source = with_body(paragraph(field(f"</w:p>{paragraph()}<w:p>")) + paragraph())
    assert [c.place for c in mark(source, "docx", only=["sale"]).changes] == ["paragraph 2"]


STYLES = """
<w:style w:styleId="Loud"><w:rPr><w:b/></w:rPr></w:style>
<w:style w:styleId="Louder"><w:basedOn w:val="Loud"/></w:style>
<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="Adresse"><w:name w:val="envelope address"/></w:style>
"""


@pytest.mark.parametrize(
    ("body", "marks"),
    [
        (paragraph(properties='<w:pStyle w:val="Loop"/>'), 1),
        (paragraph(properties="<w:rPr><w:b/></w:rPr>"), 1),  # only the paragraph mark is bold
        (paragraph(run("Tip:", "<w:b/>") + run(f" {TEXT}")), 1),
        (paragraph(run(TEXT, '<w:b w:val="0"/><w:i w:val="0"/>')), 1),  # as Google Docs writes
        (paragraph(properties='<w:pStyle w:val="Louder"/>'), 0),
        (paragraph(properties='<w:pStyle w:val="Titre1"/>'), 0),
        (paragraph(properties='<w:pStyle w:val="Adresse"/>'), 0),
        (paragraph(properties='<w:outlineLvl w:val="2"/>'), 0),
        (paragraph(2 * (run("7") + "<w:r><w:tab/></w:r>") + run(TEXT)), 0),
        (paragraph(run(TEXT, '<w:sz w:val="48"/>')), 0),
        (paragraph(run("Try", '<w:rStyle w:val="Louder"/>') + run(" the sale")), 0),
        (paragraph(run("Try the ") + f"<w:hyperlink>{run('sale')}</w:hyperlink>"), 0),
        (
            "<w:tbl>{}</w:tbl>".format(
                3 * f"<w:tr><w:tc>{paragraph(run('7'))}</w:tc><w:tc>{paragraph()}</w:tc></w:tr>"
            ),
            0,
        ),
    ],
    ids=lambda value: re.sub("</?w:|>", " ", str(value))[:80],
)
def test_styles_say_what_is_prose_and_what_is_bold(mark, body, marks):
    assert mark(with_body(body, STYLES), "docx", **EAGER).marks == marks


def test_both_copies_of_a_text_box_get_its_mark(mark):
    box = f"<w:txbxContent>{paragraph()}</w:txbxContent>"
    copies = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    host = f"<w:r><mc:AlternateContent>{copies}</mc:AlternateContent><w:t>See today</w:t></w:r>"
    result = mark(source := with_body(paragraph(host)), "docx", only=["sale", "today"])
    assert (bold_texts(result.content), result.marks) == (["sale", "sale", "today"], 2)
    assert_only_bold_was_added(source, result.content)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "b color"),
        ("rStyle rFonts i sz", "rStyle rFonts b i color sz"),
        ("color u", "b color u"),
        ("lang", "b color lang"),
    ],
)
def test_bold_and_colour_take_their_places_in_the_schema(mark, before, after):
    properties = "".join(f"<w:{name}/>" for name in before.split())
    result = mark(with_body(paragraph(run(TEXT, properties))), "docx", color="fd6", only=["sale"])
    own = ElementTree.fromstring(parts_of(result.content)[BODY]).find(f".//{W}b/..")
    assert [child.tag.removeprefix(W) for child in own] == after.split()
    assert own.find(f"{W}color").get(f"{W}val") == "FFDD66"


texts = st.lists(st.sampled_from(["big ", "sa", "le ", "&amp;", "é", "🔥"]), max_size=4).map(
    "".join
)
contents = texts.map('<w:t xml:space="preserve">{}</w:t>'.format) | st.sampled_from(
    ["<w:tab/>", "<w:br/>", '<w:footnoteReference w:id="1"/>', "\n"]
)
runs = st.builds(
    "<w:r w:rsidR='1'>{}{}</w:r>".format,
    st.sampled_from(["", "<w:rPr/>", "\n<w:rPr><w:i/><w:lang/></w:rPr>"]),
    st.lists(contents, max_size=4).map("".join),
)


@settings(max_examples=60)
@given(st.lists(runs | st.just('<w:commentRangeStart w:id="1"/>'), max_size=5).map("".join))
def test_splitting_runs_adds_only_bold(mark, content):
    source = with_body(paragraph(run("today ") + content))
    result = mark(source, "docx", only=["today", "big", "sale"])
    assert_only_bold_was_added(source, result.content)
    listed = "".join(change.text for change in result.changes)
    assert "".join(bold_texts(result.content)).replace(" ", "") == listed.replace(" ", "")


def test_a_damaged_or_mislabelled_file_is_refused_with_the_place(refusal):
    assert re.search(f"{BODY} is not valid XML.* line 3", refusal(with_body("\n<a></b>"), "docx"))
    without_styles = {name: part for name, part in BLANK.items() if name != "word/styles.xml"}
    assert "word/styles.xml is missing" in refusal(repacked(without_styles), "docx")
    assert refusal(samples.deck(1), "docx").endswith("it is a PowerPoint deck")


@pytest.mark.full
def test_libreoffice_shows_the_same_text_with_more_bold(mark, tmp_path):
    document = docx.Document()
    for sentence in samples.sentences(8):
        document.add_paragraph(sentence)
    sources = [saved(document)]
    if folder := os.environ.get("EMPLITE_TEST_DOCUMENTS"):
        sources += [path.read_bytes() for path in sorted(Path(folder).glob("*.docx"))]
    for number, source in enumerate(sources):
        marked = mark(source, "docx").content
        assert_only_bold_was_added(source, marked)
        (tmp_path / f"{number}-before.docx").write_bytes(source)
        (tmp_path / f"{number}-after.docx").write_bytes(marked)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    files = list(tmp_path.glob("*.docx"))
    support.run(support.tool("soffice"), profile, "--convert-to", "fodt", *files, cwd=tmp_path)
    for number in range(len(sources)):
        before, after = (_shown(tmp_path / f"{number}-{name}.fodt") for name in ("before", "after"))
        assert before[0] == after[0]
        assert before[1] < after[1]


def _shown(path):
    """A flat OpenDocument file's text, and how many of its spans are bold."""
    head, _, body = path.read_text().partition("<office:body>")
    styles = re.findall(r'(?s)<style:style style:name="(T\d+)"(.*?)</style:style>', head)
    bold = [name for name, style in styles if 'fo:font-weight="bold"' in style]
    text = re.sub(r"(?s)<office:binary-data>.*?</office:binary-data>|<text:s\b[^>]*>", " ", body)
    spans = sum(body.count(f'<text:span text:style-name="{name}"') for name in bold)
    return re.sub("<[^>]*>", "", text).split(), spans
