import pytest

from tests.shared_data import FOLDER, needs_shared, shared_json
from tests.tables.reading import read

READINGS = shared_json("wild/readings.json", [])


@needs_shared
@pytest.mark.parametrize("reading", READINGS, ids=[reading["file"] for reading in READINGS])
def test_real_files_read_as_recorded(reading):
    table = read(FOLDER / "wild" / reading["file"])
    assert table.frame.shape == (reading["n_rows"], reading["n_columns"])
    header = reading["reading"]["header_line"]
    assert table.dialect.header == (0 if header is None else header + 1)
    for name, expected in zip(table.frame, reading["columns"] or [], strict=False):
        assert name.startswith(" ".join(expected.split()))
    assert_sums(table, reading)
    without_total = reading.get("also_right_without_total_row", reading)
    assert_sums(table.without_rows(table.total_rows), without_total)


def assert_sums(table, reading):
    assert len(table.frame) == reading["n_rows"]
    for expected in reading["numeric"]:
        column = table.frame.iloc[:, expected["position"]]
        assert column.count() == expected["count"]
        assert column.sum() == pytest.approx(expected["sum"], rel=1e-9)
