import base64
import copy
import json
import random
import zlib
from contextlib import suppress
from pathlib import Path

import pytest

from costlib import InputError
from costlib.export.saved import cells, read_file, read_link, write_file, write_link
from costlib.text import Translator
from costlib.views.registry import Editing
from costlib.views.scenes import run_scene, waiting_scene
from costlib.views.tracks import make_tracks
from costlib.views.wire import to_json
from costlib.workspace.editing.drawing import blank, editable_sketch
from costlib.workspace.results.results import Incomplete, Results
from tests.export.test_saved import LINKS

FILE = (Path(__file__).parents[1] / "fixtures" / "workspace_v1.json").read_bytes()
PORTUGUESE = Translator("pt-BR")
ODD_VALUES = [
    *(None, True, False, 0, 1, -1, 2, 3, 0.5, 1e-320, 1e99, 1e308, 10**400, float("nan")),
    *(float("inf"), "", " ", "x", "y", "A", "1", "\ud800", "\0", "{0}", "mse", "cross_entropy"),
    *("newton", "mae", "text", "number", "sample", "drawing", "upload", "class", "horas"),
    *(
        [],
        [[]],
        [None],
        [0, 0],
        [1, 2, 3],
        ["x"],
        ["A", "B"],
        {},
        {"packed": []},
        {"packed": ["é"]},
    ),
]


def packed(content):
    return base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")


def refusal(read, given):
    with pytest.raises(InputError) as caught:
        read(given)
    assert PORTUGUESE(caught.value.message) != str(caught.value)
    return caught.value.key.rpartition(".")[2]


def edited(change):
    document = json.loads(FILE)
    change(document)
    return json.dumps(document).encode()


def test_a_link_cut_anywhere_or_with_any_letter_changed():
    text = LINKS[2]["w"]
    cut = [text[:at] for at in range(len(text))]
    # The last letter has spare bits, which mean nothing.
    changed = [text[:at] + "AQ"[text[at] == "A"] + text[at + 1 :] for at in range(len(text) - 1)]
    for broken in (*cut, *changed, text + "AAAA", text + "é"):
        assert refusal(read_link, {"w": broken, "v": "1"}) == "damaged_link"
    for version in ({}, {"v": "0"}, {"v": "²"}, {"v": "9" * 5000}):
        assert refusal(read_link, {"w": text, **version}) == "damaged_link"


def test_a_newer_version_is_named_as_such_whatever_it_holds():
    assert refusal(read_link, {"w": "?", "v": "99"}) == "newer"
    assert refusal(read_file, b'{"format": "costscape-workspace", "version": 99}') == "newer"


def test_other_files_and_cut_ones():
    assert refusal(read_file, b"x,y\n1,2\n") == refusal(read_file, b"") == "not_a_workspace"
    for content in (FILE[:500], FILE[:500] + b"\xff", b"[" * 99_999 + FILE):
        assert refusal(read_file, content) == "damaged_file"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda d: d["settings"].update(steps=10**6), "out_of_range"),
        (lambda d: d["settings"].update(cost="cauchy"), "unknown_cost"),
        (lambda d: d["settings"].update(learningrate=1), "damaged_file"),
        (lambda d: d.update(target="nota"), "no_such_column"),
        (lambda d: d.update(comparison=[{}] * 7), "too_many_runs"),
        (lambda d: d.update(source={"kind": "sample", "name": "../x"}), "unknown_sample"),
        (lambda d: d["source"]["table"].update(rows=10**6 + 1), "too_many_rows"),
        (lambda d: d["source"]["table"]["columns"][1]["cells"].pop(), "damaged_file"),
        (lambda d: d["source"]["table"]["columns"][0].update(name="horas"), "damaged_file"),
    ],
)
def test_an_edited_file_meets_the_checks_that_typed_input_does(change, reason):
    assert refusal(read_file, edited(change)) == reason


def test_what_would_unpack_to_too_much(monkeypatch):
    def lines(*blocks):
        return edited(lambda d: d["source"]["table"].update(line_steps={"packed": blocks}))

    huge = packed(b" " * 3_000_000)
    assert refusal(read_link, {"w": huge, "v": "1"}) == "too_large"
    assert refusal(read_file, lines(huge)) == "too_large"
    assert refusal(read_file, edited(lambda d: d.update(features=[[]] * 600_000))) == "too_large"
    monkeypatch.setattr(cells, "MAX_UNPACKED_BYTES", 1000)
    assert refusal(read_file, lines(*[packed(b"[]".ljust(600))] * 2)) == "too_large"


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def show(workspace):
    """What the app does with a workspace. Once it is accepted, nothing more may go wrong."""
    results = Results(workspace, PORTUGUESE)
    try:
        with suppress(Incomplete):
            results.check()
    except InputError:
        return False
    editing = Editing(editable_sketch(results))
    try:
        run = results.run(workspace.settings)
    except Incomplete:
        to_json(waiting_scene("", PORTUGUESE, editing))
    else:
        (track,) = make_tracks([run], [results.landscape([workspace.settings])])
        to_json(run_scene(track, PORTUGUESE, editing))
    return read_link(write_link(workspace)).settings == workspace.settings


@pytest.mark.parametrize("seed", range(5))
def test_no_malformed_value_gives_anything_but_a_refusal(seed):
    starts = [*map(read_link, LINKS), blank(True), blank(False)]
    original = json.loads(write_file(starts[seed].with_settings(steps=3)))
    chance, outcomes = random.Random(seed), []
    for _ in range(400):
        document = copy.deepcopy(original)
        for _ in range(chance.choice([1, 1, 2])):
            holder, key = chance.choice(list(places(document)))
            holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))
            if chance.random() < 0.1:
                del holder[key]
        try:
            opened = read_file(json.dumps(document).encode())
        except InputError as error:
            assert PORTUGUESE.markdown(error.message).encode()  # noqa: PT017
        else:
            outcomes.append(show(opened))
    assert 10 < sum(outcomes) < 300
