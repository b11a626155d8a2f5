import pytest

import costlib
from costlib.text import ENGLISH
from costlib.workspace import Workspace
from costlib.workspace.editing.drawing import blank, editable_sketch, with_points
from costlib.workspace.results.results import Incomplete, Results


def drawn(workspace, **points):
    return with_points(workspace, editable_sketch(Results(workspace, ENGLISH)), points)


def run_of(workspace):
    return Results(workspace, ENGLISH).run(workspace.settings)


def test_drawn_points_are_fitted():
    model = run_of(drawn(blank(False), x=[1, 2, 3], y=[3, 5, 7])).model
    assert [*model.weights, model.intercept] == pytest.approx([2, 1])


@pytest.mark.parametrize(
    ("with_classes", "points", "key"),
    [
        (False, {"x": [], "y": []}, "add_points"),
        (False, {"x": [1, 1], "y": [2, 3]}, "add_another"),
        (True, {"x": [], "y": [], "classes": []}, "add_classes"),
        (True, {"x": [1, 2], "y": [2, 3], "classes": [3, 3]}, "add_class"),
    ],
)
def test_too_little_says_what_to_add(with_classes, points, key):
    with pytest.raises(Incomplete) as missing:
        run_of(drawn(blank(with_classes), **points))
    assert missing.value.key == f"draw.{key}"


def test_a_third_class_brings_softmax_and_every_class_keeps_its_colour():
    two = drawn(blank(True), x=[1, 2], y=[1, 2], classes=[0, 4])
    three = drawn(two, x=[1, 2, 3], y=[1, 2, 5], classes=[0, 4, 2])
    assert (two.settings.cost, three.settings.cost) == ("binary_cross_entropy", "cross_entropy")
    assert editable_sketch(Results(three, ENGLISH)).slots.tolist() == [0, 4, 2]


def test_editing_a_sample_keeps_its_window_and_leaves_the_sample_alone():
    sample = Workspace.of_sample("overlapping")
    edited = drawn(sample, x=[1, 2, 3, 4], y=[0, 1, 0, 1], classes=[0, 1, 0, 1])
    before, after = (editable_sketch(Results(each, ENGLISH)) for each in (sample, edited))
    assert (len(before.x), len(after.x)) == (40, 4)
    assert before.window == after.window
    assert run_of(edited).model.weights[0] > 0


def test_malformed_points_are_refused():
    with pytest.raises(costlib.InputError):
        drawn(blank(True), x=[1, 2], y=[1, 2], classes=[0, 9])


def test_a_change_recomputes_only_what_depends_on_it():
    workspace = drawn(blank(False), x=[1, 2, 3], y=[3, 5, 8])
    results, settings = Results(workspace, ENGLISH), workspace.settings
    slower = settings.changed(learning_rate=0.05)
    assert results.run(settings) is results.run(settings.changed(log_base=2))
    assert results.run(settings) is not results.run(slower)
    assert results.run(settings).objective is results.run(slower).objective
    assert results.landscape([settings]).costs is results.landscape([slower]).costs
