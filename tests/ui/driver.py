"""Runs the app's pages without a browser."""

import json
from pathlib import Path

from streamlit.testing.v1 import AppTest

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
    """The key that `widgets.bind` gives a control."""
    return f"{name}:{app.session_state['visit'].language}"


def workspace(app):
    return app.session_state["visit"].workspace


def scenes(app):
    """Each stage's scene, by the stage's name."""
    stages = [p for p in app.get("bidi_component") if p.proto.component_name == "costscape_stage"]
    payloads = [json.loads(stage.proto.json) for stage in stages]
    return {payload["name"]: json.loads(payload["scene"]) for payload in payloads}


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
