import pytest

from costlib.tables.edits.editing import with_cells
from tests.export.test_saved_spellings import copied
from tests.export.test_table_csv import download
from tests.tables.reading import cells, read
from tests.tables.test_numbers import column


@pytest.mark.parametrize("others", [["EU", "AS"], ["EMEA", "APAC"], ["EU", "JP", "Other"]])
def test_na_among_codes_is_a_label(others):
    assert column("NA", *others, "", "N/A")[0] == ["NA", *others, None, None]


@pytest.mark.parametrize(
    "others", ["yes no", "YES NO", "male female", "MALE FEMALE", "M F", "SIM NAO", "1 2", "OK"]
)
def test_elsewhere_it_is_a_gap(others):
    assert column(*others.split(), "NA")[0][-1] is None


def test_it_stays_a_label():
    text = "region,y\nEU,1\nNA,2\nAS,4\nEU,3\n"
    table = with_cells(read(text), 5, 0, [["NA"], ["SA"]], ".")
    for each in (table, copied(table), copied(table, True), read(download(table, text))):
        assert cells(each)["region"] == ["EU", "NA", "AS", "NA", "SA"]
