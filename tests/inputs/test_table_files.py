import io
import json
import zipfile
from datetime import datetime

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import steptrace
from steptrace import InputError, limits
from steptrace.inputs.files import table_from_bytes
from steptrace_api.cli import main

CLEAN = "size,town,buys\n1.5,Orléans,yes\n2000,Leeds,no\n-3,Leeds,yes\n"
COLUMNS = ["size", "town", "buys"]
ROWS = [[1.5, "Orléans", "yes"], [2000, "Leeds", "no"], [-3, "Leeds", "yes"]]
HEAD, BODY = CLEAN.split("\n", 1)
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in ROWS]


def read(text, **options):
    return table_from_bytes(text.encode() if isinstance(text, str) else text, **options)


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


SAME = {
    "bom": CLEAN.encode("utf-8-sig"),
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "decimal comma": CLEAN.replace(",", ";").replace("1.5", "1,5").replace("2000", "2.000"),
    "thousands": CLEAN.replace("2000", '"2,000"'),
    "currency": CLEAN.replace("2000", "2\u00a0000 €").replace("-3", "(€3)"),
    "noise": CLEAN.replace("1.5", "1.5000000000000002"),
    "full width": CLEAN.replace("1.5", "１．５"),
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "spaces round cells": CLEAN.replace(",", " , "),
    "aligned": CLEAN.replace(",", "    "),
    "numpy header": "# " + CLEAN.replace(",", " "),
    "empty rows and columns": "\n,,,,\n" + "".join(f",{line},\n\n" for line in CLEAN.splitlines()),
    "title": '"Sales, May",,\nDate:,2024-05-01,\n\n' + CLEAN,
    "comments": f"# made by hand\n{HEAD}\n# first batch\n{BODY}",
    "units": f"{HEAD}\n(m),,\n{BODY}",
    "total and source": CLEAN + "Total,,3\n\nSource: the lab\n",
    "header again": CLEAN.replace("-3", f"{HEAD}\n-3"),
    "fence": f"```csv\n{CLEAN}```\n",
    "markdown": "Notes\n\n| **size** | town | buys |\n|--:|---|:-:|\n" + BODY.replace(",", " | ") + "\nThe end",
    "arff": "% it's\n@RELATION r\n@attribute size real\n@attribute 'town' string\n@attribute buys {yes, no}\n@data\n"
    + BODY.replace("Leeds", " 'Leeds'"),
    "json": json.dumps({"columns": COLUMNS, "rows": ROWS}).encode("utf-8-sig"),
    "records": json.dumps(RECORDS),
    "json rows": json.dumps([COLUMNS, *ROWS]),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json columns": json.dumps({name: [row[name] for row in RECORDS] for name in COLUMNS}),
    "xlsx": workbook([["Read me"]], [["Sales"], [], [None, *COLUMNS], *([None, *row] for row in ROWS)]),
}


@pytest.mark.parametrize("quirk", SAME)
def test_reads_as_the_clean_file(quirk):
    table = read(SAME[quirk])
    assert (table["columns"], table["rows"]) == (COLUMNS, ROWS)


@pytest.mark.parametrize(
    ("text", "columns", "first"),
    [
        (BODY, ["x1", "x2", "x3"], ROWS[0]),
        ("sun,hot\nsun,cold\nrain,hot", ["x1", "x2"], ["sun", "hot"]),
        ("fog,cool,yes\nsun,hot,no\nsun,hot,no", ["x1", "x2", "x3"], ["fog", "cool", "yes"]),
        ("sky,air\nsun,cold\nsun,hot", ["sky", "air"], ["sun", "cold"]),
        ("land,2019,2020\nuk,1,2\nfr,3,4", ["land", "2019", "2020"], ["uk", 1, 2]),
        (",x\n0,5\n1,6", ["", "x"], [0, 5]),
        ("   a  b\n0  1  2\n1  3  4", ["", "a", "b"], [0, 1, 2]),
        ("x\n1,5\n2,25", ["x"], [1.5]),
        ("1,5;2,5\n3,5;4,5", ["x1", "x2"], [1.5, 2.5]),
        ("id,age,p\n0001,<=30,85%\n0002,31…40,7.5 %", ["id", "age", "p"], ["0001", "<=30", "85%"]),
        ("a,b,c,d\n1,?,NA,\n2,3,4,5", list("abcd"), [1, None, None, None]),
        ("a,b\n0.12345678901234567890123,1", ["a", "b"], ["0.12345678901234567890123", 1]),
        ("@relation r\n@attribute a {p,q}\n@attribute b real\n@data\n{1 1.234}", ["a", "b"], ["p", 1.234]),
    ],
)
def test_header_and_cells(text, columns, first):
    table = read(text)
    assert (table["columns"], table["rows"][0]) == (columns, first)


