// A knob that slides along the curve of loss against prediction.

import { arrow, marker, polyline } from "../layers/marks.js";
import { knob, knobTool, snapped, tag, within } from "./handles.js";
import { meanLoss } from "./losses.js";

/** @import { Painter, Pixel, Spec, View } from "../types.js" */

// Room above a knob that waits at the top, for the arrow that says its loss is higher still.
const HEADROOM = 22;

/** @type {(view: View, spec: Spec) => {at: Pixel, height: number, beyond: boolean}} */
function reading(view, spec) {
  const height = meanLoss(spec, view);
  const [x, y] = view.toPixel(view.values[spec.value], Math.min(height, 1e6));
  const ceiling = view.area.top + HEADROOM;
  return { at: [x, Math.max(y, ceiling)], height, beyond: y < ceiling };
}

export const slide = knobTool(
  (view, spec) => [reading(view, spec).at],
  // Without a step the axis is logarithmic, and one significant digit is the round number.
  ({ spec: { bounds, step }, to: [x] }) =>
    step ? snapped(x, bounds, step) : within(Number(x.toPrecision(1)), bounds),
);

/** @type {Painter} */
export function probe(pen, layer, view) {
  const { at, height, beyond } = reading(view, layer);
  const { left, top, width, height: tall } = view.area;
  const colour = view.colour(layer.colour);
  if (layer.passive) {
    marker(pen, at, 0, 4.5, colour, view.colour("paper"));
  } else {
    polyline(pen, [at, [at[0], top + tall]], colour, 1, [3, 4]);
    if (beyond) arrow(pen, at, [at[0], top], colour);
    knob(pen, view, at, colour);
  }
  const words = view.number(height, undefined, layer.places);
  const side = (at[0] > left + 0.8 * width ? -1 : 1) * (14 + 3.3 * words.length);
  if (!layer.passive) tag(pen, view, [at[0] + side, at[1] - 15], words);
}
