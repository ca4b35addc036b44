import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.service.documents import samples
from tests.service.documents.readers import MARKS, added

from emplite.documents import csv_headers


# "SALE" stands for the word where it must be marked; "sale" must be left as it is.
@pytest.mark.parametrize(
    "source",
    [
        'Id,Text,Note\r\nsale,SALE,sale\r\n2,"a ""SALE"",\r\nSALE",sale',
        "Price, net;Text\n1,5;a, SALE\n;\n\n2\n",
        'sale\tText\r"sale"\t"Big" SALE\r',
        "\ufeffsep=|\nText|b\nSALE|sale\n",
        "Our sale report\n,\nId, TEXT \n1, SALE\n",
        'Id, "Text"\n1, "a, SALE" \n',
        "Text,,\nId,Text,Bid\nsale,SALE,1\n",
        "Text\n\nId;Text\nsale;SALE\n",
        "Text,2025,\nId,Text,Bid\nsale,SALE,1\n",
        ",Text\n0,SALE\n",
        "Id,Text,\n1,SALE,a note\n",
        "Text\nSALE, now; SALE\n",
        'Text,b\n"=IF(A1,""sale"")",1\n@SUM(sale),2\n-50% SALE,3\n',
        "Text\n{KeyWord:sale} **sale** SALE\n",
    ],
)
def test_the_column_is_marked_in_the_file_s_own_dialect(marked, source):
    result = marked(source.replace("SALE", "sale"), "csv", column="Text", only=["sale"])
    assert result == source.replace("SALE", "**sale**")


def test_a_cell_gets_the_emphasis_that_its_text_would_get_alone(marked, emphasizer):
    result = marked(samples.csv(5), "csv", column="Headline")
    expected = emphasizer.emphasize_batch(samples.sentences(5), markers=("**", "**"))
    cells = [row["Headline"] for row in csv.DictReader(io.StringIO(result))]
    assert cells == [text.formatted for text in expected]


def test_several_columns(marked):
    result = marked("a,b,c\nsale,sale,sale\n", "csv", column=["c", "a"], only=["sale"])
    assert result == "a,b,c\n**sale**,sale,**sale**\n"


@pytest.mark.parametrize(
    ("options", "cell", "expected"),
    [
        ({"format": "html"}, "<h1>sale</h1>a sale", "<h1>sale</h1>a <strong>sale</strong>"),
        ({"format": "whatsapp"}, "a sale", "a *sale*"),
        (
            {"format": "html", "color": "#123456"},
            "sale",
            '"<strong style=""color:#123456"">sale</strong>"',
        ),
        ({"markers": ["<", ",>"]}, '5" sale', '"5"" <sale,>"'),
        ({"markers": ["==", "=="]}, " sale or sale", " sale or ==sale=="),
        ({"markers": ["+", "+"]}, "sale", "sale"),
        ({"format": "ssml"}, "R&D", "<speak>R&amp;D</speak>"),
    ],
)
def test_other_marks_gain_quotes_if_they_need_them_and_make_no_formula(
    marked, options, cell, expected
):
    result = marked(f"a,b\n{cell},1\n", "csv", column="a", only=["sale"], **options)
    assert result == f"a,b\n{expected},1\n"


cells = st.lists(st.sampled_from(["Big", " sale", " now", *' ,;\t"\n=é', "\r\n"]), max_size=6).map(
    "".join
)


@given(
    st.lists(st.tuples(cells, cells), max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_only_marks_are_added_and_only_to_the_column(marked, rows, delimiter, quoting):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([("a", "b"), *rows])
    result = marked(file.getvalue(), "csv", column="b")
    added(file.getvalue(), result, MARKS["csv"])
    _, *read = csv.reader(io.StringIO(result, newline=""), delimiter=delimiter)
    assert [(a, b.replace("**", "")) for a, b in read] == rows


@pytest.mark.parametrize("title", ["", "Offers\n", "Offers;;\n;;\n", "Offers, spring\n"])
def test_an_unknown_column_is_told_the_headers(refusal, title):
    source = f"{title}Id;Short text;Bid\n1;A sale;0,5\n2;Tea;0,7\n"
    assert csv_headers(source.encode()) == ["Id", "Short text", "Bid"]
    message = refusal(source, "csv", column="Offers")
    assert message.endswith("its headers are `Id`, `Short text`, `Bid`")


@pytest.mark.parametrize("format", ["whatsapp", "slack"])
def test_chat_marks_go_only_where_they_would_show(mark, format):
    result = mark(
        "Text\nA sale* on tea\n", "csv", column="Text", format=format, only=["sale", "tea"]
    )
    assert result.content == b"Text\nA sale* on *tea*\n"
    assert [warning.code for warning in result.warnings] == ["lossy_format"]
