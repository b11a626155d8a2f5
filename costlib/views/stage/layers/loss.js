// Each row on the loss's curve and on its slope's, where the model puts it at this step.

import { loss } from "../preview.js";
import { between, paramsAt } from "../tracks.js";
import { predictAt } from "./fit.js";
import { marker } from "./marks.js";

/** @import { Painter } from "../types.js" */

/** @type {Record<string, (truth: number[], predicted: number[]) => number>} */
const POSITIONS = {
  error: ([y], [p]) => p - y,
  margin: ([y], [z]) => (2 * y - 1) * z,
  probability: (truth, p) => (p.length > 1 ? p[truth.indexOf(1)] : truth[0] ? p[0] : 1 - p[0]),
};

/** @type {Painter} */
export function lossRows(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const [params, { inputs, truths }] = [paramsAt(view, track), view.values.lossRows];
  const [colour, { left, width }] = [view.colour(track.colour), view.area];
  const opacity = pen.globalAlpha;
  inputs.forEach((/** @type {number[]} */ row, /** @type {number} */ i) => {
    const predicted = predictAt(track.model, params, row);
    const place = POSITIONS[layer.along](truths[i], predicted);
    const [x, y] = view.toPixel(place, loss(track.model, truths[i], predicted));
    const shown = Math.min(Math.max(x, left), left + width);
    // A row beyond the axes waits at their edge.
    pen.globalAlpha = opacity * (shown === x ? 0.8 : 0.15);
    marker(pen, [shown, Math.max(y, view.area.top)], 0, 3.2, colour);
    const curve = layer.slopes?.[truths[i][0] ? 0 : layer.slopes.length - 1];
    const after = curve ? layer.places.findIndex((/** @type {number} */ at) => at >= place) : -1;
    if (after < 1 || curve[after] === null || curve[after - 1] === null) return;
    const [from, to] = [layer.places[after - 1], layer.places[after]];
    const share = (place - from) / (to - from);
    const slope = between(curve[after - 1], curve[after], layer.jumps ? Math.round(share) : share);
    marker(pen, view.toLowerPixel(place, slope), 0, 2.6, colour);
  });
}
