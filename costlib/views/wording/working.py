"""A step's arithmetic in numbers, a line at a time, as it would stand on paper."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array, lazy
from costlib.core.checking.paper import Paper, Pass, Step
from costlib.core.checking.ways import Reading
from costlib.core.costs.links import Identity
from costlib.core.courses import NOTATIONS
from costlib.core.expressions.tree import Node, name, substituted
from costlib.core.expressions.writing import plain_text
from costlib.core.families.formulas import Formula
from costlib.core.optimizers import Momentum
from costlib.text import Translator
from costlib.views.wording.equation import for_a_sheet
from costlib.views.wording.names import (
    height_letter,
    parameter_names,
    parameter_order,
    prediction_name,
)

_MOST_TERMS, _MOST_PARAMETERS = 8, 12
_AS_IT_IS = Reading()


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    arithmetic: str
    result: str
    #: The result's own numbers, by which two workings are compared.
    values: Array

    def __str__(self) -> str:
        return " = ".join(dict.fromkeys(filter(None, (self.name, self.arithmetic, self.result))))

    @property
    def unfinished(self) -> str:
        """Without its result, unless that is all there is."""
        return f"{self.name} = {self.arithmetic or self.result}"


@dataclass(frozen=True, eq=False)
class Working:
    paper: Paper
    t: Translator

    @lazy
    def names(self) -> list[str]:
        return parameter_names(self.paper.run.objective, self.t)

    @lazy
    def places(self) -> list[int]:
        """The parameters that move, as the notation lists them."""
        order = parameter_order(self.paper.run.objective)
        return [place for place in order if self.paper.problem.is_free[place]][:_MOST_PARAMETERS]

    @lazy
    def write(self) -> Callable[[float], str]:
        digits = max(self.paper.settings.digits or 0, 4)
        # What is left of a sum that cancels is 0 on paper.
        return lambda value: for_a_sheet(value if abs(value) > 1e-14 else 0.0, self.t, digits)

    def predictions(self, of: Pass) -> list[Line]:
        if not self.paper.uses_data:
            return []
        family, own = self.paper.problem.family, prediction_name(self.paper.settings)
        is_linked = type(of.prediction) is not Identity or of.way.no_sigmoid
        sums = ""
        if family.is_linear and family.outputs == 1:
            sums = self._listed(
                [self._score(of, row) for row in range(min(len(of.rows), _MOST_TERMS + 1))]
            )
        lines = [Line("z" if is_linked else own, sums, self._each(of.scores), of.scores)]
        if is_linked:
            link = (
                "z" if of.way.no_sigmoid else f"{self.t(f'notation.link.{of.prediction.name}')}(z)"
            )
            lines.append(Line(own, link, self._each(of.prediction.value), of.prediction.value))
        return lines

    def cost(self, of: Pass, reading: Reading = _AS_IT_IS) -> Line:
        problem, total = self.paper.problem, reading.cost(of.bare_cost, of.penalty)
        if isinstance(family := problem.family, Formula) and not self.paper.uses_data:
            return self._line(
                height_letter(self.paper.run.objective),
                self._formula(family.written, of.params),
                total,
            )
        cost, divisor = problem.cost, of.divisor
        losses = of.losses[: _MOST_TERMS + 1]
        terms = [self.write(each) for each in losses]
        if cost.quadratic and not cost.is_typed and not of.way.broadcast:
            errors = (of.prediction.value - of.rows.targets)[0, : _MOST_TERMS + 1]
            terms, divisor = [f"{self._factor(e)}²" for e in errors], round(divisor / cost.factor)
        elif problem.is_classifier and cost.logarithmic and not cost.is_typed and of.rows.even:
            chances = np.exp(-losses / problem.per_nat)
            terms = [f"−{self._logarithm}({self.write(each)})" for each in chances]
        arithmetic = self._mean(terms, divisor, reading.cost_factor)
        if problem.penalty:
            arithmetic += f" + {self._penalty(of, reading.penalty_factor)}"
        return self._line("J", arithmetic, total)

    def errors(self, of: Pass) -> list[Line]:
        if not self.paper.uses_data:
            return []
        errors = of.slopes / self._bend
        own = prediction_name(self.paper.settings)
        cost = self.paper.problem.cost
        is_plain = (cost.quadratic or cost.logarithmic) and not cost.is_typed and of.rows.even
        return [Line(f"{own} − y" if is_plain else "∂ℓ/∂z", "", self._each(errors), errors)]

    def slope(self, of: Pass, place: int, result: float | None = None) -> Line:
        """The gradient's sum for one parameter, with the rows in the table's order."""
        problem, family = self.paper.problem, self.paper.problem.family
        label = f"∂{height_letter(self.paper.run.objective)}/∂{self.names[place]}"
        own = float(of.gradient[place])
        if isinstance(family, Formula) and not self.paper.uses_data:
            general = plain_text(family.slopes[place], self.t)
            arithmetic = self._formula(family.slopes[place], of.params)
            factor = of.way.of_losses
            arithmetic = (
                f"{general} = {arithmetic}"
                if factor == 1
                else f"{self.write(factor)}·({arithmetic})"
            )
        else:
            factor = self._bend * problem.per_nat * of.way.of_losses
            terms = self._terms(of, place)
            arithmetic = self._mean(terms, of.divisor, factor) if terms else ""
            if arithmetic and problem.penalty and of.is_weight[place]:
                arithmetic = self._sum([arithmetic, self._pull(of, place)])
        if result is not None and not np.isclose(result, own, 1e-9, 0):
            # It is an earlier gradient, or holds one.
            return self._line(label, "", result)
        return self._line(label, arithmetic, own)

    def slopes(self, step: Step) -> list[Line]:
        return [self.slope(step.sources[at], at, float(step.gradient[at])) for at in self.places]

    def update(self, step: Step) -> list[Line]:
        lines, rule = [], self.paper.settings.rule
        for at in self.places if isinstance(rule, Momentum) else ():
            assert isinstance(rule, Momentum)
            kept = f"{self.write(rule.momentum)}·{self._factor(step.old_memory[0][at])}"
            arithmetic = self._sum([kept, self.write(step.gradient[at])])
            lines.append(self._line(f"v[{self.names[at]}]", arithmetic, step.memory[0][at]))
        for at in self.places:
            before, rate = step.here.params[at], abs(step.rate)
            move = (
                f"{'' if rate == 1 else f'{self.write(rate)}·'}{self._factor(step.direction[at])}"
            )
            arithmetic = f"{self.write(before)} {'−' if step.rate >= 0 else '+'} {move}"
            if not np.isclose(before - step.rate * step.direction[at], step.following[at], 1e-9, 0):
                # L1 has shrunk it, its decimals are lost, or more rows have followed.
                arithmetic += f" → {self.write(step.following[at])}"
            lines.append(self._line(self.names[at], arithmetic, step.following[at]))
        return lines

    def towards_the_next(self, step: Step) -> list[Line]:
        """From the errors at a step to the next one's parameters."""
        return [*self.errors(step.sources[self.places[0]]), *self.slopes(step), *self.update(step)]

    @property
    def _bend(self) -> float:
        """The 2 that a square's derivative brings down, which stands before the sum."""
        cost = self.paper.problem.cost
        return cost.max_curvature or 1.0 if cost.quadratic else 1.0

    @property
    def _logarithm(self) -> str:
        base = self.paper.settings.log_base
        return {np.e: "ln", 2: "log₂", 10: "log₁₀"}.get(base, f"log[{self.write(base)}]")

    def _terms(self, of: Pass, place: int) -> list[str]:
        """Each row's error times what the parameter multiplies. A network has no such sum."""
        family, shown = self.paper.problem.family, slice(_MOST_TERMS + 1)
        if isinstance(family, Formula):
            output, factors = 0, family.with_jacobian(of.params, of.rows.design[:, shown])[1][place]
        elif family.is_linear:
            output, feature = divmod(place, self.paper.problem.linear.width)
            is_bare = of.way.no_feature or not family.is_weight[place]
            factors = None if is_bare else of.rows.design[feature, shown]
        else:
            return []
        errors = list(map(self.write, of.slopes[output, shown] / self._bend))
        if factors is None:
            return errors
        return [f"{error}·{self._factor(x)}" for error, x in zip(errors, factors, strict=True)]

    def _score(self, of: Pass, row: int) -> str:
        family = self.paper.problem.linear
        pairs = zip(of.params[: family.shape.inputs], of.rows.design[:, row], strict=False)
        terms = [f"{self.write(weight)}·{self._factor(x)}" for weight, x in pairs]
        intercept = [self.write(of.params[-1])] if family.shape.has_intercept else []
        return self._sum(
            intercept + terms if NOTATIONS[self.paper.settings.notation] else terms + intercept
        )

    def _penalty(self, of: Pass, factor: float) -> str:
        penalty = self.paper.problem.penalty
        weights = of.params[of.is_weight > 0][: _MOST_TERMS + 1]
        squares = [f"{self._factor(each)}²" for each in weights]
        sizes = [self.write(abs(each)) for each in weights]
        parts = [(penalty.l2, squares), (penalty.l1, sizes)]
        return " + ".join(self._mean(terms, 1, factor * own) for own, terms in parts if own)

    def _pull(self, of: Pass, place: int) -> str:
        penalty = self.paper.problem.penalty
        if penalty.l1:
            return self.write(of.penalty_pull[place])
        return f"{self.write(2 * penalty.l2 * of.way.of_penalty)}·{self._factor(of.params[place])}"

    def _formula(self, tree: Node, params: Array) -> str:
        names = self.paper.problem.family.names
        known = {own: name(self._factor(value)) for own, value in zip(names, params, strict=True)}
        return plain_text(substituted(tree, known), self.t)

    def _mean(self, terms: Sequence[str], divisor: float, factor: float) -> str:
        """A factor that only undoes the division, or doubles it, is written as that."""
        if np.isclose(factor, divisor) and divisor > 2:
            factor, divisor = 1, 1
        elif factor == 0.5 and divisor > 1:
            factor, divisor = 1, 2 * divisor
        total = self._sum(terms)
        total = f"({total})" if len(terms) > 1 and (divisor, factor) != (1, 1) else total
        before = "" if factor == 1 else f"{self.write(factor)}·"
        return before + total + ("" if divisor == 1 else f"/{self.write(divisor)}")

    def _sum(self, terms: Sequence[str]) -> str:
        shown = [*terms[:_MOST_TERMS], "…"] if len(terms) > _MOST_TERMS else terms
        return " + ".join(shown).replace("+ −", "− ")

    def _listed(self, items: Sequence[str]) -> str:
        shown = [*items[:_MOST_TERMS], "…"] if len(items) > _MOST_TERMS else items
        return shown[0] if len(shown) == 1 else f"({self.t.apart.join(shown)})"

    def _each(self, values: Array) -> str:
        """Each row's number, or under softmax its numbers."""
        rows = values.T[: _MOST_TERMS + 1]
        return self._listed([self._listed(list(map(self.write, row))) for row in rows])

    def _factor(self, value: float) -> str:
        text = self.write(value)
        return f"({text})" if text.startswith("−") or "×" in text else text

    def _line(self, label: str, arithmetic: str, value: float) -> Line:
        return Line(label, arithmetic, self.write(value), np.array([value]))
