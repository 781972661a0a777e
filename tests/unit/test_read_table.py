"""A table as people save it gives the clean table, or a message that says why not."""

import contextlib
import csv
import io
import itertools
import re
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regression_course.linear_model import fit
from regression_course.tables import grid, read_table, text_file
from support import exact
from support.tables import (
    DIRECTORY,
    IRREGULAR,
    SAMPLES,
    build_workbook,
    get_columns,
    parse_advice,
    read_content,
)

X_AND_Y = {"x": [1.5, 2, 4], "y": [7, 3, 5]}


@pytest.fixture
def get_report(capsys):
    return lambda: " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("case", SAMPLES, ids=lambda case: case["file"])
def test_sample_tables(case):
    def fit_sample():
        return fit(
            read_table(DIRECTORY / case["file"]), case["target"], case["features"]
        )

    if "refuse" in case:
        with pytest.raises(ValueError) as refusal:
            fit_sample()
        named = [name for name in case["features"] if repr(name) in str(refusal.value)]
        assert named == case["refuse"]
        return
    model = fit_sample()
    assert (model.rows, model.r2) == (case["rows"], pytest.approx(case["r2"], 1e-12))
    for name, value in case["coefficients"].items():
        assert model.coefficients[name] == pytest.approx(value, 1e-10)


@pytest.mark.parametrize("case", IRREGULAR, ids=lambda case: case["file"])
def test_irregular_tables(case):
    is_read, message = False, ""
    try:
        path = DIRECTORY / "irregular" / case["file"]
        table = read_table(path, **case.get("options", {}))
        expected = list(case.get("columns", {}).values())
        is_read = list(get_columns(table).values()) == expected
        fit(table, table.columns[case["target"]], table.columns[case["features"]])
    except ValueError as error:
        message = str(error)
    is_refused = any(text in message for text in case.get("error_contains", []))
    outcomes = {"read": is_read, "refuse": is_refused}
    assert any(outcomes[outcome] for outcome in case["outcome"].split(" or "))


@settings(max_examples=60)
@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from([",", ";", "\t", "|", " ", "workbook"]),
    marks=st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("'", ".")]),
    money=st.sampled_from(["{}", "{} €", "${}", "{}%", "{}\xa0m²"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    marker=st.sampled_from(["NA", "n/a", "-", "?", "#NV", "k.A."]),
    extras=st.sets(st.sampled_from(["title", "total", "note", "blank", "end", "case"])),
)
def test_every_way_of_saving_gives_the_same_fit(
    tmp_path_factory, seed, separator, marks, money, encoding, line_end, marker, extras
):
    rng = np.random.default_rng(seed)
    cents = rng.integers(-50_000, 900_000, size=(2, 12)).tolist()
    kinds = ["süß", "herb"] * 6

    def format_cents(value):
        return f"{value / 100:,.2f}".translate({44: marks[0], 46: marks[1]})

    rows = [
        [
            kind.title() if "case" in extras and i < 3 else kind,
            format_cents(x),
            money.format(format_cents(y)),
        ]
        for i, (kind, x, y) in enumerate(zip(kinds, *cents, strict=True))
    ]
    if "total" in extras:
        rows.append(["Summe", *(format_cents(sum(values)) for values in cents)])
    rows.insert(int(rng.integers(12)), ["herb", marker, marker])
    rows.insert(0, ["Art", "Größe", "Preis"])
    if "blank" in extras:
        rows.insert(5, [])
    if "title" in extras:
        rows = [["Umfrage 2024, Teil 1"], [], *rows]
    if "note" in extras:
        rows += [[], ["Quelle: eigene Messung"]]
    if "end" in extras and separator != " ":
        rows = [[*row, ""] for row in rows]
    path = tmp_path_factory.mktemp("saved") / "table"
    if separator == "workbook":
        path.write_bytes(build_workbook({"Daten": rows}))
    else:
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator, lineterminator=line_end).writerows(
                rows
            )

    model = fit(read_table(path), "Preis", ["Größe", "Art"])
    w, _, r2 = exact.fit_least_squares([cents[0], [1, 0] * 6], cents[1])
    assert list(model.coefficients) == pytest.approx([w[0] / 100, w[1], w[2] / 100])
    assert (model.rows, model.r2) == (12, pytest.approx(r2))


