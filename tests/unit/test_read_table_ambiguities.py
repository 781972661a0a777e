"""An ambiguous table is refused, and the advice in the message resolves it."""

import ast
import pickle

import numpy as np
import pandas as pd
import pytest

from regression_course import threads
from regression_course.linear_model import fit
from regression_course.translation.messages import current_language
from support.tables import build_workbook, get_columns, parse_advice, read_content

Y = [17, 4, 23, 11, 8, 30, 15, 2]
UNKNOWN, LABELS = "it means unknown", "the cells are labels"
NUMBER, DITTO = "it is a number", "it repeats the cell above"
MINUS, MARK = "parentheses mean a minus sign", "parentheses only mark a value"


def format_table(cells, other="0"):
    """Column x holds `cells`, which are separated by bars."""
    rows = [f"{cell};{y};{other}" for cell, y in zip(cells.split("|"), Y, strict=False)]
    return "\n".join(["x;y;other", *rows])


def get_refusal(content, **options):
    with pytest.raises(ValueError) as refusal:
        fit(read_content(content, **options), "y", ["x"])
    return str(refusal.value)


@pytest.mark.parametrize(
    ("cells", "other", "cell", "reading", "expected"),
    [
        ("900|2.750|40", "0", "2.750", "it means 2750", [900, 2750, 40]),
        ("900|2.750|40", "0", "2.750", "it means 2.75", [900, 2.75, 40]),
        ("640 kr|3.100 kr|85 kr", "7.5", "3.100 kr", "it means 3100", [640, 3100, 85]),
        ("640|3,100|850", "7,5", "3,100", "it means 3100", [640, 3100, 850]),
        ("£2,400|£1,150|£3,990", "7,5", "£2,400", "it means 2400", [2400, 1150, 3990]),
        (
            "4|2,5|1.75",
            "0",
            "2,5",
            "the decimal mark is ',', and '.' only where it must be",
            [4, 2.5, 1.75],
        ),
        ("2|2,5|2|2,5", "7.5", "2,5", LABELS, ["2", "2,5", "2", "2,5"]),
        ("2|2,5|3", "7.5", "2,5", "the decimal mark is ','", [2, 2.5, 3]),
        ("3|defekt|5|9", "0", "defekt", UNKNOWN, [3, None, 5, 9]),
        ("3|defekt|5|9", "0", "defekt", "the row is not an observation", [3, 5, 9]),
        ("1|2|4+|1|2", "0", "4+", LABELS, ["1", "2", "4+", "1", "2"]),
        ("1|None|2|6", "0", "None", "it stands for a number", [1, 0, 2, 6]),
        ("1|geen|geen|geen|2", "0", "geen", LABELS, ["1", "geen", "geen", "geen", "2"]),
        ("7|–|..|2|5", "0", "–", "it stands for a number", [7, 0, None, 2, 5]),
        ("7|–|..|2|5", "0", "–", UNKNOWN, [7, None, None, 2, 5]),
        ("0,4|-|..|0,0", "0", "-", "it stands for a number", [0.4, 0, None, 0]),
        ("7|-|....|2|5", "0", "-", "it stands for a number", [7, 0, None, 2, 5]),
        ("-4|+3|3|-4|3", "0", "+3", LABELS, ["-4", "+3", "3", "-4", "3"]),
        ("4.99|9999.99|7.99|19.99", "0", "9999.99", UNKNOWN, [4.99, None, 7.99, 19.99]),
        ("12|-9999|31|18", "0", "-9999", UNKNOWN, [12, None, 31, 18]),
        ("5|-999|5|7", "0", "-999", UNKNOWN, [5, None, 5, 7]),
        ("1|99|5|99|3", "0", "99", UNKNOWN, [1, None, 5, None, 3]),
        ("1|99|5|99|3", "0", "99", "it is a number", [1, 99, 5, 99, 3]),
        ("-2,5|-99,9|4|-99,9|1", "0", "-99,9", UNKNOWN, [-2.5, None, 4, None, 1]),
        ("34|-1|51|-1|28|45|62", "0", "-1", UNKNOWN, [34, None, 51, None, 28, 45, 62]),
        ("3|-9|1|4|2|5", "0", "-9", UNKNOWN, [3, None, 1, 4, 2, 5]),
        ("3|-66|1|-66|2", "0", "-66", UNKNOWN, [3, None, 1, None, 2]),
        ("54|999|81|143", "0", "999", UNKNOWN, [54, None, 81, 143]),
        ("410|-32768|-3|2200", "0", "-32768", UNKNOWN, [410, None, -3, 2200]),
        ("410|65535|3|2200", "0", "65535", UNKNOWN, [410, None, 3, 2200]),
        ("2.5|-999.25|4|7", "0", "-999.25", UNKNOWN, [2.5, None, 4, 7]),
        ("2.5|1.0E+20|4|7", "0", "1.0E+20", UNKNOWN, [2.5, None, 4, 7]),
        ("3|-|1|2", "0", "-", "it stands for a number", [3, 0, 1, 2]),
        ("12|1.250|8", "7.5", "1.250", "it means 1250", [12, 1250, 8]),
        (
            "2.400 zł|1.150 zł|90 zł",
            "7.5",
            "2.400 zł",
            "it means 2400",
            [2400, 1150, 90],
        ),
        (
            "2.400 t|1.150 t|3.020 t",
            "7.5",
            "2.400 t",
            "it means 2400",
            [2400, 1150, 3020],
        ),
        (
            "AAA|Aaa|AAA|B",
            "0",
            "Aaa",
            "they are different levels",
            ["AAA", "Aaa", "AAA", "B"],
        ),
        ("1|4-|2|1", "0", "4-", LABELS, ["1", "4-", "2", "1"]),
        ("1|40-|2", "0", "40-", "it is a number", [1, -40, 2]),
        (
            "71|64 u|90|55 r",
            "0",
            "64 u",
            "they are flags, or one unit",
            [71, 64, 90, 55],
        ),
        ("1.250|2.400|3.150", "7.5", "1.250", "it means 1250", [1250, 2400, 3150]),
        ("4,100|2,750|9,020", "7,5", "4,100", "it means 4.1", [4.1, 2.75, 9.02]),
        ("1,979|2,003|1,954", "7,5", "1,979", "it means 1979", [1979, 2003, 1954]),
        ("2.021|2.022|2.023", "7.5", "2.021", "it means 2021", [2021, 2022, 2023]),
        ("12|(14)|11", "0", "(14)", MINUS, [12, -14, 11]),
        ("1,5 €|(4,5 €)|2 €", "0", "(4,5 €)", MARK, [1.5, 4.5, 2]),
        ("-$3|($14)|$11", "0", "($14)", MARK, [-3, 14, 11]),
        ("1,0|2-|3,3|2-|1,0", "0", "2-", LABELS, ["1,0", "2-", "3,3", "2-", "1,0"]),
        ("null|eins|null|eins", "0", "null", LABELS, ["null", "eins"] * 2),
        ("a|null|b|a|b", "0", "null", UNKNOWN, ["a", None, "b", "a", "b"]),
        ("NA|Asia|NA|Asia", "0", "NA", LABELS, ["NA", "Asia"] * 2),
        ("Süd|dito|Ost|dito", "0", "dito", DITTO, ["Süd", "Süd", "Ost", "Ost"]),
        ("sur|''|''|este", "0", "''", DITTO, ["sur", "sur", "sur", "este"]),
        ("4|idem|7|9", "0", "idem", DITTO, [4, 4, 7, 9]),
        ("1|1,2|2|3|1,3|1", "0", "1,2", NUMBER, [1, 1.2, 2, 3, 1.3, 1]),
        ("7|88|6|8|88", "0", "88", UNKNOWN, [7, None, 6, 8, None]),
        ("72|1234|68|81", "0", "1234", UNKNOWN, [72, None, 68, 81]),
        ("-5|-99|3|-12|8", "0", "-99", UNKNOWN, [-5, None, 3, -12, 8]),
        ("0|-999|0|1", "0", "-999", UNKNOWN, [0, None, 0, 1]),
        ("w|W|m|w|m", "0", "W", "they are one level", ["w", "w", "m", "w", "m"]),
        (
            "Co|CO|Co|Ni",
            "0",
            "CO",
            "they are different levels",
            ["Co", "CO", "Co", "Ni"],
        ),
    ],
)
def test_the_advice_resolves_a_column(cells, other, cell, reading, expected):
    text = format_table(cells, other)
    message = get_refusal(text)
    assert f"{cell!r} in row {cells.split('|').index(cell) + 2}" in message
    table = read_content(text, **parse_advice(message, reading))
    assert get_columns(table)["x"] == expected
    assert fit(table, "y", ["x"]).rows == len(expected) - expected.count(None)


