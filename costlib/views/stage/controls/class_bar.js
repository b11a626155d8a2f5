// What the stage needs when it is all that shows: on a projector, or in a course page.

import { button, element, icon, label, setText } from "../dom.js";

/** @import { Stage } from "../stage.js" */
/** @import { Moment } from "../types.js" */

export class ClassBar {
  #cost = element("select", "speed");
  #said = element("span", "said");
  #link = element("a", "chip");
  #answer;
  #leave;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.#answer = button("answer", "", () => stage.hideAnswer(!stage.moment().values.hidden));
    this.#leave = button("leave", icon("close"), () => stage.set("mode", ""));
    this.#cost.addEventListener("change", () => stage.set("cost", this.#cost.value));
    Object.assign(this.#link, { target: "_blank", rel: "noopener" });
    const parts = [this.#cost, this.#said, this.#answer, this.#link, this.#leave];
    this.node = element("div", "class-bar", ...parts);
    const { signal } = stage.ending;
    document.addEventListener("keydown", (event) => this.#press(event), { capture: true, signal });
    // After a click, Space must play, and not press the same button again.
    document.addEventListener("click", ({ detail }) => detail && this.#letGo("button"), { signal });
    document.addEventListener("change", () => this.#letGo("input[type=text]"), { signal });
  }

  /** @param {Moment} moment */
  describe({ scene, values }) {
    const { words, mode, costs = [] } = scene;
    this.node.hidden = !mode && !values.hidden;
    this.#cost.hidden = !mode || !costs.length;
    label(this.#cost, words.cost);
    const options = costs.map(({ name, title }) => new Option(title, name));
    if (this.#cost.textContent !== options.map((option) => option.text).join(""))
      this.#cost.replaceChildren(...options);
    this.#cost.value = values.cost ?? "";
    setText(this.#said, values.hidden ? words.guess : (mode && scene.verdict) || "");
    this.#said.title = this.#said.textContent ?? "";
    this.#answer.hidden = mode === "embed" && !values.hidden;
    setText(this.#answer, words.hide_answer);
    this.#answer.setAttribute("aria-pressed", String(Boolean(values.hidden)));
    this.#link.hidden = mode !== "embed";
    this.#link.href = scene.fullApp ?? "";
    setText(this.#link, `${words.full_app} ↗`);
    this.#leave.hidden = mode !== "present";
    label(this.#leave, words.leave);
  }

  get #presents() {
    return this.stage.root.dataset.mode === "present";
  }

  /** @param {string} selector */
  #letGo(selector) {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    if (this.#presents && this.stage.menu.node.hidden && focused.matches(selector)) focused.blur();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (!this.#presents || !this.stage.menu.node.hidden) return;
    if (event.key === "Escape") return this.stage.set("mode", "");
    // A clicker's keys work wherever the focus is. The others may be meant for a control.
    const taken = event.key === " " ? "button, a, [type=text]" : "input, select";
    if (!event.key.startsWith("Page") && target.matches(taken)) return;
    if (this.stage.player.press(event)) event.stopPropagation();
  }
}
