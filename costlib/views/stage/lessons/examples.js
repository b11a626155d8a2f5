// One example singled out: an outlier that is dragged, or a flower that is followed.

import { curve } from "../layers/fit.js";
import { marker, ring } from "../layers/marks.js";
import { distance } from "../tools/reach.js";
import { knob, knobTool } from "./handles.js";

/** @import { Moment, Painter, Pixel, Spec, Tool, ToolHost, View } from "../types.js" */

/**
 * Python has solved every height that a drag can land on, so the browser solves nothing.
 * @type {(moment: Moment, height: number) => {height: number, best: number[][]}}
 */
function solvedNear({ values }, height) {
  /** @type {{height: number, best: number[][]}[]} */
  const solved = values.solved;
  const gaps = solved.map((each) => Math.abs(each.height - height));
  return solved[gaps.indexOf(Math.min(...gaps))];
}

/** @type {(spec: Spec, moment: Moment) => number[]} */
export const bestParams = (spec, moment) =>
  solvedNear(moment, moment.values.outlier).best[spec.track];

export const liftOutlier = knobTool(
  (view, { x }) => [view.toPixel(x, view.values.outlier)],
  ({ view, to }) => solvedNear(view, to[1]).height,
);

/** @type {Painter} */
export function outlier(pen, layer, view) {
  knob(pen, view, view.toPixel(layer.x, view.values.outlier), view.colour("current"));
}

/** @type {Painter} */
export function bestLine(pen, layer, view) {
  const values = { ...view.values, best: { params: bestParams(layer, view) } };
  curve(pen, layer, { ...view, values });
}

/** @type {Painter} */
export function bestStar(pen, layer, view) {
  const [w, b] = bestParams(layer, view);
  marker(pen, view.toPixel(w, b), "star", 7.5, view.colour("minimum"), view.colour("paper"));
  marker(pen, view.toPixel(layer.without[0], layer.without[1]), 0, 3, view.colour("ink"));
}

/** @type {(view: View) => Pixel[]} */
const places = ({ values: { points }, toPixel }) =>
  points.x.map((/** @type {number} */ x, /** @type {number} */ i) => toPixel(x, points.y[i]));

/**
 * A finger over so many points must still scroll the page, so it picks by tapping.
 * @type {(host: ToolHost) => Tool}
 */
export function pickExample({ edits, view }) {
  /** @param {Pixel} at */
  function move(at) {
    if (!view().area) return;
    const gaps = places(view()).map((place) => distance(place, at));
    edits.preview("example", gaps.indexOf(Math.min(...gaps)));
  }
  return { grabs: () => false, down: move, move, up: () => edits.commit("example") };
}

/** @type {Painter} */
export function picked(pen, _layer, view) {
  const at = places(view)[view.values.example];
  ring(pen, at, 11, view.colour("paper"));
  ring(pen, at, 9, view.colour("current"));
}
