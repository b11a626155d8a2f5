"""Parses a formula, written as a student would write it on paper, into a tree."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args
from lark.lark import PostLex

from costlib.core.errors import InputError
from costlib.core.expressions.tree import Node, name, number, parts
from costlib.core.limits import MAX_FORMULA_DEPTH, MAX_FORMULA_LENGTH, MAX_FORMULA_PARTS
from costlib.text import Message

_OF_ONE_ARGUMENT = "exp ln log sqrt abs sign sin cos tan atan sinh cosh tanh sigmoid"
#: The number of arguments that each function takes.
FUNCTIONS = dict.fromkeys(_OF_ONE_ARGUMENT.split(), 1)
#: These need their brackets, since stored formulas may have constants of the same names.
_BRACKETED = {"log10": 1, "log2": 1, "asin": 1, "acos": 1, "floor": 1, "ceil": 1, "pow": 2}
FUNCTIONS |= {"min": 2, "max": 2, "where": 3} | _BRACKETED
GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "lambda": "λ"}
GREEK |= {"mu": "μ", "sigma": "σ", "tau": "τ", "theta": "θ", "omega": "ω", "phi": "φ", "rho": "ρ"}
_NAME_ALIASES = {"ŷ": "p", "y_hat": "p", "yhat": "p", "π": "pi", "√": "sqrt", "arctan": "atan"}
_ENDS_OPERAND = ("NAME", "NUMBER", "RAISED", "_BANG", "_CLOSE", "_RIGHT_BAR")
_SIGN_ALIASES = {"≤": "<=", "≥": ">=", "≠": "!=", "=": "=="}

_GRAMMAR = r"""
?start: sum
?sum: term | sum _PLUS term -> add | sum MINUS term -> subtract
?term: signed | term _TIMES signed -> multiply | term SLASH signed -> divide
?signed: factors | MINUS signed -> negate | _PLUS signed
?factors: power | factors power -> beside
?power: atom | atom _CARET exponent -> raised | atom RAISED -> superscript | BARE power -> bare
?exponent: power | MINUS exponent -> negate | _PLUS exponent
?atom: NUMBER -> number | NAME -> name | atom _BANG -> factorial
    | OPEN sum _CLOSE -> group | LEFT_BAR sum _RIGHT_BAR -> absolute
    | CALL OPEN argument (_COMMA argument)* _CLOSE -> call
?argument: sum | sum COMPARES sum -> compare

