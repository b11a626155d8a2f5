"""A seeded visitor who presses anything, on every page."""

import os
import random
import re

import pytest

from costlib.text.catalogue import catalogue
from costlib.ui import routes
from tests.seeds import seeds
from tests.ui.driver import open_app, rerun, said, scenes, upload

ACTIONS = int(os.environ.get("WALK_ACTIONS", "60"))
SEEDS = seeds(3, few=1)
TYPED = ["", "0", "1", "2", "7", "0,5", "0.01", "30", "1e-9", "1e9", "1e300", "-1", "nan", "abc"]
TYPED += ["|r|^1.5", "-log(p)", "k r^2 - 1"]
FILES = [
    "área;cidade;preço\n50;Rio;150,5\n80;Natal;240\n;Rio;1\n120;Rio;370\n65;Natal;200\n",
    "a,b,c,kind\n1,2,3,x\n2,4,1,y\n3,6,2,z\n4,8,9,x\n5,10,4,y\n6,12,4,z\n",
    "1e-9 3e80\n2e-9 5e80\n4e-9 4e80\n",
    "only a header\n",
]
KEYS = re.compile("|".join(re.escape(key) + r"\b" for key in catalogue("en") if "." in key))
BROKEN = re.compile(
    r"\b(nan|NaN|inf|None(?! of the)|Infinity|(?<!is )undefined)\b|(?<![\w}{^_\\])\{[a-z_]{3,}\}"
)


def enabled(widgets):
    return [widget for widget in widgets if not widget.disabled]


def moves(app, rng):
    """Everything a visitor could do now, as (name, action)."""
    for box in enabled(app.selectbox):
        # Twice, since the drop-downs hold the samples, the costs and the optimisers.
        yield from [(box.key, lambda box=box: choose(box, rng.choice(box.options)))] * 2
    for many in enabled(app.multiselect):
        picked = rng.sample(many.options, rng.randint(0, len(many.options)))
        yield many.key, lambda many=many, picked=picked: choose(many, picked)
    for group in enabled([*app.button_group, *app.radio, *app.select_slider]):
        yield group.key, lambda group=group: choose(group, rng.choice(group.options))
    for slider in enabled(app.slider):
        value = rng.choice([slider.min, slider.max])
        yield slider.key, lambda slider=slider, v=value: slider.set_value(type(slider.value)(v))
    for switch in enabled([*app.toggle, *app.checkbox]):
        yield switch.key, lambda switch=switch: switch.set_value(not switch.value)
    for field in enabled([*app.text_input, *app.text_area]):
        yield field.key, lambda field=field: field.set_value(rng.choice(TYPED))
    for button in enabled(app.button):
        yield button.key, button.click


def choose(widget, label):
    """AppTest sets a choice by its value, but offers only the labels that a visitor sees."""
    shown = lambda value: value  # noqa: E731
    widget.root.session_state["$$STREAMLIT_INTERNAL_KEY_TESTING"][widget.id] = shown
    return widget.set_value(label)


def on_screen(app):
    labels = [
        widget.label for widget in (*app.button, *app.selectbox, *app.text_input, *app.toggle)
    ]
    for scene in scenes(app).values():
        labels += [*scene["remarks"], *(readout["label"] for readout in scene["readouts"])]
        for panel in scene["panels"]:
            labels += [panel["title"], *(entry["label"] for entry in panel.get("legend", []))]
    # A refusal quotes what was typed, which may well be "nan".
    return re.sub(r"` nan `", "", "\n".join([said(app), *labels]))


@pytest.mark.parametrize("seed", SEEDS)
def test_no_walk_shows_an_exception_a_nan_or_a_key(seed):
    rng, app = random.Random(seed), open_app()
    pages = [*routes.TOOLS, *routes.LESSONS, "explorer", "explorer", "compare"]
    for _ in range(ACTIONS):
        roll = rng.random()
        if roll < 0.09:
            page = rng.choice(pages)
            print(page)
            rerun(app.switch_page(f"pages/{page}.py"))
        elif roll < 0.13 and any(zone.key.startswith("upload-") for zone in app.file_uploader):
            print("upload")
            upload(app, "table.csv", rng.choice(FILES).encode())
        else:
            name, act = rng.choice(list(moves(app, rng)))
            print(name)
            if rng.random() < 0.1:
                visit = app.session_state["visit"]
                visit.inspected_step = 0 if visit.inspected_step is None else None
            rerun(act())
        text = on_screen(app)
        assert not BROKEN.search(text), BROKEN.search(text)
        assert not KEYS.search(text), KEYS.search(text)
