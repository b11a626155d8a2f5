"""What the Compare page shows of its runs: their scene, their table and the sweep."""

from collections.abc import Hashable
from dataclasses import replace
from html import escape

import streamlit as st

from costlib.core.descent.run import Run
from costlib.core.descent.stopping import early_stop
from costlib.core.descent.sweep import sweep
from costlib.text import Translator
from costlib.ui.controls.studies import ready_studies
from costlib.ui.session import screen
from costlib.views.panels.sweep import sweep_panel
from costlib.views.registry import Looking
from costlib.views.scenes import comparison_scene, scene
from costlib.views.tracks import Track, make_tracks
from costlib.views.wire import to_json
from costlib.views.wording.outcome import cost_text, rate_text
from costlib.views.wording.quality import quality_in_short
from costlib.views.wording.run_labels import run_labels
from costlib.workspace import Settings
from costlib.workspace.results.results import Results


def compared_tracks(results: Results, around: int = 0) -> list[Track]:
    runs = results.workspace.comparison
    groups: dict[Hashable, list[Settings]] = {}
    for settings in runs:
        groups.setdefault(results.objective_key(settings), []).append(settings)
        # The table needs these, and here their progress can be shown.
        results.findings(settings)
    lands = {key: results.landscape(group) for key, group in groups.items()}
    return make_tracks(
        [results.run(settings) for settings in runs],
        [lands[results.objective_key(settings)] for settings in runs],
        run_labels([results.run(settings).settings for settings in runs], results.t),
        around,
    )


def compared_scene(results: Results, tracks: list[Track], looking: Looking | None = None) -> str:
    panels, studies = screen.current().panels, ready_studies(results, results.workspace.comparison)
    key = ("comparison", panels, looking, tuple(map(bool, studies.values())), *_identity(results))
    memo = results.workspace.source.memo
    return memo.get(
        key, lambda: to_json(comparison_scene(tracks, results.t, panels, studies, looking))
    )


def sweep_scene(results: Results, tracks: list[Track], index: int) -> str:
    """The sweep of one run's settings, with every run that differs from it only in its rate."""
    runs, run = results.workspace.comparison, tracks[index].run
    rateless = [replace(settings, learning_rate=None) for settings in runs]
    kin = [
        track
        for track in sorted(tracks, key=lambda track: track.index != index)
        if rateless[track.index] == rateless[index] and track.run.decay == run.decay
    ]

    def build() -> str:
        swept = sweep(
            run, run.limit.rate if run.limit else 3 * results.run(rateless[index]).learning_rate
        )
        return to_json(scene(results.t, [sweep_panel(swept, kin, results.t)]))

    return results.workspace.source.memo.get(("sweep", index, *_identity(results)), build)


def show_table(results: Results, tracks: list[Track]) -> None:
    t = results.t
    figures = [_figures(track.run, t) for track in tracks]
    heads = {name: escape(t(f"compare.column.{name}")) for name in ("run", "verdict", *figures[0])}
    if not all(track.run.verdict.best.certain for track in tracks):
        heads["gap"] = escape(t("compare.column.gap_found"))
    rows = ""
    for track, settings in zip(tracks, results.workspace.comparison, strict=True):
        findings = results.findings(settings) + results.overfitting(settings)
        verdict = ", ".join(t(f"verdict.{finding.kind}") for finding in findings)
        cells = f"<td>{track.index + 1} · {escape(track.label)}</td><td>{escape(verdict)}</td>"
        # On a narrow screen a row becomes a card, and each figure carries its column's head.
        for name in figures[0]:
            figure = figures[track.index].get(name, "—")
            cells += f'<td data-head="{heads[name]}">{escape(figure)}</td>'
        rows += f"<tr>{cells}</tr>"
    head = "".join(f"<th>{words}</th>" for words in heads.values())
    frame = f'class="cs-results" tabindex="0" role="group" aria-label="{t("page.compare")}"'
    st.html(
        f"<div {frame}><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


def _figures(run: Run, t: Translator) -> dict[str, str]:
    cost, gap = cost_text(run.costs[-1], run, t), t.number(run.verdict.gap, 2)
    gap = "—" if run.verdict.best.is_unbounded else gap
    if stop := early_stop(run):
        cost, gap = t(f"compare.stopped.{stop.reason}", step=stop.step, cost=cost), "—"
    steps = "—" if run.converged_at is None else t.number(run.converged_at)
    figures = {"cost": cost, "gap": gap, "steps": steps, "rate": rate_text(run, t)}
    if run.held_out_costs is not None:
        held = cost_text(run.held_out_costs[-1], run, t)
        figures["held_out"] = "—" if early_stop(run) else held
    if not run.objective.family.uses_data:
        return figures
    return figures | {"quality": quality_in_short(run, t)}


def _identity(results: Results) -> tuple[Hashable, ...]:
    runs = results.workspace.comparison
    return results.t.language, runs, *map(results.run_key, runs)