def test_the_guess_at_a_header_can_be_overruled():
    assert read(CLEAN, header=False)["rows"][0] == COLUMNS
    assert read("1,2\n3,4", header=True)["columns"] == ["1", "2"]


def test_a_last_sentence_with_no_label_is_a_row():
    assert read("text,label\nI like it,pos\nI hate it,neg\nwhat a day,")["rows"][-1] == ["what a day", None]


def test_what_is_left_out_is_noted():
    notes = " ".join(read("Sales\n" + CLEAN + "\nSource: the lab")["notes"])
    assert "above the table: line 1 (“Sales”)" in notes
    assert "below the table: line 7" in notes


@pytest.mark.parametrize(("text", "point", "comma"), [('a,b\n"1,234",x', 1234, 1.234), ("a;b\n1.234;x", 1.234, 1234)])
def test_an_ambiguous_number_is_settled_by_the_user(text, point, comma):
    with pytest.raises(InputError, match=r"line 2, column “a”.*ambiguous.*--decimal"):
        read(text)
    assert [read(text, decimal=sign)["rows"][0][0] for sign in ("point", "comma")] == [point, comma]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no rows"),
        ("a,b\n", "a header, but no rows"),
        ("a,b\n1,2\n3,4,5\n6,7", "line 3 has 3 cells"),
        ("p,q\n(1,2),a\n(3,4),b", "line 2 has 3 cells"),
        ('a,b\n1,2\n"x,1\ny,2', "line 3: a quotation mark"),
        ("a,b\n85%,1\n40,2", "no per cent sign"),
        ("a,b\n$5,1\n£4,2", "one unit"),
        ("a,a\n1,2", "two columns"),
        ('[{"a": 1},\n{"a" 2}]', "line 2"),
        ("@relation r\n@attribute a real\n@data\n1,2", "line 4"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (b"a,b\n\0\x81\xfe", "not text"),
        (b"PK\x03\x04 broken", "damaged"),
        pytest.param("1,2\n" * (limits.ROWS + 1), "limit of 10,000", id="rows"),
        pytest.param(b" " * (limits.BODY_BYTES + 1), "limit of 4,000,000 bytes", id="bytes"),
    ],
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


def test_a_workbook_keeps_what_its_cells_show():
    book = openpyxl.Workbook()
    book.active.append(["id", "day", "wet", "x"])
    book.active.append([7, datetime(2024, 5, 1), True, 1.234])
    book.active["A2"].number_format = "0000"
    book.save(file := io.BytesIO())
    assert read(file.getvalue())["rows"] == [["0007", "2024-05-01", "TRUE", 1.234]]


def test_a_workbook_that_unpacks_past_the_limit_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(limits.UNPACKED_BYTES + 1))
    with pytest.raises(InputError, match="unpacks to"):
        read(file.getvalue())


def test_arff_declares_numbers_to_be_categories():
    table = read("@relation r\n@attribute a {1,2}\n@attribute c {p,q}\n@data\n1,p\n2,q\n1,p")
    trace = steptrace.run("naive-bayes", {"data": table, "query": [2]})
    assert "Categorical feature: a" in str(trace.conventions)


def test_the_command_prints_the_table():
    result = CliRunner().invoke(main, ["table", "-", "--no-header", "--decimal", "comma"], input="1,234;\x9bx\n")
    assert json.loads(result.output)["rows"] == [[1.234, "\x9bx"]]
    assert "\x9b" not in result.output


PIECES = [*",;\t|\n\n\"' -.%#{}[]:?()01a\\é$", "1,234", "e999", "9" * 45, "Total", "|---|", "sep=", "null", "\n\n"]


@st.composite
def damaged(draw):
    data = draw(st.sampled_from([b"", *SAME.values()]))
    data = data.encode() if isinstance(data, str) else data
    for _ in range(draw(st.integers(1, 5))):
        start = draw(st.integers(0, len(data)))
        piece = draw(st.lists(st.sampled_from(PIECES), max_size=8).map("".join).map(str.encode) | st.binary(max_size=2))
        data = data[:start] + piece + data[start + draw(st.sampled_from([0, 1, 5, 30])) :]
    return data


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(damaged(), st.sampled_from([None, True, False]))
def test_a_damaged_file_gives_a_table_or_a_refusal(data, header):
    try:
        table = read(data, header=header)
    except InputError as error:
        assert error.errors[0]["message"]
    else:
        assert {len(row) for row in table["rows"]} == {len(table["columns"])}
        json.dumps(table, allow_nan=False, ensure_ascii=False).encode()
