"""Work outlives a reload, a lost connection and a restart."""

import sys
from urllib.parse import urlencode

import numpy as np
import pytest

from costlib.export.saved import write_link
from costlib.workspace import Workspace
from tests.browser.harness import (
    PHONE,
    ROOT,
    StageDriver,
    choose,
    downloaded,
    field,
    rows,
    running_app,
    saved_workspace,
    settle,
    type_in,
    upload,
)
from tests.browser.line import line_to

HOUSES = "área;preço\r\n050;150,0\r\n80;240\r\n120;370\r\n200;ausente\r\n90;265\r\n".encode(
    "cp1252"
)
FORGETFUL = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
FORGETFUL.append("--server.disconnectedSessionTTL=1")
STORED = """async () => {
    const [{ name }] = await indexedDB.databases();
    const result = (ask) => new Promise((done) => (ask.onsuccess = () => done(ask.result)));
    const stores = (await result(indexedDB.open(name))).transaction(["entries", "texts"]);
    return Promise.all(["entries", "texts"].map((s) => result(stores.objectStore(s).getAll())));
}"""


def draw(page, *acrosses, pause=250):
    stage = StageDriver(page)
    for across in acrosses:
        page.mouse.click(*stage.spot("fit", across, 0.75 - 0.6 * across))
        page.wait_for_timeout(pause)


def begin_drawing(page):
    stage = StageDriver(page).ready()
    with stage.repainted():
        page.get_by_role("button", name="Draw points").click()


def menu(page):
    settle(page)
    page.get_by_role("combobox", name="Data").first.click()
    page.get_by_role("option").first.wait_for()
    titles = page.get_by_role("option").all_text_contents()
    page.keyboard.press("Escape")
    return titles


def another_tab(page, address):
    tab = page.context.new_page()
    tab.goto(address)
    StageDriver(tab).ready()
    return tab


def test_the_main_job_over_a_slow_line_through_a_reload_and_a_restart(visit, server):
    with line_to(server, 0.3) as line:
        page = visit(line.address)
        StageDriver(page).ready()
        upload(page, "casas.csv", HOUSES)
        rows(page, 4)
        choose(page, "Cost function", "Mean absolute")
        type_in(page, "Steps", 321)
        page.get_by_role("link", name="Compare").click()
        page.get_by_role("button", name="Copy").click()
        page.get_by_role("link", name="Explorer").first.click()
        rows(page, 4)
        uploaded = saved_workspace(page)
        assert (uploaded.settings.cost, uploaded.settings.steps) == ("mae", 321)
        assert len(uploaded.comparison) == 4
        begin_drawing(page)
        draw(page, 0.2, 0.3, 0.4)
        draw(page, 0.5, pause=0)
        page.reload()
        rows(page, 4)
        StageDriver(page).ready()
        draw(page, 0.6)
        line.cut()
        page.get_by_text("No connection").wait_for()
        draw(page, 0.7, 0.8)
        with running_app() as (restarted, _):
            line.mend(restarted)
            rows(page, 7)
            page.get_by_text("No connection").wait_for(state="hidden")
            draw(page, 0.9)
            rows(page, 8)
            choose(page, "Data", "casas.csv")
            rows(page, 4)
            assert saved_workspace(page).choices == uploaded.choices
            page.get_by_role("link", name="Data", exact=True).click()
            page.get_by_role("combobox", name="Decimal mark").wait_for()
            assert "ausente" in page.get_by_test_id("stAlert").first.text_content()
            text = downloaded(page, "Download").decode("utf-8-sig")
            assert text.split() == HOUSES.decode("cp1252").split()


