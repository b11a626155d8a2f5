// Each tab's copy of its visit, in IndexedDB. Tables are stored apart, so that a change of a
// setting does not write them again.

/** @typedef {{manifest: string, marks: string, parts: Record<string, string>}} Copy */
/** @typedef {{tab: string, at: number, manifest: string, marks: string, parts: string[]}} Entry */
/** @typedef {"this tab" | "open tab" | "closed tab"} Origin */

const MOST_COPIES = 10;
const LONGEST_OPENING = 4000;
const ROLL_CALL = "";
const TIME_TO_ANSWER = 150;
// Under the 10 MB that the server puts in one copy, so that none of them is left out of it.
const MOST_MERGED = 9e6;

/** @param {Copy[]} copies */
export const sizeOf = (copies) =>
  copies
    .flatMap((copy) => [copy.manifest, ...Object.values(copy.parts)])
    .reduce((size, text) => size + text.length, 0);

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((done, fail) => {
    request.onsuccess = () => done(request.result);
    request.onerror = () => fail(request.error);
  });

/** Every method rejects where storage is refused or full. */
export class Copies {
  #place;
  #tab;

  /**
   * @param {string} place
   * @param {string} tab
   */
  constructor(place, tab) {
    this.#place = place;
    this.#tab = tab;
    // Held until the tab closes. Only a secure page has locks, and elsewhere tabs answer a roll call.
    navigator.locks?.request(place + tab, () => new Promise(() => {})).catch(() => {});
    if (navigator.locks) return;
    const channel = new BroadcastChannel(place);
    channel.onmessage = ({ data }) => data === ROLL_CALL && channel.postMessage(tab);
  }

  /**
   * The copy of `earlierTab`. Or else those of closed tabs, latest first and as many as fit in one.
   * Or else the latest of an open tab.
   * @param {string | undefined} earlierTab
   * @returns {Promise<{copies: Copy[], tabs: string[], origin: Origin}>}
   */
  async find(earlierTab) {
    const open = await this.#openTabs();
    return this.#transact("readonly", async (entries, texts) => {
      const all = await this.#newestFirst(entries);
      const own = all.filter(({ tab }) => tab === earlierTab);
      const closed = all.filter(({ tab }) => !open.has(tab));
      const origin = own.length ? "this tab" : closed.length ? "closed tab" : "open tab";
      /** @type {{copies: Copy[], tabs: string[], origin: Origin}} */
      const found = { copies: [], tabs: [], origin };
      for (const entry of own.length ? own : closed.length ? closed : all.slice(0, 1)) {
        const read = entry.parts.map(async (name) => [name, await result(texts.get(name))]);
        const parts = Object.fromEntries((await Promise.all(read)).filter(([, text]) => text));
        const copy = { manifest: entry.manifest, marks: entry.marks, parts };
        if (found.copies.length && sizeOf([...found.copies, copy]) > MOST_MERGED) break;
        found.copies.push(copy);
        found.tabs.push(entry.tab);
      }
      return found;
    });
  }

  /**
   * @param {Copy | undefined} copy
   * @param {string[]} takenUp Tabs whose work this copy holds. If they are closed, their own go.
   */
  async write(copy, takenUp) {
    const [tab, open] = [this.#tab, await this.#openTabs()];
    await this.#transact("readwrite", async (entries, texts) => {
      if (copy) entries.put({ ...copy, tab, at: Date.now(), parts: Object.keys(copy.parts) });
      else entries.delete(tab);
      const used = new Set();
      for (const [age, entry] of (await this.#newestFirst(entries)).entries()) {
        const spare = age >= MOST_COPIES || takenUp.includes(entry.tab);
        const stays = entry.tab === tab || open.has(entry.tab) || !spare;
        if (!stays) entries.delete(entry.tab);
        else for (const name of entry.parts) used.add(name);
      }
      const present = await result(texts.getAllKeys());
      for (const name of present) if (!used.has(name)) texts.delete(name);
      for (const [name, text] of Object.entries(copy?.parts ?? {})) {
        if (!present.includes(name)) texts.put(text, name);
      }
    });
  }

  /** @param {string[] | null} parts What goes from every tab's copy. With null, the copies go whole. */
  async erase(parts) {
    await this.#transact("readwrite", async (entries, texts) => {
      for (const store of parts ? [] : [entries, texts]) store.clear();
      if (!parts) return;
      for (const entry of await this.#newestFirst(entries)) {
        const manifest = JSON.parse(entry.manifest);
        manifest.workspaces = manifest.workspaces.map((/** @type {any} */ each) =>
          parts.includes(each?.source.table) ? null : each,
        );
        const left = entry.parts.filter((name) => !parts.includes(name));
        entries.put({ ...entry, manifest: JSON.stringify(manifest), parts: left });
      }
      for (const name of parts) texts.delete(name);
    });
  }

  /** @type {(entries: IDBObjectStore) => Promise<Entry[]>} */
  async #newestFirst(entries) {
    return (await result(entries.getAll())).sort((a, b) => b.at - a.at);
  }

  async #openTabs() {
    if (!navigator.locks) return this.#callTheRoll();
    const locks = await navigator.locks.query().catch(() => undefined);
    return new Set(locks?.held?.map(({ name = "" }) => name.replace(this.#place, "")));
  }

  async #callTheRoll() {
    const [channel, open] = [new BroadcastChannel(this.#place), new Set()];
    channel.onmessage = ({ data }) => open.add(data);
    channel.postMessage(ROLL_CALL);
    await new Promise((done) => setTimeout(done, TIME_TO_ANSWER));
    channel.close();
    return open;
  }

  /**
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(entries: IDBObjectStore, texts: IDBObjectStore) => Promise<T>} work
   */
  async #transact(mode, work) {
    const database = await this.#open();
    try {
      const transaction = database.transaction(["entries", "texts"], mode);
      const committed = new Promise((oncomplete, onabort) => {
        Object.assign(transaction, { oncomplete, onabort });
      });
      const working = work(transaction.objectStore("entries"), transaction.objectStore("texts"));
      // Half a copy must not replace a whole one.
      working.catch(() => transaction.abort()).catch(() => {});
      return (await Promise.all([working, committed]))[0];
    } finally {
      database.close();
    }
  }

  /** @returns {Promise<IDBDatabase>} */
  #open() {
    const request = indexedDB.open(this.#place, 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("entries", { keyPath: "tab" });
      request.result.createObjectStore("texts");
    };
    const late = new Promise((_, fail) => setTimeout(fail, LONGEST_OPENING));
    return Promise.race([result(request), late]);
  }
}
