// "Inside a step": lays out the arithmetic that Python has done for the step on show.

import { element, setText } from "../dom.js";
import { fill } from "../format.js";
import { frameAt } from "../tracks.js";
import { tableOf } from "./tables.js";

/** @import { Edits } from "../edits.js" */
/** @import { Moment } from "../types.js" */

// More than elsewhere, so that sums done on paper agree to the digits that matter.
const DIGITS = 5;
const PLAYING_REFRESH_MS = 120;

/**
 * @param {string} title
 * @param {string[]} heads
 * @param {string[][]} rows
 */
function table(title, heads, rows) {
  const scroller = element("div", "scroller", tableOf(heads, rows));
  scroller.tabIndex = 0;
  scroller.setAttribute("role", "group");
  scroller.setAttribute("aria-label", title);
  return scroller;
}

export class Inspector {
  #summary = element("summary");
  #sheet = element("div", "sheet");
  #status = element("p", "remarks");
  node = element("details", "inspector", this.#summary, this.#status, this.#sheet);
  #step = 0;
  #asked = "";
  /** @type {unknown} */
  #shown = undefined;
  #shownAt = 0;

  /** @param {Edits} edits */
  constructor(edits) {
    this.edits = edits;
    this.#summary.addEventListener("click", (event) => {
      event.preventDefault();
      this.#asked = "";
      edits.commit("inspect", !this.node.open && { step: this.#step });
    });
  }

  /**
   * @param {Moment} moment
   * @param {boolean} playing
   */
  paint(moment, playing) {
    const { scene, values, position } = moment;
    this.node.hidden = values.inspect === undefined;
    this.node.open = Boolean(values.inspect);
    setText(this.#summary, scene.words.inspect);
    const at = scene.tracks[0] && frameAt(scene.tracks[0], position);
    this.#step = at?.step ?? 0;
    if (!this.node.open || scene.previewed !== undefined) return;
    const frames = scene.inspector?.frames ?? [];
    const isMissing = frames[at?.frame] === null;
    const why = playing ? scene.words.inspect_on_pause : scene.words.inspect_working;
    setText(this.#status, isMissing ? why : "");
    if (isMissing && !playing) this.#ask(moment);
    // Its titles say which step it is of.
    const step = frames[at?.frame] ?? frames.find(Boolean);
    const tooSoon = playing && performance.now() - this.#shownAt < PLAYING_REFRESH_MS;
    if (step === this.#shown || tooSoon) return;
    [this.#shown, this.#shownAt] = [step, performance.now()];
    const scrolled = [...this.#sheet.querySelectorAll(".cs-scroller")].map((part) => ({
      top: part.scrollTop,
      left: part.scrollLeft,
    }));
    this.#sheet.replaceChildren(...(step ? parts(moment, step) : []));
    this.#sheet.querySelectorAll(".cs-scroller").forEach((part, index) => {
      part.scrollTo(scrolled[index]);
    });
  }

  /**
   * One request at a time, so that a drag along the steps does not queue them all.
   * @param {Moment} moment
   */
  #ask({ scene, edited }) {
    const request = [scene.play, this.#step, scene.inspector?.frames.findIndex(Boolean)].join();
    if (edited("inspect") || request === this.#asked) return;
    this.#asked = request;
    this.edits.commit("inspect", { step: this.#step });
  }
}

/**
 * @param {Moment} moment
 * @param {Record<string, any>} step
 */
function parts({ scene, number }, step) {
  const sheet = /** @type {Record<string, any>} */ (scene.inspector);
  /** @param {number} value */
  const write = (value) => number(value, DIGITS);
  const sums = Object.fromEntries(Object.entries(step.sums).map(([key, v]) => [key, write(v)]));
  sums.batch = step.batch.join(", ");
  /** @type {(row: number, rank: number) => string[]} */
  const example = (row, rank) => [...sheet.rows[row].cells, ...step.examples[rank].map(write)];
  /** @type {(label: string, index: number) => string[]} */
  const quantity = (label, index) => [label, ...step.update[index].map(write)];
  /** @type {(part: Record<string, any>, rows: string[][], worked?: string[]) => HTMLElement} */
  const section = ({ title, heads, lines }, rows, worked = []) =>
    element(
      "div",
      "part",
      element("strong", "", fill(title, sums)),
      ...worked.map((line) => element("p", "sum", line)),
      table(fill(title, sums), heads, rows),
      ...lines.map((/** @type {string} */ line) => element("p", "", fill(line, sums))),
    );
  /** @type {string[][]} Each begins with its row's number. */
  const examples = step.worst.map(example);
  if (sheet.losses?.inOrder) examples.sort(([one], [other]) => Number(one) - Number(other));
  return [
    ...(sheet.losses ? [section(sheet.losses, examples)] : []),
    section(sheet.update, sheet.quantities.map(quantity), step.slopes),
  ];
}
