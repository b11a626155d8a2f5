// The menu under a panel's title: its view, how many panels there are, and pictures to save.

import { button, element } from "../dom.js";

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

  /** @type {(panel: Panel, opener: HTMLElement) => void} */
  toggle(panel, opener) {
    const reopens = opener !== this.#opener;
    this.close();
    if (!reopens) return;
    this.#opener = opener;
    opener.setAttribute("aria-expanded", "true");
    this.node.replaceChildren(...this.#items(panel));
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
  #items(panel) {
    const { stage } = this;
    const { scene, values } = stage.moment();
    const { words, views = [] } = scene;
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
    /** @param {"png" | "svg" | "gif"} format */
    const save = (format) => async () => {
      const { savePanel, saveRun } = await import("../saving/pictures.js");
      await stage.whileBusy(() => (format === "gif" ? saveRun(stage) : savePanel(panel, format)));
    };
    const counts = COUNTS.map((count) =>
      this.#item(`panels-${count}`, String(count), show(fewer(count)), count === shown.length),
    );
    const pictures = /** @type {const} */ (["png", "svg"]).map((format) =>
      this.#item(format, format.toUpperCase(), save(format)),
    );
    const canSave = stage.clock.last && stage.plotly;
    const hide = words[values.hidden ? "show_answer" : "hide_answer"];
    return [
      ...views.map(({ name, title }) => this.#item(name, title, show(swapped(name)), name === own)),
      row(words.panels, counts),
      ...(canSave && !panel.isBlank ? [row(words.save_panel, pictures)] : []),
      ...(canSave ? [this.#item("gif", words.save_run, save("gif"))] : []),
      this.#item("answer-item", hide, () => stage.hideAnswer(!values.hidden)),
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
