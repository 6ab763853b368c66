import datetime as dt
import gzip
import zipfile
from collections import Counter

import openpyxl
import polars as pl
import pytest
import rispy

from auctive import AuctiveError
from auctive.data.files import read_table, write_table
from auctive.data.reading import as_table

TABLE = [["name", "size"], ["a", 1], ["b", 2], ["c", 3]]
RIS = """Provider: a database

1.
TY  - JOUR
TI  - Cats
AU  - Lee, A.
AU  - Ray, B.
SN  - 1111
SN  - 2222
ZZ  - odd
AB  - First part,
second part.
ER  -
Link to the full text

TY  - BOOK
TI  - Dogs
AB  -
ER  -
"""


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def saved(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_a_sheet_is_read_as_it_shows_and_in_full_precision(tmp_path):
    cells = ["007", 1e-12, 1 / 3, 12, True, dt.date(2024, 1, 2), dt.time(10, 30)]
    rows = [["Report"], [], [None, *"abcdefg"], [None, *cells]]
    assert read_table(workbook(tmp_path / "b.xlsx", data=rows)).rows() == [
        ("007", "1e-12", repr(1 / 3), "12", "true", "2024-01-02", "10:30:00")
    ]


def test_a_stored_number_is_never_ambiguous_but_text_may_be(tmp_path):
    for path in (
        workbook(tmp_path / "b.xlsx", data=[["x"], [1.234], [5.678]]),
        saved(tmp_path / "b.jsonl", '{"x": 1.234}\n{"x": 5.678}'),
    ):
        assert as_table(read_table(path)).values.tolist() == [[1.234], [5.678]]
    with pytest.raises(AuctiveError, match="number:comma"):
        as_table(read_table(workbook(tmp_path / "c.xlsx", data=[["x"], ["1.234"], [980]])))


def test_the_sheet_with_the_data_is_found_or_asked_for(tmp_path):
    path = workbook(tmp_path / "b.xlsx", notes=[["Read me"], ["please"]], data=TABLE)
    assert read_table(path).shape == (3, 2)
    path = workbook(tmp_path / "c.xlsx", May=TABLE[:3], June=TABLE)
    with pytest.raises(AuctiveError, match=r"'May'.*'June'.*--sheet"):
        read_table(path)
    assert len(read_table(path, sheet="may")) == 2
    with pytest.raises(AuctiveError, match="Did you mean 'June'"):
        read_table(path, sheet="Jume")


def test_a_stray_cell_far_away_is_refused_before_it_fills_the_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "x"
    book.save(tmp_path / "b.xlsx")
    with pytest.raises(AuctiveError, match="XFD1000000"):
        read_table(tmp_path / "b.xlsx")


def test_an_opendocument_sheet_is_read(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in TABLE
    )
    with zipfile.ZipFile(tmp_path / "b.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    assert read_table(tmp_path / "b.ods").row(2, named=True) == {"name": "c", "size": "3"}


def test_json_lines_may_differ_in_their_keys_and_types(tmp_path):
    text = '{"id": 12345678901234567890, "user": {"age": 1.50}}\n\n{"tags": [1, "a"], "id": true}\n'
    assert read_table(saved(tmp_path / "a.jsonl", text)).to_dict(as_series=False) == {
        "id": ["12345678901234567890", "true"],
        "user.age": ["1.50", None],
        "tags": [None, '[1, "a"]'],
    }
    with pytest.raises(AuctiveError, match="line 4"):
        read_table(saved(tmp_path / "a.jsonl", text + '{"id": 3'))


def test_ris_is_read_past_stray_lines_with_every_field(tmp_path):
    cats, dogs = read_table(saved(tmp_path / "a.txt", RIS)).to_dicts()
    assert cats == {
        "title": "Cats",
        "abstract": "First part,\nsecond part.",
        "type_of_reference": "JOUR",
        "authors": "Lee, A.\nRay, B.",
        "issn": "1111\n2222",
        "ZZ": "odd",
    }
    assert (dogs["title"], dogs["abstract"]) == ("Dogs", None)


def test_an_empty_abstract_column_is_left_out(tmp_path):
    text = "".join(f"TY  - JOUR\nTI  - A study of case {i}\nAB  - \nER  - \n" for i in range(4))
    schema = as_table(read_table(saved(tmp_path / "a.ris", text))).schema
    assert [column.name for column in schema.texts] == ["title"]
    assert "abstract" in schema.left_out


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (RIS.replace("ER  -\n", "", 1), r"line 4 \('Cats'\) has no end"),
        (RIS.removesuffix("ER  -\n"), r"line 16 \('Dogs'\) has no end"),
        (RIS.replace("TY  - BOOK\n", ""), "line 16 has no 'TY"),
    ],
)
def test_a_broken_record_is_named(tmp_path, text, said):
    with pytest.raises(AuctiveError, match=said):
        read_table(saved(tmp_path / "a.ris", text))


