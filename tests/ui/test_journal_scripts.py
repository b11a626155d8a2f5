"""The browser's side of the journal. Node runs `journal.js` and `tab.js` as they are, with
stand-ins for storage, the network and Streamlit's page."""

import json
import os
import shutil
import subprocess

import pytest

from tests.ui.driver import APP

FOLDER = APP.parent / "costlib/ui/keeping/browser"
STAND_INS = {
    "package.json": '{"type": "module"}',
    "fields.js": "export const [keepWhatIsTyped, leaveField, offerKeypads] = [Date, Date, Date];",
    "phone_menu.js": "export const closeMenuAfterChoices = () => {};",
    "roles.js": "export const keepRolesMended = () => {};",
    "status.js": "export class Status { show() {} }",
    "copies.js": """
        export const sizeOf = (copies) => copies.length;
        export class Copies {
          find = async () => ({ copies: world.copies, tabs: [], origin: "this tab" });
          write = (copy) => world.write(copy);
        }""",
    "streamlit_private.js": """
        export const isConnected = () => world.isConnected;
        export const isRunning = () => false;
        export const watchServer = (changed) => { world.serverChanged = changed; };
        export const holdDownloads = (mayGo) => { world.mayDownload = mayGo; return () => {}; };
        export class Widgets {
          constructor(node, { edited }) { world.edit = edited; }
          quietly(work) { work(); }
          rerun() { world.reruns++; }
        }""",
}
PAGE = """
const [stored, listeners] = [new Map(), []];
globalThis.world = { now: 1000, room: Infinity, isConnected: true, copies: [], reruns: 0 };
world.write = async (copy) => { world.written = copy; };
Date.now = () => world.now;
const globals = {
  document: { baseURI: "http://127.0.0.1/", addEventListener() {} },
  location: { search: "" },
  navigator: { onLine: true },
  crypto: (await import("node:crypto")).webcrypto,
  fetch: async (url) => ({ ok: url.pathname === "/media/a", text: async () => "a table" }),
  addEventListener: (name, listener) => listeners.push([name, listener]),
  sessionStorage: {
    getItem: (name) => stored.get(name) ?? null,
    setItem(name, text) {
      if (text.length > world.room) throw new Error("The storage is full.");
      stored.set(name, text);
    },
  },
};
for (const [name, value] of Object.entries(globals)) {
  Object.defineProperty(globalThis, name, { value });
}
const { Journal } = await import("./journal.js");
const { Tab } = await import("./tab.js");

const leave = () => listeners.splice(0).forEach(([name, call]) => name === "pagehide" && call());
const values = ({ edits }) => edits.map((edit) => edit.value);
const idle = () => new Promise(setImmediate);
const COPY = { manifest: "m", marks: "", parts: { a: "/media/a" } };

/** Opens a tab and makes two edits, whose serials are 1000 and 1001. */
async function edited() {
  const tab = await Tab.open({});
  tab.connect({}, (post) => { world.post = post; }, {});
  for (const value of ["first", "second"]) world.edit({ key: "steps", value });
  world.reply = (more) => {
    tab.receive({ tab: world.post.tab, applied: 1000, again: false, erasures: [], ...more });
    return idle();
  };
  return tab;
}
"""


