"""One row through a network, with every number on the way there and back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.backprop import Layer, Trace, trace
from costlib.core.families.network import Network
from costlib.text import Translator
from costlib.views.tracks import Track
from costlib.views.wire import Json
from costlib.views.wording.equation import writer

_MOST_WEIGHTS, _MOST_ROWS, _MOST_TERMS = 60, 50, 6


def backprop_panel(track: Track, step: int, row: int, weight: int, t: Translator) -> Json:
    run, problem, data = track.run, track.objective.problem, track.objective.data
    network = problem.family
    assert isinstance(network, Network)
    step, row = min(step, len(run.costs) - 1), row if row < len(data) else 0
    x, y = problem.rows.design[:-1, row], problem.rows.targets[:, row]
    with np.errstate(all="ignore"):
        traced = trace(network, run.params[step], x, y, problem.cost, problem.per_nat)
    rows = {
        place: t("backprop.row", number=int(data.rows[place]) + 1)
        for place in range(min(len(data), _MOST_ROWS))
    }
    choices = [_choice("row", rows, row, t)]
    chosen = None if network.size <= _MOST_WEIGHTS else weight % network.size
    if chosen is not None:
        choices.append(_choice("weight", dict(enumerate(network.names)), chosen, t))
    sheet = Backprop(network, traced, writer(run.settings, t, 5), t)
    tables = sheet.tables(y, float(run.rates[step]), chosen)
    tables[0]["title"] = t("backprop.at_step", title=tables[0]["title"], step=step)
    if len(data) > 1 or not run.settings.rule.is_plain or problem.penalty or problem.fixed:
        tables[-1]["remark"] = t("backprop.alone")
    if track.objective.standardize:
        tables[0]["remark"] = t("backprop.standardised")
    return {"figure": None, "layers": [], "tables": tables, "choices": choices, "asksForStep": True}


def _choice(value: str, titles: dict[int, str], shown: int, t: Translator) -> Json:
    options = [{"name": str(number), "title": title} for number, title in titles.items()]
    return {
        "value": value,
        "title": t(f"backprop.choose_{value}"),
        "options": options,
        "shown": str(shown),
    }


@dataclass(frozen=True, eq=False)
class Backprop:
    network: Network
    traced: Trace
    write: Callable[[float], str]
    t: Translator

    def tables(
        self, y: Array, rate: float, chosen: int | None = None, moves_biases: bool = True
    ) -> list[Json]:
        """With a `chosen` weight, only the units of its chain are shown."""
        t, write, weights = self.t, self.write, list(self._weights())
        units = [
            (depth, unit)
            for depth, own in enumerate(self.traced.layers)
            for unit in range(len(own.sums))
        ]
        if chosen is not None:
            weights = [weights[chosen]]
            _, own_depth, own_unit, _ = weights[0]
            units = [each for each in units if each[0] > own_depth or each == (own_depth, own_unit)]
        given = [
            t.apart.join(map(write, each))
            for each in (self.traced.layers[0].inputs[:-1][:12], 1.0 * y)
        ]
        forward = {
            "title": t("backprop.forward", x=f"({given[0]})", y=f"({given[1]})"),
            "heads": [t("backprop.unit"), "z", "a"],
            "rows": [[self._unit(*at), *self._cells(*at, "sums", "values")] for at in units],
            "notes": [self._sum_of(*at) for at in units],
        }
        backward = {
            "title": t("backprop.backward", loss=write(self.traced.loss)),
            "heads": [t("backprop.unit"), "∂ℓ/∂a", "∂a/∂z", "∂ℓ/∂z"],
            "rows": [
                [self._unit(*at), *self._cells(*at, "by_value", "own_slope", "by_sum")]
                for at in units[::-1]
            ],
            "notes": [self._slope_of(*at) for at in units[::-1]],
        }
        rows = []
        for name, depth, unit, source in weights:
            layer = self.traced.layers[depth]
            value, slope = layer.weights[unit, source], layer.gradient[unit, source]
            moves = moves_biases or source < len(layer.inputs) - 1
            rows.append([name, write(value), write(slope), write(value - moves * rate * slope)])
        heads = [t("backprop.weight"), t("backprop.value"), t("inspect.g"), t("backprop.new")]
        update = {"title": t("backprop.update", rate=rate), "heads": heads, "rows": rows}
        return [forward, backward, update | {"notes": [self._chain(*each) for each in weights]}]

    def _weights(self) -> Iterator[tuple[str, int, int, int]]:
        names = iter(self.network.names)
        for depth, layer in enumerate(self.traced.layers):
            for unit, source in np.ndindex(layer.weights.shape):
                yield next(names), depth, unit, source

    def _unit(self, depth: int, unit: int) -> str:
        layers = len(self.traced.layers)
        if depth == layers - 1:
            return f"o{unit + 1}"
        return f"h{unit + 1}" if layers == 2 else f"h{depth + 1}[{unit + 1}]"

    def _cells(self, depth: int, unit: int, *fields: str) -> list[str]:
        columns = (getattr(self.traced.layers[depth], name) for name in fields)
        return ["" if values is None else self.write(values[unit]) for values in columns]

    def _products(self, ones: Array, others: Array) -> str:
        terms = [f"{self._factor(a)}·{self._factor(b)}" for a, b in zip(ones, others, strict=True)]
        return " + ".join([*terms[:_MOST_TERMS], "…"] if len(terms) > _MOST_TERMS else terms)

    def _factor(self, value: float) -> str:
        return f"({self.write(value)})" if value < 0 else self.write(value)

    def _sum_of(self, depth: int, unit: int) -> str:
        layer = self.traced.layers[depth]
        products = self._products(layer.weights[unit, :-1], layer.inputs[:-1])
        bias = layer.weights[unit, -1]
        own, result = self._unit(depth, unit), self.write(layer.sums[unit])
        return f"z({own}) = {products} + {self._factor(bias)} = {result}"

    def _factors(self, depth: int, unit: int) -> tuple[str, str]:
        """The loss's slope by a unit's sum as a product, in symbols and in numbers."""
        layer: Layer = self.traced.layers[depth]
        own = self._unit(depth, unit)
        if layer.by_value is None or layer.own_slope is None:
            return f"∂ℓ/∂z({own})", self._factor(layer.by_sum[unit])
        first = self._factor(layer.by_value[unit])
        if depth + 1 < len(self.traced.layers):
            after = self.traced.layers[depth + 1]
            first = f"({self._products(after.by_sum, after.weights[:, unit])})"
        return f"∂ℓ/∂a({own}) × ∂a/∂z({own})", f"{first} × {self._factor(layer.own_slope[unit])}"

    def _slope_of(self, depth: int, unit: int) -> str:
        result = self.write(self.traced.layers[depth].by_sum[unit])
        parts = f"∂ℓ/∂z({self._unit(depth, unit)})", *self._factors(depth, unit), result
        return " = ".join(dict.fromkeys(parts))

    def _chain(self, name: str, depth: int, unit: int, source: int) -> str:
        layer, (symbols, numbers) = self.traced.layers[depth], self._factors(depth, unit)
        seen, result = self._factor(layer.inputs[source]), self.write(layer.gradient[unit, source])
        return f"∂ℓ/∂{name} = {symbols} × ∂z/∂{name} = {numbers} × {seen} = {result}"
