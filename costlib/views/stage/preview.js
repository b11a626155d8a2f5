// The only mathematics in the browser: predictions and losses, so that a drag answers within a
// frame. Tests hold it to costlib, whose values take its place on release.

/** @import { Model } from "./types.js" */

/**
 * The features that descent sees, with a 1 for the intercept.
 * @param {Model} model
 * @param {number[]} inputs
 */
export function features(model, inputs) {
  const terms = model.powers?.map((row) => row.reduce((term, p, j) => term * inputs[j] ** p, 1));
  return [...(terms ?? inputs).map((x, j) => (x - model.centre[j]) / model.spread[j]), 1];
}

/**
 * One score for each output.
 * @param {number[]} params
 * @param {number[]} row From `features`.
 */
export function scores(params, row) {
  const totals = [];
  for (let first = 0; first < params.length; first += row.length) {
    let total = 0;
    for (let j = 0; j < row.length; j++) total += params[first + j] * row[j];
    totals.push(total);
  }
  return totals;
}

/**
 * A number, the positive class's probability, or every class's.
 * @param {Model} model
 * @param {number[]} z
 */
export function predictions(model, z) {
  if (model.link === "identity") return z;
  if (model.link === "exponential") return z.map(Math.exp);
  if (model.link === "sigmoid") return [1 / (1 + Math.exp(-z[0]))];
  const top = Math.max(...z);
  const weights = z.map((score) => Math.exp(score - top));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

/** @type {(y: number, p: number) => number} */
const surprise = (y, p) => (y === 0 ? 0 : -y * Math.log(p));

/** @type {Record<string, (y: number, p: number, delta: number) => number>} */
const LOSSES = {
  mse: (y, p) => (p - y) ** 2,
  half_mse: (y, p) => (p - y) ** 2 / 2,
  mae: (y, p) => Math.abs(p - y),
  huber: (y, p, delta) =>
    Math.abs(p - y) <= delta ? (p - y) ** 2 / 2 : delta * (Math.abs(p - y) - delta / 2),
  binary_cross_entropy: (y, p) => surprise(y, p) + surprise(1 - y, 1 - p),
  cross_entropy: surprise,
  sigmoid_mse: (y, p) => (p - y) ** 2,
};

/**
 * One example's loss. A cost that has no preview gives NaN, which is shown as "…".
 * @param {Pick<Model, "cost" | "delta" | "perNat">} model
 * @param {number[]} truth One entry for each output.
 * @param {number[]} predicted
 */
export function loss(model, truth, predicted) {
  const term = LOSSES[model.cost] ?? (() => NaN);
  return model.perNat * truth.reduce((sum, y, k) => sum + term(y, predicted[k], model.delta), 0);
}

/** @param {number[]} losses */
export const mean = (losses) => losses.reduce((sum, each) => sum + each, 0) / losses.length;
