"""Lengths of time that are written as a clock's time is, such as 1:05:30."""

import numpy as np
import pyarrow.compute as pc

from costlib.tables.arrays import Floats, Strings, matches
from costlib.tables.cells.words import NUMBER_GAP
from costlib.tables.vocabulary import DURATIONS, words_of

_CLOCK = r"(?:(?P<d>\d+) days?,? )?(?:(?P<h>\d+):)?(?P<m>\d+):(?P<s>[0-5]\d(?:[.,]\d+)?)"
_SECONDS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}


def read_durations(name: str, cells: Strings, columns: int) -> Floats | None:
    """The cells in seconds, or None if they are not durations. `5:30` is minutes and seconds.

    They may be times of day, so the name must say otherwise, or some must reach past a day's end.
    """
    if not matches(cells[:50], f"{_CLOCK}|{NUMBER_GAP}").all():
        return None
    if not matches(cells, f"{_CLOCK}|{NUMBER_GAP}").all():
        return None
    found, seconds = pc.extract_regex(cells, f"^{_CLOCK}$"), np.zeros(len(cells))
    for part, length in _SECONDS.items():
        digits = pc.replace_substring(pc.struct_field(found, part), ",", ".")
        numbers = pc.binary_join_element_wise("0", digits, "").cast("float64")
        seconds += length * numbers.to_numpy(zero_copy_only=False)
    has_hours, words = matches(cells, r".*:.*:.*").any(), set(words_of(name))
    is_past_midnight = np.nanmax(seconds) > (86_400 if has_hours else 24 * 60)
    # Beside several other columns, a plain `time` is as often that of day.
    is_named = words & (DURATIONS if columns <= 2 else DURATIONS - {"time"})
    return seconds if is_past_midnight or is_named else None
