// Bars: each example's loss under their mean, and probabilities that can be dragged.

import { polyline } from "../layers/marks.js";
import { mean } from "../preview.js";
import { knob, knobTool, snapped, tag } from "./handles.js";
import { distributions, dusted, lossesOf } from "./losses.js";

/** @import { Painter, Pixel, View } from "../types.js" */

const HALF_WIDTH = 0.3;
const GRAINS = 100;

/** @type {(view: View, place: number, height: number) => [number, number, number, number]} */
function box(view, place, height) {
  const [[left, floor], [right]] = [-1, 1].map((s) => view.toPixel(place + s * HALF_WIDTH, 0));
  const top = Number.isFinite(height) ? Math.max(view.toPixel(place, height)[1], 0) : 0;
  return [left, top, right - left, floor - top];
}

/** @type {Painter} */
export function lossBars(pen, layer, view) {
  const losses = lossesOf(layer.of, view);
  const { left, width } = view.area;
  pen.fillStyle = view.colour("current");
  pen.globalAlpha = 0.5;
  for (const [i, each] of losses.entries()) pen.fillRect(...box(view, i, each));
  pen.globalAlpha = 1;
  const [, level] = box(view, 0, mean(losses));
  /** @type {Pixel[]} */
  const line = [
    [left, level],
    [left + width, level],
  ];
  polyline(pen, line, view.colour("ink"), 1.6, [5, 5]);
  losses.forEach((each, i) => {
    const [x, top, wide] = box(view, i, each);
    const words = view.number(dusted(each), undefined, layer.places);
    tag(pen, view, [x + wide / 2, top - 9], words);
  });
}

/** @type {Painter} */
export function shares(pen, layer, view) {
  const shown = distributions(view);
  shown[layer.value].forEach((/** @type {number} */ share, /** @type {number} */ k) => {
    const colour = view.colour(layer.colours[k]);
    const [x, top, wide, high] = box(view, k, share);
    Object.assign(pen, { fillStyle: colour, globalAlpha: 0.6 });
    pen.fillRect(x, top, wide, high);
    pen.globalAlpha = 1;
    if (layer.outline) {
      Object.assign(pen, { strokeStyle: view.colour("ink"), lineWidth: 1.4 });
      pen.setLineDash([4, 4]);
      pen.strokeRect(...box(view, k, shown[layer.outline][k]));
      pen.setLineDash([]);
    }
    if (layer.movable) knob(pen, view, [x + wide / 2, top], colour);
    const words = view.number(share, layer.digits, layer.places);
    const above = top - (layer.movable ? 21 : 10);
    // The outline's edge must not strike the number through.
    const edge = layer.outline ? box(view, k, shown[layer.outline][k])[1] : Infinity;
    tag(pen, view, [x + wide / 2, Math.abs(above - edge) < 8 ? edge - 8 : above], words);
  });
}

/**
 * Hundredths in proportion to `weights`, which add up to exactly `total`.
 * @type {(weights: number[], total: number) => number[]}
 */
export function apportioned(weights, total) {
  const parts = weights.some(Boolean) ? weights : weights.map(() => 1);
  const whole = parts.reduce((sum, part) => sum + part);
  let [running, given] = [0, 0];
  return parts.map((part) => {
    running += part;
    const grains = Math.round((running / whole) * total * GRAINS) - given;
    given += grains;
    return grains / GRAINS;
  });
}

export const moveShare = knobTool(
  (view, { value }) =>
    view.values[value].map((/** @type {number} */ share, /** @type {number} */ k) =>
      view.toPixel(k, share),
    ),
  ({ spec, index, to, before }) => {
    const share = snapped(to[1], [0, 1], 1 / GRAINS);
    const others = before.toSpliced(index, 1);
    return (spec.sums ? apportioned(others, 1 - share) : others).toSpliced(index, 0, share);
  },
  (a, b) => Math.abs(a[0] - b[0]),
);