@pytest.mark.parametrize(
    ("cells", "factors", "expected"),
    [
        ("5 kg|300 g|2 kg", {"kg": 1, "g": 0.001}, [5, 0.3, 2]),
        ("3 mWh|4 MWh|5 mWh", {"mWh": 1, "MWh": 1e9}, [3, 4e9, 5]),
        ("3 Mg/ha|4 mg/ha|5 Mg/ha", {"Mg/ha": 1, "mg/ha": 1e-9}, [3, 4e-9, 5]),
        ("3 nm|4 Nm|5 nm", {"nm": 1, "Nm": 2}, [3, 8, 5]),
        ("3 m2|4 m3|5 m2", {"m2": 1, "m3": 2}, [3, 8, 5]),
        ("8 Mb|4 MB|5 Mb", {"Mb": 1, "MB": 8}, [8, 32, 5]),
        ("1.5 k|9|3.5 k", {"k": 1000, "": 1}, [1500, 9, 3500]),
        ("$3|4 €|$5", {"$": 1, "€": 1.25}, [3, 5, 5]),
        ("12%|0.15|20%", {"%": 1, "": 100}, [12, 15, 20]),
        ("2%|0.15|1.2%", {"%": 1, "": 100}, [2, 15, 1.2]),
        ("30 min|1.5|10 min", {"min": 1, "": 60}, [30, 90, 10]),
        ("90 cal|2 Cal|70 cal", {"cal": 1, "Cal": 1000}, [90, 2000, 70]),
        ("3.2 kg|2900|4.1 kg", {"kg": 1, "": 0.001}, [3.2, 2.9, 4.1]),
    ],
)
def test_mixed_units_need_their_factors(cells, factors, expected):
    text = format_table(cells)
    assert f"{cells.split('|')[1]!r} in row 3" in get_refusal(text)
    table = read_content(text, units={"x": factors})
    assert list(table["x"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("cells", "other", "expected"),
    [
        ("900|1.250|3", "2,5", [900, 1250, 3]),
        ("900|1.250|0.875", "0", [900, 1.25, 0.875]),
        ("1.125|2|3.375", "2.5", [1.125, 2, 3.375]),
        ("1.799 €|1.849 €|1.729 €", "2.5", [1.799, 1.849, 1.729]),
        ("1.250|2.400|3.150", "0.500", [1.25, 2.4, 3.15]),
        ("1.253|2.470|3.158", "7.5", [1.253, 2.47, 3.158]),
        ("1,979|2,019|1,949", "7,5", [1.979, 2.019, 1.949]),
        ("1,978|1,803|1,654", "7,5", [1.978, 1.803, 1.654]),
        ("1.250E+03|2.400E-01", "0", [1250, 0.24]),
        ("$12|($14)|$11", "0", [12, -14, 11]),
        ("Nord|〃|〃|Süd|-„-", "0", ["Nord", "Nord", "Nord", "Süd", "Süd"]),
        ('2,5|〃|4|-"-', "0", [2.5, 2.5, 4, 4]),
        ("a|NULL|b", "0", ["a", None, "b"]),
        ("Mew|Ditto|Onix", "0", ["Mew", "Ditto", "Onix"]),
        ("1|1,3|2|2,3|3|1,7", "0", [1, 1.3, 2, 2.3, 3, 1.7]),
        ("3|3,5|4|4,5|5", "0", [3, 3.5, 4, 4.5, 5]),
        ("1200円|300円", "0", [1200, 300]),
        ("1 Year|3 years|4", "0", [1, 3, 4]),
        ("5 KG|3 kg|4 Kg", "0", [5, 3, 4]),
        ("5 €|3 EUR|4 Euro", "0", [5, 3, 4]),
        ("1.5|None|4", "0", [1.5, None, 4]),
        ("%5,9|%12,5|-%3", "0", [5.9, 12.5, -3]),
        ("-4|+3|0|+2", "0", [-4, 3, 0, 2]),
        ("9.99|99.99|4.99|19.99|99.99", "0", [9.99, 99.99, 4.99, 19.99, 99.99]),
        ("799|999|999|649", "0", [799, 999, 999, 649]),
        ("-1|-1|0|2|5|8|3", "0", [-1, -1, 0, 2, 5, 8, 3]),
        ("west|West.|ｗｅｓｔ|east", "0", ["west", "west", "west", "east"]),
        ("Ja|ja|nein|Ja", "0", ["Ja", "Ja", "nein", "Ja"]),
    ],
)
def test_evidence_resolves_a_column(cells, other, expected):
    assert get_columns(read_content(format_table(cells, other)))["x"] == expected


@pytest.mark.parametrize("other", ["1.", "01.03."])
def test_a_rank_or_a_date_is_no_evidence_for_a_decimal_point(other):
    assert "'1.250' in row 2" in get_refusal(format_table("1.250|2.500|4.125", other))


def test_commas_as_separators_imply_decimal_points():
    assert list(read_content("x,y\n1.250,1\n2.125,4\n")["x"]) == [1.25, 2.125]
    assert list(read_content('x,y\n"1,250",1\n900,4\n')["x"]) == [1250, 900]
    assert "'1,799' in row 2" in get_refusal('x,y\n"1,799",1\n"1,849",4\n"1,729",2\n')


@pytest.mark.parametrize("name", ["Baujahr", "year built", "Année"])
def test_the_name_shows_years_with_a_thousands_separator(name):
    text = f"{name};y\n1,879;54,5\n1,979;71,2\n1,649;38,1\n"
    with pytest.raises(ValueError, match="'1,879' in row 2") as refusal:
        fit(read_content(text), "y", [name])
    table = read_content(text, **parse_advice(refusal.value, "it means 1879"))
    assert get_columns(table) == {name: [1879, 1979, 1649], "y": [54.5, 71.2, 38.1]}


def test_only_a_leading_currency_implies_thousands():
    assert list(read_content('x,y\n"$1,799",1\n"$1,849",4\n')["x"]) == [1799, 1849]
    assert "'1,799 €' in row 2" in get_refusal('x,y\n"1,799 €",1\n"1,849 €",4\n')


def test_two_codes_for_missing_values_are_found_one_after_the_other():
    text = format_table("3|-77|1|-99|2")
    assert "'-99' in row 5" in get_refusal(text)
    assert "'-77' in row 3" in get_refusal(text, missing=[-99])


def test_a_dash_is_ambiguous_beside_a_stated_marker():
    text = format_table("0,4|-|x|1,2")
    options = parse_advice(get_refusal(text.replace("-", "2")), UNKNOWN)
    options |= parse_advice(get_refusal(text, **options), "it stands for a number")
    assert get_columns(read_content(text, **options))["x"] == [0.4, 0, None, 1.2]


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        ("the first column has no name", [0.5, 1.5]),
        ("the last column has no name", [1, 3]),
    ],
)
def test_the_advice_aligns_a_header_that_lacks_a_name(reading, expected):
    text = '"x";"y"\n"1";0,5;4,2\n"3";1,5;6,9\n'
    table = read_content(text, **parse_advice(get_refusal(text), reading))
    assert get_columns(table)["x"] == expected


