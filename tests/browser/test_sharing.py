"""Links, downloads and the offline page, in a real browser."""

import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

import costlib
from costlib.export.saved import address, read_link, write_link
from costlib.workspace import Workspace
from tests.browser.harness import PHONE, StageDriver, choose, running_app
from tests.browser.test_hosting import SANDBOX
from tests.datasets import houses
from tests.export.test_saved import FIXTURES, LINKS

STILL = {"reduced_motion": "reduce"}


def open_control(page, tab=None):
    page.locator(".st-key-share").get_by_role("button").first.click()
    if tab:
        page.get_by_role("tab", name=tab).click()


def download(page, label, folder):
    with page.expect_download() as started:
        page.get_by_test_id("stPopoverBody").get_by_role("button", name=label).click()
    started.value.save_as(file := folder / started.value.suggested_filename)
    return file


def test_a_copied_link_gives_a_phone_the_same_run_in_its_own_language(visit):
    sender = visit("/?lang=en", permissions=["clipboard-read", "clipboard-write"], **STILL)
    stage = StageDriver(sender).ready()
    with stage.repainted():
        choose(sender, "Cost function", "MAE")
    open_control(sender)
    sender.get_by_role("button", name="Copy").click()
    sender.get_by_role("button", name="Copied").wait_for()
    sender.get_by_role("button", name="Full screen").click()
    assert sender.locator("dialog img").bounding_box()["height"] == 768
    reader = visit(sender.evaluate("navigator.clipboard.readText()"), PHONE, locale="pt-BR")
    assert StageDriver(reader).ready().number("final-cost") == stage.number("final-cost")
    assert reader.get_by_role("heading", name="Erro absoluto médio").is_visible()


def test_a_comparison_opens_on_a_cold_server_under_a_base_path(visit, tmp_path):
    with running_app(base_path="course/app") as (root, _):
        page = visit(address(root, "compare", LINKS[2]), **STILL)
        cost = StageDriver(page).ready().number("final-cost")
        expect(page.locator(".cs-results tbody tr")).to_have_count(2)
        open_control(page)
        page.get_by_role("button", name="Create the link").click()
        link = page.get_by_role("textbox", name="Link").input_value()
        assert link.startswith(f"{root}/compare?w=")
        page.get_by_role("tab", name="Export").click()
        file = download(page, "Animation", tmp_path)
    offline = visit(file.as_uri(), **STILL)
    assert StageDriver(offline).ready().number("final-cost") == cost
    assert offline.locator("h2").count() == 2


def test_a_link_made_in_a_hosts_frame_leaves_out_the_frames_own_path(visit, tmp_path):
    with running_app(base_path="~/+") as (root, _):
        source = address(root, "explorer", LINKS[0]).replace("/?", "/~/+/?")
        (host := tmp_path / "host.html").write_text(
            f'<iframe src="{source}" sandbox="{SANDBOX}" width=1340 height=740></iframe>'
        )
        frame = visit(host.as_uri(), **STILL).frame_locator("iframe")
        open_control(frame)
        link = frame.get_by_role("textbox", name="Link").input_value()
    assert link.startswith(f"{root.removesuffix('/~/+')}/?w=")
    assert read_link(dict(parse_qsl(urlsplit(link).query))) == read_link(LINKS[0])


def test_a_reload_keeps_the_changes_made_to_a_link(visit, server):
    page = visit(link := address(server, "explorer", LINKS[0]), **STILL)
    stage = StageDriver(page).ready()
    with stage.repainted():
        choose(page, "Cost function", "MAE")
    expect(page).not_to_have_url(link)
    cost = stage.number("final-cost")
    page.reload()
    assert StageDriver(page).ready().number("final-cost") == cost


SLOW_LINKS = """
import sys, time
from streamlit.web import cli
from costlib.ui.sharing import address

read_link = address.read_link
address.read_link = lambda query: time.sleep(4) or read_link(query)
cli.main(["run", "app.py", "--runner.fastReruns=true", *sys.argv[1:]])
"""


