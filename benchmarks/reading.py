"""How fast the table reader is, how much memory it takes, and how both grow."""

import contextlib
import io
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import large_files
from benchmarks.common import Row, seconds
from costlib.core.errors import InputError
from costlib.core.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from costlib.tables import read_table, reading_memory
from costlib.tables.limits import MEGABYTE

# A fresh process, since a peak that was once reached is never reported lower.
MEMORY_PROBE = """
import re, sys
from pathlib import Path
from costlib.tables import read_table

def kilobytes(field):
    return int(re.search(field + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1])

data = Path(sys.argv[1]).read_bytes()
before = kilobytes("VmRSS")
read_table(data)
print((kilobytes("VmHWM") - before) * 1024)
"""


def measure() -> list[Row]:
    return [*_speed(), *_growth(), *_memory(), *_estimates(), *_refusals()]


def _decimal_commas(rows: int, quoted: bool = False) -> bytes:
    values = np.random.default_rng(0).normal(500, 200, (10_000, 8)).round(2)
    frame = pd.DataFrame(values, columns=[f"medição {letter}" for letter in "abcdefgh"])
    text = frame.to_csv(sep="," if quoted else ";", decimal=",", index=False, lineterminator="\r\n")
    names, _, body = text.encode("cp1252").partition(b"\n")
    return names + b"\n" + body * (rows // len(frame))


def _pandas(data: bytes, separator: str = ";") -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(data), sep=separator, decimal=",", encoding="cp1252")


def _speed() -> list[Row]:
    rows = []
    for style, separator in ("semicolons", ";"), ("quotes", ","):
        data = _decimal_commas(100_000, quoted=separator == ",")
        ours = seconds(partial(read_table, data))
        theirs = seconds(partial(_pandas, data, separator))
        rows.append(
            (
                f"read 100,000 × 8 with decimal commas and {style}",
                f"{ours / theirs:.1f}× `pandas.read_csv` ({ours:.2f} s against {theirs:.2f} s)",
                "3× plus 0.2 s",
                ours <= 3 * theirs + 0.2,
            )
        )
    return rows


def _growth() -> list[Row]:
    small, large = (seconds(partial(read_table, _decimal_commas(n))) for n in (100_000, 800_000))
    return [("read 8× the rows", f"{large / small:.1f}× the time", "12×", large <= 12 * small)]


def _extra_memory(data: bytes) -> int:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        path.write_bytes(data)
        command = [sys.executable, "-c", MEMORY_PROBE, str(path)]
        return int(subprocess.check_output(command, cwd=Path(__file__).parents[1]))


