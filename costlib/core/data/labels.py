"""Decides when two labels are the same class, and which of two classes is the positive one."""

import unicodedata
from collections.abc import Sequence

_AFFIRMATIVE = {"yes", "y", "sim", "s", "si", "sí", "true", "t", "verdadeiro", "v", "1"}
_AFFIRMATIVE |= {"positive", "positivo", "pos", "pass", "passed", "aprovado", "aprovada"}
_NEGATIVE = {"no", "n", "não", "nao", "false", "f", "falso", "0"}
_NEGATIVE |= {"negative", "negativo", "neg", "fail", "failed", "reprovado", "reprovada"}
_NEGATIONS = ("no ", "not ", "non-", "não ", "nao ", "não-", "sem ")


def fold_label(label: str) -> str:
    """A key that is the same for labels that differ only in case, spaces or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def label_order(label: str) -> tuple[str, str]:
    """A key for dictionary order: `água` comes before `bola`, and case does not count."""
    return unicodedata.normalize("NFKD", fold_label(label)), label


def positive_index(pair: Sequence[str]) -> int:
    """The index of the positive label: the second, unless the words themselves say otherwise."""
    first, second = (fold_label(label) for label in pair)
    negates_first = any(second == negation + first for negation in _NEGATIONS)
    # A lone letter says "yes" only beside its opposite: S and T may be two treatments.
    affirms = first in _AFFIRMATIVE and (second in _NEGATIVE or (len(first) > 1))
    return 0 if negates_first or (affirms and second not in _AFFIRMATIVE) else 1