@pytest.fixture
def run(tmp_path):
    """Runs the body of an async function on a new page, and returns its result."""
    if not (node := shutil.which("node")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This test needs node on PATH.")
    for name in ("journal.js", "tab.js", "erasures.js", "shortcuts.js"):
        shutil.copy(FOLDER / name, tmp_path)
    for name, text in STAND_INS.items():
        (tmp_path / name).write_text(text)

    def result_of(body):
        script = f"{PAGE}\nconsole.log(JSON.stringify(await (async () => {{ {body} }})()));"
        (tmp_path / "main.js").write_text(script)
        return json.loads(subprocess.check_output([node, tmp_path / "main.js"]))

    return result_of


def test_serials_rise_though_the_clock_stands_still_goes_back_or_lags_the_server(run):
    assert run("""
        const journal = new Journal("app");
        for (world.now of [1000, 1000, 400, 3000]) journal.add({ key: "a" });
        journal.confirm(9000);
        journal.add({ key: "a" });
        return journal.edits.map((edit) => edit.serial);
    """) == [1000, 1001, 1002, 3000, 9001]


@pytest.mark.parametrize(("between", "same_name"), [("leave();", True), ("", False)])
def test_a_reload_keeps_the_tabs_name_and_a_duplicate_gets_its_own(run, between, same_name):
    assert run(f"""
        const first = new Journal("app");
        first.add({{ key: "a", value: 7 }});
        {between}
        const second = new Journal("app");
        return [values(second), second.earlierTab === first.tab, second.tab === first.tab];
    """) == [[7], True, same_name]


def test_another_app_and_an_embedded_frame_neither_see_nor_replace_the_journal(run):
    assert run("""
        new Journal("app").add({ key: "a", value: 7 });
        new Journal().add({ key: "a", value: 8 });
        return ["other", undefined, "app"].map((place) => values(new Journal(place)));
    """) == [[], [], [7]]


def test_where_the_edits_do_not_fit_in_storage_the_name_still_does(run):
    assert run("""
        world.room = 200;
        const first = new Journal("app");
        first.add({ key: "a", value: "x".repeat(500) });
        leave();
        const second = new Journal("app");
        return [first.edits.length, second.edits.length, second.tab === first.tab];
    """) == [1, 0, True]


def test_damaged_storage_gives_an_empty_journal_that_works(run):
    assert run("""
        stored.set("app", "{");
        new Journal("app").add({ key: "a", value: 7 });
        return values(new Journal("app"));
    """) == [7]


def test_only_the_last_unconfirmed_edit_of_a_control_contradicts_the_server(run):
    assert run("""
        const journal = new Journal();
        for (const value of [["x"], ["y"]]) journal.add({ key: "a", value });
        const asked = [["a", ["x"]], ["a", ["y"]], ["b", ["x"]]];
        const answers = () => asked.map(([key, value]) => journal.contradicts({ key, value }));
        const before = answers();
        journal.confirm(1001);
        return [before, answers()];
    """) == [[True, False, False], [False, False, False]]


def test_an_edit_is_forgotten_only_once_the_copy_that_holds_it_is_stored(run):
    assert run("""
        let finish, written;
        world.write = (copy) => new Promise((done) => { [finish, written] = [done, copy]; });
        await edited();
        await world.reply({ copy: COPY });
        const before = values(new Journal("costscape:/"));
        finish();
        await idle();
        return [before, values(world.post), written.parts, world.post.has];
    """) == [["first", "second"], ["second"], {"a": "a table"}, ["a"]]


@pytest.mark.parametrize(
    "receipt",
    ['{ tab: "another", copy: COPY }', "{ copy: { behind: true } }"],
    ids=["for another tab", "behind"],
)
def test_a_receipt_with_no_copy_of_this_tabs_edits_leaves_them_in_the_journal(run, receipt):
    assert run(f"""
        await edited();
        await world.reply({receipt});
        world.edit({{ key: "steps", value: "third" }});
        return [values(world.post), "written" in world];
    """) == [["first", "second", "third"], False]


def test_a_part_that_is_gone_is_asked_for_again_and_the_fourth_failure_is_reported(run):
    assert run("""
        await edited();
        // While an edit is on its way, a later receipt is to come, and a failure does not count.
        const copy = { ...COPY, parts: { b: "/media/gone" } };
        for (let tries = 0; tries < 9; tries++) await world.reply({ copy });
        const refusals = [];
        for (let tries = 0; tries < 4; tries++) {
          await world.reply({ copy, applied: 1001 });
          refusals.push(world.post.refused);
        }
        return [refusals, world.reruns, values(world.post)];
    """) == [[False, False, False, True], 4, ["first", "second"]]


def test_where_storage_fails_the_server_is_told_and_can_still_get_the_copy(run):
    assert run("""
        world.write = () => Promise.reject(new Error("The storage is full."));
        const tab = await edited();
        await world.reply({ copy: COPY });
        const unasked = world.post.copy ?? null;
        tab.sendCopy();
        return [world.post.refused, unasked, world.post.copy.parts];
    """) == [True, None, {"a": "a table"}]


def test_downloads_wait_until_every_edit_has_its_receipt(run):
    assert run("""
        await edited();
        await world.reply({ copy: COPY });
        const before = world.mayDownload();
        await world.reply({ copy: COPY, applied: 1001 });
        return [before, world.mayDownload()];
    """) == [False, True]


def test_the_journal_is_posted_again_when_the_connection_returns(run):
    assert run("""
        await edited();
        world.post = undefined;
        for (world.isConnected of [false, true]) world.serverChanged();
        return [values(world.post), world.reruns];
    """) == [["first", "second"], 1]
