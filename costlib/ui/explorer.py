"""The explorer's stage: the scene for the current workspace, and what its edits do."""

from typing import Any

from costlib.core.plane import minimum_is_at_hand
from costlib.ui import state
from costlib.ui.stage import stage
from costlib.views.scenes import Editing, run_scene, waiting_scene
from costlib.views.tracks import make_tracks
from costlib.views.wire import to_json
from costlib.workspace import Workspace
from costlib.workspace.drawing import editable_sketch, with_points
from costlib.workspace.results import Incomplete, Results


def explorer_scene(results: Results) -> str:
    workspace, t, visit = results.workspace, results.t, state.visit()
    settings, source = workspace.settings, workspace.source
    try:
        run = results.run(settings)
    except Incomplete as missing:
        return to_json(waiting_scene(t(missing.message), t, Editing(editable_sketch(results))))

    def build() -> str:
        findings = results.findings(settings) if minimum_is_at_hand(run) else []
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
        (track,) = make_tracks([run], [results.landscape([settings], visit.equal_scale)])
        return to_json(run_scene(track, t, editing))

    view = t.language, settings.axes, visit.equal_scale, visit.inspecting, minimum_is_at_hand(run)
    return source.memo.get(("scene", results.run_key(settings), view), build)


def explorer_stage(scene: str) -> None:
    stage("explorer", scene, _edit, lambda: state.visit().lineages["stage"])


def _edit(values: dict[str, Any]) -> None:
    visit = state.visit()
    visit.inspecting = bool(values.get("inspect", visit.inspecting))
    visit.equal_scale = bool(values.get("equal", visit.equal_scale))
    if "start" in values:
        state.change_settings(start=values["start"]["params"])
    if "points" in values:
        state.change(lambda old: _drawn_on(old, values["points"]), by="stage")


def _drawn_on(workspace: Workspace, points: dict[str, Any]) -> Workspace:
    sketch = editable_sketch(Results(workspace, state.translator()))
    return with_points(workspace, sketch, points) if sketch else workspace
