// What the stage needs when it is all that shows: on a projector, or in a course page.

import { button, element, icon, label, setText } from "../dom.js";
import { Lists } from "./lists.js";
/** @import { Stage } from "../stage.js" */
/** @import { Moment } from "../types.js" */

export class ClassBar {
  #choices = new Lists((value, name) => this.stage.set(value, name));
  #wasPresenting = false;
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
    const parts = [this.#choices.node, this.#said, this.#answer, this.#link, this.#leave];
    this.node = element("div", "class-bar", ...parts);
    const { signal } = stage.ending;
    document.addEventListener("keydown", (event) => this.#press(event), { capture: true, signal });
    // After a click the keys must play the run, and not work the control that was clicked.
    const clicked = "button, [type=range]";
    document.addEventListener("click", ({ detail }) => detail && this.#letGo(clicked), { signal });
    document.addEventListener("click", (event) => this.#fillScreen(event), { signal });
    // In full screen the browser keeps Esc to itself.
    const left = () => this.#presents && !document.fullscreenElement && stage.set("mode", "");
    document.addEventListener("fullscreenchange", left, { signal });
    addEventListener("popstate", () => this.#followAddress(), { signal });
    document.addEventListener("change", () => this.#letGo("input[type=text]"), { signal });
  }

  /** @param {Moment} moment */
  describe(moment) {
    const { scene, values } = moment;
    const { words, mode, choices = [] } = scene;
    this.node.hidden = !mode && !values.hidden;
    this.#choices.offer(mode ? choices : [], moment);
    if (this.#wasPresenting && mode !== "present" && document.fullscreenElement)
      document.exitFullscreen();
    this.#wasPresenting = mode === "present";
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

  /**
   * Only a click may ask for the whole screen, so this cannot wait for Python's new scene.
   * @param {Event} event
   */
  #fillScreen({ target }) {
    if (!(target instanceof Element && target.closest(".st-key-present"))) return;
    // A frame or a phone may refuse, and the presentation then fills the window.
    document.documentElement.requestFullscreen?.().catch(() => {});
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
    if (!(this.#presents || this.stage.isAlone) || !this.stage.menu.node.hidden) return;
    if (event.key === "Escape" && this.#presents) return this.stage.set("mode", "");
    // A clicker's keys work wherever the focus is. The others may be meant for a control.
    const taken = event.key === " " ? "button, a, summary, [type=text]" : "input, select";
    if (!event.key.startsWith("Page") && target.matches(taken)) return;
    if (!event.key.startsWith("Page") && target.matches("canvas:focus-visible")) return;
    if (!this.stage.player.press(event)) return;
    event.stopPropagation();
    // What was typed and not yet entered must not stand beside steps taken without it.
    this.#letGo("[type=text]");
  }
}
