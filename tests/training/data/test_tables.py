import csv
import io

import pytest

from emplite_training.data.tables import read_kinded_lines
from emplite_training.errors import TrainingError

TEXTS = ['"Be kind," she said', 'A 12" pizza', "Two\nlines", '"All quoted"', "Tea, cake\tand jam"]


def texts(tmp_path, content, kinds=(), name="table.tsv"):
    (path := tmp_path / name).write_bytes(content.encode())
    return [line.text for line in read_kinded_lines(path, kinds)]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    ("name", "delimiter"), [("table.tsv", "\t"), ("TABLE.CSV", ","), ("table.csv", ";")]
)
@pytest.mark.parametrize("header", [["Text", "Kind"], ["kind", "text"], ["text"]])
def test_a_spreadsheets_quoting_is_read(tmp_path, quoting, name, delimiter, header):
    writer = csv.writer(saved := io.StringIO(), delimiter=delimiter, quoting=quoting)
    rows = [[text if column.lower() == "text" else "sign" for column in header] for text in TEXTS]
    writer.writerows([header, *rows, [""] * len(header)])
    assert texts(tmp_path, saved.getvalue(), name=name) == TEXTS


@pytest.mark.parametrize(
    "lines",
    [
        ['"Be kind," she said', '"All quoted"'],
        ['"A quotation opens', "goes on", 'and closes"'],
        ['"It never closes', "and more"],
    ],
)
def test_quotation_marks_are_text_in_a_table_without_quoting(tmp_path, lines):
    assert texts(tmp_path, "kind\ttext\n" + "".join(f"quote\t{t}\n" for t in lines)) == lines


def test_kinds_match_in_any_case_and_spacing_and_an_absent_one_is_reported(tmp_path, caplog):
    caplog.set_level("INFO", "emplite_training")
    table = "kind\ttext\nPoster\tOne\nposter \tTwo\n POSTER\tThree\nchat\tlol\n"
    assert texts(tmp_path, table, ["Poster", "slogan"]) == ["One", "Two", "Three"]
    assert "no row of the kind slogan" in caplog.text
    assert "took 3 rows, and left the kinds ['chat']" in caplog.text


def test_a_file_with_no_header_is_read_line_by_line(tmp_path):
    assert texts(tmp_path, '"Hello"\n\nBig\tsale\n') == ['"Hello"', "Big\tsale"]


def test_a_row_with_too_few_columns_is_named(tmp_path):
    with pytest.raises(TrainingError, match=r"table\.tsv:3: found 1 columns"):
        texts(tmp_path, "kind\ttext\nsign\tOpen\nClosed\n")