@pytest.mark.parametrize(
    "text",
    [
        "x;y\r\n1,5;7\r\n2;3\r\n4;5\r\n;\r\n;\r\n",
        'x,y\n"1,5",7\n2,3\n4,5',
        '"x", "y"\n"1.5", 7\n"2", 3\n"4", 5\n',
        "x y\n1,5 7\n2,0 3\n4,0 5\n",
        "# x y\n1.5e+00 7.e+00\n2.0e+00 3.e+00\n4.0e+00 5.e+00\n",
        "x\t\ty\n1.5\t7\n2\t\t3\n4\t\t5\n",
        "Project;Test\nYear;2024\nx;y\n1,5;7\n2;3\n4;5\n",
        "Report, May\nx,y\n1.5,7\n2,3\n4,5\n",
        "x;y\ns;m/s\n1,5;7\n2;3\n4;5\n",
        "x;y\n-;-\n1,5;7\n2;3\n4;5\n",
        "```csv\nx,y\n1.5,7\n2,3\n4,5\n```\n",
        "x;y\n[km];-\n1,5;7\n2;3\n4;5\n",
        "x,y\n1.5,7\nx,y\n2,3\n# moved the sensor\n4,5\n",
        "x,y\n1.5,7\n2,3\n4,5\nSource: office, 2024\nIn euros, rounded, see below\n",
        "x,y\n1.5,7\n2,3\n4,5\n\nNotes: see below\nSource: office, 2024\n",
        "x,y\n1.5,7\n2,3\n4,5\nTotal,15\nMean,5\n",
        ";;\n;x;y\n;1,5;7\n;2;3\n;4;5\n",
        "sep=;\nx;y\n1,5;7\n2;3\n4;5\n",
        "sep=,\nx,y\n1.5,7\n2,3\n4,5\n",
        "# x,y\n1.5,7\n2,3\n4,5\n",
        "# logger 7\n#\n#  x    y\n 1.5    7\n   2    3\n   4    5\n",
        "# option: on\n" * 150 + "x,y\n1.5,7\n2,3\n4,5\n",
        "x;y\n1,5;7\n2;3\n4;5\nLähde: oma mittaus\n__________\n",
        'x,y\n"{""Id"":""Q1""}","{""Id"":""Q2""}"\n1.5,7\n2,3\n4,5\n',
    ],
)
def test_layouts(text):
    assert get_columns(read_content(text)) == X_AND_Y


