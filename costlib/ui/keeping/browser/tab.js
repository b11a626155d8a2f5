// The browser's side of the exchange with the server, whose side is `tab.py`. Every edit goes into
// the journal, and is posted with each rerun until a copy of the visit holds it.

import { Copies, sizeOf } from "./copies.js";
import { Erasures } from "./erasures.js";
import { Journal } from "./journal.js";
import { keepWhatIsTyped, leaveField, offerKeypads } from "./fields.js";
import { closeMenuAfterChoices } from "./phone_menu.js";
import { keepRolesMended } from "./roles.js";
import { offerUndoKeys } from "./shortcuts.js";
import { Status } from "./status.js";
import {
  holdDownloads,
  isConnected,
  isRunning,
  watchServer,
  Widgets,
} from "./streamlit_private.js";

/** @import { Copy, Origin } from "./copies.js" */
/** @import { Erasure } from "./erasures.js" */
/** @typedef {{manifest: string, marks: string, parts: Record<string, string | null>, behind?: true}} Offer */
/**
 * @typedef {object} Receipt
 * @property {string | null} tab The tab that the visit belongs to, once the server has heard of it.
 * @property {number} applied
 * @property {boolean} again Whether the server asks for another rerun.
 * @property {Offer | null} copy
 * @property {Erasure[]} erasures Those that the visit has carried out.
 */

const ROOT = new URL(".", document.baseURI);
const PLACE = `costscape:${ROOT.pathname}`;
// A frame in a course page neither shows the visitor's own work nor takes its place.
const IS_STORED = new URLSearchParams(location.search).get("mode") !== "embed";
const MOST_FAILED_FETCHES = 4;
// The server holds a part until a later run leaves it out, which for a large one is worth asking.
const LARGE_PART = 1e6;

export class Tab {
  #journal = new Journal(IS_STORED ? PLACE : undefined);
  #copies = IS_STORED ? new Copies(PLACE, this.#journal.tab) : undefined;
  #erasures = IS_STORED ? new Erasures(PLACE) : undefined;
  #status = new Status();
  /** @type {Widgets | undefined} */
  #widgets = undefined;
  /** @type {Copy | undefined} Also held here, for a server that restarts while storage is refused. */
  #copy = undefined;
  /** @type {(post: object) => void} */
  #send = () => {};
  /** @type {Element | undefined} */
  #mount = undefined;
  /** @type {"opening" | "restoring" | ""} */
  #phase = "";
  #sendsCopy = false;
  /** @type {Origin} */
  #origin = "this tab";
  /** @type {Copy[]} The copies of other closed tabs, whose work goes into the Data menu. */
  #others = [];
  /** @type {string[]} The tabs that the copies came from. */
  #lenders = [];
  /** @type {string[]} The same, once the server has taken the copies up. */
  #takenUp = [];
  #navigated =
    /** @type {any} */ (performance.getEntriesByType("navigation")[0])?.type !== "reload";
  #refused = false;
  #online = true;
  #failedFetches = 0;
  /** @type {Receipt | undefined} */
  #latest = undefined;
  #keeping = Promise.resolve();
  #releaseDownloads = holdDownloads(() => this.#journal.isConfirmed && !isRunning());
  #opened = () => {};
  /** @type {Promise<void>} Settles once the page shows this tab's own work. */
  resumed = new Promise((done) => {
    this.#opened = done;
  });

  /** @param {Element} node */
  static async open(node) {
    const tab = new Tab();
    await tab.#findEarlierWork();
    // Only now, since until it can post, Streamlit's own reports stand in for the journal.
    tab.#listen(node);
    return tab;
  }

