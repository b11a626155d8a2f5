"""Reads the LaTeX in which a formula may be pasted. A command that it does not know is left in."""

import re

from costlib.core.expressions.parser import FUNCTIONS, GREEK

_COMMANDS = {"cdot": "*", "times": "*", "div": "/", "lvert": "|", "rvert": "|", "ell": "l"}
_COMMANDS |= {"le": "<=", "leq": "<=", "ge": ">=", "geq": ">=", "varphi": "φ", "varepsilon": "ε"}
_COMMANDS |= GREEK | {word.title(): letter.upper() for word, letter in GREEK.items()}
_COMMANDS |= {name: name for name in (*FUNCTIONS, "pi", "arcsin", "arccos", "arctan", "sen", "tg")}
_FRACTION = re.compile(r"\\[dt]?frac\s*")


def without_latex(text: str) -> str:
    text = re.sub(r"\$|\\(left|right|[bB]igg?[lr]?)(?![A-Za-z])|\\[()\[\]]", "", text)
    text = re.sub(r"\\[,;:! ]", " ", text)
    text = re.sub(r"\\(?:mathrm|mathit|text|operatorname)\{(\w+)\}", r" \1", text)
    text = re.sub(r"\\(?:wide)?hat\s*(\{y\}|y)", "ŷ", text)
    # \sqrt[3]{x} keeps its backslash, or it would be read as √3·x.
    text = re.sub(r"(?:(?<=(\w)))?\\([A-Za-z]++)(?!\[)", _command, text)
    text = re.sub(
        r"_\{(\w+)\}(?=(\w)?)", lambda found: f"_{found[1]}{' ' if found[2] else ''}", text
    )
    text = text.replace("{", "(").replace("}", ")")
    for found in reversed(list(_FRACTION.finditer(text))):
        top, middle = _argument(text, found.end())
        bottom, end = _argument(text, middle)
        if top and bottom:
            text = f"{text[: found.start()]}({top}/{bottom}){text[end:]}"
    return text


def bracket_end(text: str, start: int) -> int | None:
    """The place after the bracket that closes the one at `start`, if both are there."""
    depth = 0
    for place in range(start, len(text) if text[start : start + 1] == "(" else 0):
        depth += {"(": 1, ")": -1}.get(text[place], 0)
        if not depth:
            return place + 1
    return None


def _command(found: re.Match[str]) -> str:
    space = " " if found[1] and found[1] != "_" else ""
    return space + _COMMANDS[found[2]] if found[2] in _COMMANDS else found[0]


def _argument(text: str, start: int) -> tuple[str, int]:
    """A fraction's top or bottom, and where it ends. Without braces it is one character."""
    start += len(text[start:]) - len(text[start:].lstrip())
    end = bracket_end(text, start) or start + 1
    return re.sub(r"^\((\d+|[^\W\d])\)$", r"\1", text[start:end]), end
