"""Numbers and users' text, made compact and safe for the trip to the browser."""

import base64
import html
import json
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from costlib.core.arrays import Array
from costlib.text.translator import shorten

Json = dict[str, Any]

_HALFWAY = re.compile(r"50+e")


def to_json(scene: Json) -> str:
    return json.dumps(scene, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def numbers(values: ArrayLike, digits: int = 7) -> Any:
    """Nested lists, rounded to significant digits. An overflow becomes the largest float."""
    return _each(values, lambda value: float(f"{value:.{digits}g}"))


def shown_numbers(values: ArrayLike) -> Any:
    """As `numbers`, for those that the stage writes out: it must arrive at the same digits."""
    return _each(values, _for_showing)


def with_gaps(values: Array) -> list[float | None]:
    """As `shown_numbers`, with None for what is undefined or has overflowed."""
    return [_for_showing(value) if abs(value) < 1e250 else None for value in values.tolist()]


def _each(values: ArrayLike, rounded: Callable[[float], float]) -> Any:
    array = np.nan_to_num(np.asarray(values, dtype=float), posinf=1e308, neginf=-1e308)
    return np.reshape([rounded(value) for value in array.ravel().tolist()], array.shape).tolist()


def _for_showing(value: float) -> float:
    # The stage writes five digits at most, or a whole part of up to nine.
    digits = len(str(int(abs(value)))) + 2 if 1e5 <= abs(value) < 1e9 else 7
    written = f"{value:.{digits - 1}e}"
    # Rounded twice, 1.2344999 would become 1.2345 and then 1.235.
    return value if _HALFWAY.search(written) else float(written)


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
