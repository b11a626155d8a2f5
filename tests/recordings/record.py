"""Records what the app gives for every sample and set-up: its link, script, scene and findings.

After a change that users are meant to see, run `python -m tests.recordings.record`, and read the
difference in the fixture. With a folder as its argument it writes every text out in full instead,
so that two commits can be compared to the last digit.
"""

import json
import re
import sys
from hashlib import sha256
from pathlib import Path

from costlib.export.numpy_script.script import standalone_script
from costlib.export.saved.document import write_document
from costlib.samples import SAMPLES
from costlib.text import ENGLISH
from costlib.views.registry import VIEWS, Editing
from costlib.views.scenes import comparison_scene, run_scene
from costlib.views.tracks import make_tracks
from costlib.views.wire import to_json
from costlib.views.wording.outcome import equation_cards
from costlib.views.wording.run_labels import run_labels
from costlib.workspace import Workspace
from costlib.workspace.choosing.set_ups import SET_UPS
from costlib.workspace.results.results import Results

FIXTURE = Path(__file__).parents[1] / "fixtures" / "recordings.json"
NAMES = [*(f"sample {name}" for name in SAMPLES), *(f"set-up {name}" for name in SET_UPS)]
NUMBER = re.compile(r"[-−]?\d[\d.\u202f]*(e[-+]?\d+|×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?")


def texts_of(name):
    kind, _, own = name.partition(" ")
    workspace = Workspace.of_sample(own) if kind == "sample" else SET_UPS[own].workspace()
    results = Results(workspace, ENGLISH)
    compared = workspace.comparison or (workspace.settings,)
    runs = [results.run(settings) for settings in compared]
    lands = [results.landscape([settings]) for settings in compared]
    if workspace.comparison:
        tracks = make_tracks(runs, lands, run_labels(compared, ENGLISH))
        scene = comparison_scene(tracks, ENGLISH, list(VIEWS))
    else:
        scene = run_scene(make_tracks(runs, lands)[0], ENGLISH, Editing(), list(VIEWS))
    findings = [found for settings in compared for found in results.diagnosis(settings)]
    return {
        "link": json.dumps(write_document(workspace, brief=True), sort_keys=True),
        "script": "\n".join(standalone_script(run, ENGLISH) for run in runs),
        "scene": json.dumps(json.loads(to_json(scene)), indent=0, sort_keys=True),
        "findings": [f"{found} {dict(sorted(found.fix.items()))}" for found in findings],
        "equations": "\n".join(equation_cards(run, ENGLISH) for run in runs),
        "first costs": [float(run.costs[:6][-1]) for run in runs],
    }


def summary_of(name):
    """The last digits depend on the processor, so only the first steps' costs stay as numbers."""
    texts = texts_of(name)
    scene = json.loads(texts["scene"])
    return {
        "link": texts["link"],
        "script": _digest(NUMBER.sub("#", texts["script"]).split()),
        "scene": [_outline(panel) for panel in scene["panels"]],
        "findings": [NUMBER.sub("#", found) for found in texts["findings"]],
        "first costs": texts["first costs"],
    }


def _outline(panel):
    layers = " ".join(layer["type"] for layer in panel["layers"])
    return f"{NUMBER.sub('#', panel['title'])}: {layers}"


def _digest(words):
    return sha256(" ".join(words).encode()).hexdigest()[:12]


if __name__ == "__main__":
    if len(sys.argv) == 1:
        summaries = {name: summary_of(name) for name in NAMES}
        FIXTURE.write_text(json.dumps(summaries, indent=1, ensure_ascii=False) + "\n", "utf-8")
    else:
        Path(sys.argv[1]).mkdir(exist_ok=True)
        for name in NAMES:
            for part, text in texts_of(name).items():
                Path(sys.argv[1], f"{name} {part}.txt").write_text(f"{text}\n", "utf-8")
