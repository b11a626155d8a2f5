"""What a comparison says around its plots: each run's legend entry, and whose a panel is."""

from collections.abc import Sequence

from costlib.core.descent.stopping import early_stop
from costlib.text import Translator
from costlib.views.tracks import Track
from costlib.views.wire import Json
from costlib.views.wording.run_labels import numbered_runs


def legend_entry(track: Track, t: Translator) -> Json:
    """What turns a run's cost readout into its entry in the legend."""
    entry = {
        "label": f"{track.label}:",
        "colour": track.colour,
        "badge": str(track.index + 1),
        "help": t("compare.legend_help"),
    }
    if stop := early_stop(track.run):
        entry["stopped"] = t(f"compare.stopped.{stop.reason}_short", step=stop.step)
    return entry


def titled_for(tracks: Sequence[Track], title: str, t: Translator) -> str:
    """The title of a panel that shows only these runs."""
    return f"{numbered_runs([track.index for track in tracks], t)} · {title}"
