import io

import numpy as np
import pandas as pd

import costlib
from costlib.export.saved import write_file
from costlib.workspace import Workspace
from tests.ui.driver import key, open_app, rerun, said, scenes, upload, workspace

RNG = np.random.default_rng(0)
FARE = RNG.uniform(5, 90, 60).round(1)
LIVED = (RNG.normal(45, 25, 60) < FARE) * 1
PASSENGERS = pd.DataFrame(
    {
        "PassengerId": range(1, 61),
        "Survived": LIVED,
        "Fare": FARE,
        "alive": np.where(LIVED, "yes", "no"),
        "Port": RNG.choice(["C", "S"], 60),
    }
)
YEARS = np.arange(30.0)
TREND = pd.DataFrame({"a": 100 + YEARS, "b": 50 + YEARS + np.sin(YEARS) / 50})
TREND["y"] = np.sin(YEARS) * 5 + YEARS + np.cos(3 * YEARS)


def opened(frame, name="mine.csv"):
    return upload(open_app(), name, frame.to_csv(index=False).encode())


def press(app, words):
    return rerun(next(button for button in app.button if words in button.label).click())


def test_an_upload_opens_on_the_run_that_explore_gives_and_says_what_was_chosen():
    app = opened(PASSENGERS)
    (track,) = scenes(app)["explorer"]["tracks"]
    assert np.allclose(track["costs"], costlib.explore(PASSENGERS).costs)
    for words in ("Predicting ` Survived ` from ` Fare ` and ` Port `", "identifies rows", "again"):
        assert words in said(app)
    assert "Predicting" not in said(open_app())


def test_another_target_is_one_press_away_and_gets_features_of_its_own():
    chosen = workspace(press(opened(PASSENGERS), "Fare"))
    assert (chosen.target, chosen.settings.cost) == ("Fare", "mse")
    assert chosen.features == ("Survived", "alive", "Port")


def test_a_column_that_was_left_out_can_be_brought_back_and_then_stays():
    app = press(opened(PASSENGERS), "Use it")
    assert "PassengerId" in workspace(app).features
    assert "identifies rows" not in said(app)
    assert "PassengerId" in workspace(press(app, "Fare")).features


def test_a_narrow_valley_arrives_and_says_how_with_a_way_back():
    app = opened(TREND)
    assert "Reached the minimum" in said(app)
    assert "this run uses Newton" in said(app)
    settings = workspace(press(app, "Use gradient descent")).settings
    assert (settings.optimizer, settings.steps) == ("gd", 200)
    assert "this run uses" not in said(app)


def test_settings_follow_the_columns_until_the_visitor_chooses_them():
    app = opened(TREND)
    rerun(app.multiselect(key=key(app, "features")).set_value(["a"]))
    assert workspace(app).settings.optimizer == "gd"
    rerun(app.text_input(key=key(app, "run-steps")).set_value("77"))
    rerun(app.multiselect(key=key(app, "features")).set_value(["a", "b"]))
    assert (workspace(app).settings.optimizer, workspace(app).settings.steps) == ("newton", 77)
    rerun(app.selectbox(key=key(app, "run-optimizer")).set_value("adam"))
    rerun(app.multiselect(key=key(app, "features")).set_value(["a"]))
    assert (workspace(app).settings.optimizer, workspace(app).settings.steps) == ("adam", 77)


def test_day_and_month_can_change_places():
    app = upload(open_app(), "a.csv", b"dia;y\n03/04/2024;1\n05/06/2024;2\n01/02/2025;4\n")
    assert "since 2024-04-03" in said(app)
    assert "since 2024-03-04" in said(press(app, "Read the month first"))
    assert "month/day/year" in said(app)
    upload(app, "b.csv", b"dia;y\n01/01/2024;1\n02/01/2024;2\n04/01/2024;5\n07/01/2024;6\n")
    assert "Reached the minimum" in said(press(app, "Read the month first"))


def test_each_sheet_is_a_table_with_choices_of_its_own():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        PASSENGERS.to_excel(writer, sheet_name="ship", index=False)
        TREND.assign(Fare=FARE[:30], Port=LIVED[:30]).to_excel(
            writer, sheet_name="trend", index=False
        )
    app = press(upload(open_app(), "book.xlsx", book.getvalue()), "Fare")
    rerun(app.switch_page("pages/data.py"))
    rerun(app.selectbox(key=key(app, "read_sheet")).set_value("trend"))
    assert workspace(app).target == "y"
    assert workspace(press(rerun(app.switch_page("pages/explorer.py")), "ship")).target == "Fare"
    rerun(press(app, "trend").switch_page("pages/data.py"))
    rerun(app.selectbox(key=key(app, "read_sheet")).set_value("ship"))
    assert (workspace(app).source.table.dialect.sheet, workspace(app).target) == ("ship", "Fare")
    assert {"book.xlsx · ship", "book.xlsx · trend"} < {*app.selectbox(key(app, "source")).options}


def test_a_workspace_file_dropped_on_upload_opens_as_a_workspace():
    saved = Workspace.of_sample("iris").with_settings(steps=77)
    assert workspace(upload(open_app(), "work.json", write_file(saved))) == saved


def test_a_cell_that_is_no_date_is_pointed_out():
    days = "".join(f"{day}/01/2024,{day % 7}.5\n" for day in range(13, 33))
    assert "32/01/2024 ` could not be read" in said(
        upload(open_app(), "a.csv", f"day,y\n{days}".encode())
    )
