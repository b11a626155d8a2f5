// Three probabilities as one point of a triangle: each corner is certainty of one class.

import { marker, polyline } from "../layers/marks.js";
import { frameAt } from "../tracks.js";
import { apportioned } from "./bars.js";
import { knob, knobTool, tag } from "./handles.js";
import { distributions } from "./losses.js";

/** @import { Painter, Pixel, View } from "../types.js" */

// The corners are at (1/2, HEIGHT), (0, 0) and (1, 0), as in `views/lessons/triangle.py`.
const HEIGHT = Math.sqrt(3) / 2;

/** @type {(view: View, p: number[]) => Pixel} */
const placeOf = (view, p) => view.toPixel(p[0] / 2 + p[2], p[0] * HEIGHT);

export const moveInTriangle = knobTool(
  (view) => [placeOf(view, view.values.p)],
  ({ to: [x, y] }) => {
    const top = y / HEIGHT;
    const inside = [top, 1 - x - top / 2, x - top / 2].map((share) => Math.max(share, 0));
    return apportioned(inside, 1);
  },
);

/** @type {Painter} */
export function triangle(pen, layer, view) {
  const [{ y, p }, { history }] = [distributions(view), view.values];
  const colour = view.colour("current");
  for (const k of [0, 1, 2]) {
    const [x, down] = placeOf(
      view,
      [0, 1, 2].map((j) => Number(j === k)),
    );
    tag(pen, view, [x, down + (k ? 19 : -20)], layer.names[k], view.colour(`class${k}`));
  }
  marker(pen, placeOf(view, y), "star", 7.5, view.colour("minimum"), view.colour("paper"));
  if (!history) return knob(pen, view, placeOf(view, p), colour);
  const steps = view.edited("example") ? 0 : frameAt(view.scene.tracks[0], view.position).frame + 1;
  const trail = history.p.slice(0, steps).map((/** @type {number[]} */ at) => placeOf(view, at));
  polyline(pen, trail, colour, 2);
  marker(pen, placeOf(view, p), 0, 5.5, colour, view.colour("paper"));
}
