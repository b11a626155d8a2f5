import pytest

from tests.browser.harness import PHONE, StageDriver


def rows(page, count):
    page.get_by_role("link", name=f"{count} rows").wait_for()


def blank(page, button="Draw points"):
    stage = StageDriver(page).ready()
    with stage.repainted():
        page.get_by_role("button", name=button).click()
    return stage


def draw_three_points(page):
    stage = blank(page)
    for across in (0.3, 0.5, 0.7):
        page.mouse.click(*stage.spot("fit", across, across))
    rows(page, 3)


def test_an_uploaded_file_starts_a_descent(visit):
    page = visit(locale="pt-BR")
    stage = StageDriver(page).ready()
    content = "área;preço\r\n50,0;150\r\n80,0;240\r\n120,0;370\r\n".encode("cp1252")
    with stage.repainted():
        file = {"name": "casas.csv", "mimeType": "text/csv", "buffer": content}
        page.locator("[data-testid=stSidebar] input[type=file]").set_input_files(file)
    page.get_by_text("preço = 3,149·área − 9,054").first.wait_for()
    stage.until("Math.abs(data.finalCost - 4.054054) < 1e-5")


def test_points_are_added_dragged_erased_undone_and_cleared(visit):
    page = visit()
    stage = blank(page)
    assert "Add at least two points" in stage.root.text_content()
    for across in (0.3, 0.5, 0.7):
        page.mouse.click(*stage.spot("fit", across, 0.4))
    rows(page, 3)
    stage.until("data.finalCost !== '' && Number(data.finalCost) < 1e-9")
    stage.drag(stage.spot("fit", 0.5, 0.4), stage.spot("fit", 0.5, 0.1))
    stage.until("Number(data.finalCost) > 1")
    stage.press("erase")
    page.mouse.click(*stage.spot("fit", 0.5, 0.1))
    rows(page, 2)
    stage.press("undo")
    rows(page, 3)
    stage.press("clear")
    stage.until("data.finalCost === ''")
    stage.press("undo")
    stage.until("Number(data.finalCost) > 1")


def test_no_stroke_is_lost_to_reruns_or_a_page_change(visit):
    page = visit()
    stage = blank(page)
    spots = [stage.spot("fit", 0.15 + 0.06 * k, 0.2 + 0.2 * (k % 3)) for k in range(13)]
    link = page.get_by_role("link", name="Compare").bounding_box()
    for spot in spots:
        page.mouse.click(*spot)
    page.mouse.click(link["x"] + 10, link["y"] + 10)
    page.get_by_text("Compare runs").wait_for()
    page.get_by_role("link", name="Explorer").first.click()
    rows(page, 13)


def test_classes_are_sprayed_and_a_third_brings_softmax(visit):
    page = visit()
    stage = blank(page, "Draw classes")
    stage.press("spray")
    for slot, down in enumerate((0.15, 0.4, 0.65)):
        stage.press(f"class{slot}")
        with stage.repainted():
            stage.drag(stage.spot("fit", 0.25, down), stage.spot("fit", 0.8, down))
        if slot == 0:
            assert "only one class" in stage.root.text_content()
    page.get_by_role("heading", name="Cross-entropy", exact=True).wait_for()
    assert "accuracy" in stage.root.text_content()


def test_a_finger_adds_a_point_to_a_sample(visit):
    page = visit(device=PHONE)
    stage = StageDriver(page).ready()
    page.touchscreen.tap(*stage.spot("fit", 0.85, 0.15))
    rows(page, 31)


def test_dragging_on_the_contours_previews_the_start_that_python_then_confirms(visit):
    page = visit(reduced_motion="reduce")
    stage = StageDriver(page).ready()
    numbers = stage.root.locator(".cs-readout b")

    def shown():
        page.wait_for_timeout(300)
        return [float(text.replace("−", "-")) for text in numbers.all_text_contents()]

    stage.drag(stage.spot("contour", 0.5, 0.5), stage.spot("contour", 0.25, 0.6), release=False)
    previewed = shown()
    with stage.repainted():
        page.mouse.up()
    stage.press("first")
    assert shown() == pytest.approx(previewed, rel=1e-3)
    assert previewed[1] < -30


