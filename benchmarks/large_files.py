"""Large files in the formats other than text and .xlsx, for `reading` to measure."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from costlib.core.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from tests.tables.writers import arff, ods, ods_cell, ods_row, parquet, xls, zipped

Files = Iterator[tuple[str, bytes]]


def _numbers(rows: int, columns: int, digits: int = 16) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(0, 50, (rows, columns))
    return pd.DataFrame(values.round(digits)).add_prefix("x")


def _prose(rows: int, words: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    chosen = rng.choice(["não", "chegou", "muito", "bom", "produto", "e"], (rows, words))
    return pd.DataFrame({"text": map(" ".join, chosen), "stars": rng.integers(1, 6, rows)})


def _rows(frame: pd.DataFrame) -> list[list[object]]:
    return [list(frame), *frame.to_numpy(object).tolist()]


def _xls() -> Files:
    yield "numbers", xls(a=_rows(_numbers(65_000, 16)))
    yield "shared text", xls(a=[["texto " * 200, row] for row in range(60_000)])
    yield "far cells", xls(a=[["x", "y"], [1, 2], [3, 4], *[[]] * 65_000, [None] * 44 + [1]])


def _ods() -> Files:
    yield "numbers", ods(a=[ods_row(*row) for row in _rows(_numbers(70_000, 8))])
    wide = ods_cell(1 / 3, 'table:number-columns-repeated="29"')
    yield "repeated numbers", ods(a=[ods_row(wide, repeated=100_000)])
    yield "repeated text", ods(a=[ods_row("texto " * 100, 1, repeated=100_000)])
    merged = ods_cell("texto " * 2, 'table:number-rows-spanned="600000"')
    yield "merged", ods(a=[ods_row(merged, 1, 2), ods_row(None, 3, 4, repeated=599_999)])


def _json() -> Files:
    def records(frame: pd.DataFrame, lines: bool = False) -> bytes:
        return frame.to_json(orient="records", lines=lines, force_ascii=False).encode()

    yield "numbers", records(_numbers(130_000, 8))
    yield "short lines", records(_numbers(MAX_ROWS, 2, 0).astype(int), lines=True)
    yield "prose", records(_prose(60_000, 50).replace({"text": {"^e": "🙂"}}, regex=True))


def _arff() -> Files:
    yield "numbers", arff(_numbers(250_000, 10))
    yield "many rows", arff(_numbers(MAX_ROWS, 3, 12))
    yield "prose", arff(_prose(150_000, 50))


def _repeated(text: str, rows: int) -> bytes:
    texts = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), [text])
    return parquet({"text": texts, "y": np.arange(rows)}, store_schema=False)


def _parquet() -> Files:
    yield "numbers", parquet(_numbers(MAX_ROWS, 3))
    yield "2,000 columns", parquet(_numbers(1_500, MAX_COLUMNS))
    yield "prose", parquet(_prose(250_000, 50))
    yield "repeated text", parquet({"text": ["texto " * 13] * MAX_ROWS, "y": np.arange(MAX_ROWS)})


def _zip() -> Files:
    text = _numbers(10_000, 8, 2).to_csv(index=False, header=False)
    yield "text", zipped({"a.csv": text * 95, "b.csv": text * 50})
    yield "Parquet", zipped({"a.parquet": parquet(_numbers(300_000, 10))})


FORMATS = {
    ".xls": _xls,
    ".ods": _ods,
    "JSON": _json,
    "ARFF": _arff,
    "Parquet": _parquet,
    "ZIP": _zip,
}


def past_limits() -> Files:
    yield "bytes in a ZIP", zipped({"a.csv": bytes(4 * MAX_FILE_BYTES)})
    yield "copies of a Parquet file's text", _repeated("a" * 30_000, MAX_ROWS)
    yield "repeated rows in .ods", ods(a=[ods_row(1, 2, repeated=10**9)])
    yield "copies of an .xls file's text", xls(a=[["a" * 30_000, 1]] * 60_000)
    yield "rows of JSON", b"[" + b'{"x":1,"y":2},' * (MAX_ROWS + 1) + b"{}]"
    yield "rows of ARFF", arff(_numbers(0, 2)) + b"1.25,2\n" * 2 * MAX_ROWS
