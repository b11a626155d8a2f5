// What the stage needs when it is all that shows: on a projector, or in a course page.

import { button, element, icon, label, setText } from "../dom.js";

/** @import { Stage } from "../stage.js" */
/** @import { Choice, Moment } from "../types.js" */

export class ClassBar {
  #choices = element("span", "choices");
  #said = element("span", "said");
  #link = element("a", "chip");
  #answer;
  #leave;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.#answer = button("answer", "", () => stage.hideAnswer(!stage.moment().values.hidden));
    this.#leave = button("leave", icon("close"), () => stage.set("mode", ""));
    Object.assign(this.#link, { target: "_blank", rel: "noopener" });
    const parts = [this.#choices, this.#said, this.#answer, this.#link, this.#leave];
    this.node = element("div", "class-bar", ...parts);
    const { signal } = stage.ending;
    document.addEventListener("keydown", (event) => this.#press(event), { capture: true, signal });
    // After a click the keys must play the run, and not work the control that was clicked.
    const clicked = "button, [type=range]";
    document.addEventListener("click", ({ detail }) => detail && this.#letGo(clicked), { signal });
    addEventListener("popstate", () => this.#followAddress(), { signal });
    document.addEventListener("change", () => this.#letGo("input[type=text]"), { signal });
  }

  /** @param {Moment} moment */
  describe({ scene, values }) {
    const { words, mode, choices = [] } = scene;
    this.node.hidden = !mode && !values.hidden;
    this.#offer(mode ? choices : [], values);
    setText(this.#said, values.hidden ? words.guess : (mode && scene.verdict) || "");
    this.#said.title = this.#said.textContent ?? "";
    this.#answer.hidden = mode === "embed" && !values.hidden;
    setText(this.#answer, values.hidden ? words.show_answer : words.hide_answer);
    this.#link.hidden = mode !== "embed";
    this.#link.href = scene.fullApp ?? "";
    setText(this.#link, `${words.full_app} ↗`);
    this.#leave.hidden = mode !== "present";
    label(this.#leave, words.leave);
  }

  /** @type {(choices: Choice[], values: Record<string, any>) => void} */
  #offer(choices, values) {
    // A list that is open would close if it were built again.
    if (this.#choices.dataset.offered !== JSON.stringify(choices)) {
      this.#choices.dataset.offered = JSON.stringify(choices);
      const lists = choices.map(({ value, title, options }) => {
        const list = element("select", "speed", ...options.map((o) => new Option(o.title, o.name)));
        list.addEventListener("change", () => this.stage.set(value, list.value));
        label(list, title);
        return list;
      });
      this.#choices.replaceChildren(...lists);
    }
    this.#choices.querySelectorAll("select").forEach((list, place) => {
      list.value = values[choices[place].value];
    });
  }

  /** The server cannot tell the Back button from an address that is out of date. */
  #followAddress() {
    const mode = new URLSearchParams(location.search).get("mode") ?? "";
    if (this.#presents && mode !== "present") this.stage.set("mode", mode);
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
    if (!this.stage.player.press(event)) return;
    event.stopPropagation();
    // What was typed and not yet entered must not stand beside steps taken without it.
    this.#letGo("[type=text]");
  }
}
