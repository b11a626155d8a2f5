"""Download buttons. Each file is made only when its button is pressed."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from costlib.export.numpy_script.data import is_large
from costlib.export.numpy_script.script import script_with_data, standalone_script
from costlib.export.page import comparison_page, run_page
from costlib.export.saved import write_file
from costlib.export.sheets import examples_frames, trajectory_frame
from costlib.export.spreadsheet import csv_bytes, csv_file, to_csv, zipped_csv
from costlib.text import Translator
from costlib.ui.compare.results import compared_tracks
from costlib.ui.controls.widgets import segments
from costlib.ui.session import state
from costlib.views.tracks import make_tracks
from costlib.workspace import Settings
from costlib.workspace.results.results import Incomplete, Results

_RUN = "run to export"
# The server holds the whole file, so a larger one is zipped. Cells take about this much as text.
_MOST_CSV_BYTES, _INPUT_BYTES, _RESULT_BYTES = 80_000_000, 7, 20
_TYPES = {
    "html": "text/html",
    "py": "text/x-python",
    "zip": "application/zip",
    "csv": "text/csv",
    "json": "application/json",
}


def file_name(kind: str, extension: str, t: Translator) -> str:
    return f"costscape_{t(f'share.stem.{kind}')}.{extension}"


def workspace_download(results: Results, key: str) -> None:
    t, make = results.t, partial(write_file, results.workspace)
    _download(t("share.file.save"), make, file_name("workspace", "json", t), key)


def run_downloads(results: Results, page: str) -> None:
    t, workspace = results.t, results.workspace
    runs = workspace.comparison if page == "compare" else (workspace.settings,)
    try:
        for settings in runs:
            results.dataset(settings)
    except Incomplete as missing:
        st.caption(f"{t('share.export.nothing')} {t(missing.message)}")
        return
    if not runs:
        st.caption(t("share.export.no_runs"))
        return
    _download_row("page", "html", partial(_animation, results, page), results, runs)
    number = 1
    if len(runs) > 1:
        numbers = range(1, len(runs) + 1)
        number = min(state.visit().own(_RUN, lambda: 1), len(runs))
        segments(t("share.export.run"), "share-run", numbers, number, str, _pick_run)
    _downloads_of_run(results, runs[number - 1], f"_{number}" if len(runs) > 1 else "")


def _pick_run(number: int) -> None:
    state.visit().set_own(_RUN, number)


def _downloads_of_run(results: Results, settings: Settings, suffix: str) -> None:
    t, lines = results.t, results.workspace.source.table.lines
    run = partial(results.run, settings)
    offer = partial(_download_row, results=results, runs=[settings], suffix=suffix)
    data, held = results.dataset(settings), results.held_out(settings)
    rows = len(data) + len(held or ())
    if is_large(rows, data.inputs):
        stem = t("share.stem.script") + suffix
        offer("script", "zip", lambda: script_with_data(run(), t, stem), about="about_zip")
    else:
        offer("script", "py", lambda: standalone_script(run(), t))
    offer("steps", "csv", lambda: csv_bytes(to_csv(trajectory_frame(run(), t), t)))
    if not settings.uses_data:
        return

    def examples() -> Iterator[pd.DataFrame]:
        return examples_frames(run(), t, lines)

    outputs = len(data.classes.labels) if settings.task == "multiclass" else 1
    if rows * (_INPUT_BYTES * data.inputs + _RESULT_BYTES * (outputs + 2)) > _MOST_CSV_BYTES:
        name = file_name("examples", "csv", t)
        offer("examples", "zip", lambda: zipped_csv(examples(), t, name, {}), about="about_zip")
    else:
        offer("examples", "csv", lambda: csv_file(examples(), t))


def _animation(results: Results, page: str) -> str:
    t, source, settings = results.t, results.workspace.source, results.workspace.settings
    credit_key = f"sample.{source.name}.credit"
    credit = t(credit_key) if source.translated and t.has(credit_key) else ""
    if page == "compare":
        return comparison_page(compared_tracks(results), t, source.table.lines, credit)
    results.objective(settings).minimum()
    (track,) = make_tracks([results.run(settings)], [results.landscape([settings])])
    return run_page(track, t, source.table.lines, credit)


def _download_row(
    kind: str,
    extension: str,
    make: Callable[[], str | bytes],
    results: Results,
    runs: Sequence[Settings],
    suffix: str = "",
    about: str = "about",
) -> None:
    def in_turn() -> str | bytes:
        with results.turn(runs):
            return make()

    t = results.t
    name = file_name(kind, extension, t).replace(".", f"{suffix}.")
    with st.container(key=f"share-row-{kind}"):
        _download(t(f"share.export.{kind}.label"), in_turn, name, f"share-{kind}")
        st.caption(t(f"share.export.{kind}.{about}"))


def _download(label: str, make: Callable[[], str | bytes], name: str, key: str) -> None:
    st.download_button(
        label,
        make,
        name,
        _TYPES[name.rpartition(".")[2]],
        key=key,
        on_click="ignore",
        icon=":material/download:",
        width="stretch",
    )
