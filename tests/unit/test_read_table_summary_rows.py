"""Totals and means are never fitted, and clean tables lose nothing."""

import numpy as np
import pandas as pd
import pytest
import sklearn.datasets
import statsmodels.datasets

from support.tables import parse_advice, read_content
from support.tables.clean_tables import find_false_alarm

SIX_ROWS = "a,12.5,310 b,31.2,742 c,18.9,455 d,44.1,1011 e,27.3,640 f,9.8,251"


def format_rows(rows):
    return "name,x,y\n" + rows.replace(" ", "\n")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Shell,3,4 BP,5,1 Total,4,9 Esso,2,2", "Shell BP Total Esso"),
        ("Shell,3,4 BP,5,1 Esso,2,2 Total,4,6", "Shell BP Esso Total"),
        ("Ada,3,4 Bo,5,1 Cy,2,2 Max,5,4", "Ada Bo Cy Max"),
        ("good,3,4 poor,5,1 good,2,2 average,4,4", "good poor good average"),
        ("Gesamt,10,7 a,3,4 b,5,1 c,2,2", "a b c"),
        ("a,1,2 b,2,3 Subtotal,3,5 c,4,4 d,5,1 Subtotal,9,5 Total,12,10", "a b c d"),
        ("Total,31,55 a,11,25 b,20,30 Total,95,52 c,44,40 d,51,12", "a b c d"),
        ("a,3,4 b,5,1 c,2,2 Mittelwert,3.3,2.33 Max,5,4", "a b c"),
        ("a,1,2 b,2,3 c,3,5", "a b c"),
        ("a,98010,9 total,98004,3 total,98057,26 b,98049,5", "a total total b"),
        ("average,3,4 poor,5,2 average,4,3", "average poor average"),
        ("a,3,4 b,5,1 c,2,2 Summe,10,7 Anzahl,3,3", "a b c"),
        ("a,0,1 b,1,0 c,0,1 d,1,0 e,2,2", "a b c d e"),
        ("a,3,4 b,5,1 c,2,2 d,1,1 Berlin,3600,900", "a b c d Berlin"),
        ("a,30.1,4 b,50.2,1 c,20.1,2 d,10.3,1 Razem,110.8,8", "a b c d"),
        (
            "a,1,2 b,2,5 N-Ergebnis,3,7 c,4,4 S-Ergebnis,4,4 Gesamtergebnis,7,11",
            "a b c",
        ),
        (
            "a,1,2 b,2,5 c,4,4 d,6,10 Std.Dev.,2.22,3.4 Notendurchschnitt,3.3,5.3",
            "a b c d",
        ),
        ("a,3,41 b,5,17 c,2,20 d,8,9 Médiane,4,18.5", "a b c d"),
        ("a,3,41 b,5,17 c,2,20 d,8,9 Varianz,7,186.25", "a b c d"),
        ("a,3,41 b,5,17 c,2,20 d,8,9 Lowest,2,9 Highest,8,41", "a b c d"),
        ("a,3,41 b,5,17 c,2,20 d,8,9 Total,4.5,87", "a b c d"),
    ],
)
def test_label_and_arithmetic_decide_together(rows, expected, capsys):
    table = read_content(format_rows(rows))
    assert " ".join(table["name"]) == expected
    is_reported = "Left out as totals" in capsys.readouterr().out
    assert is_reported == (len(table) < len(rows.split()))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("a,3,4 b,5,1 c,2,2 d,1,1 ,11,8", "a b c d"),
        ("a,3,4 b,5,1 c,2,2 d,1,1 Europe,11,8", "a b c d"),
        ("Europe,11,8 a,3,4 b,5,1 c,2,2 d,1,1", "a b c d"),
        ("a,30,-41 b,52,95 c,27,-20 d,13,-11 Europe,122,23", "a b c d"),
        ("a,1,1 b,2,2 c,3,3 d,4,4 e,10,10", "a b c d"),
        ("a,3,4 b,5,1 c,2,2 Total,310,270", "a b c"),
        ("a,12,310 b,17,280 c,9,455 d,21,390 Vidurkis,14.75,358.8", "a b c d"),
        ("a,12,310 b,17,280 c,9,455 d,21,390 Vuosi,14.75,1435", "a b c d"),
        ("a,12,310 b,17,285 Nord,29,595 c,9,455 d,21,391 Sud,30,846", "a b c d"),
        ("Nord,29,595 a,12,310 b,17,285 Sud,30,846 c,9,455 d,21,391", "a b c d"),
        (
            "a,13,42 b,15,18 c,19,27 d,12,30 Écart,3.1,9.9 Moyenne,14.75,29.25",
            "a b c d",
        ),
        (
            "m,10,9 m,14,5 m,9,8 f,2,4 f,1,7 f,7,2 total,12,13 total,15,12 total,16,10",
            "m m m f f f",
        ),
        (f"{SIX_ROWS} Mediaani,23.1,547.5", "a b c d e f"),
        (f"{SIX_ROWS} Hajonta,12.86,286.9", "a b c d e f"),
        (f"{SIX_ROWS} ,, Forecast,50,1150", "a b c d e f"),
        (
            "Europe,64.1,1830 a,22.1,680 b,17.5,490 c,24.5,660 "
            "Asia,71,2405 d,31.2,1250 e,35.6,1100 f,4.2,55",
            "a b c d e f",
        ),
        ("a,1,2 b,2,5 c,4,4 d,6,10 Mean,3.25,5.25 Range,5,8", "a b c d"),
        ("a,1,2 b,2,5 c,4,4 d,6,9 e,3,1 f,8,2 Class-average,5,7", "a b c d e f"),
    ],
)
def test_one_kind_of_evidence_is_ambiguous(rows, expected):
    text = format_rows(rows)
    with pytest.raises(ValueError, match="Possible totals") as refusal:
        read_content(text)
    options = parse_advice(refusal.value, "they summarise other rows")
    assert " ".join(read_content(text, **options)["name"]) == expected
    row_count = len(expected.split()) + len(options["rows"])
    options = parse_advice(refusal.value, "they are observations")
    assert len(read_content(text, **options)) == row_count


