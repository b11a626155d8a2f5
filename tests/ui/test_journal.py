"""The server's side of the journal, driven with the posts that a browser's tab would send."""

import secrets

import pytest

from costlib.text import ENGLISH
from costlib.ui.keeping import tab as exchange
from costlib.ui.session import edits, streamlit_private
from costlib.ui.session.inbox import Edit, Inbox
from costlib.workspace.memory import NoRoom
from tests.ui.driver import key, open_app, payloads, rerun, said, upload, workspace

HOUSES = b"area,rooms,age,price\n50,1,9,150\n80,3,2,240\n120,2,30,370\n90,4,11,265\n60,2,5,170\n"


class Tab:
    """Stands in for `tab.js`. Its journal keeps every edit, as if no copy had been stored."""

    def __init__(self, served):
        self.name, self.journal, self.served = secrets.token_hex(8), [], served
        self.app = open_app()
        self.post()

    def note(self, control, value=None, after=2000, **more):
        """Adds an edit to the journal, `after` milliseconds later than the last one."""
        serial = (self.journal[-1]["serial"] if self.journal else 0) + after
        self.journal.append({"key": control, "value": value, "serial": serial, **more})
        return self

    def set(self, name, value, **more):
        return self.note(key(self.app, name), value, **more)

    def post(self, **more):
        sent = {"tab": self.name, "edits": list(self.journal), "stored": 0, "has": []}
        sent |= {"others": [], "origin": "this tab", "navigated": False, "refused": False}
        self.app.session_state[edits.POST] = {"post": sent | more}
        rerun(self.app)
        return self

    def draw(self, *ys):
        """Replaces the points on the stage, as drawn on the data that a visit opens with."""
        sent = {"client": "a", "serial": len(self.journal), "lineage": ""}
        values = {"points": {"x": list(range(len(ys))), "y": ys}}
        return self.note("stage-explorer", {"edit": sent | {"values": values}})

    def copy(self):
        offer = self.receipt["copy"]
        return offer | {"parts": {name: self.served[path] for name, path in offer["parts"].items()}}

    def restart(self, copy, **more):
        """Meets a server that has never heard of this tab, and hands it the copy."""
        self.app, self.name = open_app(), secrets.token_hex(8)
        return self.post(stored=1, copy=copy, **more)

    @property
    def reply(self):
        return payloads(self.app, "costscape_tab")[-1]

    @property
    def receipt(self):
        return self.reply["receipt"]

    @property
    def settings(self):
        return workspace(self.app).settings


@pytest.fixture
def tab(monkeypatch):
    served = {}

    def serve(content, name):
        served[f"/media/{name}"] = content.decode()
        return f"/media/{name}"

    monkeypatch.setattr(streamlit_private, "serve", serve)
    return Tab(served)


def with_houses(tab):
    """Uploads before the tab's first post, since a journalled upload needs a real server."""
    tab.app, tab.name = upload(open_app(), "houses.csv", HOUSES), secrets.token_hex(8)
    return tab.post()


def shelved(tab):
    return [own.source.name for own in tab.app.session_state["visit"].shelf.kept.values()]


def test_edits_land_in_order_and_the_receipt_names_the_last(tab):
    tab.set("run-steps", "50").set("run-standardize", False).set("run-steps", "60").post()
    assert (tab.settings.steps, tab.settings.standardize) == (60, False)
    receipt = tab.receipt
    assert (receipt["tab"], receipt["applied"], receipt["again"]) == (tab.name, 6000, False)


def test_an_edit_that_is_posted_again_is_applied_once(tab):
    tab.app = rerun(tab.app.switch_page("pages/compare.py"))
    before = len(workspace(tab.app).comparison)
    (add,) = (button for button in tab.app.button if button.label == "Copy")
    tab.note(add.key, True).post().post()
    assert len(workspace(tab.app).comparison) == before + 1


def test_a_value_that_streamlit_reports_does_not_count_once_there_is_a_journal(tab):
    tab.app.session_state["visit"].unfolded.add("group-training")
    tab.set("run-steps", "50").post()
    tab.app.text_input(key=key(tab.app, "run-steps")).set_value("7")
    assert tab.post().settings.steps == 50
    assert tab.app.text_input(key=key(tab.app, "run-steps")).value == "50"


@pytest.mark.parametrize(("journalled", "steps"), [(None, 7), ("50", 50)])
def test_an_edit_made_while_the_scripts_load_lands_unless_the_journal_has_a_later(
    tab, journalled, steps
):
    tab.app, tab.name = open_app(), secrets.token_hex(8)
    tab.app.text_input(key=key(tab.app, "run-steps")).set_value("7")
    if journalled:
        tab.set("run-steps", journalled)
    assert tab.post().settings.steps == steps


def test_a_choice_is_named_by_its_label_and_an_unknown_label_changes_nothing(tab):
    labels = tab.app.selectbox(key=key(tab.app, "run-cost")).options
    (absolute,) = (label for label in labels if label.startswith("Mean absolute"))
    tab.set("run-cost", absolute).set("run-cost", "No such cost").post()
    assert (tab.settings.cost, tab.receipt["applied"]) == ("mae", 4000)


def test_a_list_that_was_out_of_date_changes_only_what_the_visitor_touched(tab):
    with_houses(tab).set("features", ["area", "age"], before=["area", "rooms", "age"])
    tab.set("features", ["area", "rooms"], before=["area", "rooms", "age"]).post()
    assert workspace(tab.app).features == ("area",)


