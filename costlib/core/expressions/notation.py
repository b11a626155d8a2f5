"""Rewrites a formula as people write it on paper, in NumPy, in Excel or in LaTeX, for the parser.

What needs no rewriting stays as it was typed. Where there are two readings, it asks.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import SequenceMatcher

from costlib.core.expressions.latex import bracket_end, without_latex
from costlib.core.expressions.parser import FUNCTIONS, GREEK, FormulaError, checked_text, parse

_SYNONYMS = {
    **{"sen": "sin", "seno": "sin", "senh": "sinh", "tg": "tan", "tgh": "tanh", "raiz": "sqrt"},
    **{"arcsin": "asin", "arcsen": "asin", "asen": "asin", "arccos": "acos"},
    **{"arctan": "atan", "arctg": "atan", "log_10": "log10", "log_2": "log2"},
    **{"sgn": "sign", "sinal": "sign", "fabs": "abs", "absolute": "abs", "expit": "sigmoid"},
    **{"maximum": "max", "minimum": "min", "power": "pow", "if": "where", "se": "where"},
}
_PREDICTION = r"(y_?(pred(icted|ito)?|prev(isto)?|est)|pred(iction)?)"
_TRUTH = r"y_?(true|real|obs|actual)"
_FUNCTION = "|".join(sorted([*FUNCTIONS, *_SYNONYMS], key=len, reverse=True))
#: A name as mathematics has them: one letter, perhaps numbered.
_SYMBOL = rf"(?:{'|'.join(GREEK)}|[A-Za-df-zα-ορ-ωΑ-Ω])(?:_?\d+)?"
_NAME = r"[A-Za-zŷα-ωΑ-Ω][A-Za-z0-9_]*"
# A number comes first, so that the e of 1e-3 is not taken for a name.
_WORD = re.compile(rf"[\d.]+[eE][-+]?\d+|({_NAME})")
_LEFT_SIDE = re.compile(r"\s*(?:([^\W\d]\w*)\s*(?:\([^()=]*\))?\s*)?=(?!=)\s*")
_RAISED_FUNCTION = re.compile(rf"(?i)(?<![^\W\d])({_FUNCTION})(\^\d|\^\(\d\)|\*\*\d|[²³⁴]) *")
_OPEN_EXPONENT = re.compile(
    # The base is e, or a number if the exponent is none.
    r"((?:(?<![^\W\d])e|(?<![\w^])\d+(?![\s^*−–-]*+\d))\s*(?:\^|\*\*)\s*)"
    rf"((?:[-−–]?\s*(?:{_NAME}|[\d.]+)(?![\w.])|[-−–]\s*\([^()]*\))(?:\^\d+|[²³])?+)"
    rf"(?=\s*([*·×⋅/÷](?!\*)|(?=[\w(]))\s*((?:{_NAME}|[\d.]+)(?![\w.]|\s*\())?)"
)
_PLAIN_LETTERS = str.maketrans("₀₁₂₃₄₅₆₇₈₉µϕϵ", "0123456789μφε")


def as_understood(typed: str, variables: str, known: Collection[str] = ()) -> str:
    """The formula as the parser takes it, or else `InputError`.

    `variables` are its one-letter variables. A name in `known` is always read as it stands.
    """
    typed = checked_text(typed)
    text = _without_libraries(without_latex(typed.translate(_PLAIN_LETTERS)))
    if not any(name.endswith("_i") for name in known):
        text = re.sub(rf"(?<=[{variables}ŷ])_i\b", "", text)
    left = _LEFT_SIDE.match(text)
    if left and (left[1] or "").lower() not in {*FUNCTIONS, *variables} - {"y"}:
        text = text[left.end() :]
    try:
        text = _WORD.sub(_Names(variables, known).read, text := _with_powers_last(text))
        _check_exponents(text, variables)
        parse(text := text.strip())
    except FormulaError as error:
        raise error.moved_to(_place_as_typed(error.place, text, typed)) from None
    return text


def with_closed_exponents(formula: str, variables: str) -> str:
    """Brackets an exponent that `as_understood` would ask about, in the way that it binds."""

    def closed(found: re.Match[str]) -> str:
        return f"{found[1]}({found[2]})" if _is_in_doubt(found, variables) else found[0]

    return _OPEN_EXPONENT.sub(closed, formula)


def _without_libraries(text: str) -> str:
    # A library's log is natural, whatever base is chosen here.
    library = r"\b(?:np|numpy|math|Math|torch|tf|sp|sympy)\."
    text = re.sub(library, "", re.sub(rf"{library}log\b", "ln", text))
    return re.sub(r"(?i)\bpi\(\)", "pi", text)


def _with_powers_last(text: str) -> str:
    """Writes sin²(x) as sin(x)²."""
    for found in reversed(list(_RAISED_FUNCTION.finditer(text))):
        start, letter = found.end(), re.compile(r"[a-z](?![\w^(])").match(text, found.end())
        if end := letter.end() if letter else bracket_end(text, start):
            argument = f"({letter[0]})" if letter else text[start:end]
            text = f"{text[: found.start()]}{found[1]}{argument}{found[2]}{text[end:]}"
    return text


@dataclass(frozen=True)
class _Names:
    variables: str
    known: Collection[str]

    def read(self, found: re.Match[str]) -> str:
        word, text = found[1], found.string
        before, after = text[: found.start()], text[found.end() :]
        if re.fullmatch(r"[^\W\d]_?\d+", word or "") and after.startswith("("):
            return f"{word}*"
        if not word or word in self.known:
            return found[0]
        if whole := self._whole(found):
            return whole
        if not (factors := self._factors(word, after)):
            if re.fullmatch("[a-z]{2}", word) and re.match(rf"\^\(?[{self.variables}]", after):
                raise FormulaError("not_a_parameter", found.start(), name=word)
            return word
        if not re.search(r"(\^|\*\*)\s*[-−–]?\s*$", before):
            return " ".join(factors)
        # The kx of e^kx is written as one word, so all of it is the exponent.
        if re.match(r"\s*(\^|\*\*|[(²³])", after):
            raise FormulaError("two_ways", found.end())
        return f"({' '.join(factors)})"

    def _whole(self, found: re.Match[str]) -> str | None:
        """The parser's name for a word that has one meaning as it stands."""
        word, text = found[1], found.string
        lower, after = word.lower(), text[found.end() :]
        if "p" in self.variables and re.fullmatch(f"{_PREDICTION}|{_TRUTH}", lower):
            return "y" if re.fullmatch(_TRUTH, lower) else "p"
        if lower == "pi" and word != "Pi":
            return lower
        function = _SYNONYMS.get(lower, lower)
        has_argument = re.match(rf"\s*\(|\s+[{self.variables}]\b", after)
        if (
            function not in FUNCTIONS
            or not has_argument
            or re.fullmatch("A(sin|sen|cos|tan)", word)
        ):
            return word if word in (*FUNCTIONS, *GREEK, "asinh", "acosh", "atanh") else None
        if word == "LOG":
            raise FormulaError("which_log", found.start())
        if word in ("asin", "asen", "acos") and not re.search(r"(?<![^\W\d])a\b", text):
            if "a" in self.known:
                return f"a {_SYNONYMS.get(word[1:], word[1:])}"
            if not self.known and re.search(r"(?<![^\W\d])(b|[a-zω]x|bcos|bsin|bsen)\b", text):
                raise FormulaError("which_arc", found.start(), name=word[1:])
        return function

    def _factors(self, word: str, after: str) -> list[str]:
        """The factors of a product that is written without signs, such as b2x, 2pix or ae^x.

        At most one of them is a name of the user's, so that Vmax and flux stay whole.
        """
        variable = f"[{self.variables}]"
        own = "|".join([*map(re.escape, sorted(self.known, key=len, reverse=True)), _SYMBOL])
        if after.lstrip().startswith("("):
            last = f"{variable}|{_FUNCTION}"
        elif re.match(r"\s*(\^|\*\*)\s*(?![\d.]+(?![\w.]))", after):
            last = f"{variable}|e"
        else:
            last = variable
        found = re.fullmatch(
            rf"(pi|π)?((?!{variable}(?!_?0))(?:{own}))??({variable}{{0,3}}?)({_FUNCTION})?({last})",
            word,
        )
        if not found or (found[2] and len(found[3]) > (found[5] not in self.variables)):
            return []
        factors = [found[1], found[2], *found[3], found[4], found[5]]
        factors = [
            each if each in self.known else _SYNONYMS.get(each, each) for each in factors if each
        ]
        return factors if len(factors) > 1 else []


def _check_exponents(text: str, variables: str) -> None:
    for found in _OPEN_EXPONENT.finditer(text):
        if _is_in_doubt(found, variables):
            raise FormulaError("open_exponent", found.end())


def _is_in_doubt(found: re.Match[str], variables: str) -> bool:
    """Whether what follows the exponent may be meant as part of it, as in e^-k*x and e^-x/2."""
    exponent, sign, lone_factor = found[2], found[3], found[4]
    if re.search(rf"(?<![^\W\d])({_FUNCTION})$", exponent):
        return False
    if not re.search(rf"(?<![^\W\d])[{variables}](?![A-Za-z\d_])", exponent):
        return True
    return bool(lone_factor) and (sign in ("/", "÷") or exponent[0] in "-−–")


def _place_as_typed(place: int, text: str, typed: str) -> int:
    for _, start, end, typed_start, typed_end in SequenceMatcher(
        None, text, typed, False
    ).get_opcodes():
        if start <= place < end:
            return min(typed_start + place - start, typed_end)
    return len(typed)
