import io
import re
import shlex
import zipfile
from argparse import Namespace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from castwise.cli.options import assignments
from castwise.data import limits
from castwise.data.names import find_column, split_unit
from castwise.data.reading import read_table, table_from_frame
from castwise.data.writing import write_csv
from castwise.errors import UserError
from castwise.settings import Reading


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def rewritten(archive, member, change):
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(file := io.BytesIO(), "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return file.getvalue()


def test_cells_stay_as_typed_and_rows_keep_the_numbers_that_a_spreadsheet_shows(read):
    table = read('Trial casts\n\n Heat ,Preheat,Note\n007,None,"two\nlines"\n,,\n008,NA,\n')
    assert table.cells.to_dict("list") == {
        "Heat": ["007", "008"],
        "Preheat": ["None", "NA"],
        "Note": ["two\nlines", ""],
    }
    assert table.row_numbers.tolist() == [4, 6]


@pytest.mark.parametrize(
    ("text", "names", "units"),
    [
        ("Heat,Composition (wt%),,Speed\n,C,Mn,m/min\nA,1,2,3\nB,1,2,3\n", "Heat C Mn Speed", "wt% wt% m/min"),
        ("Melt,Force,Ratio\nC,N,-\n1,2,3\n4,5,6\n", "Melt Force Ratio", "C N"),
        ("Chemistry,Chemistry,Result\nC,N,Cracked\n1,2,3\n4,5,6\n", "C N Cracked", ""),
        ("sep=;\nTT;Tt\n1;2\n", "TT Tt", ""),
        ("Alloy,Phase\nFeNi,fcc\nFeCr,bcc\n", "Alloy Phase", ""),
        ("Grade,Result\n316L,ok\n304,ok\n304,ok\n", "Grade Result", ""),
        ("Formula\nFeNi\n", "Formula", ""),
    ],
)
def test_headers(read, text, names, units):
    table = read(text)
    assert (table.names, list(table.units.values())) == (names.split(), units.split())


@pytest.mark.parametrize(
    ("first", "other"),
    [
        ("H1,pending,pending,pending", "H2,1,2,3"),
        ("trial,lost,lost,lost", "H2,1,2,3"),
        ("H1,low,high,cold", "H2,1,2,3"),
        ("A,(0.1),n.d.,no", "B,1,2,yes"),
        ("A,(low),n.d.,no", "B,1,2,no"),
        ("A356,as-cast,RT,n/a,tbd", "AlSi7,1,2,3,4"),
    ],
)
def test_a_first_row_with_words_for_numbers_is_data(read, first, other):
    names = ["Heat", "Si", "Ageing", "Speed", "Result"][: first.count(",") + 1]
    table = read("\n".join([",".join(names), first, other, other, other]) + "\n")
    assert (table.names, table.units, table.cells.iloc[0].tolist()) == (names, {}, first.split(","))


def test_a_first_row_of_words_does_not_replace_a_header_with_an_unnamed_column(read):
    assert read(",Ageing,Speed\nH1,RT,slow\nH2,1,2\nH3,1,2\n").names[1:] == ["Ageing", "Speed"]


def test_a_second_header_row_is_reported_unless_it_is_plainly_units(read):
    table = read("Cast,Chemistry,Process\nHeat,Na,Speed\nA,1,2\nB,3,4\n")
    assert (table.names, table.findings[0].code) == (["Heat", "Na", "Speed"], "header_rows")
    assert "row 2" in table.findings[0].message
    assert not read("Heat,Size,Speed\n-,nm,[m/min]\nA,1,2\nB,3,4\n").findings


@pytest.mark.parametrize("dashes", ["-,-,-", ",[-],[-]", "----,--,--"])
def test_a_row_of_dashes_under_the_header_is_no_cast(read, dashes):
    table = read(f"Heat,Si,Mn\n{dashes}\nA,1,2\nB,3,4\n")
    assert (table.names, table.units, len(table.cells)) == (["Heat", "Si", "Mn"], {}, 2)


def test_a_name_repeated_under_two_categories_is_two_columns(read):
    assert read("Zone 1,,Zone 2,\nFlow,T,Flow,T\n1,2,3,4\n5,6,7,8\n").names[::2] == ["Zone 1 Flow", "Zone 2 Flow"]


def test_totals_and_repeated_headers_are_skipped_and_reported(read):
    table = read("Id,A,B\n" + "x,1,2\n" * 6 + "Id,A,B\n" + "y,3,4\n" * 6 + "Total,24,36\n")
    assert len(table.cells) == 12
    assert "rows 8, 15" in table.findings[0].message


@pytest.mark.parametrize("foot", ["Total,3,3", "Sum:,3,3\nMean,1.5,1.5", "Total,3,3\nGrand total,3,3"])
def test_a_total_under_a_short_table_is_no_alloy(read, foot):
    table = read(f"Alloy,Si,Mn\nA,1,2\nB,2,1\n{foot}\n")
    assert (table.cells["Alloy"].tolist(), table.findings[0].code) == (["A", "B"], "skipped_rows")


def test_a_level_named_total_is_data(read):
    assert len(read("Melting,Si,Mn\npartial,1,2\ntotal,0,1\ntotal,2,3\n").cells) == 3


def test_rows_named_min_and_max_in_a_short_table_are_data(read):
    assert len(read("Case,Si,Mn\nusual,1,2\nmin,0,1\nmax,2,3\n").cells) == 3


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("39,20|1.234,5|1.250|-0,5", [39.2, 1234.5, 1250, -0.5]),
        ("1,250|980.5|1,000,000|1 250|1'250", [1250, 980.5, 1e6, 1250, 1250]),
        ("0,125|1,250", [0.125, 1.25]),
        ("<0.01|> 100|≤0.2|~5|5 ± 0.2", [0.005, 100, 0.1, 5, 5]),
        ("?|-|n/a|#DIV/0!|inf|1e999|see log|3", [*[np.nan] * 7, 3]),
        ("-9999|9.9e37|1e308|-998", [np.nan, np.nan, np.nan, -998]),
        ("−5|+.5|1E-3|'12|１２| 7 ", [-5, 0.5, 0.001, 12, 12, 7]),
        ("12 mm|13mm|14", [12, 13, 14]),
        ("12 mm|1 cm|14", [np.nan, np.nan, 14]),
        ("316L|304", [np.nan, 304]),
    ],
)
def test_numbers_as_people_type_them(read, cells, values):
    table = read("Id\tX\n" + "".join(f"a\t{cell}\n" for cell in cells.split("|")))
    np.testing.assert_array_equal(table.numbers("X", Reading()).values, values)


