"""Which rows are held out: a score on them must not be too good, and a row keeps its role."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import costlib
from costlib import Dataset
from costlib.export.saved import read_link, write_link
from costlib.text import ENGLISH
from costlib.workspace import Workspace
from costlib.workspace.editing.drawing import editable_sketch, with_points
from costlib.workspace.editing.table_edits import without_rows
from costlib.workspace.results.results import Results
from tests.seeds import seeds
from tests.shared_data import FOLDER, needs_shared


def sides(frame, target, **settings):
    """The training rows and the held-out rows of the frame."""
    run = costlib.explore(frame, target, **{"held_out": 0.2, "steps": 0} | settings)
    return frame.iloc[run.objective.data.rows], frame.iloc[run.held_out.data.rows]


def houses(seed, count=100):
    random = np.random.default_rng(seed)
    area = random.uniform(40, 300, count).round(2)
    return pd.DataFrame({"area": area, "price": (3 * area + random.normal(0, 40, count)).round(1)})


@pytest.mark.parametrize("seed", seeds(30))
def test_copies_stay_on_one_side(seed):
    frame = pd.concat([houses(seed, 40)] * 4).sample(frac=1, random_state=seed)
    training, held = sides(frame, "price", split_seed=seed)
    assert (len(held), {*training["area"]} & {*held["area"]}) == (32, set())
    training, held = Dataset.from_frame(frame, ["area"], "price").split(0.2, seed)
    assert (len(held), {*training.x[:, 0]} & {*held.x[:, 0]}) == (32, set())


def test_a_few_rows_with_many_copies_stay_on_one_side():
    training, held = sides(pd.concat([houses(0, 15)] * 5), "price")
    assert not {*training["area"]} & {*held["area"]}


def test_the_id_that_most_rows_share_makes_the_groups():
    patients = np.repeat([f"P{n:03}" for n in range(25)], 4)
    frame = houses(0).assign(record_id=[7, *range(7, 106)], patient=patients)
    training, held = sides(frame, "price")
    assert not {*training["patient"]} & {*held["patient"]}


def test_rows_that_share_one_of_a_few_values_are_no_copies():
    frame = pd.DataFrame({"dose": np.repeat([1.0, 2, 5], 40), "cured": np.tile([0, 1], 60)})
    training, held = sides(frame, "cured")
    assert (len(held), training["dose"].nunique(), held["dose"].nunique()) == (24, 3, 3)


@pytest.mark.parametrize("ids", [np.arange(101, 126), [f"P{n:03}" for n in range(25)]])
def test_a_patients_rows_stay_on_one_side_unless_another_rule_is_chosen(ids):
    frame = houses(0).assign(patient_id=np.repeat(ids, 4))
    training, held = sides(frame, "price")
    assert (len(held), {*training["patient_id"]} & {*held["patient_id"]}) == (20, set())
    training, held = sides(frame, "price", split_by="rows")
    assert {*training["patient_id"]} & {*held["patient_id"]}


def test_with_a_date_as_a_feature_the_latest_rows_are_held_out():
    days = pd.date_range("2023-01-02", periods=100).strftime("%Y-%m-%d")
    frame = houses(0).assign(date=days).sample(frac=1, random_state=0)
    training, held = sides(frame, "price", features=["date"])
    assert (len(held), training["date"].max() < held["date"].min()) == (20, True)


@pytest.mark.parametrize("seed", seeds(30))
def test_erasing_a_row_changes_the_role_of_one_other_at_most(seed):
    frame = houses(seed)
    before = {*sides(frame, "price")[1].index} - {seed}
    after = {*sides(frame.drop(seed).sample(frac=1, random_state=0), "price")[1].index}
    assert (len(after), before - after, len(after - before) <= 1) == (20, set(), True)


@pytest.mark.parametrize("sample", ["curve", "overlapping"])
def test_a_samples_rows_keep_their_roles_when_one_is_erased(sample):
    def held(workspace):
        rows = Results(workspace, ENGLISH).held_out(workspace.settings).rows
        return set(workspace.source.table.lines[rows].tolist())

    whole = Workspace.of_sample(sample).with_settings(held_out=0.3)
    assert len((held(whole) - {4}) ^ held(without_rows(whole, [3], "."))) <= 1
    sketch = editable_sketch(Results(whole, ENGLISH))
    points = {"x": sketch.x, "y": sketch.y, "classes": sketch.slots}
    points = {name: np.delete(own, 3).tolist() for name, own in points.items() if own is not None}
    assert len((held(whole) - {4}) ^ held(with_points(whole, sketch, points))) <= 1


@pytest.mark.parametrize("seed", seeds(40, few=10))
def test_eight_rows_are_enough_for_every_seed(seed):
    frame = houses(0, 8)
    assert len(sides(frame, "price", split_seed=seed)[1]) == 2
    assert len(Dataset.from_frame(frame, ["area"], "price").split(0.2, seed)[1]) == 2


@pytest.mark.parametrize("seed", seeds(40, few=8))
def test_a_rare_category_keeps_a_row_to_train_on(seed):
    frame = houses(0, 30).assign(zone=["north", "south"] * 14 + ["east", "west"])
    training, held = sides(frame, "price", features=["area", "zone"], split_seed=seed, held_out=0.5)
    assert (training["zone"].nunique(), len(held)) == (4, 15)
    training, _ = Dataset.from_frame(frame, ["area", "zone"], "price").split(0.5, seed)
    assert frame["zone"].iloc[training.rows].nunique() == 4


def test_a_link_keeps_its_rule():
    chosen = Workspace.of_sample("marks").with_settings(held_out=0.25)
    for rule in ("auto", "position"):
        stored = replace(chosen, settings=chosen.settings.changed(split_by=rule))
        assert read_link(write_link(stored)).settings.split_by == rule


@needs_shared
@pytest.mark.parametrize("name", ["duplicates", "groups"])
def test_coin_flips_do_not_score_well(name):
    file, network = FOLDER / "fits" / f"{name}.csv", costlib.Network((16, 16))
    scores = [
        costlib.explore(file, "label", family=network, held_out=0.3, split_seed=seed).quality()
        for seed in range(2)
    ]
    assert np.mean([score.accuracy for score in scores]) < 0.8
