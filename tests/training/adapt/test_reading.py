import pytest

from emplite.cli import main as emplite
from emplite_training.adapt import reading
from emplite_training.adapt.reading import read_examples
from emplite_training.errors import TrainingError

PLAIN = "Fresh bread & pastries, 2 * 3 for everyone"


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="examples.md", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_examples(path, **options)

    return write_and_read


def shown(found):
    """Each example's line, text and marked parts."""
    return [(e.line, e.text, *(e.text[a:b] for a, b in e.spans)) for e in found.examples]


@pytest.mark.parametrize(
    "line",
    [
        "Fish & chips on **Friday**",
        "Fish &amp; chips on __Friday__",
        r"Fish \& chips on <b>Friday</b>",
        'Fish & chips on <STRONG class="day">Friday</STRONG>',
        "*Fish* & [chips](https://example.com) on ***Friday***",
        "- Fish & chips on **Friday**",
        "12. Fish & chips on **Friday**  ",
        "> Fish & chips on **Friday**\\",
        "## Fish & chips on **Friday**",
        "      Fish & chips on **Friday**",
        "<p>Fish &amp; chips on <b>Friday</b></p>",
    ],
)
def test_each_way_to_write_a_line_gives_the_same_example(read, line):
    assert shown(read(line)) == [(1, "Fish & chips on Friday", "Friday")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_line_is_a_text_however_the_file_was_saved(read, line_end, encoding):
    lines = ["# Our style", "**Café** open", "No marks", "", "```", "f(**x)", "```", "Go **far**"]
    found = read(line_end.join(lines).encode(encoding))
    assert shown(found) == [(2, "Café open", "Café"), (8, "Go far", "far")]
    assert found.unmarked_lines == [1, 3]


def test_escaped_asterisks_are_text(read):
    assert shown(read(r"A 5\*\* hotel for **\$90**")) == [(1, "A 5** hotel for $90", "$90")]


def test_a_markdown_table_is_read_by_cell(read):
    table = "| Id | Text |\n|---|---|\n| 1 | Go **far** |\n| 2 | Go **near** |"
    assert shown(read(table)) == [(3, "Go far", "far"), (4, "Go near", "near")]


@pytest.mark.parametrize(
    "page",
    [
        "<style>b {}</style>\n<h2>Go <b>far</b></h2>\n<ul><li>Go\n  <strong>near</strong></ul>",
        "<p>\nGo <b>far</b><br>\nGo <span style='font-weight:700'>near</span></p>",
        "\nGo <b>far</b>\nGo <strong>near</strong>\n",
    ],
)
def test_html_is_read_by_block_or_else_by_line(read, page):
    assert shown(read(page, "page.html")) == [(2, "Go far", "far"), (3, "Go near", "near")]


@pytest.mark.parametrize("columns", [[], ["headline"]])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_csv_is_read_in_each_dialect(read, delimiter, columns):
    rows = [["Id", "Headline"], ['"a\nb"', '"Go **far**, ""now"""'], ["c", "Go <b>near</b>"]]
    found = read("\r\n".join(map(delimiter.join, rows)), "ads.csv", columns=columns)
    assert shown(found) == [(3, 'Go far, "now"', "far"), (4, "Go near", "near")]


def test_a_named_column_is_the_only_one_read(read):
    found = read("A,B\nGo **far**,Go **near**", "ads.csv", columns=["B"])
    assert shown(found) == [(2, "Go near", "near")]


@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("in.md", "Fresh bread \\& pastries, 2 \\* 3 for everyone\n", []),
        ("in.html", "<p>Fresh bread &amp; pastries, 2 * 3 for everyone</p>", []),
        ("in.csv", "Id;Ad\n1;Fresh bread & pastries, 2 \\* 3 for everyone\n", ["--column", "Ad"]),
        ("in.srt", f"1\n00:00:01,000 --> 00:00:05,000\n{PLAIN}\n", []),
        ("in.vtt", f"WEBVTT\n\n00:01.000 --> 00:05.000\n{PLAIN.replace('&', '&amp;')}\n", []),
    ],
)
def test_the_output_of_mark_goes_straight_back_in(tmp_path, name, content, flags):
    (tmp_path / name).write_text(content)
    marked = tmp_path / name.replace("in", "out")
    emplite(["mark", str(tmp_path / name), "-o", str(marked), "--always", "everyone", *flags])
    ((_, text, *parts),) = shown(read_examples(marked))
    assert text == PLAIN
    assert parts[-1].endswith("everyone")


def test_every_unreadable_line_is_named(read):
    with pytest.raises(TrainingError) as caught:
        read("**Good** one\nNever **closed\nGood **too**\n** Loose ** marks\nAn <b>open tag")
    assert [line.split(":")[0].strip() for line in str(caught.value).splitlines()[1:]] == [
        "line 2",
        "line 4",
        "line 5",
    ]


@pytest.mark.parametrize(
    ("content", "name", "options", "cause"),
    [
        ("", "a.md", {}, "empty"),
        ("Plain text\n**!**", "a.md", {}, "has no example"),
        (b"PK\x03\x04", "a.xlsx", {}, "zip archive"),
        (b"**Go**\nCaf\xe9 **now**", "a.md", {}, "line 2 is not valid"),
        ("**Go**", "a.md", {"encoding": "nonsense"}, "must name a text encoding"),
        ("Ad\n**Go**", "a.csv", {"columns": ["Title"]}, "header"),
        ('Ad\n**Go**\n"open', "a.csv", {}, "line 3"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, name, options, cause):
    with pytest.raises(TrainingError, match=cause):
        read(content, name, **options)


def test_a_named_encoding_is_used(read):
    assert shown(read(b"**Caf\xe9** now", encoding="windows-1252")) == [(1, "Café now", "Café")]


def test_too_much_text_is_refused(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CHARACTERS", 10)
    with pytest.raises(TrainingError, match="limit is 10"):
        read("Go **far**\nGo **near**")
