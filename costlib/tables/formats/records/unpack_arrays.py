"""Turns a MATLAB, NumPy or Stata file on standard input into plain columns on standard output.

This runs as a program of its own, since a damaged file can crash these libraries or make them ask
for any amount of memory. It imports nothing from `costlib`, which would be slow.
"""

import io
import sys
from collections import Counter
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

#: The exit status for a file that holds too much.
TOO_LARGE = 3
_SPARE_MEMORY = 200_000_000


def _variables(kind: str, file: io.BytesIO) -> dict[str, Any]:
    library = import_module({"mat": "scipy.io", "dta": "pandas"}.get(kind, "numpy"))
    with suppress(ImportError, OSError):
        resource = import_module("resource")
        pages = int(Path("/proc/self/statm").read_text().split()[5])
        limit = pages * resource.getpagesize() + _SPARE_MEMORY
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    if kind == "mat":
        return {name: v for name, v in library.loadmat(file).items() if not name.startswith("__")}
    if kind == "dta":
        frame = library.read_stata(file)
        return {
            name: cells.to_numpy()
            if cells.dtype.kind in "iufM"
            else cells.astype(object).fillna("").to_numpy(str)
            for name, cells in frame.items()
        }
    loaded = np.load(file, allow_pickle=False)
    if kind == "npz":
        return dict(loaded)
    return (
        {name: loaded[name] for name in loaded.dtype.names} if loaded.dtype.names else {"": loaded}
    )


def _columns(variables: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The columns of the arrays that have as many rows as `y`, or as most do, and the names of
    the other variables."""
    tables = {
        name: array.reshape(-1, 1) if array.ndim == 1 or len(array) == 1 else array
        for name, array in variables.items()
        if isinstance(array, np.ndarray) and array.dtype.kind in "biufUM"
        if array.ndim in (1, 2) and array.size > 1
    }
    lengths = Counter(map(len, tables.values()))
    rows = next((len(t) for name, t in tables.items() if name.lower() == "y"), None)
    rows = rows or max(lengths, key=lambda length: (lengths[length], length), default=0)
    kept = [
        name for name in sorted(tables, key=lambda n: n.lower() == "y") if len(tables[name]) == rows
    ]
    columns = {
        name if name and tables[name].shape[1] == 1 else f"{name or 'x'}{place + 1}": column
        for name in kept
        for place, column in enumerate(tables[name].T[:10_000])
    }
    return columns, [name for name in variables if name not in kept]


def main(kind: str, most_cells: int) -> None:
    try:
        columns, others = _columns(_variables(kind, io.BytesIO(sys.stdin.buffer.read())))
    except MemoryError:
        sys.exit(TOO_LARGE)
    if sum(max(column.size, column.nbytes / 64) for column in columns.values()) > most_cells:
        sys.exit(TOO_LARGE)
    packed = io.BytesIO()
    np.savez(packed, np.array(list(columns), str), np.array(others, str), *columns.values())
    sys.stdout.buffer.write(packed.getbuffer())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
