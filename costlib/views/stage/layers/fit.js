// The data, and the model drawn over it.

import { features, loss, predictions, scores } from "../preview.js";
import { batchAt, frameAt, paramsAt } from "../tracks.js";
import { hollow, marker, polyline, ring, segments, text } from "./marks.js";

/** @import { Model, Moment, Painter, Pixel, Track, View } from "../types.js" */

const CURVE_SPACING = 3;
const MARKED_WORST = 3;
// Descent hops about a corner, so a row on the margin is never at exactly 1.
const ON_THE_MARGIN = 1.01;

/** @type {(model: Model, params: number[], inputs: number[]) => number[]} */
export const predictAt = (model, params, inputs) =>
  predictions(model, scores(model, params, features(model, inputs)));

/**
 * A score's −1 and 1 are drawn at the levels of the two classes.
 * @type {(model: Model, params: number[], x: number, curve: Record<string, any>) => number}
 */
export function heightOfCurve(model, params, x, { output = 0, ofScore }) {
  const value = predictAt(model, params, [x])[output];
  return ofScore ? (value + 1) / 2 : value;
}

/**
 * The loss of each point of a one-feature plot, at the run's current parameters.
 * @type {(moment: Moment, track: Track) => number[]}
 */
export function pointLosses(moment, track) {
  const { x, y } = moment.values.points;
  const params = paramsAt(moment, track);
  return x.map((/** @type {number} */ input, /** @type {number} */ i) =>
    loss(track.model, [y[i]], predictAt(track.model, params, [input])),
  );
}

/** @type {(view: View, at: Pixel) => Pixel} */
const onPanel = ({ area }, [x, y]) => [x, Math.min(Math.max(y, -1e4), area.height + 1e4)];

/** @type {(count: number) => number} */
const pointSize = (count) => (count > 400 ? 2.3 : count > 120 ? 3.2 : 4.2);

/** @type {Painter} */
export function points(pen, _layer, view) {
  const { x, y, classes } = view.values.points;
  const [inBatch, size, edge] = [batchAt(view), pointSize(x.length), view.colour("paper")];
  const batched = Boolean(view.scene.tracks[0]?.batches) && view.scene.tracks.length === 1;
  for (let i = 0; i < x.length; i++) {
    const colour = view.colour(classes ? `class${classes[i] % 10}` : "data");
    if (view.values.heldOut?.[i]) {
      pen.globalAlpha = 1;
      hollow(pen, view.toPixel(x[i], y[i]), classes?.[i] ?? 0, size, colour);
      continue;
    }
    const lit = inBatch(i);
    pen.globalAlpha = lit ? 1 : 0.3;
    const grown = lit && batched ? size + 1.5 : size;
    marker(pen, view.toPixel(x[i], y[i]), classes?.[i] ?? 0, grown, colour, size > 3 ? edge : "");
  }
}

/**
 * A run's curve or, given `layer.params`, a fixed one such as the best fit.
 * @type {Painter}
 */
export function curve(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const params = layer.params ?? paramsAt(view, track);
  const { left, top, width } = view.area;
  const count = Math.ceil(width / CURVE_SPACING);
  const line = Array.from({ length: count + 1 }, (_, i) => {
    const [x] = view.toData(left + (width * i) / count, top);
    return onPanel(view, view.toPixel(x, heightOfCurve(track.model, params, x, layer)));
  });
  const colour = view.colour(layer.colour ?? track.colour);
  polyline(pen, line, colour, layer.params ? 1.8 : 2.6, layer.params ? [5, 6] : []);
}

/** @type {Painter} */
export function residuals(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const [params, inBatch, { x, y }] = [paramsAt(view, track), batchAt(view), view.values.points];
  /** @type {[Pixel, Pixel][]} */
  const pairs = [];
  for (let i = 0; i < x.length; i++) {
    if (!inBatch(i) || view.values.heldOut?.[i]) continue;
    const predicted = predictAt(track.model, params, [x[i]])[layer.output ?? 0];
    pairs.push([view.toPixel(x[i], y[i]), onPanel(view, view.toPixel(x[i], predicted))]);
  }
  if (layer.squares && (view.scene.byHand || view.values.start?.byHand)) {
    Object.assign(pen, {
      fillStyle: view.colour(track.colour),
      globalAlpha: pairs.length > 120 ? 0.03 : 0.1,
    });
    for (const [[across, from], [, to]] of pairs) pen.fillRect(across, from, from - to, to - from);
  }
  pen.globalAlpha = pairs.length > 120 ? 0.2 : 0.45;
  segments(pen, pairs, view.colour(track.colour), pairs.length > 120 ? 1 : 1.3);
}

