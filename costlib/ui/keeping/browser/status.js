// Says that the connection is down, or that earlier work is on its way back.

export class Status {
  /** @type {Record<string, string>} */
  words = {};
  #node = Object.assign(document.createElement("div"), { className: "cs-status", role: "status" });

  constructor() {
    document.body.append(this.#node);
  }

  /** @param {"offline" | "opening" | "restoring" | ""} state The style sheet reads it too. */
  show(state) {
    document.documentElement.dataset.connection = state;
    const text = this.words[state === "opening" ? "restoring" : state] ?? "";
    if (this.#node.textContent !== text) this.#node.textContent = text;
  }
}
