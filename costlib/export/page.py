"""One HTML file that plays a scene, and asks nothing of any host."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template

from plotly.offline import get_plotlyjs

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.export.bundle import import_map, stage_style
from costlib.export.summary import verdict_html
from costlib.text import Translator
from costlib.text.translator import ENGLISH, shorten
from costlib.views.scenes import comparison_scene, run_scene
from costlib.views.static.figures import lone_track
from costlib.views.tracks import Track
from costlib.views.wire import Json, to_json
from costlib.views.wording.names import objective_name
from costlib.views.wording.run_labels import set_up

_FOLDER = Path(__file__).parent


def run_page(track: Track, t: Translator, lines: Array | None = None, credit: str = "") -> str:
    """`lines` numbers the rows of the user's table."""
    run = track.run
    title = objective_name(run.objective, t)
    verdict = verdict_html(run, t, lines)
    return _page(run_scene(track, t), t, title, set_up(run, t), verdict, credit)


def comparison_page(
    tracks: Sequence[Track], t: Translator, lines: Array | None = None, credit: str = ""
) -> str:
    verdicts = "".join(
        f"<h2>{track.index + 1}. {escape(objective_name(track.objective, t))}"
        f" <span>{escape(set_up(track.run, t))}</span></h2>{verdict_html(track.run, t, lines)}"
        for track in tracks
    )
    title = f"{t('share.page.comparison')}: {shorten(tracks[0].objective.data.target, 60)}"
    return _page(comparison_scene(tracks, t), t, title, "", verdicts, credit)


def notebook_html(run: Run) -> str:
    """A frame keeps the page's scripts and style apart from the notebook's."""
    # Only these two characters need escaping in an attribute, and the page is megabytes long.
    page = run_page(lone_track(run), ENGLISH).replace("&", "&amp;").replace('"', "&quot;")
    return (
        f'<iframe title="{escape(repr(run))}" sandbox="allow-scripts" '
        f'style="width: 100%; height: 840px; border: 0" srcdoc="{page}"></iframe>'
    )


def _page(scene: Json, t: Translator, title: str, subtitle: str, verdict: str, credit: str) -> str:
    template = Template((_FOLDER / "page.html.template").read_text(encoding="utf-8"))
    return template.substitute(
        language=t.language,
        title=escape(title),
        subtitle=escape(subtitle),
        verdict=verdict,
        footer=escape(f"{credit} {t('share.page.made_with')}".strip()),
        no_script=escape(t("share.page.no_script")),
        style=stage_style() + (_FOLDER / "page.css").read_text(encoding="utf-8"),
        # Inside a script element, "</script" and "<!--" mean something even within a string.
        scene=to_json(scene).replace("<", r"\u003c"),
        plotly=re.sub(r"<(?=/script|!--)", r"\\x3c", get_plotlyjs(), flags=re.IGNORECASE),
        import_map=to_json(import_map()),
    )