def test_a_phone_that_was_locked_past_its_session_goes_on_where_it_was(visit):
    with running_app(FORGETFUL) as (address, _), line_to(address) as line:
        page = visit(line.address, device=PHONE)
        stage = StageDriver(page).ready()
        page.get_by_text("PT", exact=True).tap()
        page.get_by_role("link", name="30 linhas").wait_for()
        page.touchscreen.tap(*stage.spot("fit", 0.85, 0.15))
        rows(page, 31)
        settle(page)
        stage.press("first")
        line.cut()
        page.get_by_text("Sem conexão").wait_for()
        stage.press("play")
        stage.until("Number(data.step) > 5")
        page.wait_for_timeout(8000)
        assert not page.get_by_role("dialog").count()
        line.mend()
        page.get_by_text("Sem conexão").wait_for(state="hidden")
        page.touchscreen.tap(*stage.spot("fit", 0.65, 0.15))
        page.get_by_role("link", name="32 linhas").wait_for()


def test_edits_that_a_dead_line_swallowed_are_sent_again(visit, server):
    with line_to(server) as line:
        page = visit(line.address)
        StageDriver(page).ready()
        settle(page)
        line.state = "deaf"
        choose(page, "Cost function", "Huber")
        page.mouse.click(*StageDriver(page).spot("fit", 0.85, 0.15))
        page.wait_for_timeout(300)
        line.cut()
        page.get_by_text("No connection").wait_for()
        line.mend()
        rows(page, 31)
        assert saved_workspace(page).settings.cost == "huber"


def test_tabs_keep_their_own_work_and_a_new_one_takes_up_the_latest(visit, server):
    first = visit()
    begin_drawing(first)
    draw(first, 0.2, 0.4, 0.6)
    settle(first)
    second = another_tab(first, server)
    rows(second, 30)
    assert "My drawing" in menu(second)
    upload(second, "casas.csv", HOUSES)
    rows(second, 4)
    settle(second)
    for tab, count in ((first, 3), (second, 4)):
        tab.reload()
        rows(tab, count)
    assert "casas.csv" not in menu(first)
    type_in(second, "Steps", 55)
    second.keyboard.press("Enter")
    settle(second)
    second.close()
    third = another_tab(first, server)
    rows(third, 4)
    assert field(third, "Steps").input_value() == "55"


def test_a_link_wins_and_the_earlier_work_stays_in_the_menu(visit, server):
    link = f"{server}/?{urlencode(write_link(Workspace.of_sample('iris').with_settings(steps=30)))}"
    page = visit()
    begin_drawing(page)
    draw(page, 0.2, 0.4, 0.6)
    page.goto(link)
    rows(page, 150)
    assert "My drawing" in menu(page)
    type_in(page, "Steps", 44)
    page.keyboard.press("Enter")
    settle(page)
    page.reload()
    StageDriver(page).ready().until("data.steps === '44'")
    page.goto(link)
    StageDriver(page).ready().until("data.steps === '30'")
    choose(page, "Data", "My drawing")
    rows(page, 3)


def test_starting_over_erases_the_copy(visit, server):
    page = visit()
    StageDriver(page).ready()
    assert not page.get_by_role("button", name="Start over").count()
    upload(page, "casas.csv", HOUSES)
    rows(page, 4)
    settle(page)
    assert "casas.csv" in str(page.evaluate(STORED))
    earlier, page = page, another_tab(page, server)
    earlier.close()
    page.get_by_role("button", name="Start over").click()
    page.get_by_role("button", name="Erase and start over").click()
    settle(page)
    assert page.evaluate(STORED) == [[], []]
    page.reload()
    rows(page, 30)
    assert "casas.csv" not in menu(page)


@pytest.mark.parametrize(
    "breakage",
    [
        "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError'); }",
        "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }",
    ],
    ids=["refused", "full"],
)
def test_storage_that_fails_is_said_once_and_the_file_is_offered(visit, server, breakage):
    page = visit("about:blank")
    page.add_init_script(breakage)
    page.goto(server)
    begin_drawing(page)
    draw(page, 0.2, 0.4)
    page.get_by_text("does not let Costscape keep").wait_for()
    assert b'"rows": 2' in downloaded(page, "Save workspace")
    page.get_by_role("button", name="OK", exact=True).click()
    draw(page, 0.6)
    rows(page, 3)
    settle(page)
    assert not page.get_by_text("does not let Costscape keep").count()