def test_a_number_with_two_readings_follows_the_rest_of_the_file_or_is_refused(read):
    assert read("A\tB\n1,250\t0,5\n").numbers("A", Reading()).values == 1.25
    assert read("A\tB\n1,250\t0.5\n").numbers("A", Reading()).values == 1250
    assert read("A;B\n1.250;0,5\n").numbers("A", Reading()).values == 1250
    table = read("A\tB\n1,250\t5\n")
    with pytest.raises(UserError, match=r"column 'A'.*1\.250 or 1250.*reading\.decimal"):
        table.numbers("A", Reading())
    assert table.numbers("A", Reading(decimal=",")).values == 1.25


def test_the_remedies_for_a_number_with_two_readings_work_as_printed(read):
    table = read("A\tB\n1,250\t5\n")
    with pytest.raises(UserError) as refusal:
        table.numbers("A", Reading())
    remedies = [shlex.split(remedy) for remedy in re.findall(r"--set (\S+)", str(refusal.value))]
    readings = [Reading(**assignments(Namespace(set=remedy))["reading"]) for remedy in remedies]
    assert [table.numbers("A", reading).values[0] for reading in readings] == [1250, 1.25]


def test_a_workbooks_own_numbers_are_never_reread_with_the_comma_of_its_text(read):
    table = read(workbook(Casts=[["A", "B"], [1.125, 1], ["39,20", 2]]), "casts.xlsx")
    assert table.numbers("A", Reading()).values.tolist() == [1.125, 39.2]