@pytest.mark.parametrize(("after", "is_shown"), [(300, True), (5000, False)])
def test_a_refusal_outlasts_only_an_edit_that_follows_it_closely(tab, after, is_shown):
    tab.set("run-steps", "many").set("run-standardize", False, after=after).post()
    assert (tab.settings.steps, tab.settings.standardize) == (200, False)
    assert ("is not a number" in said(tab.app)) == is_shown


def test_a_point_that_was_meant_for_other_data_is_dropped_with_a_notice(tab):
    with_houses(tab).draw(1, 3, 4).post()
    assert len(workspace(tab.app).source.table.frame) == 5
    assert ENGLISH("keep.edit_too_late") in said(tab.app)


def test_an_upload_whose_zone_is_gone_is_said_to_be_lost(tab):
    tab.note("upload-99", isUpload=True).post()
    assert ENGLISH("keep.upload_lost") in said(tab.app)


def test_a_new_session_takes_up_the_visit_of_its_own_tab_only(tab):
    earlier = tab.set("run-steps", "50").post().app
    tab.app, tab.journal = open_app(), []
    assert tab.post().app.session_state["visit"] is earlier.session_state["visit"]
    assert tab.settings.steps == 50
    assert Tab({}).settings.steps == 200


def test_a_new_server_asks_for_the_copy_and_gives_no_receipt_until_it_comes(tab, monkeypatch):
    monkeypatch.setattr(exchange, "_COPY_TIMEOUT_SECONDS", 0)
    tab.app, tab.name = open_app(), secrets.token_hex(8)
    reply = tab.set("run-steps", "50").post(stored=1000).reply
    assert ("wantsCopy" in reply, "receipt" in reply, tab.settings.steps) == (True, False, 200)


def test_after_a_restart_only_the_edits_that_the_copy_lacks_are_replayed(tab):
    copy = tab.set("run-steps", "50").draw(1, 3, 4).post().copy()
    # If the first edit were replayed, this would show.
    tab.journal[0]["value"] = "7"
    tab.draw(1, 3, 4, 9).restart(copy)
    assert (tab.receipt["applied"], tab.receipt["again"]) == (4000, True)
    frame = workspace(tab.post().app).source.table.frame
    assert (tab.settings.steps, frame.iloc[:, 1].tolist()) == (50, [1, 3, 4, 9])
    assert (tab.receipt["applied"], tab.receipt["again"]) == (6000, False)


def test_a_closed_tabs_work_is_taken_up_without_the_edits_made_in_the_meantime(tab):
    copy = with_houses(tab).copy()
    tab.set("run-steps", "50").restart(copy, origin="closed tab").post()
    assert (workspace(tab.app).source.name, tab.settings.steps) == ("houses.csv", 200)


def test_an_open_tabs_work_goes_to_the_menu_and_not_on_screen(tab):
    tab.restart(with_houses(tab).copy(), origin="open tab")
    assert (workspace(tab.app).source.name, shelved(tab)) == ("line", ["houses.csv"])


def test_the_work_of_other_closed_tabs_goes_to_the_menu(tab):
    latest = tab.set("run-steps", "50").post().copy()
    tab.journal = []
    tab.restart(latest, origin="closed tab", others=[with_houses(tab).copy()])
    assert (tab.settings.steps, shelved(tab)) == (50, ["houses.csv"])


def test_a_copy_that_cannot_be_opened_is_not_overwritten(tab):
    copy = with_houses(tab).copy()
    tab.set("run-steps", "50").restart(copy | {"parts": {}}).post()
    assert (len(tab.app.warning), tab.settings.steps) == (1, 200)
    tab.set("run-steps", "60").post()
    assert (tab.settings.steps, tab.receipt["copy"]) == (60, None)


def test_a_part_that_the_browser_has_is_not_served_again(tab):
    paths = with_houses(tab).receipt["copy"]["parts"]
    held, lacking = paths
    assert tab.post(has=[held]).receipt["copy"]["parts"] == {held: None, lacking: paths[lacking]}


def test_starting_over_erases_the_copy(tab):
    assert (with_houses(tab).receipt["erasures"], shelved(tab)) == ([], ["houses.csv"])
    receipt = tab.note("erase", True).post().receipt
    assert (receipt["copy"]["manifest"], len(receipt["erasures"]), shelved(tab)) == ("", 1, [])


def test_storage_that_is_refused_is_said_once(tab):
    assert "does not let Costscape keep" in said(with_houses(tab).post(refused=True).app)
    tab.note("keep-dismiss", True).post(refused=True)
    assert "does not let Costscape keep" not in said(tab.post(refused=True).app)


def test_a_server_with_no_room_for_a_part_asks_the_browser_to_keep_its_journal(tab, monkeypatch):
    def refuse(*_):
        raise NoRoom("error.server_full")

    monkeypatch.setattr(streamlit_private, "serve", refuse)
    assert with_houses(tab).receipt["copy"] == {"behind": True}


def test_the_journal_waits_until_a_page_has_been_drawn():
    inbox, journal = Inbox(applied=1), [{"key": "a", "serial": 1}, {"key": "b", "serial": 2}]
    assert (list(inbox.take(journal)), inbox.applied) == ([], 1)
    inbox.is_ready = True
    assert (list(inbox.take(journal)), inbox.applied) == ([Edit("b", None, serial=2)], 2)