def test_the_advice_finds_the_header_below_a_long_preamble():
    settings = "".join(f"Setting {k};on\n" for k in range(110))
    text = f"{settings}t;x;y\n0;2,5;7\n1;3,5;4\n2;1,5;9\n"
    options = parse_advice(get_refusal(text), "the table starts here")
    assert get_columns(read_content(text, **options))["x"] == [2.5, 3.5, 1.5]


@pytest.mark.parametrize("label", ["Snitt", "Sınıf ortalaması", "Keskiarvo"])
def test_observations_below_a_mean_are_kept(label):
    rows = f"A;3;50\nB;4;60\nC;5;75\nD;2;40\nE;7;82\n{label};4,2;61,4\nF;7;90\n"
    with pytest.raises(ValueError) as refusal:
        read_content(text := f"name;x;y\n{rows}")
    table = read_content(text, **parse_advice(refusal.value, "they are observations"))
    assert list(table["name"]) == [*"ABCDEF"]


def test_observations_below_a_mean_with_an_unknown_label_are_kept():
    cells = np.random.default_rng(0).integers(1, 100, (40, 3))
    rows = [*cells.tolist(), cells.mean(axis=0).round(3).tolist(), [8, 70, 31]]
    text = "x,y,z\n" + "\n".join(",".join(map(str, row)) for row in rows)
    options = parse_advice(get_refusal(text), "only the first summarises")
    assert list(read_content(text, **options)["x"]) == [*cells[:, 0], 8]