@pytest.mark.parametrize(
    "text",
    [
        ",x,y\n0,1.5,7\n1,2.0,3\n2,4.0,5\n",
        '"","x","y"\n"1",1.5,7\n"2",2,3\n"3",4,5\n',
        '"x" "y"\n"1" 1.5 7\n"2" 2 3\n"3" 4 5\n',
        '"x" "y"\n"a b" 1.5 7\n"c" 2 3\n"d" 4 5\n',
        "     x  y\n0  1.5  7\n1  2.0  3\n2  4.0  5\n",
    ],
)
def test_row_labels_of_pandas_and_r(text):
    assert get_columns(read_content(text).drop(columns="column 1")) == X_AND_Y


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1.5,7\n2,3\n4,5\n", ["column 1", "column 2"]),
        ("0,1\n1,3\n2,4\n", ["column 1", "column 2"]),
        ("1,5 2,5\n2,5 3,1\n3,5 7,2\n", ["column 1", "column 2"]),
        ("x,x\n1,2\n2,5\n3,1\n", ["x", "x (column 2)"]),
        ("land,1990,2020\nA,1,2\nB,2,3\nC,3,3\n", ["land", "1990", "2020"]),
        ("n,2019,2020\nA,1,2\nB,1900,1950\nC,3,3\n", ["n", "2019", "2020"]),
        ("n,a,b,c,d,e\nA,1,2,3,4,5\nB,2,3,5,1,1\nC,5,6\n", list("nabcde")),
        ('n,x,y\n"Main St 5,\nTown, CA, USA",1,2\nb,2,3\nc,4,4\n', ["n", "x", "y"]),
        (",0,1\n0,1,2\n1,2,5\n2,3,1\n", ["column 1", "0", "1"]),
        ("n,x,y\na,1,2\nb,absent,absent\nc,3,4\n", ["n", "x", "y"]),
        ("Survey,May\n\nn,x\na,1\nb,2\nc,4\n", ["n", "x"]),
        ('x,"mass\n(kg)"\n1,2\n2,5\n3,1\n', ["x", "mass (kg)"]),
        (
            "city      body mass\nNew York  1\nBonn      2\nRio       3",
            ["city", "body mass"],
        ),
        ("Gro\u0308ße;y\n−1;2\n−2;5\n−3;1\n", ["Größe", "y"]),
    ],
)
def test_names(text, names):
    table = read_content(text)
    assert (list(table.columns), len(table)) == (names, 3)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[("12,5 %", 12.5), ("1.250,5 m²", 1250.5), ("$1,250.50", 1250.5)],
        *[("−3,5", -3.5), ("–3", -3), ("($2.5)", -2.5), ("-$5", -5), ("$-5", -5)],
        *[
            ("1 250,5", 1250.5),
            ("1\u202f250", 1250),
            ("1'250.5", 1250.5),
            ("7,50-", -7.5),
        ],
        *[("1.250,- €", 1250), ("1.250.000", 1250000), ("0,875", 0.875), (".5", 0.5)],
        *[("1,5E-03", 0.0015), ("+4", 4), ("3353.", 3353), ("5,2 l/100km", 5.2)],
        *[
            ("12kg", 12),
            ("£(4.50)", -4.5),
            ("1,25,000", 125000),
            ("9 fl oz", 9),
            ("EUR 7", 7),
            ("kr 310", 310),
            ("45k", 45),
            ("21 °C", 21),
            ("3 Zimmer", 3),
            (" 8 ", 8),
        ],
    ],
)
def test_numbers(cell, value):
    assert get_columns(read_content(f"x;y\n{cell};1\n{cell};2\n"))["x"] == [
        value,
        value,
    ]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("a", ["01067", "10115", "80331"]),
        ("PLZ", ["10115", "80331", "50667"]),
        ("customer_id", ["17", "23", "5"]),
        ("a", ["1234567890123456789", "1234567890123456788", "1234567890123456787"]),
        ("a", ["01.02.2025", "02.02.2025", "13.02.2025"]),
        ("a", ["2024-01-05", "1/31/2024", "12:30"]),
        ("a", ["20240105", "20240106", "20241231"]),
        ("a", ["202311", "202312", "202401"]),
        ("a", ["30.01", "31.01", "01.02"]),
        ("a", ["01.2024", "11.2024", "12.2024"]),
        ("mois", ["3.1998", "11.1998", "2.1999"]),
        ("a", ["2023.11", "2023.12", "2024.01"]),
        ("Monat", ["11.24", "12.24", "1.25"]),
        ("genotype", ["AA", "Aa", "aa"]),
        ("genotype", ["AaBb", "Aabb", "aabb"]),
        ("rating", ["**", "*", "****"]),
        ("a", ["1.3.", "02.03.", "24.12."]),
        ("grade", ["+", "-", "--"]),
        ("element", ["Na", "K", "Mg"]),
        ("a", ["3 Jan", "4 Jan", "5 Jan"]),
        ("Datum", ["45321", "45322", "45323"]),
        ("a", ["5a", "5b", "6a"]),
        ("a", ["F01", "F02", "F03"]),
        ("a", ["1. Klasse", "2. Klasse", "1. Klasse"]),
        ("a", ["10-19", "20-29", "30-39"]),
        ("region", ["NA", "EU", "APAC"]),
        ("extra", ["None", "Pool", "Garage"]),
    ],
)
def test_dates_codes_and_categories_stay_text(name, cells):
    text = f"{name};y\n" + "".join(f"{cell};{k}\n" for k, cell in enumerate(cells))
    assert get_columns(read_content(text))[name] == cells


