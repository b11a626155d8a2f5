"""Runs the app's pages without a browser."""

import json
import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from costlib.ui.session.inbox import Edit

APP = Path(__file__).resolve().parents[2] / "app.py"


def open_app(page=None, **query):
    app = AppTest.from_file(str(APP), default_timeout=120)
    app.query_params.update(query)
    rerun(app)
    return rerun(app.switch_page(f"pages/{page}.py")) if page else app


def rerun(app_or_widget):
    app = app_or_widget.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def key(app, name):
    """The key that `widgets` gives a control."""
    return f"{name}:{app.session_state['visit'].language}"


def workspace(app):
    return app.session_state["visit"].workspace


def payloads(app, component):
    mounts = [part.proto for part in app.get("bidi_component")]
    return [json.loads(mount.json) for mount in mounts if mount.component_name == component]


def scenes(app):
    """Each stage's scene, by the stage's name."""
    sent = payloads(app, "costscape_stage")
    grids = next((each["arrays"] for each in sent if "arrays" in each), [])

    def whole(scene):
        return json.loads(re.sub(r'(?<="bdata":")#(\d+)', lambda at: grids[int(at[1])], scene))

    return {each["name"]: each["frame"] | whole(each["scene"]) for each in sent if "scene" in each}


def edit_stage(app, name="explorer", **values):
    """As the stage reports what is done on it."""
    visit = app.session_state["visit"]
    sent = {"client": "test", "serial": 1, "lineage": visit.lineages["stage"], "values": values}
    visit.inbox.reported.append(Edit(f"stage-{name}", {"edit": sent}))
    return rerun(app)


def upload(app, name, content):
    zone = app.file_uploader(key=f"upload-{app.session_state['upload-round']}")
    return rerun(zone.upload(name, content))


def said(app):
    """All the running text on the page."""
    kinds = (app.title, app.header, app.subheader, app.markdown, app.caption, app.latex, app.text)
    alerts = (app.error, app.warning, app.info, app.success)
    parts = [part.value for kind in (*kinds, *alerts) for part in kind]
    return "\n".join(
        parts + [part.proto.body for part in app.get("html") if "<style" not in part.proto.body]
    )
