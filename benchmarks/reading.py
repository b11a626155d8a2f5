"""How fast the table reader is, how much memory it takes, and how both grow."""

import contextlib
import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import Row, seconds
from costlib.core.errors import InputError
from costlib.core.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from costlib.tables import read_table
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
    return [*_speed(), *_growth(), *_memory(), *_refusals()]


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
        ours, theirs = (
            seconds(partial(read_table, data)),
            seconds(partial(_pandas, data, separator)),
        )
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


def _refuse(data: bytes) -> None:
    with contextlib.suppress(InputError):
        read_table(data)
        raise AssertionError("A file beyond the limits was read.")


def _refusals() -> list[Row]:
    files = {
        "bytes": b"1" * (MAX_FILE_BYTES + 1),
        "rows": "medição;b\n".encode("cp1252") + (b"12,25;" * 7 + b"1\r\n") * (MAX_ROWS + 1),
        "columns": _filled(b"1," * MAX_COLUMNS + b"1\n"),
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
