// What the lessons' tools share: knobs that are taken hold of, and values that land on round numbers.

import { marker, ring, text } from "../layers/marks.js";
import { clamped, distance, isInside, reach } from "../tools/reach.js";

/** @import { Pixel, Spec, Tool, ToolHost, View } from "../types.js" */

/** @type {(value: number, bounds: number[]) => number} */
export const within = (value, [low, high]) => Math.min(Math.max(value, low), high);

/** @type {(value: number, bounds: number[], step: number) => number} */
export const snapped = (value, bounds, step) =>
  Number(within(Math.round(value / step) * step, bounds).toFixed(6));

/**
 * The one look of everything that can be dragged.
 * @type {(pen: CanvasRenderingContext2D, view: View, at: Pixel, colour: string,
 *   letter?: string) => void}
 */
export function knob(pen, view, at, colour, letter) {
  pen.globalAlpha = 0.18;
  marker(pen, at, 0, letter ? 16 : 14, colour);
  pen.globalAlpha = 1;
  marker(pen, at, 0, letter ? 9 : 7, view.colour("paper"));
  ring(pen, at, letter ? 9 : 7, colour);
  if (letter) text(pen, [at[0], at[1] - 1], letter, colour, 13);
  else marker(pen, at, 0, 3.5, colour);
}

/**
 * A number that stays legible over lines, and inside the plot.
 * @type {(pen: CanvasRenderingContext2D, view: View, at: Pixel, words: string,
 *   colour?: string) => void}
 */
export function tag(pen, view, [x, y], words, colour = view.colour("ink")) {
  const { left, top, width, height } = view.area;
  const half = 3.3 * words.length;
  const across = within(x, [left + half, left + width - half]);
  const down = within(y, [top + 7, top + height - 7]);
  // Sets the font for the outline.
  text(pen, [across, down], "", colour);
  Object.assign(pen, { strokeStyle: view.colour("paper"), lineWidth: 4.5, lineJoin: "round" });
  pen.strokeText(words, across, down + 0.5);
  text(pen, [across, down], words, colour);
}

/**
 * @typedef {object} Drag
 * @property {View} view
 * @property {Spec} spec
 * @property {number} index The knob in hand.
 * @property {[number, number]} to Where the pointer is, in the plot's units.
 * @property {any} before The value when the drag began.
 */

/**
 * A tool that edits the value its spec names. A press away from the knobs fetches the nearest.
 * @param {(view: View, spec: Spec) => Pixel[]} knobs
 * @param {(drag: Drag) => any} moved The new value.
 * @param {(a: Pixel, b: Pixel) => number} [gap] What "nearest" means.
 * @returns {(host: ToolHost) => Tool}
 */
export function knobTool(knobs, moved, gap = distance) {
  return ({ edits, spec, view }) => {
    let index = -1;
    /** @type {any} */
    let before;

    /** @param {Pixel} at */
    const grabs = (at) =>
      Boolean(view().area) && knobs(view(), spec()).some((k) => distance(k, at) <= 1.5 * reach());

    /** @param {Pixel} at */
    function move(at) {
      if (index < 0) return;
      const now = view();
      const to = now.toData(...clamped(now, at));
      edits.preview(spec().value, moved({ view: now, spec: spec(), index, to, before }));
    }

    return {
      grabs,
      down(at) {
        index = -1;
        if (!isInside(view(), at) && !grabs(at)) return;
        const gaps = knobs(view(), spec()).map((each) => gap(each, at));
        index = gaps.indexOf(Math.min(...gaps));
        before = view().values[spec().value];
        move(at);
      },
      move,
      up: () => index >= 0 && edits.commit(spec().value),
    };
  };
}