def test_ris_carries_scores_and_labels_and_text_cannot_end_a_record(tmp_path):
    frame = read_table(saved(tmp_path / "a.ris", RIS)).with_columns(
        abstract=pl.lit("one\nER  - \n\nTY  - two"),
        auctive_score=pl.Series(["0.9", "0.1"]),
        auctive_label=pl.Series(["yes", None]),
    )
    write_table(frame, tmp_path / "b.ris")
    back = read_table(tmp_path / "b.ris")
    assert back.drop("abstract").to_dicts() == frame.drop("abstract").to_dicts()
    assert back["abstract"][0].split() == frame["abstract"][0].split()
    assert rispy.load(tmp_path / "b.ris")[0]["authors"] == ["Lee, A.", "Ray, B."]


def test_a_real_export_keeps_every_line(shared, tmp_path):
    def lines(path):
        found = path.read_text(encoding="utf-8-sig").splitlines()
        return Counter(filter(None, ((s[5:] if s[2:5] == "  -" else s).strip() for s in found)))

    source = shared / "data/text/van-de-schoot-ptsd-included-1.ris"
    write_table(frame := read_table(source), tmp_path / "b.ris")
    assert lines(tmp_path / "b.ris") == lines(source)
    assert read_table(tmp_path / "b.ris").to_dicts() == frame.to_dicts()
    assert frame["title"].to_list() == [r["title"] for r in rispy.load(source, encoding="utf-8")]


def test_arff_keeps_declared_values_in_order(tmp_path):
    text = (
        "% A comment\n@relation r\n@attribute 'the size' {small, 'very big', unused}\n"
        "@attribute n integer\n@attribute day date 'yyyy-MM-dd'\n@data\n"
        "'very big',1.5,2024-01-31\n?,?,?\n"
    )
    (path := tmp_path / "a.arff.gz").write_bytes(gzip.compress(text.encode()))
    frame = read_table(path)
    assert frame.dtypes == [pl.Enum(["small", "very big", "unused"]), pl.Float64, pl.String]
    assert frame.rows() == [("very big", 1.5, "2024-01-31"), (None, None, None)]
    with pytest.raises(AuctiveError, match="line 9"):
        read_table(saved(tmp_path / "b.arff", text + "huge,1,?\n"))


def test_every_table_of_the_auc_study_is_read(shared):
    paths = sorted((shared / "data/thesis").glob("*.arff"))
    assert [len(read_table(path)) for path in paths] == [286, 368, 690, 1000, 768, 351, 3196, 435]


def test_challenge_data_takes_the_labels_beside_it(tmp_path):
    path = saved(tmp_path / "toy.data", "1 -1 NaN \n2  0.5 3 \n")
    assert read_table(path).columns == ["x1", "x2", "x3"]
    saved(tmp_path / "toy.label", "1 \n-1 \n")
    assert read_table(path).rows() == [("1", "-1", "NaN", "1"), ("2", "0.5", "3", "-1")]
    with pytest.raises(AuctiveError, match=r"1 rows, but the \.label file beside it has 2"):
        read_table(saved(path, "1 2 3\n"))
    with pytest.raises(AuctiveError, match="line 2 has 2 values"):
        read_table(saved(path, "1 2 3\n4 5\n"))
