"""How well the visitor has fitted a line by hand, and how descent then does from there."""

from typing import NamedTuple

from costlib.core.descent.run import Run
from costlib.ui.session import screen, state
from costlib.views.wire import Json
from costlib.workspace.results.results import Results

_KEY = "fit by hand"


class _Tries(NamedTuple):
    objective: int = 0
    latest: tuple[float, ...] | None = None
    lowest: float = float("inf")


def record(results: Results) -> None:
    """Counts the start that is in use as a try."""
    settings = results.workspace.settings
    lowest = min(_tries(results).lowest, float(results.run(settings).costs[0]))
    state.visit().set_own(_KEY, _Tries(_identity(results), settings.start, lowest))


def frame(results: Results, run: Run) -> Json:
    """The run waits at the visitor's line until they press Play."""
    tries = _tries(results)
    if tries.latest is None or tries.latest != results.workspace.settings.start:
        return {}
    key = "by_hand.so_far" if screen.current().hides_answer else "by_hand.against_descent"
    values = {"lowest": tries.lowest, "end": float(run.costs[-1]), "count": len(run.costs) - 1}
    return {"paused": True, "byHand": results.t(key, **values)}


def _tries(results: Results) -> _Tries:
    tries = state.visit().own(_KEY, _Tries)
    return tries if tries.objective == _identity(results) else _Tries()


def _identity(results: Results) -> int:
    return hash((results.workspace.source, results.objective_key(results.workspace.settings)))
