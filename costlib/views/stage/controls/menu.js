// The menu under a panel's title: its view, how many panels there are, and pictures to save.

import { button, element, setText } from "../dom.js";
import { COPY_FORMATS, copyTable } from "./tables.js";

/** @import { Panel } from "../panel.js" */
/** @import { Stage } from "../stage.js" */

const COUNTS = [1, 2, 4];

export class PanelMenu {
  node = element("div", "menu");
  /** @type {HTMLElement | undefined} */
  #opener = undefined;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    Object.assign(this.node, { hidden: true, role: "menu" });
    this.node.addEventListener("keydown", (event) => this.#press(event));
    /** @param {Event} event */
    const outside = ({ target }) => {
      if (![this.node, this.#opener].some((own) => own?.contains(/** @type {Node} */ (target))))
        this.close();
    };
    for (const type of ["pointerdown", "focusin"])
      document.addEventListener(type, outside, { capture: true, signal: stage.ending.signal });
  }

  /** @type {(panel: Panel, opener: HTMLElement, ofCopies?: boolean) => void} */
  toggle(panel, opener, ofCopies = false) {
    const reopens = opener !== this.#opener;
    this.close();
    if (!reopens) return;
    this.#opener = opener;
    opener.setAttribute("aria-expanded", "true");
    this.node.replaceChildren(
      ...(ofCopies ? this.#copies(panel) : [...this.#views(panel), ...this.#others(panel)]),
    );
    this.node.hidden = false;
    const [at, stage] = [opener, this.stage.root].map((each) => each.getBoundingClientRect());
    const { width, height } = this.node.getBoundingClientRect();
    const top = Math.max(Math.min(at.bottom, innerHeight - height - 4), 0);
    this.node.style.top = `${top - stage.top}px`;
    this.node.style.left = `${Math.min(at.left - stage.left, stage.width - width)}px`;
    this.node.querySelector("button")?.focus({ preventScroll: true });
  }

  close() {
    this.#opener?.setAttribute("aria-expanded", "false");
    this.#opener = undefined;
    this.node.hidden = true;
  }

  /** @param {Panel} panel */
  #copies({ spec }) {
    const { words } = this.stage.moment().scene;
    const copy = (/** @type {string} */ format) => () => {
      if (spec.tables) copyTable(spec.tables[0], format);
      setText(this.stage.told, words.copied);
    };
    return COPY_FORMATS.map((format) => this.#item(format, words[`copy_${format}`], copy(format)));
  }

  /** @param {Panel} panel */
  #views(panel) {
    const { stage } = this;
    const { scene, values } = stage.moment();
    const { words, views } = scene;
    if (!views) return [];
    /** @type {string[]} */
    const shown = values.panels;
    const own = panel.spec.kind;
    /** @type {(names: string[]) => () => void} */
    const show = (names) => () => stage.set("panels", names);
    /** @param {string} name One that is on show already changes places with this one. */
    const swapped = (name) => shown.map((each) => ({ [name]: own, [own]: name })[each] ?? each);
    const all = [...new Set([...shown, ...views.map((view) => view.name)])];
    /** @param {number} count */
    const fewer = (count) => {
      const kept = [...new Set([own, ...all])].slice(0, count);
      return (count === 4 ? views.map((view) => view.name) : all).filter((n) => kept.includes(n));
    };
    const counts = COUNTS.map((count) =>
      this.#item(`panels-${count}`, String(count), show(fewer(count)), count === shown.length),
    );
    return [
      ...views.map(({ name, title }) => this.#item(name, title, show(swapped(name)), name === own)),
      row(words.panels, counts),
    ];
  }

  /** @param {Panel} panel */
  #others(panel) {
    const { stage } = this;
    const { scene, values } = stage.moment();
    const { words } = scene;
    /** @param {"png" | "svg" | "gif"} format */
    const save = (format) => async () => {
      const { savePanel, saveRun } = await import("../saving/pictures.js");
      await stage.whileBusy(() => (format === "gif" ? saveRun(stage) : savePanel(panel, format)));
    };
    const pictures = /** @type {const} */ (["png", "svg"]).map((format) =>
      this.#item(format, format.toUpperCase(), save(format)),
    );
    const isPlot = stage.plotly && panel.spec.figure && !panel.isBlank;
    const plays = stage.clock.last && stage.plotly && stage.panels.some(({ spec }) => spec.figure);
    const hide = words[values.hidden ? "show_answer" : "hide_answer"];
    const present = () =>
      stage.isAlone ? document.exitFullscreen() : stage.root.requestFullscreen();
    // A page that has views has its own way to present.
    const canPresent = !scene.views && document.fullscreenEnabled;
    return [
      ...(isPlot ? [row(words.save_panel, pictures)] : []),
      ...(plays ? [this.#item("gif", words.save_run, save("gif"))] : []),
      ...(scene.views
        ? [this.#item("answer-item", hide, () => stage.hideAnswer(!values.hidden))]
        : []),
      ...(canPresent
        ? [this.#item("present", words[stage.isAlone ? "leave" : "present"], present)]
        : []),
    ];
  }

  /** @type {(action: string, words: string, act: () => void, checked?: boolean) => HTMLElement} */
  #item(action, words, act, checked) {
    const item = button(action, words, () => {
      this.#opener?.focus({ preventScroll: true });
      this.close();
      act();
    });
    item.role = checked === undefined ? "menuitem" : "menuitemradio";
    if (checked !== undefined) item.setAttribute("aria-checked", String(checked));
    return item;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const items = [...this.node.querySelectorAll("button")];
    const move = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (move) {
      event.preventDefault();
      const at = items.indexOf(/** @type {HTMLButtonElement} */ (event.target));
      items.at((at + move) % items.length)?.focus();
    } else if (event.key === "Escape") {
      this.#opener?.focus();
      this.close();
    }
  }
}

/** @type {(words: string, items: HTMLElement[]) => HTMLElement} */
function row(words, items) {
  const name = Object.assign(element("span", "", words), { ariaHidden: "true" });
  const group = element("div", "menu-row", name, ...items);
  return Object.assign(group, { role: "group", ariaLabel: words });
}
