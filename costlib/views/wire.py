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


def to_json(scene: Json) -> str:
    return json.dumps(scene, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def numbers(values: ArrayLike, digits: int = 7) -> Any:
    """Nested lists, rounded to significant digits. An overflow becomes the largest float."""
    array = np.nan_to_num(np.asarray(values, dtype=float), posinf=1e308, neginf=-1e308)
    rounded = [float(f"{value:.{digits}g}") for value in array.ravel().tolist()]
    return np.reshape(rounded, array.shape).tolist()


def typed_array(values: Array) -> Json:
    """Plotly's binary form, in single precision where that loses nothing that a plot shows."""
    size, spread = np.abs(values).max(), np.ptp(values)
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
