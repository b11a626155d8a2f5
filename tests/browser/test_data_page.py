from playwright.sync_api import expect

from tests.browser.harness import PHONE, StageDriver, settle

SLOW = {"timeout": 60_000}


def cell(page, name, line):
    return page.get_by_role("textbox", name=f"{name}, Linha {line}", exact=True)


def open_file(visit, text, **options):
    page = visit("/data?lang=pt-BR", **options)
    file = {"name": "notas.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("heading", name="notas.csv").wait_for()
    return page


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Baixar").click()
    return download.value.path().read_text(encoding="utf-8-sig").splitlines()


def test_edits_made_in_a_hurry_all_reach_the_download(visit):
    page = open_file(visit, "x;y\n1,5;2\n2,5;4\n3,5;7\n4,5;9,5\n")
    cell(page, "y", 2).click()
    page.keyboard.type("2,25\n4,75\n")
    cell(page, "x", 6).click()
    page.keyboard.type("5,5\n11,5\n6,5\n1.300\n")
    page.get_by_role("button", name="Remover a linha 4").click()
    page.get_by_text("removida por você").wait_for()
    assert downloaded(page) == ["x;y", "1,5;2,25", "2,5;4,75", "4,5;9,5", "5,5;11,5", "6,5;1.300"]


def test_a_word_among_numbers_is_refused_beside_the_table(visit):
    page = open_file(visit, "x;y\n1,5;2\n2,5;4\n3,5;7\n")
    cell(page, "y", 3).fill("quatro")
    page.keyboard.press("Enter")
    page.get_by_text("quatro não é um número").wait_for()
    expect(cell(page, "y", 3)).to_have_value("4")


def test_points_typed_into_an_empty_drawing_are_fitted(visit):
    page = visit("/data?lang=pt-BR")
    page.locator(".st-key-blank_line button:visible").click()
    cell(page, "x", 1).click()
    page.keyboard.type("0\n0\n10\n30\n20\n0\n")
    page.get_by_text("3 linhas · 2 colunas").wait_for()
    page.get_by_role("button", name="Ver o treinamento").click()
    # The best line is flat at 10, and misses by 10, 20 and 10.
    assert round(StageDriver(page).ready().number("final-cost")) == 200


def test_names_and_labels_stay_text(visit):
    name, label = "<b>a</b> **$x$** `", "![i](https://example.com/i.png)"
    page = open_file(visit, f"{name};y\n1;{label}\n2;b\nerro;b\n4;{label}\n5;b\n6;b\n")
    expect(cell(page, "y", 2)).to_have_value(label, **SLOW)
    expect(page.get_by_text(f"valor ausente em {name}")).to_be_visible(**SLOW)
    assert page.get_by_test_id("stMain").locator("img, .katex, a[href*=example]").count() == 0


def test_a_phone_edits_a_sample_and_does_not_scroll_sideways(visit):
    page = visit("/data?lang=pt-BR", PHONE)
    page.get_by_role("button", name="Remover a linha 1", exact=True).tap()
    page.get_by_text("29 linhas · 2 colunas").wait_for()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_one_upload_after_another_renames_the_menus_entry(visit):
    page = open_file(visit, "x;y\n1,5;2\n2,5;4\n3,5;7\n")
    for name in ("b.csv", "c.csv"):
        file = {"name": name, "mimeType": "text/csv", "buffer": b"x,y\n1,2.5\n3,4\n4,9\n"}
        page.locator("input[type=file]").set_input_files(file)
        page.get_by_role("heading", name=name).wait_for()
        expect(page.locator("[class*=st-key-source] input")).to_have_value(name, **SLOW)


def test_the_chosen_columns_come_along_from_the_explorer(visit):
    page = visit("/")
    StageDriver(page).ready()
    page.get_by_role("link", name="Data", exact=True).click()
    page.get_by_text("30 rows · 2 columns").wait_for()
    expect(page.locator("[class*=st-key-target] input")).to_have_value("price (thousands)")
    expect(page.locator("[class*=st-key-features]")).to_contain_text("age (years)")


def test_line_breaks_in_cells_survive_a_click_and_a_paste(visit):
    page = open_file(visit, 'x;c\n1,5;"não\nsei"\n2,5;a\n3,5;b\n4,5;a\n')
    cell(page, "c", 2).click()
    cell(page, "c", 4).click()
    cell(page, "c", 4).evaluate(
        """(box, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
        }""",
        '"duas\nlinhas"\r\nd\r\n',
    )
    expect(cell(page, "c", 5)).to_have_value("d", **SLOW)
    assert downloaded(page)[1:] == ['1,5;"não', 'sei"', '2,5;"duas', 'linhas"', "3,5;d", "4,5;a"]


# Holds back the rerun that a change asks for, until the app's own scripts have started.
IN_ONE_RERUN = """() => {
    const app = document.querySelector("[data-testid=stApp]");
    let fiber = app[Object.keys(app).find((name) => name.startsWith("__reactFiber$"))];
    while (!fiber.stateNode?.widgetMgr) fiber = fiber.return;
    const store = fiber.stateNode.widgetMgr;
    store.scheduleFlush = () => {
        delete store.scheduleFlush;
        window.isHeld = true;
        window.costscapeTab.then(() => setTimeout(() => store.scheduleFlush(), 300));
    };
}"""


def test_a_file_dropped_just_before_the_scripts_start_is_opened(visit, server):
    page, held = visit("about:blank"), []
    page.route("**/tab.js", lambda route: held.append(route))
    page.goto(f"{server}/data")
    page.get_by_text("30 rows · 2 columns").wait_for()
    settle(page)
    page.evaluate(IN_ONE_RERUN)
    file = {"name": "notas.csv", "mimeType": "text/csv", "buffer": b"x,y\n1,2\n2,4\n3,7\n"}
    page.locator("input[type=file]").set_input_files(file)
    page.wait_for_function("window.isHeld")
    held[0].continue_()
    page.get_by_role("heading", name="notas.csv").wait_for(timeout=20_000)


def test_one_mistake_in_a_new_row_stays_on_screen_and_costs_no_other_cell(visit):
    page = open_file(visit, "x;z;y\n1,5;1;2\n2,5;3;4\n3,5;2;7\n")
    cell(page, "x", 5).click()
    for text, key in ("9", "Tab"), ("2o", "Tab"), ("57", "Enter"):
        page.keyboard.type(text, delay=60)
        page.keyboard.press(key)
    settle(page)
    expect(page.get_by_text("2o não é um número")).to_be_visible()
    assert downloaded(page)[-1] == "9;;57"
