// The lines that the reader has tried, as dots on the cost curve or as clearings in a fog.

import { predictAt } from "../layers/fit.js";
import { marker } from "../layers/marks.js";
import { loss, mean } from "../preview.js";
import { knob, knobTool, snapped } from "./handles.js";
import { meanLoss } from "./losses.js";

/** @import { Painter, Pixel, Spec, View } from "../types.js" */

const CLEARING = 38;

/**
 * The value `line` after a move. Each try is [w, b], and Python adds its cost.
 * @type {(view: View, spec: Spec, w: number, b: number) => object}
 */
export function tried(view, { spacing, most }, w, b) {
  /** @type {number[][]} */
  const tries = view.values.line.tries;
  const isNew = spacing && tries.every((old) => Math.hypot(old[0] - w, old[1] - b) >= spacing);
  return { params: [w, b], tries: isNew ? [...tries, [w, b]].slice(-most) : tries };
}

/** @type {(view: View, params: number[]) => number} */
function previewCost({ scene, values: { points } }, params) {
  const { model } = scene.tracks[0];
  /** @type {{x: number[], y: number[]}} */
  const { x, y } = points;
  return mean(x.map((input, i) => loss(model, [y[i]], predictAt(model, params, [input]))));
}

/** @type {(view: View, spec: Spec) => Pixel} */
function current(view, spec) {
  const [w, b] = view.values.line.params;
  return view.toPixel(w, spec.b ? b : meanLoss(spec, view));
}

export const tryLine = knobTool(
  (view, spec) => [current(view, spec)],
  ({ view, spec, to: [w, b] }) => {
    const lift = spec.b ? snapped(b, spec.b, spec.steps[1]) : 0;
    return tried(view, spec, snapped(w, spec.w, spec.steps[0]), lift);
  },
);

/** @type {Painter} */
export function tries(pen, layer, view) {
  pen.globalAlpha = 0.75;
  for (const [w, b, cost] of view.values.line.tries) {
    const height = layer.b ? b : (cost ?? previewCost(view, [w, b]));
    marker(pen, view.toPixel(w, height), 0, layer.b ? 1.8 : 3, view.colour("current"));
  }
  knob(pen, view, current(view, layer), view.colour("current"));
}

/** @type {Painter} */
export function fog(pen, _layer, view) {
  const { left, top, width, height } = view.area;
  pen.fillStyle = view.colour("rule");
  pen.fillRect(left, top, width, height);
  pen.globalCompositeOperation = "destination-out";
  for (const [w, b] of view.values.line.tries) {
    const [x, y] = view.toPixel(w, b);
    const light = pen.createRadialGradient(x, y, 0.6 * CLEARING, x, y, CLEARING);
    light.addColorStop(0, "#000");
    light.addColorStop(1, "#0000");
    pen.fillStyle = light;
    pen.fillRect(x - CLEARING, y - CLEARING, 2 * CLEARING, 2 * CLEARING);
  }
}
