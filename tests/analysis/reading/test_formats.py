"""Workbooks, other programs' files and compressed files, and the limits on their size."""

import datetime
import io
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from pandas.testing import assert_frame_equal

from pdlearn import read_table
from tests.analysis.reading.files import answered, asked, notes, read, workbook

TABLE = pd.DataFrame(
    {"town": ["Köln", "Bern", "Köln"], "age": [70, 61, 35], "x": [46.07, np.nan, 0.1]}
)


def write_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, row in enumerate([list(TABLE), *TABLE.astype(object).fillna("").to_numpy()]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(path)


WRITERS = {
    "t.dta": lambda path: TABLE.astype({"x": "float32"}).to_stata(
        path, write_index=False, version=118
    ),
    "t.sav": lambda path: pyreadstat.write_sav(TABLE, path),
    "t.zsav": lambda path: pyreadstat.write_sav(TABLE, path, compress=True),
    "t.parquet": lambda path: TABLE.convert_dtypes().set_index("town").to_parquet(path),
    "t.jsonl": lambda path: TABLE.to_json(path, orient="records", lines=True),
    "t.xls": write_xls,
    "t.ods": lambda path: TABLE.to_excel(path, index=False, engine="odf"),
    "t.dta.gz": lambda path: TABLE.to_stata(path, write_index=False, version=118),
} | {
    f"t.csv.{kind}": lambda path: TABLE.to_csv(path, index=False)
    for kind in ("gz", "bz2", "xz", "zip")
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_the_same_table_and_names_damage(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    assert_frame_equal(read_table(path), TABLE, check_exact=True)
    with pytest.raises(ValueError, match=r"cannot be (read|unpacked)|not a readable"):
        read(path.read_bytes()[:30], name)


@pytest.mark.parametrize("name", ["t.dta", "t.sav"])
def test_value_labels_are_levels_in_the_order_of_their_codes(name, tmp_path):
    codes = pd.DataFrame({"pain": [3, 1, 2, 9] * 4, "age": [*range(20, 35), 99]})
    labels = {"pain": {1: "None", 2: "Mild", 3: "Bad", 9: "Refused"}, "age": {99: "Refused"}}
    write = pyreadstat.write_dta if name == "t.dta" else pyreadstat.write_sav
    write(codes, tmp_path / name, variable_value_labels=labels)
    table = answered((tmp_path / name).read_bytes(), "no value", name)
    assert table["pain"][:3].tolist() == ["Bad", "None", "Mild"]
    assert table["pain"].cat.categories.tolist() == ["None", "Mild", "Bad"]
    np.testing.assert_equal(table["age"].to_numpy(), [*range(20, 35), np.nan])


@pytest.mark.parametrize(
    ("name", "module"), [("t.sav", "pyreadstat"), ("t.parquet", "pyarrow.parquet")]
)
def test_a_reader_that_is_not_installed_names_its_extra(name, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ValueError, match=r"\[formats\]"):
        read(b"data", name)


def test_sheets():
    table = [["a", "b"], [1.234, datetime.date(2024, 1, 2)], ["2,5", None]]
    frame = read(workbook(About=[["Read me"]], Data=table), "book.xlsx")
    assert frame["a"].tolist() == [1.234, 2.5]
    assert frame["b"][0] == pd.Timestamp("2024-01-02")
    assert "not 'About'" in notes(frame)
    two = workbook(One=table, Two=[["c", "d"], [1, 2]])
    with pytest.raises(ValueError, match=r"(?s)sheet='One'.*sheet='Two'"):
        read(two, "book.xlsx")
    with pytest.raises(ValueError, match="no sheet 'Three'"):
        read(two, "book.xlsx", sheet="Three")
    for sheet in ("Two", 2, "2"):
        assert list(read(two, "book.xlsx", sheet=sheet)) == ["c", "d"]
    with pytest.raises(ValueError, match="not a readable xlsx"):
        read("a,b\n1,2\n", "book.xlsx")


def test_the_question_offers_every_sheet():
    book = workbook(**{f"S{i}": [["a", "b"], [i, 2]] for i in range(12)})
    answers = asked(book, "book.xlsx").answers
    assert [read(book, "book.xlsx", **a.options)["a"][0] for a in answers] == list(range(12))


@pytest.mark.parametrize(("name", "engine"), [("t.xlsx", "openpyxl"), ("t.ods", "odf")])
def test_a_merged_cell_is_in_each_of_its_rows_on_its_own_sheet(name, engine, tmp_path):
    regions = ["East", "East", "East", "West", "North", "North"]
    table = pd.DataFrame({"region": regions, "shop": list("abcdef"), "x": [9, 4, 7, 1, 8, 3]})
    gaps = table.assign(region=["East", np.nan, np.nan, "West", "North", np.nan])
    with pd.ExcelWriter(path := tmp_path / name, engine=engine) as book:
        table.set_index(["region", "shop"]).to_excel(book, sheet_name="merged", startrow=2)
        gaps.to_excel(book, sheet_name="gaps", index=False, startrow=2)
    assert_frame_equal(read_table(path, sheet="merged"), table)
    assert_frame_equal(read_table(path, sheet="gaps"), gaps)


def test_a_merged_cell_is_found_beyond_the_repeated_rows_and_cells_of_an_ods_file():
    def row(*cells, **repeats):
        parts = TableRow(**repeats)
        for text, options in cells:
            parts.addElement(cell := TableCell(**options))
            if text:
                cell.setAttribute("valuetype", "string")
                cell.addElement(P(text=text))
        return parts

    twice = {"numbercolumnsrepeated": 2}
    sheet = Table(name="Data")
    sheet.addElement(row(("", {}), numberrowsrepeated=3))
    sheet.addElement(row(("a", {}), ("b", {}), ("region", {})))
    sheet.addElement(row(("1", twice), ("East", {"numberrowsspanned": 2})))
    sheet.addElement(row(("7", twice)))
    sheet.addElement(row(("4", twice)))
    book = OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    book.write(file := io.BytesIO())
    assert read(file.getvalue(), "t.ods")["region"].fillna("").tolist() == ["East", "East", ""]


def test_a_long_code_in_json_keeps_its_digits():
    codes = ["12345678901234567891", "null", "12345678901234567892"]
    table = read("\n".join(f'{{"id": {code}, "x": 1}}' for code in codes), "t.jsonl")
    assert table["id"].fillna("null").tolist() == codes


def test_merged_labels_times_and_durations():
    rows = [
        ["region", "start", "took"],
        ["East", datetime.time(16, 30), datetime.timedelta(hours=27)],
        [None, datetime.time(8, 15), datetime.timedelta(minutes=45)],
        [None, datetime.time(9), datetime.timedelta(seconds=36)],
    ]
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=rows)))
    book.active.merge_cells("A2:A3")
    book.save(file := io.BytesIO())
    expected = {
        "region": ["East", "East", np.nan],
        "start": [16.5, 8.25, 9],
        "took": [27, 0.75, 0.01],
    }
    assert_frame_equal(read(file.getvalue(), "book.xlsx"), pd.DataFrame(expected))


