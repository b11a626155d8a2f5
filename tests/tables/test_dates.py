from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from costlib.tables.cells.dates import read_dates
from tests.tables.reading import read


def days(*parts):
    return (datetime(*parts) - datetime(1970, 1, 1)) / timedelta(days=1)


def dates(*texts, order=None):
    return read_dates(pd.Series(texts, dtype="str"), order)


SPELLINGS = {
    (2024, 3, 25): """2024-03-25|2024/3/25|25/03/2024|3/25/2024|25.03.24|25-mar-24|25 March 2024
        |March 25, 2024|Mar 25th 2024|25 de março de 2024|segunda-feira, 25 de março de 2024
        |Mon, 25 Mar 2024|25/MAR/2024|25Mar2024|20240325T000000|2024-03-25T00:00:00Z""",
    (2024, 3, 25, 13, 5): """2024-03-25 13:05|25/03/2024 13:05:00|3/25/2024 1:05 PM
        |2024/03/25 1:05:00 PM GMT-3|25/03/2024 às 13h05|2024-03-25 13:05:00.000+00:00""",
    (2024, 3, 25, 0, 30): "3/25/2024 12:30 AM",
    (2024, 10, 1): """2024-10|10/2024|out/24|Oct-24|outubro de 2024|October 2024|2024 out|2024M10
        |2024Q4|Q4 2024|4T24|4º trimestre 2024|out./2024""",
    (1985, 2, 1): "fev/85",
}


@pytest.mark.parametrize(
    ("text", "parts"),
    [(text.strip(), parts) for parts, texts in SPELLINGS.items() for text in texts.split("|")],
)
def test_the_usual_spellings(text, parts):
    assert dates(text).days[0] == pytest.approx(days(*parts), abs=1e-9, rel=0)


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y %I:%M %p", "%d %b %Y %H:%M"])
def test_random_dates_agree_with_the_calendar(form):
    minutes = np.random.default_rng(0).integers(0, 70_000_000, 500).tolist()
    texts = [(datetime(1900, 1, 1) + timedelta(minutes=m)).strftime(form) for m in minutes]
    expected = [days(*datetime.strptime(text, form).timetuple()[:5]) for text in texts]
    assert dates(*texts).days == pytest.approx(expected, abs=1e-9, rel=0)


def test_days_that_do_not_exist_are_gaps():
    read_as = dates("28/02/2023", "29/02/2023", "soon", None, "31/04/2023").days
    assert np.isnan(read_as).tolist() == [False, True, True, True, True]


def test_numbers_as_excel_counts_them_or_run_together():
    for number in (45376.0, 20240325.0):
        assert read_dates(pd.Series([number])).days[0] == days(2024, 3, 25)


def test_months_alone_count_on_into_the_next_year_and_are_labels_where_they_recur():
    assert np.diff(dates("nov", "dez", "jan", "fev").days).tolist() == [30, 31, 31]
    assert read("mês;y\njan;1\nfev;3\nmar;4\n").columns[0].kind == "date"
    assert read("mês;y\n" + "jan;1\nfev;3\nmar;4\n" * 2).columns[0].kind == "category"


def test_where_day_and_month_look_alike_the_table_says_which_it_took():
    table = read("dia;y\n03/04/2024;1\n05/06/2024;2\n01/02/2025;4\n")
    (note,) = [note for note in table.notes if note.important]
    assert "day/month/year" in str(note)
    assert "month/day/year" in str(table.with_date_order("month_first").notes[-1])
    assert not read("dia;y\n03/04/2024;1\n13/06/2024;2\n").notes


def test_even_spacing_settles_the_order_and_a_choice_overrules_it():
    monthly = "11/01/2023", "12/01/2023", "01/01/2024", "02/01/2024"
    assert np.diff(dates(*monthly).days).tolist() == [30, 31, 31]
    assert dates(*monthly, order="day_first").days[0] == days(2023, 1, 11)
    assert dates("13/01/2023", order="month_first").days[0] == days(2023, 1, 13)


@pytest.mark.parametrize(
    ("texts", "steps", "taken"),
    [
        ("March 10|March 11|March 15", [1, 4], "month_and_day"),
        ("Jan 30|Feb 2", [3], None),
        ("Nov-49|Dec-49|Jan-50", [30, 31], None),
        ("dez/99|jan/00", [31], None),
        ("2021/1|2021/2|2022/1", [181, 184], "semesters"),
        ("24/03/10|24/03/11|24/03/15", [1, 4], "year_first"),
        ("10/03|25/03|02/04", [15, 8], None),
        ("11/23|12/23|01/24", [30, 31], None),
        ("1/1/2023|2/1/2023|3/1/2023", [31, 28], "month_first"),
        ("01/01/2023|02/01/2023|03/01/2023", [1, 1], "day_first"),
        ("2024-01-05|9999-12-31", [np.nan], None),
    ],
)
def test_the_whole_column_says_what_its_short_numbers_are(texts, steps, taken):
    found = dates(*texts.split("|"))
    np.testing.assert_array_equal(np.diff(found.days), steps)
    assert found.taken == taken


@pytest.mark.parametrize(
    ("name", "cells", "is_date"),
    [
        ("data", ["10/03", "25/03", "02/04"], True),
        ("pressão", ["12/8", "13/9", "11/7"], False),
        ("Data da venda", [45306, 45400, 45500], True),
        ("Data used", [45306, 45400, 45500], False),
        ("mês", [202311, 202312, 202401], True),
    ],
)
def test_what_could_be_something_else_is_a_date_only_by_its_name(name, cells, is_date):
    table = read(f"{name};y\n" + "".join(f"{cell};{k}\n" for k, cell in enumerate(cells)))
    assert (table.columns[0].kind == "date") is is_date