def test_commas_in_numbers_are_not_taken_for_the_separator():
    rows = [f'a {k},500.25 "{k},100.50 €"' for k in (1, 2, 4)]
    table = read_content("\n".join(["n x y", *rows, "Total 8,500.75 7,301.50"]))
    assert get_columns(table)["x"] == [1500.25, 2500.25, 4500.25]


def test_levels_are_merged_and_missing_values_found(get_report):
    table = read_content("g,y\nsüd,1\n Süd ,2\nsu\u0308d,3\nNA,4\n,5\nnord,6\n")
    assert get_columns(table)["g"] == ["süd", "süd", "süd", None, None, "nord"]
    assert re.search("'Süd' → 'süd'.*'NA' → nan", get_report())


@pytest.mark.parametrize(
    "cells", [["5,50 €", " -   € ", ":"], ["$5.50 ", " $-   ", "-"]]
)
def test_the_dash_of_the_accounting_format_is_zero(cells):
    text = "x;y\n" + "".join(f"{cell};{k}\n" for k, cell in enumerate(cells))
    assert get_columns(read_content(text))["x"] == [5.5, 0, None]


@pytest.fixture(scope="module")
def many_rows():
    """More than one block of the parser."""
    return [f"{'filler ' * 12}{k % 3},{k % 89}.5,{k % 97}" for k in range(50_000)]


@pytest.mark.parametrize("index", [0, 150, 49_999])
@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        ("a,broken,1", "'x': 'broken' in row {row} is not a number"),
        ("a,inf,1", "'inf' in row {row}"),
        ("a,1.5,0x1F", "'0x1F' in row {row}"),
        ("a,1.5,5 kg", "'y': mixed units .*'5 kg' in row {row}"),
        ("a,1,5,1", "Row {row}: 4 cells"),
        ("a,n/a,1", [None, 1]),
        ("a,2.5", [2.5, None]),
        ('ü,"1,250.5",−1', [1250.5, -1]),
    ],
)
def test_a_late_row_is_treated_like_an_early_one(many_rows, index, line, outcome):
    rows = ["note,x,y", *many_rows[:index], line, *many_rows[index + 1 :]]
    content = "\n".join(rows)
    if isinstance(outcome, str):
        with pytest.raises(ValueError, match=outcome.format(row=index + 2)):
            fit(read_content(content), "y", ["x"])
    else:
        table = read_content(content)
        assert len(table) == len(many_rows)
        assert get_columns(table.iloc[[index], 1:]) == {
            "x": outcome[:1],
            "y": outcome[1:],
        }


@pytest.mark.parametrize("separator", [";", " "])
@pytest.mark.parametrize("note", ["süß", "two\nlines"])
def test_blocks_of_lines_keep_cells_and_row_numbers(monkeypatch, separator, note):
    monkeypatch.setattr(text_file, "_BLOCK_SIZE", 4099)
    rows = [["n", "x", "y"]]
    for k in range(900):
        rows += [[note if 400 < k < 800 else "a", k % 89, k % 97], *[[]] * (k % 3)]
    rows.append(["a", "broken", 1])
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    table = read_content(file.getvalue())
    assert table[["n", "y"]].to_numpy().tolist() == [r[::2] for r in rows[1:] if r]
    with pytest.raises(ValueError, match=f"'broken' in row {len(rows)} "):
        table["x"].astype(float)


