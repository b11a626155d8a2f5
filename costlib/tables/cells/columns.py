"""What kind of thing each column of a frame holds."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from costlib.core.limits import MAX_FEATURES
from costlib.tables.arrays import Floats, matches
from costlib.tables.cells.words import DATE
from costlib.tables.names import INDEX_NAME

Kind = Literal["number", "category", "text", "date", "id", "constant", "empty"]

_ID_NAME = re.compile(
    r"\b(id|uuid|ident|identifier|identifica(dor|cao)|cod|codigo|code|cpf|cnpj|cep|zip|zipcode"
    r"|matricula|telefone|phone)\b|^(unnamed 0|rownames|ra|serial no)$"
)
_DATE_NAME = re.compile(r"\b(date|data|dt|fecha)\b")
_SERIAL_DATES = ((10_000, 60_000), (19000101, 21001231))
_FEW = 10


@dataclass(frozen=True)
class Column:
    """`numeric` is whether the frame holds it as floats, as it may an ID or a constant.

    `classlike` is whether its values look like classes, however many there are.
    """

    name: str
    kind: Kind
    gaps: int
    distinct: int
    numeric: bool
    classlike: bool


def profile(frame: pd.DataFrame) -> tuple[Column, ...]:
    return tuple(profile_column(frame, place) for place in range(frame.shape[1]))


def profile_column(frame: pd.DataFrame, place: int) -> Column:
    # Of two columns one is the feature and one the target, even if the second counts 1, 2, 3.
    may_count = place == 0 or frame.shape[1] > 2
    return _profile(str(frame.columns[place]), frame.iloc[:, place], may_count)


def _profile(name: str, cells: "pd.Series[Any]", may_count: bool) -> Column:
    present = cells.dropna() if cells.hasnans else cells
    numeric = cells.dtype == np.float64
    kind: Kind
    if numeric:
        values = present.to_numpy()
        levels, counts = np.unique(values, return_counts=True)
        distinct, whole = len(levels), bool((levels == np.floor(levels)).all())
        recurring = distinct <= _FEW and (counts > 1).all()
        classlike = distinct == 2 or (whole and bool(recurring))
        counting = may_count and distinct > 2 and values[0] in (0, 1) and whole
        counting = counting and np.array_equal(values, values[0] + np.arange(len(values)))
        kind = "id" if counting or (whole and _is_id_name(name)) else "number"
        if whole and distinct and _is_serial_date(name, levels):
            kind = "date"
    else:
        distinct, classlike = present.nunique(), True
        kind = _text_kind(name, present, distinct)
    if distinct < 2:
        kind = "constant" if distinct else "empty"
    return Column(name, kind, len(cells) - len(present), distinct, numeric, classlike)


def _text_kind(name: str, present: "pd.Series[Any]", distinct: int) -> Kind:
    sample = pa.array(present.iloc[:: len(present) // 1000 + 1].tolist(), pa.string())
    if matches(sample, DATE).sum() > 0.8 * len(sample):
        return "date"
    if _is_id_name(name):
        return "id"
    few = distinct == 2 or (distinct <= 5 and distinct < len(present))
    if few or distinct <= min(len(present) / 2, MAX_FEATURES):
        return "category"
    return "id" if matches(sample, r"\d[-\d./]*").all() else "text"


def _is_serial_date(name: str, levels: Floats) -> bool:
    """A date as Excel counts it, 45306, or with its parts run together, 20240115."""
    within = any(low <= levels[0] and levels[-1] <= high for low, high in _SERIAL_DATES)
    return within and bool(_DATE_NAME.search(_words_of(name)))


def _is_id_name(name: str) -> bool:
    return name == INDEX_NAME or bool(_ID_NAME.search(_words_of(name)))


def _words_of(name: str) -> str:
    """`PassengerId` gives `passenger id`, and `Cód_Loja` gives `cod loja`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    plain = unicodedata.normalize("NFKD", spaced).encode("ascii", "ignore").decode().lower()
    return " ".join(re.findall("[a-z0-9]+", plain))