@pytest.mark.parametrize("label", ["Germany", ""])
def test_a_total_may_hold_ratios(label):
    rows = "a,11,2,5.5,0\nb,23,5,4.6,0\nc,42,4,10.5,1\nd,65,10,6.5,0\n"
    with pytest.raises(ValueError, match="row 6"):
        read_content(f"n,people,area,density,ports\n{rows}{label},141,21,6.7,1")


def test_a_row_of_means_may_lack_its_identifier():
    with pytest.raises(ValueError, match="row 6"):
        read_content("id,x,y\n1,13,42\n2,15,18\n3,19,27\n4,12,30\n,14.75,29.25\n")


def test_unlabelled_subtotals_of_large_groups_are_ambiguous():
    groups = np.random.default_rng(0).lognormal(4, 1, (3, 2500, 2)).round(1)
    rows = np.vstack([[*group, group.sum(axis=0).round(1)] for group in groups])
    with pytest.raises(ValueError) as refusal:
        read_content(pd.DataFrame(rows, columns=["x", "y"]).to_csv(index=False))
    options = parse_advice(refusal.value, "they summarise other rows")
    assert list(options["rows"]) == [2502, 5003, 7504]


def test_a_labelled_row_can_be_kept():
    text = format_rows("a,3,4 b,5,1 c,2,2 Total,10,7")
    assert len(read_content(text, rows={5: "keep"})) == 4


def test_random_clean_tables_are_read_whole():
    assert list(filter(None, map(find_false_alarm, range(120)))) == []


def test_a_nearly_constant_column_does_not_make_a_level_the_sum_of_one_row():
    rows = (
        "total,98046,98005 a,98031,98027 total,97988,97973 b,97937,97908 c,97925,98099"
    )
    assert len(read_content(format_rows(rows))) == 5


@pytest.mark.parametrize("label", ["Total", "Yhteensä", ""])
@pytest.mark.parametrize("statistic", ["sum", "mean"])
@pytest.mark.parametrize("group_count", [1, 3])
def test_random_summary_rows_are_never_kept(label, statistic, group_count):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        shape = group_count, rng.integers(4, 30), rng.integers(2, 5)
        groups = rng.lognormal(4, 1, shape).round(1)
        rows = []
        for group in groups:
            rows += [[f"unit {len(rows) + k}", *row] for k, row in enumerate(group)]
            rows.append([label, *getattr(group, statistic)(axis=0).round(2)])
        text = pd.DataFrame(rows).add_prefix("x").to_csv(index=False)
        try:
            table = read_content(text)
        except ValueError as error:
            table = read_content(
                text, **parse_advice(error, "they summarise other rows")
            )
        np.testing.assert_array_equal(table.iloc[:, 1:], np.vstack(groups))


DATA_SETS = """anes96 cancer co2 committee copper cpunish danish_data elnino engel
grunfeld heart interest_inflation longley macrodata modechoice nile randhie scotland
spector stackloss star98 statecrime strikes sunspots
iris wine diabetes digits linnerud breast_cancer"""


@pytest.mark.parametrize("name", DATA_SETS.split())
def test_real_data_sets_are_read_whole(name):
    if hasattr(statsmodels.datasets, name):
        table = getattr(statsmodels.datasets, name).load_pandas().data
    else:
        table = getattr(sklearn.datasets, f"load_{name}")(as_frame=True).frame
    table = table.reset_index().replace(r" $", "", regex=True)
    table = table.astype(dict.fromkeys(table.select_dtypes("datetime"), "str"))
    pd.testing.assert_frame_equal(
        read_content(table.to_csv(index=False)), table, check_dtype=False
    )