def _filled(lines: bytes) -> bytes:
    return lines * (MAX_FILE_BYTES // len(lines))


def _memory() -> list[Row]:
    if sys.platform != "linux":
        return []
    digits = np.random.default_rng(0).integers(0, 10, (1000, 100))
    files = {
        "decimal commas": _decimal_commas(900_000),
        "single digits": _filled(pd.DataFrame(digits).to_csv(index=False, header=False).encode()),
    }
    extra = {style: _extra_memory(data) for style, data in files.items()}
    rows = [
        (
            f"memory to read 50 MB of {style}",
            f"{size / len(files[style]):.1f}× the file ({size / MEGABYTE:.0f} MB)",
            "8× (400 MB)",
            size < 400 * MEGABYTE,
        )
        for style, size in extra.items()
    ]
    ratio = extra["decimal commas"] / _extra_memory(_decimal_commas(300_000))
    return [*rows, ("memory for 3× the rows", f"{ratio:.1f}× the memory", "4×", ratio <= 4)]


def _as_csv(frame: pd.DataFrame, encoding: str = "utf-8", separator: str = ",") -> bytes:
    """Its rows over again, as often as the limits allow."""
    names, _, body = frame.to_csv(index=False, sep=separator).partition("\n")
    room = MAX_FILE_BYTES - len(names.encode(encoding)) - 4
    times = min(room // len(body.encode(encoding)), MAX_ROWS // len(frame))
    return f"{names}\n{body * times}".encode(encoding)


def _workbook(row: str, rows: int, text: str = "") -> bytes:
    """`row` is the XML of a row's cells, with # for its number. `text` is the one shared string."""
    empty, file = io.BytesIO(), io.BytesIO()
    pd.DataFrame().to_excel(empty, engine="openpyxl")
    body = "".join(f"<row>{row.replace('#', str(number + 1))}</row>" for number in range(rows))
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        parts = {name: old.read(name).decode() for name in old.namelist()}
        parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{body}</sheetData></worksheet>"
        parts["xl/sharedStrings.xml"] = f"<sst><si><t>{text}</t></si></sst>"
        for name, content in parts.items():
            new.writestr(name, content)
    return file.getvalue()


def _sharing(text: str, rows: int) -> bytes:
    return _workbook('<c r="A#" t="s"><v>0</v></c><c r="B#"><v>#</v></c>', rows, text)


def _kinds_of_file() -> Iterator[tuple[str, bytes]]:
    rng = np.random.default_rng(1)

    def named(values: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(values).add_prefix("x")

    yield "whole numbers", _as_csv(named(rng.integers(0, 10**4, (10_000, 9))))
    yield "single digits", _as_csv(named(rng.integers(0, 10, (1000, 60))))
    yield "decimals", _as_csv(named(rng.normal(0, 50, (10_000, 12)).round(4)))
    yield "Windows-1252", _decimal_commas(900_000)
    yield "quotes", _decimal_commas(700_000, quoted=True)
    yield "UTF-16", _as_csv(named(rng.normal(0, 50, (10_000, 6)).round(2)), "utf-16", "\t")
    words = rng.choice(["não", "chegou", "muito", "bom", "produto", "e"], (150_000, 50))
    prose = pd.DataFrame({"text": map(" ".join, words), "stars": rng.integers(1, 6, len(words))})
    yield "prose", _as_csv(prose)
    yield "one column", _as_csv(named(rng.normal(0, 1, (MAX_ROWS, 1))))
    yield "2,000 columns", _as_csv(named(rng.normal(0, 9, (50, MAX_COLUMNS)).round(1)))
    numbers = "".join(f'<c r="{letter}#"><v>#.25</v></c>' for letter in "ABCDEFGH")
    yield "a workbook of numbers", _workbook(numbers, 250_000)
    yield "a workbook of shared text", _sharing("texto " * 100, 100_000)


def _estimates() -> Iterator[Row]:
    """The room that is set aside must cover the peak."""
    if sys.platform != "linux":
        return
    for name, files in {"text and .xlsx": _kinds_of_file, **large_files.FORMATS}.items():
        ratios = {kind: reading_memory(data) / _extra_memory(data) for kind, data in files()}
        figures = ", ".join(f"{ratio:.2f}× the peak ({kind})" for kind, ratio in ratios.items())
        yield f"set memory aside for {name}", figures, "1× or more", min(ratios.values()) >= 1


def _refuse(data: bytes) -> None:
    with contextlib.suppress(InputError):
        read_table(data)
        raise AssertionError("A file beyond the limits was read.")


def _refusals() -> list[Row]:
    files = {
        "bytes": b"1" * (MAX_FILE_BYTES + 1),
        "rows": "medição;b\n".encode("cp1252") + (b"12,25;" * 7 + b"1\r\n") * (MAX_ROWS + 1),
        "columns": _filled(b"1," * MAX_COLUMNS + b"1\n"),
        "copies of a workbook's text": _sharing("a" * 30_000, 100_000),
        **dict(large_files.past_limits()),
    }
    baseline = seconds(partial(_pandas, _decimal_commas(900_000)), repeats=1)
    times = {limit: seconds(partial(_refuse, data), repeats=1) for limit, data in files.items()}
    return [
        (
            f"refuse too many {limit}",
            f"{time / baseline:.2f}× pandas reading 50 MB ({time:.2f} s)",
            "2 s",
            time <= 2,
        )
        for limit, time in times.items()
    ]