def test_measurements_among_mostly_censored_values_are_not_levels():
    assert "'<LOD' in row 2" in get_refusal(format_table("<LOD|<LOD|0.4|<LOD|<LOD"))


def test_a_cell_does_not_override_the_stated_decimal_mark():
    text = format_table("2,500|7,5|18,000")
    message = get_refusal(text, decimal=".")
    assert "'7,5' in row 3 conflicts with decimal='.'" in message
    reading = "the decimal mark is '.', and ',' only where it must be"
    table = read_content(text, **parse_advice(message, reading))
    assert list(table["x"]) == [2500, 7.5, 18000]


@pytest.mark.parametrize(("marks", "expected"), [(",.", 2500), (".,", 2.5)])
def test_the_stated_marks_apply_to_a_long_column(marks, expected):
    table = read_content("x;y\n" + "2.500;1\n7.5;4\n" * 100, decimal={"x": marks})
    assert list(table["x"]) == [expected, 7.5] * 100


def test_a_stored_number_is_no_evidence_for_a_typed_one():
    workbook = build_workbook({"S": [["x", "y"], [4.5, 1], ["2.300", 5], [1.125, 2]]})
    options = parse_advice(get_refusal(workbook), "it means 2300")
    assert list(read_content(workbook, **options)["x"]) == [4.5, 2300, 1.125]


