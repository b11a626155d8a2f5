// A line that is moved by hand, and its errors drawn as squares or as lengths.

import { predictAt } from "../layers/fit.js";
import { segments } from "../layers/marks.js";
import { knob, knobTool, snapped, tag, within } from "./handles.js";
import { dusted, lossesOf } from "./losses.js";
import { tried } from "./tries.js";

/** @import { Painter, Pixel, Spec, View } from "../types.js" */

// Near x = 0 the smallest move would swing the line wildly.
const NEAREST_PIVOT = 0.25;

/** @type {(view: View, x: number) => number} */
const heightAt = (view, x) =>
  predictAt(view.scene.tracks[0].model, view.values.line.params, [x])[0];

/**
 * The knob of w, which slides down the line rather than leave the plot, and that of b.
 * @type {(view: View, spec: Spec) => Pixel[]}
 */
function lineKnobs(view, { lever, b }) {
  const [start, end] = [0, lever].map((x) => view.toPixel(x, heightAt(view, x)));
  const { top, height } = view.area;
  const shown = within(end[1], [top + 10, top + height - 10]);
  const share = shown === end[1] ? 1 : within((shown - start[1]) / (end[1] - start[1]), [0.2, 1]);
  /** @type {Pixel} */
  const tilt = [start[0] + share * (end[0] - start[0]), shown];
  return b ? [tilt, start] : [tilt];
}

export const moveLine = knobTool(lineKnobs, ({ view, spec, index, to: [x, y] }) => {
  const [w, b] = view.values.line.params;
  if (index === 1) return tried(view, spec, w, snapped(y, spec.b, spec.steps[1]));
  const slope = (y - b) / Math.max(x, NEAREST_PIVOT * spec.lever);
  return tried(view, spec, snapped(slope, spec.w, spec.steps[0]), b);
});

/** @type {Painter} */
export function lineHandles(pen, layer, view) {
  lineKnobs(view, layer).forEach((at, index) => {
    knob(pen, view, at, view.colour("current"), "wb"[index]);
  });
}

/** @type {(view: View) => [Pixel, Pixel][]} From each point to the line. */
function gaps(view) {
  /** @type {{x: number[], y: number[]}} */
  const { x, y } = view.values.points;
  return x.map((at, i) => [view.toPixel(at, y[i]), view.toPixel(at, heightAt(view, at))]);
}

/** @type {Painter} */
export function errorLengths(pen, _layer, view) {
  pen.globalAlpha = 0.55;
  segments(pen, gaps(view), view.colour("current"), 3.5);
}

/** @type {Painter} */
export function errorSquares(pen, _layer, view) {
  const colour = view.colour("current");
  Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: 1 });
  for (const [[x, from], [, to]] of gaps(view)) {
    pen.beginPath();
    pen.rect(x, Math.min(from, to), Math.abs(to - from), Math.abs(to - from));
    pen.globalAlpha = 0.16;
    pen.fill();
    pen.globalAlpha = 0.7;
    pen.stroke();
  }
}

/**
 * Each point's loss, on its far side from the line.
 * @type {Painter}
 */
export function lossTags(pen, layer, view) {
  const losses = lossesOf(layer.of, view);
  gaps(view).forEach(([[x, y], [, line]], i) => {
    const words = view.number(dusted(losses[i]));
    tag(pen, view, [x, y + (y <= line ? -14 : 15)], words, view.colour("current"));
  });
}