  /** @param {Element} node */
  #listen(node) {
    this.#widgets = new Widgets(node, {
      edited: (change) => {
        this.#journal.add(change);
        this.#post();
      },
      // The server will see that the control is wrong, and set it right.
      overwritten: (change) => this.#journal.contradicts(change) && this.#widgets?.rerun(),
    });
    watchServer(() => this.#refresh());
    addEventListener("online", () => this.#refresh());
    addEventListener("offline", () => this.#refresh());
    keepWhatIsTyped();
    offerKeypads();
    offerUndoKeys();
    this.#erasures?.watch(() => this.#unheardErasures.length && this.#post(true));
    closeMenuAfterChoices();
    keepRolesMended();
  }

  /**
   * @param {Element} mount
   * @param {(post: object) => void} send
   * @param {Record<string, string>} words
   */
  connect(mount, send, words) {
    const isNew = mount !== this.#mount;
    [this.#mount, this.#send, this.#status.words] = [mount, send, words];
    if (isNew) this.#post(this.#phase !== "" || !this.#journal.isConfirmed);
    this.#refresh();
  }

  sendCopy() {
    if (this.#sendsCopy) return;
    this.#sendsCopy = true;
    this.#phase ||= "restoring";
    this.#post(true);
    this.#refresh();
  }

  /** @param {Receipt} receipt */
  receive(receipt) {
    // Until the server has heard of this tab, its replies are about a visit that may be about to go.
    if (receipt.tab !== this.#journal.tab) return;
    this.#journal.confirm(receipt.applied);
    if (this.#sendsCopy && receipt.copy) this.#takenUp = this.#lenders;
    [this.#phase, this.#sendsCopy, this.#navigated] = ["", false, false];
    [this.#origin, this.#lenders, this.#others] = ["this tab", [], []];
    this.#opened();
    this.#post(receipt.again);
    this.#latest = receipt;
    this.#keeping = this.#keeping.then(() => this.#keep(receipt));
    this.#refresh();
  }

  async #findEarlierWork() {
    const { earlierTab } = this.#journal;
    if (!this.#copies) return this.#opened();
    // A new tab has nothing that earlier erasures could reach.
    if (!earlierTab) this.#journal.erased = this.#unheardErasures.at(-1)?.at ?? 0;
    try {
      const { copies, tabs, origin } = await this.#copies.find(earlierTab);
      [this.#copy, ...this.#others] = copies;
      [this.#lenders, this.#origin] = [tabs, origin];
    } catch {
      this.#refused = true;
    }
    if (this.#copy || earlierTab) this.#phase = "opening";
    else this.#opened();
  }

  /** @param {Receipt} receipt */
  async #keep(receipt) {
    if (receipt !== this.#latest) return;
    const { copy, applied } = receipt;
    await this.#erase(receipt.erasures.filter(({ at }) => at > this.#journal.erased));
    // This copy is from before another tab's erasure, and would bring back what went.
    if (this.#unheardErasures.length) return this.#post(true);
    if (!copy) return this.#journal.forgetUpTo(applied);
    if (copy.behind) return;
    const before = this.#copy?.parts ?? {};
    const parts = await this.#fetchParts(copy.parts).catch(() => undefined);
    if (!parts) {
      // A later run drops the parts that it has no use for, and brings a receipt of its own.
      const isOutdated = receipt !== this.#latest || !this.#journal.isConfirmed || isRunning();
      if (isOutdated || !this.#online) return;
      if (++this.#failedFetches < MOST_FAILED_FETCHES) this.#post(true);
      else this.#refuse();
      return;
    }
    if (this.#unheardErasures.length) return;
    this.#failedFetches = 0;
    this.#copy = copy.manifest ? { ...copy, parts } : undefined;
    await this.#copies?.write(this.#copy, this.#takenUp).catch(() => this.#refuse());
    this.#journal.forgetUpTo(applied);
    const fetched = Object.entries(parts).filter(([name]) => !(name in before));
    this.#post(fetched.some(([, text]) => text.length > LARGE_PART));
  }

  get #unheardErasures() {
    return this.#erasures?.since(this.#journal.erased) ?? [];
  }

  /** @param {Erasure[]} erasures Those that the visit has carried out since it was last kept. */
  async #erase(erasures) {
    if (!erasures.length) return;
    const heard = new Set(this.#unheardErasures.map(({ at }) => at));
    this.#erasures?.add(erasures);
    this.#journal.erased = Math.max(...erasures.map(({ at }) => at));
    // The tab that began an erasure cleared the copies. Any written since are new work.
    for (const { parts } of erasures.filter(({ at }) => !heard.has(at))) {
      await this.#copies?.erase(parts).catch(() => this.#refuse());
    }
  }

  /** @param {Record<string, string | null>} paths */
  async #fetchParts(paths) {
    const fetched = Object.entries(paths).map(async ([name, path]) => {
      const known = this.#copy?.parts[name];
      if (known) return [name, known];
      const response = path ? await fetch(new URL(`.${path}`, ROOT), { cache: "no-store" }) : null;
      if (!response?.ok) throw new Error(`The part ${name} is gone.`);
      return [name, await response.text()];
    });
    return /** @type {Record<string, string>} */ (Object.fromEntries(await Promise.all(fetched)));
  }

  #refuse() {
    if (this.#refused) return;
    this.#refused = true;
    this.#post(true);
  }

  #refresh() {
    const [wasOnline, online] = [this.#online, isConnected() && navigator.onLine];
    this.#online = online;
    this.#status.show(online ? this.#phase : "offline");
    if (!isConnected()) leaveField();
    if (online && !wasOnline) {
      // The server may be a new one, which looks the same until it is asked to run the page.
      this.#sendsCopy = false;
      this.#post(true);
    }
    // A moment later, since the page's last changes are drawn together with its new state.
    setTimeout(this.#releaseDownloads, 50);
  }

  #post(rerun = false) {
    const copy = this.#copy;
    const post = {
      tab: this.#journal.tab,
      edits: this.#journal.edits,
      stored: copy ? sizeOf([copy, ...this.#others]) : 0,
      has: Object.keys(copy?.parts ?? {}),
      copy: this.#sendsCopy ? copy : undefined,
      others: this.#sendsCopy ? this.#others : [],
      origin: this.#origin,
      navigated: this.#navigated,
      refused: this.#refused,
      erasures: this.#unheardErasures,
    };
    this.#widgets?.quietly(() => this.#send(post));
    if (rerun) this.#widgets?.rerun();
  }
}
