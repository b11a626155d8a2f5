"""A typed loss, held-out rows and the threshold, by hand."""

from tests.browser.harness import StageDriver, choose, field, saved_workspace, settle, type_in


def at_the_end(page, set_up):
    stage = StageDriver(page).ready()
    choose(page, "Data", set_up)
    settle(page)
    stage.root.get_by_role("slider", name="Step").press("End")
    return stage


def test_a_loss_is_typed_and_a_mistake_keeps_the_run(visit):
    page = visit("/?panels=fit,loss")
    stage = StageDriver(page).ready()
    choose(page, "Cost function", "Write your own")
    settle(page)
    squared = stage.number("final-cost")
    type_in(page, "Loss ℓ of one example", "3r²")
    page.keyboard.press("Enter")
    stage.until(f"Math.abs(data.finalCost / {squared} - 3) < 1e-3")
    type_in(page, "Loss ℓ of one example", "3(r")
    page.keyboard.press("Enter")
    page.get_by_text("a closing bracket was expected").wait_for()
    assert field(page, "Loss ℓ of one example").input_value() == "3(r"
    assert saved_workspace(page).settings.cost.formula == "3r²"


def test_one_press_goes_to_the_lowest_held_out_cost_and_a_click_sets_the_degree(visit):
    page = visit()
    stage = at_the_end(page, "Overfitting")
    jump = page.get_by_role("button", name="Go to step")
    jump.click()
    stage.until(f"data.step == {jump.inner_text().split()[-1]}")
    page.mouse.click(*stage.spot("degree", 0.3, 0.4))
    assert saved_workspace(page).settings.degree == 3


def test_the_accuracy_follows_the_threshold_during_the_drag_and_the_cost_stays(visit):
    page = visit()
    stage = at_the_end(page, "A rare class")
    readouts = page.locator(".cs-readout b")
    stage.until("data.step == 200")
    cost, *_, accuracy = readouts.all_inner_texts()
    stage.drag(stage.spot("threshold", 0.5, 0.5), stage.spot("threshold", 0.2, 0.5), release=False)
    page.wait_for_timeout(200)
    dragged = readouts.all_inner_texts()
    assert (dragged[0] == cost, dragged[-1] == accuracy) == (True, False)
    with stage.repainted():
        page.mouse.up()
    settle(page)
    assert (readouts.all_inner_texts(), stage.number("step")) == (dragged, 200)
    assert 0.05 < saved_workspace(page).settings.threshold < 0.2