@pytest.mark.parametrize("index", range(12))
def test_an_unclosed_quotation_mark_is_refused_in_any_row_of_a_block(index):
    rows = [f"{k},{'"' * (k == index)}{'long ' * 200},{k * k}\n" for k in range(12)]
    with pytest.raises(ValueError, match=f"Row {index + 2}: an unclosed quotation"):
        read_content("x,note,y\n" + "".join(rows))


def test_a_late_umlaut_and_a_late_leading_zero():
    text = "town;zone\n" + "Bonn;53111\n" * 100_000 + "Görlitz;02826\n"
    table = read_content(text.encode("cp1252"))
    assert table.iloc[-1].tolist() == ["Görlitz", "02826"]


@pytest.mark.parametrize("cell", ["１２３", "1２3", "٣"])
def test_digits_of_another_script_are_named_like_a_word_among_numbers(cell):
    with pytest.raises(ValueError, match=f"'{cell}' in row 3"):
        fit(read_content(f"x,y\n1,2\n{cell},5\n3,4\n4,9\n"), "y", ["x"])


def test_a_word_among_numbers_stops_only_a_fit_that_needs_its_column(get_report):
    text = "x,y,z\n1,2,3\n2,5,broken\n3,4,1\n4,9,-999\n"
    table = read_content(text)
    assert "'broken' in row 3" in get_report()
    assert fit(table, "y", ["x"]).rows == 4
    table = read_content(text, missing=["broken", -999])
    assert get_columns(table)["z"] == [3, None, 1, None]


def test_workbooks(get_report):
    data = [["x", "y"], [1.125, 7], ["2,5", 3], [4, 5]]
    book = build_workbook({"About": [["Made in", 2024]], "Data": data, "Old": data[:3]})
    assert get_columns(read_content(book)) == {"x": [1.125, 2.5, 4], "y": [7, 3, 5]}
    assert "the sheet 'Data'" in get_report()
    assert len(read_content(book, sheet="Old")) == 2
    with pytest.raises(ValueError, match="sheet='New' is not one of"):
        read_content(book, sheet="New")


def test_the_header_can_be_stated():
    assert get_columns(read_content("10,20\n1,2\n", header=1)) == {"10": [1], "20": [2]}
    assert len(read_content("land,2020,2021\nA,1,2\n", header=0)) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (b"\xff\xfe", "empty"),
        ("x,y\n", "no rows"),
        (",,\n,,\n", "no rows"),
        (build_workbook({"Empty": []}), "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a table"),
        ('[{"x": 1, "y": 2}]', "not a table"),
        ("<!DOCTYPE html>\n<p>Sign in</p>", "not a table"),
        ("x,y\n" + "1,2\n" * 2**18 + "3,\0\n", "not a table"),
        (b"PK\x03\x04 cut off", "damaged"),
        ("x,y\n1,5,2\n2,5,3\n3,5,4\n", "Row 1: 2 names for rows of 3 cells"),
        ("a   b   c\n1   2   3\n4       6\n7   8   9\n", "Row 3: 2 cells"),
        ('x,y,n\n1,2,a\n2,3,"b\n3,4,c\n4,5,d\n', "Row 3: an unclosed quotation"),
        ('n,x\na,1\n"b,2\nc,3\n"d",4\ne,5\n', "Row 3: an unclosed quotation"),
        ("x,y\n1,2\n2,3\n3,4\n\na,b\n5,6\n7,8\n", "Row 6: a second table"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_refusals(content, message):
    with pytest.raises(ValueError, match=f"^table.csv: .*{message}"):
        read_content(content)


def test_a_missing_or_oversized_file_is_refused(tmp_path, monkeypatch):
    with pytest.raises(FileNotFoundError, match="absent.csv"):
        read_table(tmp_path / "absent.csv")
    monkeypatch.setattr(grid, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="12 bytes; the limit is 10"):
        read_content("x,y\n1,2\n3,4\n")


def test_a_locked_file_is_named_with_the_remedy():
    locked = mock.patch.object(Path, "read_bytes", side_effect=PermissionError(13))
    with locked, pytest.raises(PermissionError, match="table.csv.*Excel.*close it"):
        read_content("x,y\n1,2\n")


def test_an_ascii_terminal_gets_advice_that_can_be_pasted():
    text = "Größe,y\n1,2\nkaputt,5\n3,4\n"
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii")) as output:
        read_content(text)
    output.seek(0)
    options = parse_advice(output.read().replace("  If", "If"), "it means unknown")
    assert get_columns(read_content(text, **options))["Größe"] == [1, None, 3]


@pytest.mark.parametrize("decimal", [".", ","])
@pytest.mark.parametrize("marker", ["", "k.A.", "nan"])
def test_markers_and_a_footnote_in_a_long_column(decimal, marker):
    expected = [None if k % 40 == 7 else k % 53 + 0.25 for k in range(500)]
    cells = [str(x).replace(".", decimal) if x else marker for x in expected]
    rows = [f"{cell};{k % 11}" for k, cell in enumerate(cells)]
    table = read_content("\n".join(["x;y", *rows, "# Source: survey"]))
    assert get_columns(table)["x"] == expected


def test_a_total_is_found_among_many_names():
    names = ["".join(letters) for letters in itertools.product("musa", repeat=5)]
    values = np.random.default_rng(0).integers(1000, size=len(names))
    rows = [f"{name},{value}" for name, value in zip(names, values, strict=True)]
    table = read_content("\n".join(["n,x", *rows, f"Итого,{values.sum()}"]))
    assert list(table["n"]) == names


def test_the_frame_can_be_changed_like_any_other():
    table = read_content("x,n,g\n1.5,1,a\n2.5,2,b\n")
    table.loc[0] = [9.5, 9, "new"]
    expected = pd.DataFrame({"x": [9.5, 2.5], "n": [9, 2], "g": ["new", "b"]})
    pd.testing.assert_frame_equal(table, expected)


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        (
            "pays;Hommes;;Femmes; ;min;max;min;max",
            "pays,Hommes min,Hommes max,Femmes min,Femmes max",
        ),
        (";voor;;na; klas;a;b;a;b", "klas,voor a,voor b,na a,na b"),
        (
            "tienda;Ventas;;Gastos; ;1998;1999;1998;1999",
            "tienda,Ventas 1998,Ventas 1999,Gastos 1998,Gastos 1999",
        ),
        ("by;a;b;c;d ;2001;2001;2002;2002", "by,a 2001,b 2001,c 2002,d 2002"),
    ],
)
def test_two_header_rows_are_joined(rows, names):
    body = "\nP;31;45;12;70\nQ;28;51;19;66\nR;35;40;11;83\n"
    table = read_content(rows.replace(" ", "\n") + body)
    assert (",".join(table.columns), len(table)) == (names, 3)


