// What was erased in any of this browser's tabs. A tab that was asleep or closed catches up here.

/** @typedef {{at: number, parts: string[] | null}} Erasure With no parts named, everything went. */

const MOST_ERASURES = 20;

export class Erasures {
  #key;

  /** @param {string} place */
  constructor(place) {
    this.#key = `${place}:erasures`;
  }

  /** @type {(at: number) => Erasure[]} Oldest first. */
  since(at) {
    try {
      /** @type {Erasure[]} */
      const all = JSON.parse(localStorage.getItem(this.#key) ?? "[]");
      return all.filter((erasure) => erasure.at > at);
    } catch {
      // Without storage there are no copies to erase.
      return [];
    }
  }

  /** @param {Erasure[]} erasures */
  add(erasures) {
    const byTime = new Map([...this.since(0), ...erasures].map((each) => [each.at, each]));
    const all = [...byTime.values()].sort((a, b) => a.at - b.at).slice(-MOST_ERASURES);
    try {
      localStorage.setItem(this.#key, JSON.stringify(all));
    } catch {
      // The copies are still erased. Only tabs that are open do not hear of it.
    }
  }

  /** @param {() => void} listener */
  watch(listener) {
    addEventListener("storage", ({ key }) => key === this.#key && listener());
    document.addEventListener("visibilitychange", listener);
  }
}