def test_a_new_drawing_leaves_the_old_one_in_the_menu(visit):
    page = visit()
    draw_three_points(page)
    blank(page)
    rows(page, 0)
    page.get_by_role("combobox", name="Data").first.click()
    page.get_by_role("option", name="My drawing", exact=True).click()
    rows(page, 3)


def test_on_a_phone_the_plot_holds_still_as_classes_are_added(visit):
    page = visit(device=PHONE, locale="pt-BR")
    stage = StageDriver(page).ready()
    page.get_by_test_id("stExpandSidebarButton").tap()
    with stage.repainted():
        page.get_by_role("button", name="Desenhar classes").tap()
    page.locator("[data-testid=stSidebar][data-collapsed=true]").wait_for(state="attached")
    page.wait_for_timeout(700)
    tops = [stage.spot("fit", 0, 0)[1]]
    for slot in range(3):
        stage.press(f"class{slot}")
        with stage.repainted():
            page.touchscreen.tap(*stage.spot("fit", 0.3 + 0.2 * slot, 0.2 + 0.3 * (slot % 2)))
        page.wait_for_timeout(500)
        tops.append(stage.spot("fit", 0, 0)[1])
    assert max(tops) - min(tops) < 3


def test_on_a_phone_a_tap_beside_the_menu_only_closes_it(visit):
    page = visit(device=PHONE)
    stage = StageDriver(page).ready()
    beside = stage.spot("fit", 0.93, 0.5)
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.wait_for_timeout(600)
    page.touchscreen.tap(*beside)
    page.locator("[data-testid=stSidebar][data-collapsed=true]").wait_for(state="attached")
    page.wait_for_timeout(600)
    page.touchscreen.tap(*beside)
    page.wait_for_timeout(2000)
    rows(page, 31)


def test_on_a_phone_a_diverged_run_says_so_in_sight_and_leaves_the_slider_in_place(visit):
    page = visit(device=PHONE)
    StageDriver(page).ready()
    before = page.locator(".cs-rate-slider").bounding_box()
    page.locator(".cs-rate-field").fill("5")
    page.keyboard.press("Enter")
    verdict = page.locator(".st-key-verdict-diverged")
    verdict.get_by_role("button").first.wait_for()
    box = verdict.bounding_box()
    assert box["y"] + box["height"] <= PHONE["viewport"]["height"] + 1
    assert page.locator(".cs-rate-slider").bounding_box() == pytest.approx(before, abs=1)


def test_on_a_phone_a_refusal_shows_in_front_of_the_open_menu(visit):
    page = visit(device=PHONE)
    StageDriver(page).ready()
    page.get_by_test_id("stExpandSidebarButton").tap()
    file = {"name": "empty.csv", "mimeType": "text/csv", "buffer": b" "}
    page.locator("[data-testid=stSidebar] input[type=file]").set_input_files(file)
    # A trial click fails where anything covers its target.
    page.get_by_test_id("stAlertContentError").click(trial=True, timeout=20_000)


def test_undoing_a_stroke_does_not_take_a_typed_point_with_it(visit):
    page = visit()
    draw_three_points(page)
    page.get_by_role("link", name="3 rows").click()
    page.get_by_role("textbox", name="x, Line 4", exact=True).fill("1")
    page.get_by_role("textbox", name="y, Line 4", exact=True).fill("2")
    page.keyboard.press("Enter")
    page.get_by_role("textbox", name="x, Line 5", exact=True).wait_for()
    page.get_by_role("link", name="Explorer").first.click()
    rows(page, 4)
    stage = StageDriver(page).ready()
    stage.press("undo")
    rows(page, 3)
