"""Reads and works a lesson's page as a learner would."""

import re

from tests.ui.driver import key, open_app, rerun

LESSONS = ("loss_and_cost", "regression", "cross_entropy", "binary", "overfitting", "networks")
_NOISE = r"\\mathbf|\\textstyle|\\text|\\allowbreak|\\[ ,]|[{}\s]"


def open_lesson(name, language="en"):
    return open_app(name, lang=language)


def bare(latex):
    """Without spacing, grouping or type faces."""
    return re.sub(_NOISE, "", latex)


def formulas(app):
    return "\n".join(bare(each.value) for each in app.latex)


def type_in(app, name, text):
    return rerun(app.text_input(key=key(app, f"lesson-{name}")).set_value(text))


def typed(app, name):
    return app.text_input(key=key(app, f"lesson-{name}")).value


def choose(app, name, value):
    return rerun(app.segmented_control(key=key(app, f"lesson-{name}")).set_value(value))


def press(app, name):
    return rerun(app.button(key=name).click())
