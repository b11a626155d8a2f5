// Every use of the private API of Streamlit's page. Browser tests cover each.

/** @typedef {{key: string, value?: any, before?: string[], isUpload?: boolean}} Change */

const SETTERS = ["Bool", "Int", "Double", "String", "StringArray", "DoubleArray", "Json"];

const app = () => /** @type {HTMLElement} */ (document.querySelector("[data-testid=stApp]"));

export const isConnected = () => app().dataset.testConnectionState === "CONNECTED";
export const isRunning = () => app().dataset.testScriptState !== "notRunning";

/** @param {() => void} listener Called when either of the two above may have changed. */
export function watchServer(listener) {
  const attributeFilter = ["data-test-connection-state", "data-test-script-state"];
  new MutationObserver(listener).observe(app(), { attributeFilter });
}

/** @param {any} node Any element that Streamlit drew. */
function appAround(node) {
  let fiber = node[Object.keys(node).find((name) => name.startsWith("__reactFiber$")) ?? ""];
  while (!fiber.stateNode?.widgetMgr) fiber = fiber.return;
  return fiber.stateNode;
}

/** @param {string} id A widget's is `$$ID-hash-key`. */
const keyOf = (id) => id.split("-").slice(2).join("-");

/** Streamlit's store of widget values, which alone knows whether a person made a change. */
export class Widgets {
  #store;
  /** @type {boolean | undefined} While our own value is being set: whether it asks for a rerun. */
  #ownReruns = undefined;

  /**
   * @param {Element} node
   * @param {{edited: (change: Change) => void, overwritten: (change: Change) => void}} listener
   */
  constructor(node, listener) {
    const page = appAround(node);
    const store = page.widgetMgr;
    // Its dialog on a lost connection is in English, and blocks the page. We have our own notice.
    const dismiss = () => isConnected() || page.setState({ connectionErrorDismissed: true });
    watchServer(dismiss);
    this.#store = store;

    /** @type {(change: Change, source: any) => void} */
    const tell = (change, { fromUser, formId }) => {
      if (!formId) (fromUser ? listener.edited : listener.overwritten)(change);
    };
    for (const kind of [...SETTERS, "FileUploaderState"]) {
      const set = store[`set${kind}Value`].bind(store);
      /** @type {(id: string, value: any, source: any) => void} */
      store[`set${kind}Value`] = (id, value, source) => {
        const own = this.#ownReruns;
        if (own !== undefined) return set(id, value, { ...source, fromUser: own });
        const before = store.getStringArrayValue({ id });
        const files = value?.uploadedFileInfo?.map((/** @type {any} */ file) => file.fileId);
        tell(
          { key: keyOf(id), value: files ?? value, before, isUpload: files?.length > 0 },
          source,
        );
        set(id, value, source);
      };
    }
    const trigger = store.setTriggerValue.bind(store);
    /** @type {(id: string, source: any, payload: any) => any} */
    store.setTriggerValue = (id, source, payload) => {
      tell({ key: keyOf(id) }, source);
      return trigger(id, source, payload);
    };
    const remember = store.setElementState.bind(store);
    /** @type {(id: string, name: string, value: any) => void} */
    store.setElementState = (id, name, value) => {
      const was = store.getElementState(id, name);
      remember(id, name, value);
      if (name !== "expanded" || was === undefined || was === value) return;
      listener.edited({ key: keyOf(id), value });
      this.rerun();
    };
  }

  /** @param {() => void} set Sets a component's value, which then goes with the next rerun. */
  quietly(set) {
    this.#ownReruns = false;
    try {
      set();
    } finally {
      this.#ownReruns = undefined;
    }
  }

  rerun() {
    if (isConnected()) this.#store.scheduleFlush(undefined);
  }
}

/**
 * A download is made from what the server has at that moment, so a press waits until it has all.
 * @param {() => boolean} isSettled
 * @returns {() => void} To be called when `isSettled` may have become true.
 */
export function holdDownloads(isSettled) {
  /** @type {Set<string>} */
  const waiting = new Set();
  const buttons = "[data-testid=stDownloadButton] button";
  /** @param {Event} event */
  const hold = (event) => {
    const button = /** @type {Element} */ (event.target).closest?.(buttons);
    const classes = button?.closest("[class*=st-key-]")?.classList ?? [];
    const name = [...classes].find((each) => each.startsWith("st-key-"));
    if (!name || isSettled()) return;
    event.stopPropagation();
    waiting.add(name);
  };
  document.addEventListener("click", hold, true);
  return () => {
    for (const name of isSettled() ? [...waiting] : []) {
      waiting.delete(name);
      /** @type {HTMLElement | null} */ (document.querySelector(`.${name} ${buttons}`))?.click();
    }
  };
}