@pytest.mark.parametrize(
    "name", ["t.csv.gz", "t.csv.bz2", "t.csv.xz", "t.zip", "t.parquet", "t.xlsx"]
)
def test_the_limit_is_on_the_unpacked_size(name, tmp_path, monkeypatch):
    monkeypatch.setattr("pdlearn.analysis.reading.source.MAX_BYTES", 20_000)
    table, path = pd.DataFrame({"x": ["same words"] * 3000}), tmp_path / name
    {".parquet": table.to_parquet, ".xlsx": table[:600].to_excel}.get(path.suffix, table.to_csv)(
        path
    )
    assert path.stat().st_size < 20_000
    with pytest.raises(ValueError, match="unpacked, is over the limit"):
        read_table(path)


def test_a_file_over_the_limit_is_refused_unread():
    class Huge(io.RawIOBase):
        name = "huge.csv"

        def seek(self, *_):
            return 10**9 + 1

    with pytest.raises(ValueError, match="limit of 1 GB"):
        read_table(Huge())


def test_a_file_of_many_short_cells_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr("pdlearn.base.limits.available_memory", lambda: 22 * 10**6)
    with pytest.raises(MemoryError, match="1,000,002 cells"):
        read("a,b\n" + "1,2\n" * 500_000)


def test_a_workbook_too_large_to_unpack_is_refused(monkeypatch):
    monkeypatch.setattr("pdlearn.base.limits.available_memory", lambda: 10**7)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 10**7)
    with pytest.raises(MemoryError, match="The workbook"):
        read(file.getvalue(), "book.xlsx")
    with pytest.raises(MemoryError, match="cell XFD102"):
        read(workbook(Data=[["a", "b"], *[[1, 2]] * 100, {"XFD": 1}]), "book.xlsx")
