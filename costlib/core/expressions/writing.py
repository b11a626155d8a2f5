"""Writes a tree as LaTeX, as NumPy code, as plain text, or as JSON for the browser's preview."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from costlib.core.expressions.parser import GREEK
from costlib.core.expressions.tree import COMPARISONS, Node, fold
from costlib.text import Translator

# Precedence levels, from the loosest to the tightest.
_CHOICE, _COMPARISON, _SUM, _SIGN, _PRODUCT, _CALL, _POWER, _ATOM = range(8)
_LATEX_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
_LATEX_NAMES = {"pi": r"\pi"} | {
    spelling: rf"\{word}" for word, letter in GREEK.items() for spelling in (word, letter)
}
_NUMPY_NAMES = {"ln": "log", "min": "minimum", "max": "maximum"}
_NUMPY_NAMES |= {"asin": "arcsin", "acos": "arccos", "atan": "arctan"}
#: Functions that NumPy lacks. A script defines those that it uses.
NOT_IN_NUMPY = ("sigmoid", "softplus", "ln_cosh", "ln_factorial", "!")


class _Text(NamedTuple):
    text: str
    binding: int

    def within(self, binding: int, brackets: str = "({})") -> str:
        return self.text if self.binding >= binding else brackets.replace("{}", self.text)


def latex(root: Node, t: Translator, symbols: Mapping[str, str], as_factor: bool = False) -> str:
    """Writes the tree as LaTeX. `symbols` overrides the LaTeX of some names, and of `log`."""

    def visit(part: Node, args: list[_Text]) -> _Text:
        if part.op == "number":
            text = t.latex(float(part.value), 10)
            return _Text(text, _SIGN if "-" in text or "times" in text else _ATOM)
        if part.op == "name":
            return _Text(symbols.get(str(part.value)) or latex_name(str(part.value)), _ATOM)
        return _latex_operation(part.op, args, t, symbols.get("log", r"\log"))

    return _bracketed(fold(root, visit), _PRODUCT if as_factor else _CHOICE)


def latex_name(text: str) -> str:
    """Writes a name as LaTeX. Only `_` needs escaping: the rest are letters and digits."""
    if text in _LATEX_NAMES or len(text) == 1:
        return _LATEX_NAMES.get(text, text)
    numbered = re.fullmatch(r"(.)_?(\d+)", text)
    if numbered:
        return f"{latex_name(numbered[1])}_{{{numbered[2]}}}"
    return r"\mathit{" + text.replace("_", r"\_") + "}"


def _bracketed(part: _Text, binding: int) -> str:
    return part.within(binding, r"\left({}\right)" if r"\frac" in part.text else "({})")


def _latex_operation(op: str, args: list[_Text], t: Translator, log: str) -> _Text:
    a, b = args[0], args[-1]
    if op in ("+", "-"):
        right = _bracketed(b, _PRODUCT if op == "-" or b.binding == _SIGN else _SUM)
        return _Text(f"{_bracketed(a, _SUM)} {op} {right}", _SUM)
    if op == "*":
        left, right = _bracketed(a, _SIGN), _bracketed(b, _PRODUCT)
        dot = r" \cdot " if re.match(r"\d|\\frac", right) or a.binding == _CALL else r"\,"
        return _Text(
            left + dot + right, min(a.binding, _PRODUCT) if a.binding == _SIGN else _PRODUCT
        )
    if op in COMPARISONS:
        return _Text(f"{a.text} {_LATEX_SIGNS.get(op, op)} {b.text}", _COMPARISON)
    if op == "where":
        words = (rf"\text{{ {t(f'formula.{word}')} }}" for word in ("if", "else"))
        then = _bracketed(args[1], _SUM)
        return _Text(rf"{then}{next(words)}{a.text},{next(words)}{b.text}", _CHOICE)
    shapes = {
        "neg": _Text(f"-{_bracketed(a, _PRODUCT)}", _SIGN),
        "/": _Text(rf"\frac{{{a.text}}}{{{b.text}}}", _POWER),
        "^": _Text(f"{_bracketed(a, _ATOM)}^{{{b.text}}}", _POWER),
        "!": _Text(f"{_bracketed(a, _ATOM)}!", _POWER),
        "abs": _Text(rf"{{\lvert {a.text}\rvert}}", _ATOM),
        "sqrt": _Text(rf"\sqrt{{{a.text}}}", _POWER),
    }
    logs = {"log": log, "log10": r"\log_{10}", "log2": r"\log_2"}
    function = logs.get(op, rf"\operatorname{{{op}}}")
    inside = _Text(r",\ ".join(arg.text for arg in args), a.binding if len(args) == 1 else _CHOICE)
    plain = op in ("log", "ln") and inside.binding == _ATOM
    called = f"{function} {a.text}" if plain else function + _bracketed(inside, _ATOM + 1)
    return shapes.get(op) or _Text(called, _CALL)


def numpy_code(root: Node, rename: Callable[[str], str] = str) -> str:
    """Writes the tree as NumPy code. `rename` keeps the user's own names out of that code."""

    def function(op: str) -> str:
        own = "factorial" if op == "!" else op
        return own if op in NOT_IN_NUMPY else f"np.{_NUMPY_NAMES.get(op, op)}"

    style = _Style(lambda value: repr(value).removesuffix(".0"), rename, function, {"^": " ** "})
    return _infix(root, style)


def plain_text(root: Node, t: Translator) -> str:
    signs = {"^": "^", "*": "·", "/": "/", "-": " − ", "neg": "−", ",": "; "}
    return _infix(root, _Style(lambda value: t.number(value, 12), str, str, signs))


class _Style(NamedTuple):
    number: Callable[[float], str]
    name: Callable[[str], str]
    function: Callable[[str], str]
    #: How operators are spelt. Any other is written as itself between spaces.
    signs: Mapping[str, str]


def _infix(root: Node, style: _Style) -> str:
    def visit(part: Node, args: list[_Text]) -> _Text:
        op, sign = part.op, style.signs.get(part.op, f" {part.op} ")
        if op == "number":
            return _Text(style.number(float(part.value)), _SIGN if float(part.value) < 0 else _ATOM)
        if op == "name":
            return _Text(style.name(str(part.value)), _ATOM)
        if op == "neg":
            return _Text(style.signs.get(op, "-") + args[0].within(_PRODUCT), _SIGN)
        if op == "^":
            return _Text(args[0].within(_ATOM) + sign + args[1].within(_POWER), _POWER)
        if op in ("+", "-", "*", "/", *COMPARISONS):
            binding = _COMPARISON if op in COMPARISONS else _SUM if op in "+-" else _PRODUCT
            left = args[0].within(_SIGN if binding == _PRODUCT else binding)
            right = args[1].within(max(binding + 1, _PRODUCT) if binding > _COMPARISON else _SUM)
            return _Text(
                left + sign + right, min(binding, _SIGN) if args[0].binding == _SIGN else binding
            )
        inside = style.signs.get(",", ", ").join(arg.text for arg in args)
        return _Text(f"{style.function(op)}({inside})", _ATOM)

    return fold(root, visit).text


def as_json(root: Node) -> object:
    """Writes each node as a number, a name, or a list of its operation and arguments."""
    return fold(root, lambda part, args: [part.op, *args] if args else part.value)
