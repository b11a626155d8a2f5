"""The explorer's stage: the scene for the current workspace, and what its edits do."""

from typing import Any

from costlib.core.descent.run import Run
from costlib.core.minimum.minimum import is_slow_to_find
from costlib.ui.controls.showing import edit_run, main_stage, run_frame
from costlib.ui.controls.studies import ready_studies
from costlib.ui.controls.waiting import showing_progress
from costlib.ui.explorer import by_hand
from costlib.ui.session import screen, state
from costlib.views.panels.arithmetic.inspector import frames_to_work_out, inspector
from costlib.views.rate import surprises
from costlib.views.registry import Editing
from costlib.views.scenes import run_scene, waiting_scene
from costlib.views.tracks import Track, make_tracks
from costlib.views.wire import Json, to_json
from costlib.views.wording.outcome import in_table_lines
from costlib.workspace import Workspace
from costlib.workspace.editing.drawing import editable_sketch, with_points
from costlib.workspace.results.results import Incomplete, Results

# In multiplications for each point of a landscape. The whole then takes under a tenth of a second.
_QUICK_WORK = 50_000


def explorer_scene(results: Results) -> str:
    workspace, t, visit = results.workspace, results.t, state.visit()
    settings, source, panels = workspace.settings, workspace.source, screen.current().panels
    try:
        run = results.run(settings)
    except Incomplete as missing:
        editing = Editing(editable_sketch(results))
        return to_json(waiting_scene(t(missing.message), t, editing, panels))

    with_minimum, studies = not plays_ahead(results), ready_studies(results, [settings])

    def build() -> str:
        findings = results.findings(settings) if with_minimum else []
        editing = Editing(
            sketch=editable_sketch(results) if settings.uses_data else None,
            # A stray click must not alter someone's own file.
            armed=source.kind != "upload",
            equal_scale=visit.equal_scale,
            flagged=[row for finding in findings for row in finding.rows],
        )
        scene = run_scene(explorer_track(results), t, editing, panels, studies, visit.looking)
        return to_json(scene | {"remarks": [*surprises(run, t), *scene["remarks"]]})

    view = t.language, settings.axes, visit.equal_scale, with_minimum, panels, visit.looking
    ready = tuple(map(bool, studies.values()))
    return source.memo.get(("scene", results.run_key(settings), view, ready), build)


def explorer_track(results: Results) -> Track:
    settings = results.workspace.settings
    land = results.landscape([settings], state.visit().equal_scale, not plays_ahead(results))
    return make_tracks([results.run(settings)], [land], around=state.visit().looking.around)[0]


def plays_ahead(results: Results) -> bool:
    """Whether the descent is shown without its minimum, which is slow and has yet to be found."""
    objective = results.objective(results.workspace.settings)
    return is_slow_to_find(objective.problem) and _subject(results) not in _solved()


def find_slow_minimum(results: Results) -> None:
    settings = results.workspace.settings
    # A turn begins by handing back what the descent and the landscape have freed.
    with results.turn([settings]):
        results.objective(settings).minimum()
    _solved().add(_subject(results))


def _solved() -> set[int]:
    return state.visit().own("minima found", set[int])


def _subject(results: Results) -> int:
    """A large network's landscape is slow too, and each of its runs has its own."""
    settings = results.workspace.settings.unreported()
    is_quick = settings.family.is_linear or results.objective(settings).problem.work < _QUICK_WORK
    key = results.objective_key if is_quick else results.run_key
    return hash((results.workspace.source, key(settings)))


def explorer_stage(results: Results, scene: str, run: Run | None) -> None:
    track = explorer_track(results) if run else None
    frame = run_frame(results, results.workspace.settings, track)
    if run and screen.current().mode and not plays_ahead(results):
        frame["verdict"] = _in_one_sentence(results, run)
    if run:
        frame |= by_hand.frame(results, run)
    step = state.visit().inspected_step
    frame["values"]["canUndo"] = bool(state.visit().history.past)
    with showing_progress(results.t):
        if run and step is not None and screen.current().mode != "embed":
            frame["inspector"], frame["values"]["inspect"] = _sheet(results, step), True
    main_stage("explorer", scene, frame, _edit, lambda: state.visit().lineages["stage"])


def _sheet(results: Results, step: int) -> Json:
    """Apart from the scene, which on large data is slow to write again for each step."""
    track, source = explorer_track(results), results.workspace.source
    frames = frames_to_work_out(track, step)

    def build() -> Json:
        return inspector(track, source.table.lines[track.objective.data.rows], results.t, frames)

    run = results.run_key(results.workspace.settings)
    return source.memo.get(("sheet", run, results.t.language, frames, track.steps.tobytes()), build)


def _in_one_sentence(results: Results, run: Run) -> str:
    """A run is bound to be slow where there is no minimum, and that is the thing to say."""
    workspace = results.workspace
    verdict, *causes = results.findings(workspace.settings)
    # One sentence is all there is room for, and these say more than the verdict does.
    telling = "separable" if verdict.kind == "slow" else "explains_little"
    verdict = next((cause for cause in causes if cause.kind == telling), verdict)
    verdict = next(iter(results.overfitting(workspace.settings)), verdict)
    return results.t(in_table_lines(verdict, run, workspace.source.table.lines))


def _edit(values: dict[str, Any]) -> None:
    visit = state.visit()
    if "inspect" in values:
        asked = values["inspect"]
        visit.inspected_step = (
            int(asked["step"]) if isinstance(asked, dict) else 0 if asked else None
        )
    visit.equal_scale = bool(values.get("equal", visit.equal_scale))
    edit_run(values, state.change_settings)
    if "start" in values:
        is_set = state.change_settings(start=values["start"]["params"])
        if is_set and values["start"].get("byHand"):
            by_hand.record(state.results())
    if "undo" in values:
        state.undo()
    if "points" in values:
        state.change(lambda old: _drawn_on(old, values["points"]), by="stage")


def _drawn_on(workspace: Workspace, points: dict[str, Any]) -> Workspace:
    sketch = editable_sketch(Results(workspace, state.translator()))
    return with_points(workspace, sketch, points) if sketch else workspace
