"""Reads what a program printed: a list, a column, an array, or lines that name their numbers."""

import re
from dataclasses import dataclass, field

from costlib.core.checking.marking import size_of
from costlib.core.checking.search import Answer, Quantity, overflowed
from costlib.core.checking.written import Written, is_overflow
from costlib.core.courses import course_named, written_order
from costlib.core.descent.run import Run
from costlib.core.errors import InputError

MOST_CHARACTERS = 200_000
_NUMBER = r"[-+−]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|nan\b|inf\b)"
_TOKEN = re.compile(rf"({_NUMBER})|([^\W\d][\w/∂]*(?:\[\d+\])?)", re.IGNORECASE)
# What libraries print around a number, and a total such as the 100 of "Epoch 3/100".
_WRAPPING = re.compile(
    r"(?:np\.|numpy\.)?float\d+|\b(?:array|tensor)\b|(?:dtype|grad_fn|shape|device)=(?:\([^)]*\)|[^,)\s]*)"
    r"|requires_grad=\w+|(?<=\d) ?(?:/|of|de) ?\d+\b|#"
)
# The (w, b) of "J(w, b)", and a line break inside a printed array.
_ARGUMENTS = re.compile(r"(?<=\w)\([^\W\d][\w, ]*\)")
_BROKEN_ARRAY = re.compile(r"\n(?=\s+[-\d\[][^:=\n]*\])")
# As in "(w,b) found by gradient descent: (199.9, 100.0)".
_RESULT = re.compile(r"(?:(theta|θ)|\bw, ?b\b)[^\d\n]*?([-\d][^\n]*)$", re.IGNORECASE)
_COUNT = re.compile(r"\d{1,9}")
_STEP = re.compile(r"it(er\w*)?|epoch|[ée]poca|step|passo|[iktn]")
_COST = re.compile(r"(\w*_)?(cost|custo|loss|perda|mse|error|erro)(_\w*)?|[jlf]")
_GRADIENT = re.compile(r"(?:d[jlf]_?/?d|grad(?:ient)?e?_?|d(?=[wbθ]|theta))(.*)")
_INTERCEPT = re.compile(r"b|bias|c|intercepto?|(?:theta|θ|beta|β|w|b)_?\[?0\]?")
_WEIGHTS = re.compile(r"w|m|a|slope|inclinação|weights?|pesos?|coef\w*")
_NUMBERED = re.compile(r"(?:theta|θ|beta|β|w|b)_?\[?(\d{1,4})\]?")
_WHOLE = re.compile(r"theta|θ|beta|β|params?|parameters|parâmetros|")


@dataclass
class _Row:
    step: int | None = None
    values: dict[Quantity, dict[int, str]] = field(default_factory=dict)


def read_printout(text: str, run: Run) -> list[Answer]:
    """Steps that are named count as the run's course counts them, and others from 0."""
    if len(text) > MOST_CHARACTERS:
        raise InputError("marked.error.too_long", limit=MOST_CHARACTERS)
    text = _WRAPPING.sub(" ", _ARGUMENTS.sub("", text))
    if re.search(r"\.\.\.|…", text) and not re.search(r"[:=]", text):
        raise InputError("marked.error.elided")
    if "." not in text and not re.search(r"\d,\d+,|\[\s*-?\d+,\d+\]", text):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    rows = _rows(text, run)
    first, answers = course_named(run.settings.course).first_iteration, []
    for place, row in enumerate(rows):
        step = place if row.step is None else row.step - first
        for quantity, texts in row.values.items() if step >= 0 else ():
            size = size_of(run, quantity)
            if any(map(is_overflow, texts.values())):
                answers.append(overflowed(step, quantity, size))
            else:
                written = {at: Written.of(each) for at, each in texts.items()}
                answers.append(Answer(step, quantity, tuple(map(written.get, range(size)))))
    if not answers:
        raise InputError("marked.error.no_numbers")
    return answers


def _rows(text: str, run: Run) -> list[_Row]:
    rows = _named_rows(_under_headings(text), run)
    if not rows and (result := _RESULT.search(text)):
        rows = _named_rows(f"{result[1] or 'params'} {result[2]}", run)
    bare = [line for line in text.splitlines() if line == _without_words(line) and line.strip()]
    if len(rows) < 2 <= len(bare) and not any(row.step is not None for row in rows):
        # Any names were those of settings, such as "m = 3", above the numbers themselves.
        rows = _plain_rows("\n".join(bare) if rows else text, run)
    rows = rows or _plain_rows(text, run)
    if all(row.step is None for row in rows):
        _number(rows, run)
    return rows


def _number(rows: list[_Row], run: Run) -> None:
    """Gives steps to rows that have none, if they are not simply the first ones."""
    last, first = len(run.costs) - 1, course_named(run.settings.course).first_iteration
    if len(rows) == 1 and "params" in rows[0].values:
        rows[0].step = last + first
    costs = [row.values.get("cost", {}).get(0, "nan") for row in rows]
    if len(rows) < 2 or any(map(is_overflow, costs)):
        return

    def fits(stride: int, shift: int) -> bool:
        true = run.costs[shift::stride]
        pairs = zip(map(Written.of, costs), true, strict=False)
        return len(true) >= len(costs) and all(own.fits(each, each) for own, each in pairs)

    for stride in 1, last // len(rows), last // (len(rows) - 1):
        if stride and (fits(stride, 0) or fits(stride, 1)):
            for place, row in enumerate(rows):
                row.step = place * stride + first
            return


