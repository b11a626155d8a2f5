import random
import threading

import pytest

from costlib.core.errors import InputError
from costlib.core.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from costlib.core.progress import listening
from costlib.tables import SEPARATORS, choose_features, ranked_targets, read_table, reader
from tests.seeds import seeds
from tests.tables.reading import read, refusal


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n\r\n", "empty"),
        (b";;\n;;\n", "empty"),
        (b"a,b\n", "no_rows"),
        (b"a;b\n;\n", "no_rows"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"\xff\xd8\xff\xe0", "picture"),
        (b"%PDF-1.7\n", "pdf"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "broken_workbook"),
        (b"\x1f\x8b\x08\x00", "archive"),
        (b"\n<!DOCTYPE html>\n<html>", "markup"),
        (b"[[1, 2], [3, 4]]", "not_records"),
        (bytes(range(256)) * 8, "not_text"),
    ],
)
def test_what_is_not_a_table(data, reason):
    assert refusal(data) == reason


def test_a_missing_file_and_bad_options(tmp_path):
    assert refusal(tmp_path / "absent.csv") == refusal(tmp_path) == "unreadable"
    assert refusal("1,2", separator="ab") == refusal("1,2", decimal=";") == "bad_option"


def test_size_limits():
    assert refusal(bytes(MAX_FILE_BYTES + 1)) == "too_large"
    assert refusal("x\n" + "1\n" * (MAX_ROWS + 1)) == "too_many_rows"
    assert refusal(("1," * MAX_COLUMNS + "1\n") * 2) == "too_many_columns"


def test_the_limits_themselves_are_allowed():
    assert len(read("Title\nx\n" + "1\n" * MAX_ROWS).frame) == MAX_ROWS
    assert len(read(("1," * MAX_COLUMNS + "\n") * 4).columns) == MAX_COLUMNS


PIECES = [
    *',,;;\t| \n\n\n""',
    "\r",
    "1",
    "25",
    "2020",
    "0",
    ".",
    "-",
    "a",
    "é",
    "NA",
    "%",
    "#",
    ":",
]


@pytest.mark.parametrize("seed", seeds(8))
def test_any_text_gives_a_sound_table_or_an_input_error(seed):
    rng = random.Random(seed)
    for _ in range(40):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 60)))
        separator = rng.choice([None, None, rng.choice(SEPARATORS)])
        try:
            table = read(text, separator=separator, header=rng.choice([None, None, None, 0, 1, 2]))
            assert len(table.frame) == len(table.lines) > 0
            assert table.frame.columns.is_unique
            assert set(map(str, table.frame.dtypes)) <= {"float64", "str"}
            target = ranked_targets(table)[0]
            assert target not in choose_features(table, target).chosen
        except InputError as error:
            key = error.key
            assert key.startswith("table.error.")


def test_progress_only_rises():
    heard = []
    with listening(lambda task, fraction: heard.append((task, fraction))):
        read("x,y\n" + "1,2\n" * 300_000)
    tasks, fractions = zip(*heard, strict=True)
    assert set(tasks) == {"reading"}
    assert list(fractions) == sorted(fractions)
    assert 0 <= fractions[0] < fractions[-1] <= 1


def test_a_large_read_waits_for_another_and_can_be_cancelled_meanwhile(monkeypatch):
    monkeypatch.setattr(reader, "LARGE_BYTES", 0)
    inside, finish = threading.Event(), threading.Event()

    def hold(_, fraction):
        if fraction:
            inside.set()
            finish.wait()

    def first_read():
        with listening(hold):
            read_table(b"x,y\n1,2\n")

    heard = []

    def give_up(_, fraction):
        heard.append(fraction)
        if len(heard) == 2:
            raise TimeoutError

    first = threading.Thread(target=first_read, daemon=True)
    first.start()
    assert inside.wait(60)
    with listening(give_up), pytest.raises(TimeoutError):
        read_table(b"x,y\n1,2\n")
    finish.set()
    first.join()
    assert heard == [0, 0]
    assert len(read_table(b"x,y\n1,2\n").frame) == 1