def test_a_word_in_the_first_observation_does_not_make_it_the_header():
    header = "town;area;people;;\n;;all;men;women\n"
    rows = "P;about 12;812;401;411\nQ;33;453;221;232\nR;58;120;59;61\n"
    assert list(read_content(header + rows)["people men"]) == [401, 221, 59]
    with pytest.raises(ValueError, match="The header may be row 2"):
        read_content(f"Census\n{rows}")


@pytest.mark.parametrize("index", [0, 1, 3])
@pytest.mark.parametrize(
    "row",
    [
        "Zoe,,",
        "Zoe",
        "Zoe,<2,<0.5",
        "Zoe,ill,away",
        "Zoe,<LOD,<LOQ",
        "*Zoe,4,1",
        "Zoe de la Cruz,,",
    ],
)
def test_an_observation_is_never_a_note(row, index):
    rows = ["Al,1.5,7", "Bo,2,3", "Cy,4,5"]
    rows.insert(index, row)
    table = read_content("\n".join(["name,x,y", *rows]))
    assert list(table["name"]) == [row.split(",")[0] for row in rows]


def test_merged_cells_hold_for_all_their_rows_and_hidden_sheets_are_skipped():
    rows = [["Lot", "Teneur", ""], ["", "eau", "sel"], ["est", 3, 8], ["", 5, 2]]
    rows += [["nord", 4, 4], ["", 9, 1]]
    merged = ["A1:A2", "B1:C1", "A3:A4", "A5:A6"]
    workbook = build_workbook({"v1": rows[::-1], "v2": rows}, merged, hidden=["v1"])
    assert get_columns(read_content(workbook)) == {
        "Lot": ["est", "est", "nord", "nord"],
        "Teneur eau": [3, 5, 4, 9],
        "Teneur sel": [8, 2, 4, 1],
    }


