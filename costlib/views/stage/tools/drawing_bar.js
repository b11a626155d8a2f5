// The drawing tool's buttons: class, brush, undo and clear.

import { button, element, icon, label, setText } from "../dom.js";
import { swatch } from "../legend.js";

/** @import { ToolHost } from "../types.js" */

const BRUSHES = /** @type {const} */ (["point", "spray", "erase"]);

/**
 * @param {ToolHost} host
 * @param {{undo: () => void, clear: () => void}} actions
 */
export function drawingBar({ edits, memory, spec, view }, actions) {
  /** @type {(action: string, face: Node, act: () => void) => HTMLButtonElement} */
  const control = (action, face, act) =>
    button(action, face, () => {
      act();
      refresh();
    });
  const brushes = BRUSHES.map((brush) =>
    control(brush, icon(brush), () => (memory.brush = memory.brush === brush ? "" : brush)),
  );
  const undo = control("undo", icon("undo"), actions.undo);
  const clear = control("clear", icon("clear"), actions.clear);
  const classes = element("span", "group");
  const warning = element("span", "warning");
  warning.setAttribute("role", "status");

  /** @param {number} slot */
  function pick(slot) {
    memory.slot = slot;
    if (memory.brush !== "spray") memory.brush = "point";
  }

  function refresh() {
    const { scene, colour, values } = view();
    /** @type {string[]} */
    const names = spec().levels ? [] : (spec().classes ?? []);
    if (classes.children.length !== names.length) {
      const choices = names.map((_, slot) => control(`class${slot}`, new Text(), () => pick(slot)));
      classes.replaceChildren(...choices);
    }
    classes.querySelectorAll("button").forEach((choice, slot) => {
      choice.replaceChildren(swatch(slot, colour(`class${slot}`)));
      label(choice, `${scene.words.draw_class} ${names[slot]}`);
      choice.setAttribute("aria-pressed", String(slot === memory.slot && Boolean(memory.brush)));
    });
    for (const each of [...brushes, undo, clear])
      label(each, scene.words[each.dataset.action ?? ""]);
    for (const each of brushes) {
      each.setAttribute("aria-pressed", String(each.dataset.action === memory.brush));
    }
    undo.disabled = !(values.canUndo || edits.has("points"));
    clear.disabled = !values.points.x.length;
  }

  return {
    node: element("span", "group", warning, classes, ...brushes, undo, clear),
    refresh,
    /** @param {boolean} isFull */
    warn: (isFull) => setText(warning, isFull ? spec().full : ""),
  };
}