def test_work_too_large_to_keep_says_so_and_still_survives_a_reload(visit):
    cells = np.random.default_rng(0).normal(size=(120_000, 8))
    content = "a,b,c,d,e,f,g,y\n" + "\n".join(",".join(map(repr, row)) for row in cells.tolist())
    page = visit()
    StageDriver(page).ready()
    upload(page, "large.csv", content.encode())
    page.get_by_text("has no room for").wait_for()
    page.get_by_role("button", name="Save workspace").wait_for()
    page.reload()
    page.get_by_role("link", name="000 rows").wait_for()


def test_a_lost_webgl_context_is_restored(visit):
    page = visit()
    stage = StageDriver(page).ready()
    context = (
        "document.querySelector('[data-panel=surface] .gl-container canvas')?.getContext('webgl')"
    )
    page.evaluate(f"{context}.getExtension('WEBGL_lose_context').loseContext()")
    assert page.evaluate(f"{context}.isContextLost()")
    page.wait_for_function(f"{context}?.isContextLost() === false")
    assert stage.root.locator("[data-panel=surface] .gl-container canvas").count() == 1


def test_work_that_was_taken_up_and_removed_does_not_come_back(visit, server):
    first = visit()
    StageDriver(first).ready()
    upload(first, "casas.csv", HOUSES)
    rows(first, 4)
    settle(first)
    context = first.context
    first.close()
    second = context.new_page()
    second.goto(f"{server}/data")
    second.get_by_role("heading", name="casas.csv").wait_for()
    second.get_by_role("button", name="Remove", exact=True).first.click()
    second.get_by_role("button", name="Remove for good").click()
    second.get_by_role("heading", name="A line").wait_for()
    settle(second)
    assert "casas.csv" not in str(second.evaluate(STORED))


def test_starting_over_once_does_not_erase_what_other_tabs_do_later(visit, server):
    first = visit()
    begin_drawing(first)
    first.get_by_role("button", name="Start over").click()
    first.get_by_role("button", name="Erase and start over").click()
    settle(first)
    second = another_tab(first, server)
    upload(second, "casas.csv", HOUSES)
    rows(second, 4)
    settle(second)
    second.close()
    first.reload()
    rows(first, 30)
    settle(first)
    assert "casas.csv" in str(first.evaluate(STORED))


def test_the_work_of_every_closed_tab_is_in_the_next_ones_menu(visit, server):
    first = visit()
    StageDriver(first).ready()
    second = another_tab(first, server)
    for tab, name in ((first, "a.csv"), (second, "b.csv")):
        upload(tab, name, HOUSES)
        rows(tab, 4)
        settle(tab)
    third = first.context.new_page()
    first.close()
    second.close()
    third.goto(server)
    rows(third, 4)
    assert {"a.csv", "b.csv"} <= set(menu(third))


def test_what_is_being_typed_outlasts_a_lost_line_the_back_button_and_escape(visit, server):
    with line_to(server) as line:
        page = visit(f"{line.address}/data")
        page.get_by_role("button", name="Paste or type").click()
        settle(page)
        page.get_by_role("dialog").get_by_role("textbox").fill("a b")
        page.keyboard.press("Escape")
        page.get_by_role("dialog").wait_for(state="hidden")
        settle(page)
        page.get_by_role("button", name="Paste or type").click()
        settle(page)
        assert page.get_by_role("dialog").get_by_role("textbox").input_value() == "a b"
        page.keyboard.press("Escape")
        page.get_by_role("link", name="Explorer").first.click()
        StageDriver(page).ready()
        type_in(page, "Steps", 35)
        line.cut()
        page.get_by_text("No connection").wait_for()
        line.mend()
        StageDriver(page).until("data.steps === '35'")
        type_in(page, "Steps", 91)
        page.go_back()
        page.get_by_role("button", name="Paste or type").wait_for()
        settle(page)
        page.go_forward()
        StageDriver(page).until("data.steps === '91'")