def test_a_slow_link_outlasts_a_rerun_that_overlaps_it_as_on_community_cloud(visit):
    link = write_link(Workspace.of_sample("line").with_settings(cost="mae"))
    with running_app([sys.executable, "-c", SLOW_LINKS]) as (server, _):
        page = visit(address(server, "explorer", link), **STILL)
        page.wait_for_function("window.costscapeTab?.then(() => true)")
        # The tab asks for a rerun when it is back online.
        for is_offline in (True, False):
            page.context.set_offline(is_offline)
            page.wait_for_timeout(200)
        page.get_by_role("heading", name="Mean absolute").wait_for()
        assert "w=" in page.url


def test_a_cut_link_is_explained(visit):
    page = visit(f"/?w={LINKS[0]['w'][:50]}", **STILL)
    StageDriver(page).ready()
    assert page.get_by_text("This link is incomplete").is_visible()


def test_downloads_in_portuguese_and_a_file_opened_again(visit, tmp_path):
    page = visit("/", locale="pt-BR", **STILL)
    stage = StageDriver(page).ready()
    open_control(page, "Salvar e abrir")
    saved, first = download(page, "Salvar trabalho", tmp_path), stage.number("final-cost")
    zone = page.locator(".st-key-share-panel input[type=file]")
    with stage.repainted():
        zone.set_input_files(FIXTURES / "workspace_v1.json")
    expect(zone).to_have_count(0)
    open_control(page, "Exportar")
    cost = pytest.approx(stage.number("final-cost"))
    assert download(page, "Passos", tmp_path).read_bytes().startswith(b"\xef\xbb\xbfpasso;")
    examples = pd.read_csv(download(page, "Exemplos", tmp_path), sep=";", decimal=",")
    assert examples["linha"].tolist() == [4, 5, 8, 9, 10]
    command = [sys.executable, "-X", "utf8", download(page, "Script", tmp_path)]
    printed = subprocess.check_output(command, encoding="utf-8")
    assert float(printed.splitlines()[0].split(": ")[1]) == cost
    page.get_by_role("tab", name="Salvar e abrir").click()
    with stage.repainted():
        zone.set_input_files(saved)
    assert stage.number("final-cost") == first


def test_the_headline_keeps_to_one_line_in_portuguese(visit, server):
    longest = Workspace.of_sample("penguins").with_settings(cost="huber", l2=0.1)
    page = visit(address(server, "explorer", write_link(longest)), locale="pt-BR", **STILL)
    StageDriver(page).ready()
    assert page.locator(".st-key-headline").bounding_box()["height"] < 50


@pytest.mark.parametrize("framed", [False, True], ids=["page", "notebook"])
def test_the_exported_page_plays_offline(visit, tmp_path, framed):
    name = "</script><img src=x onerror=fail()>"
    frame = pd.DataFrame({"x": houses().x[:, 0], name: houses().y})
    run = costlib.descend(costlib.Objective(costlib.Dataset.from_frame(frame, ["x"], name)))
    file = tmp_path / "run.html"
    text = f'<meta charset="utf-8">{run._repr_html_()}' if framed else costlib.export.html(run)
    file.write_text(text, encoding="utf-8")
    page = visit(file.as_uri(), PHONE, offline=True, color_scheme="dark")
    within = page.frame_locator("iframe") if framed else page
    stage = StageDriver(page, within=within).ready()
    stage.until("Number(data.step) > 2")
    assert stage.number("final-cost") == pytest.approx(4.054054)
    assert stage.root.locator("[data-panel] .main-svg").first.is_visible()
    assert stage.root.locator("[data-panel]").count() == 4
    assert name in within.locator("h1").text_content()
    assert stage.root.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
    panel = stage.root.locator("[data-panel]").first
    expect(panel).to_have_css("background-color", "rgb(23, 27, 39)")
    page.emulate_media(color_scheme="light")
    expect(panel).to_have_css("background-color", "rgb(255, 255, 255)")