def test_a_censored_value_is_not_advised_to_be_missing():
    text = format_table("0.4|<0.2|1.5")
    assert "missing=" not in get_refusal(text)
    assert list(read_content(text, replace={"x": {"<0.2": 0.1}})["x"]) == [
        0.4,
        0.1,
        1.5,
    ]


ROWS = [["x", "y"], [1, 7], [2, 3], [4, 5]]
TWO_TABLES = "x,y\n1,7\n2,3\n4,5\n\nx,z\n9,6\n7,8\n"
SAME_HEADER = "Men\nx,y\n1,7\n2,3\n4,5\nWomen\nx,y\n9,6\n7,8\n"
SECTIONS = "n,x,y\na,120,310\nb,250,120\nProzent,,\na,15,34\nb,32,13\nc,53,53\n"
YEARS = "n,2019,2020\na,1,7\nb,2,3\n\nn,2021,2022\n" + "c,9,6\nd,7,8\n" * 4


@pytest.mark.parametrize(
    ("content", "reading", "expected"),
    [
        (SAME_HEADER, "you need the upper table", [1, 2, 4]),
        (SAME_HEADER, "you need the lower table", [9, 7]),
        (SAME_HEADER, "the tables form one table", [1, 2, 4, 9, 7]),
        (SECTIONS, "you need the upper table", ["a", "b"]),
        (SECTIONS, "you need the lower table", ["a", "b", "c"]),
        (SECTIONS, "the tables form one table", ["a", "b", "a", "b", "c"]),
        ("n,x\na,1\nb,2\n\nin %\nc,9\nd,4", "you need the lower table", ["c", "d"]),
        (
            TWO_TABLES.replace("\n\nx", "\nTable 2\nw"),
            "you need the lower table",
            [9, 7],
        ),
        (YEARS, "you need the upper table", ["a", "b"]),
        (YEARS.replace("\n\nn", "\n"), "you need the lower table", ["c", "d"] * 4),
        ("x,y\n1,7\n2,3\ny,x\n9,6\n7,8\n", "you need the upper table", [1, 2]),
        (TWO_TABLES, "you need the upper table", [1, 2, 4]),
        (TWO_TABLES, "you need the lower table", [9, 7]),
        (
            'x,y,n\n1,7,a\n2,3,"b\n4,5,c\n5,1,d\n',
            "quotation marks are ordinary characters",
            [1, 2, 4, 5],
        ),
        ("x,y\n1,7\n2,3\n9,9,9\n4,5\n", "it is not an observation", [1, 2, 4]),
        ("x,10,20\n1,7,3\n2,3,9\n4,5,1\n", "it holds names", [1, 2, 4]),
        ("5,10,50\n1,7.5,3\n2,3.1,9\n4,5,1.2\n", "it holds names", [1, 2, 4]),
        ("n,5,10,15,20\na,1,7,3,2\nb,2,3,9,4\nc,4,5,1,8", "it holds names", [*"abc"]),
        ("3,kaputt,8\n1,7,3\n2,3,9\n4,5,1\n", "it is an observation", [3, 1, 2, 4]),
        (
            "n;A;;B\n;5;10;5\np;1;7;3\nq;2;3;9\nr;4;5;1\n",
            "it holds names",
            ["p", "q", "r"],
        ),
        (
            build_workbook({"A": ROWS, "B": ROWS + [[3, 9]]}),
            "the data are in 'B'",
            [1, 2, 4, 3],
        ),
        (
            build_workbook({"A": [["x,y"], ["1,7"], ["2,3"]]}),
            "a character such as ',' separates the cells",
            [1, 2],
        ),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_the_advice_resolves_the_structure(content, reading, expected):
    with pytest.raises(ValueError) as refusal:
        read_content(content)
    table = read_content(content, **parse_advice(refusal.value, reading))
    assert list(table.iloc[:, 0]) == expected


@pytest.mark.parametrize("row", ["1;2;3", "A;1;2", "(1);(2);(3)", ";1 000;1 000"])
def test_column_numbers_and_numeric_units_are_not_fitted(row):
    text = f"town;x;y\n{row}\nAalst;12;310\nGent;31;742\nIeper;18;455\n"
    message = get_refusal(text)
    options = parse_advice(message, "it is not an observation")
    assert list(read_content(text, **options)["x"]) == [12, 31, 18]
    assert len(read_content(text, **parse_advice(message, "it is an observation"))) == 4


def test_a_row_without_values_in_a_panel_is_no_title():
    table = read_content("n,x,y\na,1,7\nb,2,3\nc,,\na,9,6\nb,4,1\nc,3,8\n")
    assert "".join(table["n"]) == "abcabc"


def test_a_repeated_header_of_years_is_no_observation():
    table = read_content("n,2019,2020\na,1,7\nb,2,3\nn,2019,2020\nc,9,6\n")
    assert list(table["2019"]) == [1, 2, 9]


@pytest.mark.parametrize("index", [0, 1, 2])
@pytest.mark.parametrize("cells", ['Nord|"|"|Süd', 'Nord|Süd|Süd|"', 'Nord|"|Süd|"'])
def test_quotation_marks_as_ditto_marks_hide_no_row(cells, index):
    rows = [["y", "z"], ["17", "2"], ["4", "9"], ["23", "5"], ["11", "1"]]
    for row, cell in zip(rows, ["x", *cells.split("|")], strict=True):
        row.insert(index, cell)
    text = "".join(";".join(row) + "\n" for row in rows)
    options = parse_advice(get_refusal(text), "quotation marks are ordinary characters")
    options |= parse_advice(get_refusal(text, **options), DITTO)
    expected = pd.Series(cells.split("|")).replace('"', None).ffill()
    assert list(read_content(text, **options)["x"]) == list(expected)


def test_null_is_missing_where_a_numeric_column_has_it_too():
    table = read_content("g,y\na,1\nnull,2\nb,null\n")
    assert get_columns(table) == {"g": ["a", None, "b"], "y": [1, 2, None]}


def test_an_isolated_zero_may_be_a_missing_value():
    pulses = [72, 0, 68, 81, 0, 77, 90, 65, 70, 74]
    text = pd.DataFrame({"x": pulses, "y": [*Y, 9, 5]}).to_csv(index=False)
    table = read_content(text, **parse_advice(get_refusal(text), UNKNOWN))
    assert get_columns(table)["x"] == [pulse or None for pulse in pulses]


@pytest.mark.parametrize(
    ("name", "values", "is_code"),
    [
        ("CP", [75001, 69002, 13008], True),
        ("Postnr", [5003, 7010, 9008], True),
        ("area_code", [4711, 8150, 1010], True),
        ("x", [10115, 80331, 50667, 20097] * 3, True),
        ("cp", [1, 3, 2], False),
        ("x", [41237, 80331, 50667, 20097], False),
        ("x", [12999, 18500, 24990, 31000] * 3, False),
        ("x", [41237] * 6 + [41892] * 6 + [42514] * 6, False),
    ],
)
def test_a_possible_postcode_is_not_fitted_as_a_quantity(name, values, is_code):
    table = pd.DataFrame({name: values, "y": (Y * 3)[: len(values)]})
    text = table.to_csv(index=False)
    options = {}
    if is_code:
        with pytest.raises(ValueError, match=f"'{values[0]}' in row 2") as refusal:
            fit(read_content(text), "y", [name])
        options = parse_advice(refusal.value, NUMBER)
    pd.testing.assert_frame_equal(read_content(text, **options), table)


def test_the_cells_of_a_ragged_row_can_be_stated():
    text = "a   b   c\n1   2   3\n4       6\n7   8   1\n"
    table = read_content(text, rows={3: ["4", "", "6"]})
    assert get_columns(table) == {"a": [1, 4, 7], "b": [2, None, 8], "c": [3, 6, 1]}


@pytest.mark.parametrize(
    "step",
    [
        lambda t: t.rename(columns={"x": "other", "other": "x"}).assign(x=t["x"]),
        lambda t: t.merge(pd.DataFrame({"y": Y, "w": Y}), on="y"),
        lambda t: pd.concat([t, pd.DataFrame({"x": [5.0], "y": [1]})]),
        lambda t: pd.DataFrame({"x": t["x"], "y": t["y"]}),
        lambda t: t[t["y"] > 3].sort_values("y").dropna().reset_index().copy(),
        lambda t: t[["y"]].join(t["x"]),
        lambda t: pickle.loads(pickle.dumps(t)),
        lambda t: t.assign(x=t["x"].astype(float)),
    ],
)
def test_an_ambiguity_survives_pandas(step):
    table = read_content(format_table("900|2.750|40|40|900|900"))
    with pytest.raises(ValueError, match="'2.750' in row 3"):
        fit(step(table), "y", ["x"])


def test_the_other_cells_of_an_ambiguous_column_keep_their_values():
    table = read_content(format_table("1.200,5 €|offen|30 €|7,25 €"))
    model = fit(table[table["x"] != "offen"], "y", ["x"])
    assert list(model.data["x"]) == [1200.5, 30, 7.25]


def test_german_messages_keep_the_cells_and_the_argument_to_paste(capsys, monkeypatch):
    monkeypatch.setattr(threads, "MIN_BYTES", 0)  # threads need the language too
    # The name x{row} looks like a placeholder. On these rows, y = 3 + 2 x exactly.
    content = "Umfrage\nx{row};y\n900;1803\n2.750;5503\n40;83\nk.A.;19\n7;17\n"
    with current_language.set("de"):
        table = read_content(content)
        with pytest.raises(ValueError) as refusal:
            fit(table, "y", ["x{row}"])
        message, *advice = str(refusal.value).splitlines()
        name, value = advice[1].removesuffix(".").split(" Sie ")[1].split("=")
        capsys.readouterr()
        table = read_content(content, **{name: ast.literal_eval(value)})
        model = fit(table, "y", ["x{row}"])
        title, headings, first_row, _, note = repr(model).splitlines()
    assert message == (
        "Spalte 'x{row}': '2.750' in Zeile 4 hat ein Dezimal- oder ein "
        "Tausendertrennzeichen."
    )
    assert advice[1].startswith("Wenn 2750 gemeint ist, ")
    assert capsys.readouterr().out.splitlines() == [
        "table.csv hat 5 Zeilen und 2 Spalten.",
        "Die Zeichenkodierung ist ASCII, das Trennzeichen ist ';'.",
        "Zahlen: x{row}, y.",
        "Fehlende Werte: x{row} (1).",
        "Über der Tabelle ausgelassen: Zeile 1 (Umfrage).",
    ]
    assert title == "y: R² = 1.0000 auf 4 Zeilen"
    assert " ".join(headings.split()) == "Koeffizient Standardfehler 95 % von bis"
    assert first_row.split()[:2] == ["Achsenabschnitt", "3"]
    assert note == "Wegen fehlender Werte ausgelassene Zeilen: 1 von 5 (x{row}: 1)."
    # Programs look up the same labels in every language.
    expected = {"intercept": 3, "x{row}": 2}
    assert model.summary()["coefficient"].to_dict() == pytest.approx(expected)