NUMBER: /([0-9]+([.,][0-9]+|\.)?|\.[0-9]+)([eE][-+]?[0-9]+)?|[½¼¾]/
NAME: /[A-Za-zŷα-ωΑ-Ω][A-Za-z0-9_]*|√/
RAISED: /⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+/
COMPARES.2: /[<>=!]=|[<>=≤≥≠]/
_CARET.2: "^" | "**"
_TIMES: /[*·×⋅]/
MINUS: /[-−–]/
SLASH: /[\/÷]/
OPEN: /[(\[]/
_CLOSE: /[)\]]/
_COMMA: /[,;]/
_PLUS: "+"
_BANG: "!"
_RIGHT_BAR: "|"
%declare CALL BARE LEFT_BAR
%ignore /\s+/
"""


class FormulaError(InputError):
    """A mistake in the text, at the character `place`, counted from 0."""

    def __init__(self, kind: str, place: int, /, **values: object) -> None:
        problem = Message(f"formula.error.{kind}", values)
        super().__init__("formula.error.at", position=place + 1, problem=problem)
        self.place, self._kind, self._values = place, kind, values

    def moved_to(self, place: int) -> "FormulaError":
        return FormulaError(self._kind, place, **self._values)


def tidy(text: str) -> str:
    """Normalises a formula's text. An error's `place` is an index into the result."""
    return unicodedata.normalize("NFC", text).strip()


def checked_text(text: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputError("formula.error.empty")
    if len(text) > MAX_FORMULA_LENGTH:
        raise InputError("formula.error.too_long", limit=MAX_FORMULA_LENGTH)
    return tidy(text)


def parse(text: str) -> Node:
    return _parse(checked_text(text))


@lru_cache(maxsize=256)
def _parse(text: str) -> Node:
    try:
        root: Node = _parser().parse(text).node
    except UnexpectedCharacters as error:
        raise FormulaError("character", error.pos_in_stream or 0, found=error.char) from None
    except UnexpectedToken as error:
        raise _unexpected(error.token, text) from None
    if len(parts(root)) > MAX_FORMULA_PARTS:
        raise InputError("formula.error.too_many_parts", limit=MAX_FORMULA_PARTS)
    return root


def _unexpected(token: Token, text: str) -> FormulaError:
    place = len(text) if token.type == "$END" else token.start_pos or 0
    if token.type == "COMPARES":
        return FormulaError("comparison", place)
    kinds, opened = [each.type for each in _parser().lex(text[:place])], ["operator"]
    for kind in kinds:
        if kind in ("OPEN", "LEFT_BAR"):
            opened.append("bracket" if kind == "OPEN" else "bar")
        elif kind in ("_CLOSE", "_RIGHT_BAR"):
            opened.pop()
    wanted = opened[-1] if kinds and kinds[-1] in _ENDS_OPERAND else "operand"
    expected = Message(f"formula.expected.{wanted}")
    if token.type == "$END":
        return FormulaError("ends", place, expected=expected)
    return FormulaError("unexpected", place, found=str(token), expected=expected)


@cache
def _parser() -> Any:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", postlex=_Roles(), transformer=_Builder())


class _Roles(PostLex):
    """Tells a function from a factor, and a bar that opens from one that closes."""

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        tokens, opened, ends_operand = list(stream), [""], False
        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            kind = token.type
            if kind == "NAME":
                kind = _role_of(token, following is not None and following.type == "OPEN")
            elif kind == "_RIGHT_BAR" and not (ends_operand and opened[-1] == "LEFT_BAR"):
                kind = "LEFT_BAR"
            if kind in ("OPEN", "LEFT_BAR"):
                opened.append(kind)
            elif kind in ("_CLOSE", "_RIGHT_BAR") and len(opened) > 1:
                opened.pop()
            if len(opened) > MAX_FORMULA_DEPTH:
                raise InputError("formula.error.too_deep", limit=MAX_FORMULA_DEPTH)
            ends_operand = kind in _ENDS_OPERAND
            yield token.update(kind, _NAME_ALIASES.get(token.value, token.value))


def _role_of(token: Token, is_called: bool) -> str:
    text, place = _NAME_ALIASES.get(token.value, token.value), token.start_pos or 0
    if text in FUNCTIONS and (is_called or text not in _BRACKETED):
        return "CALL" if is_called else "BARE"
    if is_called and len(text) > 1 and text not in (*GREEK, "pi"):
        # A function with a similar name usually has another meaning, so none is suggested.
        raise FormulaError("no_function", place, name=text, known=" ".join(FUNCTIONS))
    return "NAME"


class _Piece(NamedTuple):
    node: Node
    #: Where it begins in the text.
    place: int
    #: How it was written, if that limits what may follow it.
    form: str = ""


def _piece(op: str, place: int | None, *args: _Piece, form: str = "") -> _Piece:
    for arg in args[1:] if op == "where" else args:
        if arg.form == "comparison":
            raise FormulaError("comparison", arg.place)
    node = Node(op, *(arg.node for arg in args))
    if node.depth > MAX_FORMULA_DEPTH:
        raise InputError("formula.error.too_deep", limit=MAX_FORMULA_DEPTH)
    return _Piece(node, place or 0, form)


@v_args(inline=True)
class _Builder(Transformer[Token, _Piece]):
    def number(self, token: Token) -> _Piece:
        text, place = token.value.replace(",", "."), token.start_pos or 0
        value = unicodedata.numeric(text) if len(text) == 1 else float(text)
        if value > 1e100:
            raise FormulaError("too_large", place, found=token.value)
        return _Piece(number(value), place, "number")

    def name(self, token: Token) -> _Piece:
        return _Piece(name(token.value), token.start_pos or 0)

    def add(self, left: _Piece, right: _Piece) -> _Piece:
        return _piece("+", left.place, left, right)

    def subtract(self, left: _Piece, _: Token, right: _Piece) -> _Piece:
        return _piece("-", left.place, left, right)

    def multiply(self, left: _Piece, right: _Piece) -> _Piece:
        return _piece("*", left.place, left, right)

    def divide(self, left: _Piece, slash: Token, right: _Piece) -> _Piece:
        if right.form in ("beside", "ends bare"):
            raise FormulaError("two_ways", slash.start_pos or 0)
        return _piece("/", left.place, left, right)

    def negate(self, sign: Token, inner: _Piece) -> _Piece:
        form = inner.form if inner.form in ("beside", "ends bare") else ""
        return _piece("neg", sign.start_pos, inner, form=form)

    def beside(self, left: _Piece, right: _Piece) -> _Piece:
        """Builds an implicit product. `log 2r` and `e^2r` are refused as ambiguous."""
        if right.form == "number":
            raise FormulaError("number_after", right.place)
        if left.form in ("bare", "ends bare", "exponential"):
            raise FormulaError("two_ways", right.place)
        form = "ends bare" if right.form in ("bare", "exponential") else "beside"
        return _piece("*", left.place, left, right, form=form)

    def raised(self, base: _Piece, exponent: _Piece) -> _Piece:
        of_number = exponent.node.op == "number" or exponent.node.op == "neg"
        open_ended = base.node is name("e") and of_number and exponent.form != "group"
        form = "exponential" if open_ended else "number" if base.form == "number" else ""
        return _piece("^", base.place, base, exponent, form=form)

    def superscript(self, base: _Piece, token: Token) -> _Piece:
        digits = unicodedata.normalize("NFKC", token.value).replace("−", "-")
        exponent = _Piece(number(abs(float(digits[:100]))), 0)
        exponent = _piece("neg", 0, exponent) if "-" in digits else exponent
        form = "number" if base.form == "number" else ""
        return _piece("^", base.place, base, exponent, form=form)

    def bare(self, function: Token, argument: _Piece) -> _Piece:
        return self.call(function, function, argument)._replace(form="bare")

    def factorial(self, inner: _Piece) -> _Piece:
        return _piece("!", inner.place, inner)

    def group(self, bracket: Token, inner: _Piece) -> _Piece:
        return _Piece(inner.node, bracket.start_pos or 0, "group")

    def absolute(self, bar: Token, inner: _Piece) -> _Piece:
        return _piece("abs", bar.start_pos, inner)

    def compare(self, left: _Piece, sign: Token, right: _Piece) -> _Piece:
        op = _SIGN_ALIASES.get(sign.value, sign.value)
        return _piece(op, sign.start_pos, left, right, form="comparison")

    def call(self, function: Token, _: Token, *args: _Piece) -> _Piece:
        op, place = function.value, function.start_pos or 0
        if len(args) != FUNCTIONS[op]:
            raise FormulaError("arguments", place, name=op, count=FUNCTIONS[op], given=len(args))
        if op == "where" and args[0].form != "comparison":
            raise FormulaError("condition", args[0].place)
        return _piece("^" if op == "pow" else op, place, *args)


def place_of(word: str, text: str) -> int:
    found = re.search(rf"(?<![A-Za-z_]){re.escape(word)}(?![A-Za-z0-9_])", tidy(text))
    return found.start() if found else 0
