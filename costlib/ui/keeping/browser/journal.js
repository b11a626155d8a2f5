// The edits that the browser's copy does not hold yet, in the order in which they were made. They
// outlive a reload, and so does the tab's name.

/** @import { Change } from "./streamlit_private.js" */

const randomName = () =>
  [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");

export class Journal {
  /** @type {(Change & {serial: number})[]} */
  edits = [];
  /** The serial of the last edit that was made, and of the last that the server has applied. */
  last = 0;
  confirmed = 0;
  /** Secret: the server gives the visit to whoever knows it. */
  tab = randomName();
  /** @type {string | undefined} The name under which this tab last kept its copy. */
  earlierTab = undefined;
  /** The time of the latest erasure that this tab's visit has carried out. */
  erased = 0;
  #place;

  /** @param {string} [place] Tells this app from another on the host. Without it nothing is stored. */
  constructor(place) {
    this.#place = place;
    if (!place) return;
    try {
      const earlier = JSON.parse(sessionStorage.getItem(place) ?? "null");
      if (earlier) {
        [this.edits, this.last, this.earlierTab] = [earlier.edits, earlier.last, earlier.tab];
        this.erased = earlier.erased ?? 0;
        // A duplicated tab inherits the storage of one that is still open, and needs its own name.
        if (!earlier.isOpen) this.tab = earlier.tab;
      }
    } catch {
      // Without storage, the journal lasts as long as the page.
    }
    this.#save();
    addEventListener("pagehide", () => this.#save(false));
    addEventListener("pageshow", () => this.#save());
  }

  get isConfirmed() {
    return this.edits.every((edit) => edit.serial <= this.confirmed);
  }

  /** @param {Change} change */
  add(change) {
    this.last = Math.max(this.last + 1, Date.now());
    this.edits.push({ ...change, serial: this.last });
    this.#save();
  }

  /** @param {number} applied */
  confirm(applied) {
    this.confirmed = applied;
    this.last = Math.max(this.last, applied);
  }

  /** @param {number} serial */
  forgetUpTo(serial) {
    this.edits = this.edits.filter((edit) => edit.serial > serial);
    this.#save();
  }

  /** @param {Change} change Whether it hides an edit that is still on its way. */
  contradicts({ key, value }) {
    const edit = this.edits.findLast((each) => each.key === key && each.serial > this.confirmed);
    return edit !== undefined && JSON.stringify(edit.value) !== JSON.stringify(value);
  }

  #save(isOpen = true) {
    if (!this.#place) return;
    for (const edits of [this.edits, []]) {
      try {
        const { tab, last, erased } = this;
        return sessionStorage.setItem(
          this.#place,
          JSON.stringify({ tab, last, erased, isOpen, edits }),
        );
      } catch {
        // Where the edits do not fit, the name may.
      }
    }
  }
}
