"""The apostrophe that keeps a spreadsheet from running a cell as a formula: put on, taken off."""

import pyarrow.compute as pc

from costlib.tables.arrays import Strings

# Apostrophes of the cell's own count too, so that taking one off always gives the cell back.
_FORMULA = r"'*[\pZ\pC]*[-=+@＝＋－＠]"
# With no space after it, R$5 would be a reference to a cell.
_HARMLESS = r"^[-+](?:(?:R\$ )?[\d.,]*\d(?:[eE][-+]?\d+)?%?)?$"


def guarded(cells: Strings) -> Strings:
    """A signed number or a lone sign needs no apostrophe."""
    risky = pc.match_substring_regex(cells, f"^{_FORMULA}")
    if not risky.true_count:
        return cells
    risky = pc.and_not(risky, pc.match_substring_regex(cells, _HARMLESS))
    return pc.if_else(risky, pc.binary_join_element_wise("'", cells, ""), cells)


def unguarded(cells: Strings) -> Strings:
    if not pc.starts_with(cells, "'").true_count:
        return cells
    return pc.utf8_ltrim_whitespace(pc.replace_substring_regex(cells, f"^'({_FORMULA})", r"\1"))
