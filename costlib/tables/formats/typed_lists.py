"""Reads data as a problem sheet or a program gives it: `x = [1, 2, 3]`, or `(1, 2), (2, 4)`."""

import re
from decimal import Decimal

import numpy as np

from costlib.core.errors import InputError
from costlib.tables.arrays import strings
from costlib.tables.cells.numerals import find_numerals
from costlib.tables.formats.file import Split
from costlib.tables.formats.records.columns import Cells, check_records, split_of

_LONGEST_TEXT = 200_000
_CODE = re.compile(r"^\s*(import|from) .*|#.*|,? *dtype *=[\w.]+|\.(reshape\([-\d, ]*\)|T\b)", re.M)
_WRAPPER = re.compile(r"\b(?:(?:np|numpy|torch)\.)?(?:array|asarray|tensor|c)(?=\()")
_NAME = re.compile(r"([^\W\d]\w*(?: [^\W\d]\w*){0,4}(?: ?\([^()\d]{1,12}\))?) *(?:=|<-|:=?)")
_VALUES = re.compile(r"[-+−\d\s.,;eE()\[\]{}]+")
_INNERMOST = re.compile(r"[(\[]([^()\[\]]+)[)\]]")
# Not a date, nor a number with a decimal mark.
_FRACTION = re.compile(r"(?<![\w/.])(?<!\d,)(\d{1,9}) ?/ ?([1-9]\d{0,2})(?![\w/]|[.,]\d)")
_CONJUNCTION = re.compile(r"(?<=[\s,)\]])(and|e)(?=\s)")


def read_typed(text: bytes) -> Split | None:
    """None for text that is neither lists nor pairs."""
    if len(text) > _LONGEST_TEXT:
        return None
    bare = _CONJUNCTION.sub(" ", _WRAPPER.sub("", _CODE.sub("", text.decode())))
    before, *pieces = _NAME.split(_FRACTION.sub(_divided, bare))
    lists = dict(zip(pieces[::2], pieces[1::2], strict=True)) or {"": before}
    worded = [each.strip() for each in lists.values() if not _VALUES.fullmatch(each)]
    if before.strip() if pieces else worded or not _are_pairs(before):
        return None
    # Labels and gaps may be listed too, but a line of prose above a table is no list.
    if any("\n" in each or each.count(",") + each.count(";") < 2 for each in worded):
        return None
    # `1,5, 2,5` has decimal commas, and `1,2, 3` is only typed unevenly.
    readings = [_columns(lists, may_be_decimal) for may_be_decimal in (True, False)]
    readings = [
        each for each in readings if _count_numeric(each) >= max(len(each) - len(worded), 1)
    ]
    even = (each for each in readings if len({len(cells) for _, cells in each}) == 1)
    if not (columns := next(even, readings[0] if readings and not worded else None)):
        return None
    lengths = [len(cells) for _, cells in columns]
    if len(set(lengths)) > 1:
        raise InputError("table.error.uneven_lists", names=[n for n, _ in columns], counts=lengths)
    check_records(lengths[0], len(columns))
    cells = [Cells(name, strings(values)) for name, values in columns]
    return split_of(cells, np.arange(1, lengths[0] + 1))


def _divided(fraction: re.Match[str]) -> str:
    """With an exponent in place of a decimal mark, which suits the other numbers' either way."""
    _, digits, exponent = Decimal(repr(int(fraction[1]) / int(fraction[2]))).as_tuple()
    return f"{''.join(map(str, digits))}e{exponent}"


def _count_numeric(columns: list[tuple[str, list[str]]]) -> int:
    return sum(bool(find_numerals(strings(cells)).valid.all()) for _, cells in columns)


def _are_pairs(text: str) -> bool:
    """An accountant's (1.200,50) is in brackets too, but holds one number."""
    groups, between = _INNERMOST.findall(text), _INNERMOST.sub("", text)
    is_only_groups = len(groups) > 1 and not re.search(r"\d", between)
    are_amounts = all(re.fullmatch(r"[\d.]+(,\d\d)?", each) for each in groups)
    return is_only_groups and ("," in between or not are_amounts)


def _columns(lists: dict[str, str], may_be_decimal: bool) -> list[tuple[str, list[str]]]:
    """Several groups in brackets are rows. A number alone, such as a rate, is no list."""
    found = []
    for name, text in lists.items():
        groups = _INNERMOST.findall(text)
        if len(groups) < 2:
            found.append((name, _values(text, may_be_decimal)))
            continue
        rows = [_values(group, may_be_decimal and "[" not in text) for group in groups]
        width = max(map(len, rows))
        names = [f"{name}{place + 1}" if width > 1 else name for place in range(width)]
        if len(lists) == 1:
            names = ["x", "y"] if width == 2 else [*(f"x{at}" for at in range(1, width)), "y"]
        found += [(own, [row[at] for row in rows if at < len(row)]) for at, own in enumerate(names)]
    return _one_example(found) or [(name, cells) for name, cells in found if len(cells) > 1]


def _one_example(lists: list[tuple[str, list[str]]]) -> list[tuple[str, list[str]]]:
    """With a single y, as in `x = (1, 2), y = 5`, each x is a feature of one row."""
    targets = [(name, cells) for name, cells in lists if name.lower() == "y" and len(cells) == 1]
    features = [
        (f"{name}{place}" if len(cells) > 1 else name, [cell])
        for name, cells in lists
        if re.fullmatch(r"[xX]_?\d*", name)
        for place, cell in enumerate(cells, 1)
    ]
    return features + targets if features and targets else []


def _values(text: str, may_be_decimal: bool) -> list[str]:
    text = re.sub(r"[()\[\]{}]", " ", text).strip(" \t\n,;").removesuffix(".")
    is_spaced = may_be_decimal and re.search(r"\s", text)
    marks = r"\s*;\s*|\s+" if ";" in text else r"\s*,\s+|\s+,?" if is_spaced else r"[\s,]+"
    return [value.strip("'\"") for value in re.split(marks, text)]
