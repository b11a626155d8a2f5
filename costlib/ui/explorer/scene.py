"""The explorer's stage: the scene for the current workspace, and what its edits do."""

from typing import Any

from costlib.core.costs.registry import COSTS
from costlib.core.descent.run import Run
from costlib.core.minimum.minimum import is_slow_to_find
from costlib.ui.controls.showing import main_stage
from costlib.ui.controls.widgets import typed_number
from costlib.ui.session import screen, state
from costlib.views.rate import rate_json, surprises
from costlib.views.registry import Editing
from costlib.views.scenes import run_scene, waiting_scene
from costlib.views.tracks import make_tracks
from costlib.views.wire import Json, to_json
from costlib.views.wording.outcome import in_table_lines
from costlib.workspace import Workspace
from costlib.workspace.drawing import editable_sketch, with_points
from costlib.workspace.results import Incomplete, Results


def explorer_scene(results: Results) -> str:
    workspace, t, visit = results.workspace, results.t, state.visit()
    settings, source, panels = workspace.settings, workspace.source, screen.current().panels
    try:
        run = results.run(settings)
    except Incomplete as missing:
        editing = Editing(editable_sketch(results))
        return to_json(waiting_scene(t(missing.message), t, editing, panels))

    with_minimum = not plays_ahead(results)

    def build() -> str:
        findings = results.findings(settings) if with_minimum else []
        editing = Editing(
            sketch=editable_sketch(results),
            # A stray click must not alter someone's own file.
            armed=source.kind != "upload",
            equal_scale=visit.equal_scale,
            inspected_lines=source.table.lines[run.objective.data.rows]
            if visit.inspecting
            else None,
            flagged=[row for finding in findings for row in finding.rows],
        )
        (track,) = make_tracks(
            [run], [results.landscape([settings], visit.equal_scale, with_minimum)]
        )
        scene = run_scene(track, t, editing, panels)
        return to_json(scene | {"remarks": [*surprises(run, t), *scene["remarks"]]})

    view = t.language, settings.axes, visit.equal_scale, visit.inspecting, with_minimum, panels
    return source.memo.get(("scene", results.run_key(settings), view), build)


def plays_ahead(results: Results) -> bool:
    """Whether the descent is shown without its minimum, which is slow and has yet to be found."""
    objective = results.objective(results.workspace.settings)
    return is_slow_to_find(objective.problem) and _subject(results) not in _solved()


def find_slow_minimum(results: Results) -> None:
    results.objective(results.workspace.settings).minimum()
    _solved().add(_subject(results))


def _solved() -> set[int]:
    return state.visit().own("minima found", set[int])


def _subject(results: Results) -> int:
    return hash((results.workspace.source, results.objective_key(results.workspace.settings)))


def explorer_stage(results: Results, scene: str, run: Run | None) -> None:
    frame: Json = {"rate": run and rate_json(run, results.t)}
    if screen.current().mode:
        frame |= _without_the_page(results, run)
    main_stage("explorer", scene, frame, _edit, lambda: state.visit().lineages["stage"])


def _without_the_page(results: Results, run: Run | None) -> Json:
    """The stage then has the choice of cost, and says the verdict."""
    t, workspace = results.t, results.workspace
    settings = workspace.settings
    regression = settings.task == "regression"
    names = [name for name, cost in COSTS.items() if (cost.task == "regression") == regression]
    costs = [{"name": name, "title": t(f"cost.{name}.name")} for name in names]
    frame: Json = {"costs": costs, "values": {"cost": settings.cost}}
    if run and not plays_ahead(results):
        finding = results.findings(settings)[0]
        frame["verdict"] = t(in_table_lines(finding, run, workspace.source.table.lines))
    return frame


def _edit(values: dict[str, Any]) -> None:
    visit = state.visit()
    visit.inspecting = bool(values.get("inspect", visit.inspecting))
    visit.equal_scale = bool(values.get("equal", visit.equal_scale))
    if "rate" in values:
        rate = values["rate"]
        typed = isinstance(rate, str)
        state.change_settings(
            learning_rate=typed_number(rate, state.translator()) if typed else rate
        )
    if "cost" in values:
        state.change_settings(cost=values["cost"])
    if "start" in values:
        state.change_settings(start=values["start"]["params"])
    if "points" in values:
        state.change(lambda old: _drawn_on(old, values["points"]), by="stage")


def _drawn_on(workspace: Workspace, points: dict[str, Any]) -> Workspace:
    sketch = editable_sketch(Results(workspace, state.translator()))
    return with_points(workspace, sketch, points) if sketch else workspace
