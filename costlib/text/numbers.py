"""Numbers as a reader expects them. `stage/format.js` writes them the same way."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

DIGITS = 4
# A narrow space groups thousands in both languages: 25.461 and 25,461 each mislead one of them.
_GROUP = "\u202f"
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SMALLEST_PLAIN, _LARGEST_PLAIN = -5, 8


def format_number(value: float, mark: str, digits: int = DIGITS, places: int | None = None) -> str:
    """`digits` significant digits (a whole part is never rounded away), or `places` decimals."""
    if math.isnan(value):
        return "—"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    figures, exponent = _figures(value, digits, places)
    power = f"×10{str(exponent).translate(_SUPERSCRIPT)}" if exponent else ""
    return figures.replace(",", _GROUP).replace(".", mark).replace("-", "−") + power


def format_latex(value: float, mark: str, digits: int = DIGITS, places: int | None = None) -> str:
    if math.isnan(value):
        return r"\text{—}"
    if math.isinf(value):
        return r"\infty" if value > 0 else r"-\infty"
    figures, exponent = _figures(value, digits, places)
    power = rf"\times 10^{{{exponent}}}" if exponent else ""
    # Braces stop TeX from spacing a decimal comma as it would a list.
    return figures.replace(",", r"\,").replace(".", "{,}" if mark == "," else mark) + power


def _figures(value: float, digits: int, places: int | None) -> tuple[str, int]:
    """The digits, with a point and with commas for thousands, and the power of ten."""
    exact = Decimal(float(value))
    # Halves round up, as on paper and in JavaScript; Python's own formats round them to even.
    rounded = Context(prec=digits, rounding=ROUND_HALF_UP).plus(exact)
    magnitude = rounded.adjusted() if rounded else 0
    if magnitude > _LARGEST_PLAIN or (places is None and magnitude < _SMALLEST_PLAIN):
        return f"{rounded.scaleb(-magnitude).normalize():f}", magnitude
    decimals = max(digits - 1 - magnitude, 0) if places is None else places
    plain = exact.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP) + 0
    if places is None:
        plain = plain.normalize()
    return f"{plain:,f}" if abs(plain) >= 10_000 else f"{plain:f}", 0


def write_number(value: float, decimal_mark: str, digits: int = 10) -> str:
    """In a form that can be edited and typed again."""
    return f"{value:.{digits}g}".replace(".", decimal_mark)