/**
 * Each example at (actual, predicted), or `asErrors` at (predicted, error).
 * @type {Painter}
 */
export function predicted(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const [params, inBatch, { inputs, y, held }] = [
    paramsAt(view, track),
    batchAt(view),
    view.values.rows,
  ];
  const [{ left, top, width, height }, opacity] = [view.area, pen.globalAlpha];
  for (let i = 0; i < y.length; i++) {
    const [guess] = predictAt(track.model, params, inputs[i]);
    const [across, up] = layer.asErrors
      ? view.toPixel(guess, guess - y[i])
      : view.toPixel(y[i], guess);
    const shown = Math.min(Math.max(up, top), top + height);
    // A prediction beyond the axes waits at their edge, as a faint arrowhead.
    const shape = up < shown ? 1 : up > shown ? 4 : 0;
    pen.globalAlpha = opacity * ((inBatch(i) || held[i]) && !shape ? 0.8 : 0.25);
    (held[i] ? hollow : marker)(
      pen,
      [Math.min(Math.max(across, left), left + width), shown],
      shape,
      pointSize(y.length) - 0.5,
      view.colour(track.colour),
    );
  }
}

/**
 * Rings the examples that head the table inside a step.
 * @type {Painter}
 */
export function worst(pen, layer, view) {
  const { inspector, tracks } = view.scene;
  if (!inspector || !view.values.inspect || view.edited("points")) return;
  const step = inspector.frames[frameAt(tracks[0], view.position).frame];
  if (!step) return;
  for (let rank = 0; rank < Math.min(MARKED_WORST, step.worst.length); rank++) {
    const { at, cells } = inspector.rows[step.worst[rank]];
    const [x, y] = view.toPixel(at[0], layer.predicted ? step.examples[rank][0] : at[1]);
    ring(pen, [x, y], 9, view.colour("ink"));
    text(pen, [x, y < view.area.top + 24 ? y + 17 : y - 17], cells[0], view.colour("ink"), 11);
  }
}

/**
 * Rings the examples on or inside a margin: only they pull on the model.
 * @type {Painter}
 */
export function supports(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const [params, { x, y, classes }] = [paramsAt(view, track), view.values.points];
  const onAPlane = layer.positive !== undefined;
  pen.globalAlpha *= 0.6;
  for (let i = 0; i < x.length; i++) {
    const [score] = predictAt(track.model, params, onAPlane ? [x[i], y[i]] : [x[i]]);
    const side = (onAPlane ? classes[i] === layer.positive : y[i]) ? 1 : -1;
    if (side * score > ON_THE_MARGIN || view.values.heldOut?.[i]) continue;
    ring(pen, view.toPixel(x[i], y[i]), pointSize(x.length) + 4.5, view.colour("ink"));
  }
}

/**
 * The new case: on the curve where there is one feature, and otherwise at its two features.
 * @type {Painter}
 */
export function newCase(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const [x, y = heightOfCurve(track.model, paramsAt(view, track), x, layer)] = layer.inputs;
  const [at, { left, top, height }] = [onPanel(view, view.toPixel(x, y)), view.area];
  const colour = view.colour("accent");
  polyline(pen, [[at[0], top + height], at, [left, at[1]]], colour, 1.2, [3, 4]);
  marker(pen, at, 3, 6, colour, view.colour("paper"));
}

/**
 * The examples that a finding names.
 * @type {Painter}
 */
export function flagged(pen, layer, view) {
  if (view.edited("points")) return;
  pen.setLineDash([3, 3]);
  for (const [x, y] of layer.at) ring(pen, view.toPixel(x, y), 9, view.colour("soft"));
}

/** @type {Painter} */
export function hint(pen, layer, view) {
  const { left, top, width, height } = view.area;
  if (view.values.points.x.length) return;
  text(pen, [left + width / 2, top + height / 2], layer.words, view.colour("soft"), 15);
}