@pytest.mark.parametrize(
    ("name", "encoding", "setting"),
    [("Noçsîvö", "utf-8", None), ("℃", "utf-8", None), ("T °C", "cp1252", None), ("Скорость", "cp1251", "cp1251")],
)
def test_encodings(read, name, encoding, setting):
    assert read(f"{name};B\n1;2\n".encode(encoding), encoding=setting).names == [name, "B"]


def test_a_named_encoding_is_used_or_its_fault_is_named(read):
    for saved in ("utf-8", "utf-8-sig"):
        assert read("Größe;B\n1;2\n".encode(saved), encoding="utf-8-sig").names == ["Größe", "B"]
    for unknown in ("utf-9", "hex"):
        with pytest.raises(UserError, match=f"'{unknown}' is no known encoding"):
            read("A;B\n1;2\n", encoding=unknown)
    with pytest.raises(UserError, match=r"casts\.csv is not utf-8 text"):
        read("Größe;B\n1;2\n".encode("cp1252"), encoding="utf-8")


def test_a_cell_merged_down_belongs_to_each_of_its_rows(read):
    book = openpyxl.Workbook()
    for row in [["Heat", "C", "Speed"], [None, "wt%", "m/min"], ["A", 0.1, 1], [None, None, 2], ["B", None, 3]]:
        book.active.append(row)
    for cells in ("A1:A2", "A3:A4", "B3:B4"):
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    table = read(file.getvalue(), "casts.xlsx")
    assert table.cells.to_dict("list") == {"Heat": ["A", "A", "B"], "C": ["0.1", "0.1", ""], "Speed": ["1", "2", "3"]}
    assert table.units == {"C": "wt%", "Speed": "m/min"}


