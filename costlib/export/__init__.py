"""A run or some exercises, taken away. `language` is "en" or "pt-BR"."""

from costlib.core.descent.run import Run, checked_run
from costlib.export.language import translator_for
from costlib.export.moodle_xml import moodle
from costlib.export.numpy_script.script import standalone_script
from costlib.export.page import run_page
from costlib.export.sheets import examples_frames, trajectory_frame
from costlib.export.spreadsheet import csv_file, to_csv
from costlib.export.worksheets import answers_csv, worksheet
from costlib.views.static.figures import lone_track

__all__ = ["answers_csv", "examples_csv", "html", "moodle", "script", "trajectory_csv", "worksheet"]


def html(run: Run, *, language: str = "en") -> str:
    """One page that plays the run offline. Save it as UTF-8."""
    t = translator_for(language)
    return run_page(lone_track(run), t)


def script(run: Run, *, language: str = "en") -> str:
    """A Python script, with the data inside, that repeats the run with NumPy alone."""
    return standalone_script(checked_run(run), translator_for(language))


def trajectory_csv(run: Run, *, language: str = "en") -> str:
    """A row for each step: the parameters, the cost and the gradient."""
    t = translator_for(language)
    return to_csv(trajectory_frame(checked_run(run), t), t)


def examples_csv(run: Run, *, language: str = "en") -> str:
    """A row for each example, with its prediction and its loss at the last step."""
    t = translator_for(language)
    return csv_file(examples_frames(checked_run(run), t), t).decode("utf-8-sig")
