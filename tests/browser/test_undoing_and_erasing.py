"""One history on every page, and erasing that reaches every tab and every copy."""

from tests.browser.harness import StageDriver, choose, field, rows, settle, unfold, upload
from tests.browser.test_keeping import HOUSES, STORED, another_tab, begin_drawing, draw, menu

WITHOUT_LOCKS = "delete Navigator.prototype.locks"


def with_houses(page, name="casas.csv"):
    StageDriver(page).ready()
    upload(page, name, HOUSES)
    rows(page, 4)
    settle(page)
    return page


def test_a_cleared_drawing_and_an_open_group_come_back_in_another_session(visit, server):
    page = visit()
    begin_drawing(page)
    draw(page, 0.2, 0.83)
    rows(page, 2)
    page.get_by_text("Inside this step").click()
    settle(page)
    StageDriver(page).root.evaluate("(stage) => stage.scrollIntoView({ block: 'start' })")
    draw(page, *(0.27 + 0.07 * k for k in range(8)), pause=260)
    rows(page, 10)
    unfold(page, "Steps")
    StageDriver(page).press("clear")
    StageDriver(page).until("data.finalCost === ''")
    settle(page)
    assert not page.get_by_text("does not let Costscape keep").count()
    # A new tab has a new name, so the server can only go by the browser's copy.
    later = page.context.new_page()
    page.close()
    later.goto(server)
    later.locator(".st-key-undo button:enabled").wait_for()
    later.get_by_role("textbox", name="Steps", exact=True).wait_for()
    later.keyboard.press("ControlOrMeta+z")
    rows(later, 10)
    later.keyboard.press("ControlOrMeta+z")
    rows(later, 9)
    later.get_by_role("button", name="Redo").click()
    rows(later, 10)


def test_the_keys_undo_a_choice_but_leave_typing_to_the_field(visit):
    page = visit()
    StageDriver(page).ready()
    choose(page, "Cost function", "Mean absolute")
    page.get_by_role("heading", name="Mean absolute").wait_for()
    field(page, "Steps").press_sequentially("7")
    page.keyboard.press("ControlOrMeta+z")
    settle(page)
    assert field(page, "Steps").input_value() == "200"
    page.get_by_role("heading", name="Mean absolute").click()
    page.keyboard.press("ControlOrMeta+z")
    page.get_by_role("heading", name="Mean squared").wait_for()


def test_a_quizs_answer_outlasts_a_reload(visit):
    page = visit("/loss_and_cost")
    answer = page.locator("[class*=st-key-reply-] input").first
    page.wait_for_function("window.costscapeTab?.then(() => true)")
    settle(page)
    answer.fill("12345")
    answer.press("Enter")
    settle(page)
    page.reload()
    page.wait_for_function("document.querySelector('[class*=st-key-reply-] input')?.value")
    assert answer.input_value() == "12345"


def test_starting_over_reaches_a_tab_that_is_open(visit, server):
    first = with_houses(visit())
    second = with_houses(another_tab(first, server), "other.csv")
    first.get_by_role("button", name="Start over").click()
    first.get_by_role("button", name="Erase and start over").click()
    rows(second, 30)
    settle(first)
    settle(second)
    assert first.evaluate(STORED) == [[], []]
    assert not {"casas.csv", "other.csv"} & set(menu(second))


def test_removing_for_good_reaches_an_open_tab_and_a_closed_one(visit, server):
    first = with_houses(visit())
    second, third = another_tab(first, server), another_tab(first, server)
    assert "casas.csv" in menu(second)
    settle(third)
    third.close()
    first.get_by_role("link", name="4 rows").click()
    first.get_by_role("button", name="Remove", exact=True).first.click()
    first.get_by_role("button", name="Remove for good").click()
    first.get_by_role("heading", name="A line").wait_for()
    settle(first)
    assert "casas.csv" not in menu(second)
    assert "casas" not in str(first.evaluate(STORED))
    assert "casas.csv" not in menu(another_tab(first, server))


def test_without_locks_every_closed_tab_comes_back(visit, server):
    blank = visit("about:blank")
    blank.context.add_init_script(WITHOUT_LOCKS)
    tabs = [another_tab(blank, server) for _ in "ab"]
    for tab, name in zip(tabs, ("a.csv", "b.csv"), strict=True):
        with_houses(tab, name)
    for tab in tabs:
        tab.close()
    assert {"a.csv", "b.csv"} <= set(menu(another_tab(blank, server)))