def test_sheets(read):
    rows = [["A", "B"], [1, 2]]
    assert read(workbook(Notes=[["Trial casts"]], Casts=rows), "a.xlsx").names == ["A", "B"]
    two = workbook(Old=rows, New=[["C", "D"], [1, 2]])
    assert read(two, "a.xlsx", sheet="new").names == ["C", "D"]
    with pytest.raises(UserError, match=r"'Old', 'New'.*reading\.sheet"):
        read(two, "a.xlsx")
    with pytest.raises(UserError, match="Did you mean 'New'"):
        read(two, "a.xlsx", sheet="Neww")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\n , \n", "is empty"),
        (b"A,B\n", "no rows"),
        (b"1,2\n3,4\n", "no header"),
        (b"x,1,2\ny,3,4\nz,5,6\n", "no header"),
        (b"Si,Mn,Si\n1,2,3\n", "columns 1 and 3 are both named 'Si'"),
        (b"A,B\n1,2\n1,2\n1,2\n1,2,3\n", "row 5: 3 cells"),
        (b'A,B\n1,"2\n3,4\n', "quotation mark"),
        (b"A,B,C\n1,2,3\n4,5", "cut short"),
        (bytes(range(256)) * 9, "binary"),
        (b"PAR1" + bytes(99), "damaged"),
        (workbook(Casts=[["A"], [1]])[:900], "damaged"),
        (b"a," * 6000 + b"\n" + b"1," * 6000, "5,000 columns"),
        (b"A\n" + b"1\n" * (limits.MAX_ROWS + 1), "2,000,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(read, content, message):
    with pytest.raises(UserError, match=rf"casts\.csv.*{message}"):
        read(content)


def test_a_parquet_file_with_a_corrupt_name_is_refused(read):
    with pytest.raises(UserError, match="damaged"):
        read(pd.DataFrame({"Speed": [1]}).to_parquet().replace(b"Speed", b"Sp\xd8ed"))


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(UserError, match=path.name):
            read_table(path, Reading())


def test_a_small_workbook_that_would_fill_the_memory_is_refused(read):
    book, sheet = workbook(Casts=[["A", "B"], [1, 2]]), "xl/worksheets/sheet1.xml"
    with pytest.raises(UserError, match="the limit"):
        read(rewritten(book, sheet, lambda xml: xml.replace(b'r="B2"', b'r="ZZ1000000"')))
    with pytest.raises(UserError, match="unpacks to"):
        read(rewritten(book, sheet, lambda xml: xml + b" " * 30_000_000))
    pd.DataFrame({"A": [1], "B": [2]}).to_excel(file := io.BytesIO(), engine="odf", index=False)
    repeated = b'<table:table-row table:number-rows-repeated="900000000">'
    with pytest.raises(UserError, match="the limit"):
        read(rewritten(file.getvalue(), "content.xml", lambda xml: xml.replace(b"<table:table-row>", repeated)))


def test_a_frame_keeps_its_types_and_is_not_changed():
    frame = pd.DataFrame({" Si ": [0.1, 0.2], 7: ["a", "b"]}, index=[5, 9])
    table = table_from_frame(frame)
    assert (table.names, table.cells["Si"].dtype, list(table.cells.index)) == (["Si", "7"], float, [0, 1])
    assert (list(frame.columns), list(frame.index)) == ([" Si ", 7], [5, 9])


def test_columns_are_found_whatever_the_case_unless_that_is_ambiguous():
    columns = ["TT", "Tt", "Power [W]", "Melt temp"]
    assert [find_column(name, columns, "x") for name in ("Tt", " MELT  temp", "power")] == columns[1:2] + columns[:1:-1]
    with pytest.raises(UserError, match="'TT', 'Tt'"):
        find_column("tt", columns, "x")
    with pytest.raises(UserError, match="Did you mean 'Melt temp'"):
        find_column("Melt tmp", columns, "x")


def test_a_word_that_is_near_no_column_offers_those_that_contain_it():
    columns = ["Si", "Steady casting speed", "Initial casting speed"]
    with pytest.raises(UserError, match=r"one of 'Steady casting speed', 'Initial casting speed'\?"):
        find_column("Speed", columns, "x")
    with pytest.raises(UserError, match="Choose from 'Si', "):
        find_column("Flow", columns, "x")


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        *[
            ("Power [W]", "W"),
            ("C / wt.%", "wt.%"),
            ("Speed, m/min", "m/min"),
            ("UTS_MPa", "MPa"),
            ("C （wt%）", "wt%"),
        ],
        *[("Hardness (HRC) - final", "HRC"), ("Flow (zone 1)", ""), ("Zone A", ""), ("Flow_in", ""), ("Mn / S", "")],
    ],
)
def test_units_in_headers(header, unit):
    assert split_unit(header)[1] == unit


def test_written_text_is_never_a_formula_and_numbers_stay_numbers():
    texts = ["=1+1", "@A1", "+A1", "-1+A1", " =A1", "\t1", "-0.5", "-1,5", "-1e-3", "-", "007", "a\r=1", None]
    write_csv(pd.DataFrame({"=name": pd.array(texts, "string"), "n": -1.5}), file := io.StringIO(newline=""))
    back = pd.read_csv(io.StringIO(file.getvalue()), dtype=str, keep_default_na=False)
    assert back["'=name"].tolist() == [*(f"'{text}" for text in texts[:6]), *texts[6:-2], "a\n=1", ""]
    assert set(back["n"]) == {"-1.5"}


def test_a_table_written_in_blocks_is_the_same(tmp_path, monkeypatch):
    frame = pd.DataFrame({"Heat": [f"=H{row}" for row in range(7)], "Si": range(7)})
    write_csv(frame, tmp_path / "whole.csv")
    monkeypatch.setattr("castwise.data.writing.CELLS_AT_ONCE", 4)
    write_csv(frame, tmp_path / "blocks.csv")
    assert (tmp_path / "blocks.csv").read_text() == (tmp_path / "whole.csv").read_text()