@pytest.mark.parametrize("file", ["merged.ods", "merged.xls"])
def test_merged_cells_in_other_workbook_formats(file):
    assert get_columns(read_table(DIRECTORY / file)) == {
        "Lot": ["est"] * 3 + ["nord"] * 2 + ["sud"] * 2,
        "x": [1.125, 5, 6, 4, 9, 3, 2],
        "y": [8, 2, 7, 4, 1, 3, 6],
    }


@pytest.mark.parametrize("reference", ["Z1048576", "XFD1048576"])
def test_a_distant_space_does_not_enlarge_a_sheet(reference):
    rows = "".join(
        f'<row r="{k}"><c r="A{k}"><v>{k}</v></c><c r="B{k}"><v>{k * k}</v></c></row>'
        for k in (1, 2, 3)
    )
    space = '<is><t xml:space="preserve"> </t></is>'
    rows += f'<row r="1048576"><c r="{reference}" t="inlineStr">{space}</c></row>'
    table = read_content(build_workbook({"S": rows}))
    assert get_columns(table) == {"column 1": [1, 2, 3], "column 2": [1, 4, 9]}


def test_too_many_columns_are_refused():
    rows = [[f"x{j}" for j in range(30_000)], *[["1234.5"] * 30_000] * 5]
    with pytest.raises(ValueError, match="30,000 columns; the limit is 5,000"):
        read_content("\n".join(map(",".join, rows)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"header": -1}, "header must be"),
        ({"header": "3"}, "header must be"),
        ({"rows": None}, "rows must be"),
        ({"separator": 5}, "separator must be"),
        ({"header": 9}, "no rows"),
        ({"sheet": "Data"}, "text file"),
        ({"decimal": ";"}, "decimal must be"),
        ({"rows": {2: "delete"}}, "rows must be"),
        ({"rows": {9: "drop"}}, "row 9 of 3"),
        ({"rows": {2: ["1"]}}, "must give 2 cells"),
        ({"replace": {"none": 0}}, "replace must be"),
        ({"units": {"x": {"g": ...}}}, "units must be"),
        ({"types": {"z": "number"}}, "types names {'z'}"),
        ({"encoding": "latin-99"}, "encoding"),
    ],
)
def test_invalid_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        read_content("x,y\n1,2\n3,5\n", **options)


@pytest.mark.parametrize("encoding", ["mac_roman", "cp852", "utf-16-le"])
def test_the_encoding_can_be_stated(encoding):
    table = read_content("Größe,y\n1,2\n3,5\n".encode(encoding), encoding=encoding)
    assert list(table.columns) == ["Größe", "y"]


def test_a_missing_value_code_matches_in_any_format_and_only_its_column():
    text = "a;b\n-77,00;-77\n2,5;3\n-77;4\n"
    assert get_columns(read_content(text, missing=["-77"])) == {
        "a": [None, 2.5, None],
        "b": [None, 3, 4],
    }
    table = read_content(text, missing={"a": [-77]}, types={"b": "number"})
    assert table["b"][0] == -77


def test_a_category_keeps_its_cells_verbatim():
    text = "area,y\nNA,1\nAsia,2\nASIA,4\n,3\n"
    table = read_content(text, types={"area": "category"})
    assert get_columns(table)["area"] == ["NA", "Asia", "ASIA", None]