def _named_rows(text: str, run: Run) -> list[_Row]:
    """A new row begins where a step is named, or where a quantity is named again."""
    rows = [_Row()]
    for name, numbers in _labelled(text):
        if _STEP.fullmatch(name) and name not in _own_names(run) and _COUNT.fullmatch(numbers[0]):
            rows.append(_Row(int(numbers[0])))
            numbers, name = numbers[1:], "cost" if len(numbers) == 2 else ""
        slope = _GRADIENT.fullmatch(name)
        is_cost = _COST.fullmatch(name) and name not in _own_names(run)
        if is_cost and len(numbers) > 1:
            continue
        quantity: Quantity = "cost" if is_cost else "gradient" if slope else "params"
        places = [0] if is_cost else _places(slope[1] if slope else name, len(numbers), run)
        if (
            not numbers
            or len(places) != len(numbers)
            or not (name or slope or rows[-1].step is not None)
        ):
            continue
        if rows[-1].values.get(quantity, {}).keys() & places:
            rows.append(_Row())
        rows[-1].values.setdefault(quantity, {}).update(zip(places, numbers, strict=True))
    rows = [row for row in rows if row.values]
    # A closing line such as "found: w = …" belongs to no step that can be known.
    return [row for row in rows if row.step is not None] or rows


def _labelled(text: str) -> list[tuple[str, list[str]]]:
    """Each word that has numbers after it on its line, in lower case, and those numbers. A line's
    step comes first."""
    found: list[tuple[str, list[str]]] = []
    for line in _BROKEN_ARRAY.sub(" ", text).splitlines():
        own: list[tuple[str, list[str]]] = [("", [])]
        for number, word in _TOKEN.findall(line):
            if word:
                own.append((word.lower(), []))
            else:
                own[-1][1].append(number)
        own = [each for each in own if each[1]]
        steps = [each for each in own if _STEP.fullmatch(each[0]) and len(each[0]) > 1]
        found += sorted(own, key=lambda each: each not in steps) if len(steps) == 1 else own
    return found


def _under_headings(text: str) -> str:
    """A table with a line of headings becomes lines that name their numbers."""
    head, *lines = text.strip().splitlines() or [""]
    cells = re.split(r"[,;\t|]" if re.search(r"[,;\t|]", head) else r"\s+", head.strip("| "))
    table = [numbers for line in lines if (numbers := re.findall(_NUMBER, line))]
    is_table = table and all(len(row) == len(cells) for row in table)
    if not is_table or len(cells) < 2 or any(number for number, _ in _TOKEN.findall(head)):
        return text
    names = [_heading(cell.lower()) for cell in cells]
    return "\n".join(" ".join(map(" ".join, zip(names, row, strict=True))) for row in table)


def _heading(cell: str) -> str:
    """One word for a heading such as "cost J", "w[area]" or "gradient of b"."""
    words = re.findall(r"\w+", re.sub(r"\[\D[^\]]*\]|\(.*\)", "", cell)) or ["_"]
    is_slope = "∂" in cell or (len(words) > 1 and words[0].startswith("grad"))
    return f"grad{words[-1]}" if is_slope else words[0]


def _own_names(run: Run) -> list[str]:
    family = run.objective.family
    return [] if family.is_linear else [name.lower() for name in family.names]


def _places(name: str, count: int, run: Run) -> list[int]:
    """The positions of the parameters that a name stands for."""
    problem, own = run.objective.problem, _own_names(run)
    if name in own:
        return [own.index(name)]
    if own or _WHOLE.fullmatch(name):
        return _in_order(run, name in ("theta", "θ", "beta", "β")) if count == problem.size else []
    weights = problem.family.is_weight.nonzero()[0].tolist()
    if _INTERCEPT.fullmatch(name):
        return [place for place in range(problem.size) if place not in weights]
    if numbered := _NUMBERED.fullmatch(name):
        return weights[int(numbered[1]) - 1 :][:1]
    if not _WEIGHTS.fullmatch(name):
        return []
    return weights if count == len(weights) else _in_order(run, False)


def _in_order(run: Run, is_theta: bool) -> list[int]:
    family, settings = run.objective.family, run.settings
    return written_order(family, settings.notation if not is_theta else "theta")


def _plain_rows(text: str, run: Run) -> list[_Row]:
    """One number to a row is the cost. More are the parameters, with perhaps the step before them
    and the cost after them."""
    size, groups = run.objective.problem.size, re.findall(r"[\[(]([^\[\]()]*)[\])]", text)
    lines = groups if len(groups) > 1 else [] if groups else text.splitlines()
    table = [numbers for line in lines if (numbers := re.findall(_NUMBER, _without_words(line)))]
    if len(table) < 2:
        table = [[number] for number in re.findall(_NUMBER, _without_words(text))]
    if len({len(row) for row in table}) > 1:
        raise InputError("marked.error.ragged")
    steps = [row[0] for row in table]
    is_counted = len(table[:1] and table[0]) > 1 and all(map(_COUNT.fullmatch, steps))
    is_counted = is_counted and list(map(int, steps)) == sorted({*map(int, steps)})
    rows = []
    for numbers in table:
        row, numbers = _Row(int(numbers[0]) if is_counted else None), numbers[is_counted:]
        if len(numbers) not in (1, size, size + 1):
            raise InputError("marked.error.columns", count=len(numbers), size=size)
        if len(numbers) != size or size == 1:
            row.values["cost"] = {0: numbers[-1]}
        if len(numbers) > 1:
            row.values["params"] = dict(zip(_in_order(run, False), numbers, strict=False))
        rows.append(row)
    return rows


def _without_words(text: str) -> str:
    return _TOKEN.sub(lambda found: found[1] or " ", text)
