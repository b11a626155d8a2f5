"""MATLAB's .mat, NumPy's .npy and .npz, and Stata's .dta. Nothing in them is ever unpickled."""

import io
import re
import subprocess
import sys

import numpy as np
import pyarrow as pa

from costlib.core.arrays import Array
from costlib.core.errors import InputError
from costlib.tables.formats.file import CELL_BYTES, File, Split
from costlib.tables.formats.records import unpack_arrays
from costlib.tables.formats.records.columns import (
    Cells,
    check_records,
    date_cells,
    number_cells,
    split_of,
    text_cells,
)
from costlib.tables.formats.zips import is_zip, open_zip
from costlib.tables.limits import MAX_SHEET_CELLS
from costlib.tables.notes import warning

_SIGNATURES = {
    "mat": rb"MATLAB 5\.0 MAT",
    "npy": rb"\x93NUMPY",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\0\x01]",
}
_MOST_SECONDS = 30
# The child process counts too, as if the file were this much larger.
_CHILD_BYTES = 14_000_000


class Arrays(File):
    @staticmethod
    def recognises(data: bytes) -> bool:
        return _kind(data) is not None

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        # These formats compress numbers about tenfold at most, unless they are all alike.
        self.expanded_bytes = _CHILD_BYTES + CELL_BYTES * min(len(data), MAX_SHEET_CELLS)

    def split(self, separator: str | None, sheet: str | None) -> Split:
        kind = _kind(self.data) or ""
        command = [sys.executable, "-P", unpack_arrays.__file__, kind, str(MAX_SHEET_CELLS)]
        try:
            done = subprocess.run(
                command, input=self.data, capture_output=True, timeout=_MOST_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise InputError("table.error.broken_arrays", kind=f".{kind}") from None
        if done.returncode == unpack_arrays.TOO_LARGE:
            raise InputError("table.error.arrays_too_large", limit=MAX_SHEET_CELLS)
        if done.returncode:
            raise InputError("table.error.broken_arrays", kind=f".{kind}")
        names, others, *arrays = np.load(io.BytesIO(done.stdout)).values()
        if not arrays:
            raise InputError("table.error.no_arrays")
        check_records(len(arrays[0]), len(arrays))
        notes = [warning("other_arrays", names=others.tolist())] if len(others) else []
        columns = list(map(_cells, names.tolist(), arrays))
        return split_of(columns, np.arange(1, len(arrays[0]) + 1), notes=notes)


def _kind(data: bytes) -> str | None:
    if is_zip(data):
        names = open_zip(data).namelist()
        return "npz" if names and all(name.endswith(".npy") for name in names) else None
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, data)), None)


def _cells(name: str, values: Array) -> Cells:
    if values.dtype.kind == "U":
        return text_cells(name, pa.array(values.tolist(), pa.string()))
    if values.dtype.kind == "M":
        return date_cells(name, pa.array(values.astype("datetime64[s]"), from_pandas=True))
    return number_cells(name, values.astype(float))
