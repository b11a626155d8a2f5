// The losses that a lesson shows: Python's, or a preview while the reader is ahead of Python.

import { pointLosses, predictAt } from "../layers/fit.js";
import { loss, mean } from "../preview.js";
import { frameAt, paramsAt } from "../tracks.js";

/** @import { Moment, Spec } from "../types.js" */

/** @type {Record<string, (source: Spec, moment: Moment) => number[]>} */
const PREVIEWS = {
  line: ({ track }, moment) => pointLosses(moment, moment.scene.tracks[track]),
  // The value is one prediction for every example, or a list with one for each.
  predictions: ({ model, truths, watches: [name] }, { values }) =>
    truths.map((/** @type {number} */ y, /** @type {number} */ i) =>
      loss(model, [y], [values[name][i] ?? values[name]]),
    ),
  distribution: ({ model }, { values }) => [loss(model, values.y, values.p)],
};

/**
 * JSON has no infinity, so Python sends null for it.
 * @type {(source: Spec, moment: Moment) => number[]}
 */
export function lossesOf(source, moment) {
  if (source.watches.some(moment.edited)) return PREVIEWS[source.type](source, moment);
  return source.known.map((/** @type {number | null} */ each) => each ?? Infinity);
}

/**
 * Without the dust of floating point, as in the formulas that Python writes beside it.
 * @type {(value: number) => number}
 */
export const dusted = (value) => Number(value.toFixed(10));

/** @type {(spec: Spec, moment: Moment) => number} */
export const meanLoss = (spec, moment) => dusted(mean(lossesOf(spec.of, moment)));

/**
 * The truth, the prediction and the loss of the example that is followed through a run.
 * @param {Moment} moment
 * @returns {{y: number[], p: number[], loss: number}}
 */
export function followed(moment) {
  const { example, history, points } = moment.values;
  const [track] = moment.scene.tracks;
  const { frame } = frameAt(track, moment.position);
  if (!moment.edited("example"))
    return { y: history.y, p: history.p[frame], loss: history.loss[frame] };
  const p = predictAt(track.model, paramsAt(moment, track), [points.x[example], points.y[example]]);
  const y = p.map((_, k) => Number(k === points.classes[example]));
  return { y, p, loss: loss(track.model, y, p) };
}

/** @type {(moment: Moment) => Record<string, any>} */
export const distributions = (moment) => (moment.values.history ? followed(moment) : moment.values);
