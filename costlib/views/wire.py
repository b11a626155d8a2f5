"""Numbers and users' text, made compact and safe for the trip to the browser."""

import base64
import html
import json
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from costlib.core.arrays import Array
from costlib.text.translator import shorten

Json = dict[str, Any]

_EXACT_POWERS = 22
# Users' text cannot look like this, since its quotation marks are escaped.
_ARRAY, _SMALLEST_GRID = ',"bdata":"', 8_000


def to_json(scene: Json) -> str:
    return json.dumps(scene, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def numbers(values: ArrayLike, digits: int = 7) -> Any:
    """Nested lists, rounded to significant digits. An overflow becomes the largest float."""
    return _rounded(_finite(values), digits)[0].tolist()


def shown_numbers(values: ArrayLike) -> Any:
    """As `numbers`, for those that the stage writes out: it must arrive at the same digits."""
    exact = _finite(values)
    # The stage writes five digits at most, or a whole part of up to nine.
    whole_digits = _exponents(exact) + 1
    digits = np.where((whole_digits > 5) & (whole_digits <= 9), whole_digits + 2, 7)
    rounded, mantissas = _rounded(exact, digits)
    # Rounded twice, 1.2344999 would become 1.2345 and then 1.235.
    tens = 10.0 ** np.arange(2, 12)
    is_halfway = (np.abs(mantissas)[..., None] % tens == tens / 2).any(axis=-1)
    return np.where(is_halfway, exact, rounded).tolist()


def with_gaps(values: Array) -> list[float | None]:
    """As `shown_numbers`, with None for what is undefined or has overflowed."""
    pairs = zip(shown_numbers(values), (np.abs(values) < 1e250).tolist(), strict=True)
    return [value if is_known else None for value, is_known in pairs]


def _finite(values: ArrayLike) -> Array:
    finite: Array = np.nan_to_num(np.asarray(values, dtype=float), posinf=1e308, neginf=-1e308)
    return finite


def _exponents(values: Array) -> Array:
    exponents: Array = np.floor(np.log10(np.abs(np.where(values, values, 1.0))))
    return exponents


def _rounded(values: Array, digits: int | Array) -> tuple[Array, Array]:
    """The values, and their digits as whole numbers. Powers of ten are exact only up to 10²², so a
    value that needs a higher one keeps all its digits."""
    places = digits - 1 - _exponents(values)
    power = 10.0 ** np.minimum(np.abs(places), _EXACT_POWERS)
    with np.errstate(over="ignore"):
        mantissas = np.round(np.where(places < 0, values / power, values * power))
        rounded = np.where(places < 0, mantissas * power, mantissas / power)
    can_round = (np.abs(places) <= _EXACT_POWERS) & (digits < 16)
    return np.where(can_round, rounded, values), np.where(can_round, mantissas, 0)


def split_off_grids(scene: str) -> tuple[str, list[str]]:
    """The scene with "#0", "#1" and so on in place of its large arrays, and those arrays."""
    head, *parts = scene.split(_ARRAY)
    pieces, grids = [head], list[str]()
    for part in parts:
        if (end := part.index('"')) > _SMALLEST_GRID:
            grids.append(part[:end])
            part = f"#{len(grids) - 1}{part[end:]}"
        pieces.append(part)
    return _ARRAY.join(pieces), grids


def typed_array(values: Array) -> Json:
    """Plotly's binary form, in single precision where that loses nothing that a plot shows."""
    known = np.zeros(1) if np.isnan(values).all() else values[~np.isnan(values)]
    size, spread = np.abs(known).max(), np.ptp(known)
    single = "f4" if 1e-30 < size < 1e30 and spread > 1e-3 * size else "f8"
    kind = "u2" if values.dtype == np.uint16 else single
    data = base64.b64encode(values.astype(f"<{kind}").tobytes()).decode()
    return {"dtype": kind, "bdata": data, "shape": ",".join(map(str, values.shape))}


def plot_text(text: str, longest: int = 60) -> str:
    """Plotly reads tags and `%{…}` in any text, and the stage reads a leading "@" as a colour."""
    escaped = html.escape(shorten(text, longest), quote=False)
    return escaped.replace("%", "&#37;").replace("@", "&#64;").replace("$", "&#36;")


def spatial_text(text: str, longest: int = 22) -> str:
    """3D axis titles show entities as they are written, so look-alikes take their place."""
    return shorten(text, longest).translate(str.maketrans("<>@&%$", "‹›＠＆％＄"))
