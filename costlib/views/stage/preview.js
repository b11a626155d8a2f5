// The only mathematics in the browser: predictions, losses and decisions, so that a drag answers
// within a frame. Tests hold it to costlib, whose values take its place on release.

/** @import { Model } from "./types.js" */

/**
 * The features that descent sees, with a 1 for the intercept.
 * @param {Model} model
 * @param {number[]} inputs
 */
export function features(model, inputs) {
  const moved = inputs.map((x, j) => x - (model.origin?.[j] ?? 0));
  const terms = model.powers?.map((row) => row.reduce((term, p, j) => term * moved[j] ** p, 1));
  const standard = (terms ?? moved).map((x, j) => (x - model.centre[j]) / model.spread[j]);
  const mixed = model.mixing?.map((row) => row.reduce((sum, m, j) => sum + m * standard[j], 0));
  return [...(mixed ?? standard), 1];
}

/** @type {Record<string, (z: number) => number>} */
const ACTIVATIONS = {
  tanh: Math.tanh,
  relu: (z) => Math.max(z, 0),
  sigmoid: (z) => 1 / (1 + Math.exp(-z)),
};

/**
 * Each layer's values, ending with the scores. A linear model has only those.
 * @param {Model} model
 * @param {number[]} params
 * @param {number[]} row From `features`.
 */
export function activations({ sizes, activation = "", output = [0, 1], noIntercept }, params, row) {
  const inputs = row.length - 1;
  const outputs = params.length / (noIntercept ? inputs : row.length);
  const [layers, counts] = [[row], sizes ?? [inputs, outputs]];
  for (let depth = 1, at = 0; depth < counts.length; depth++) {
    const [seen, values] = [layers[depth - 1], new Array(counts[depth])];
    for (let unit = 0; unit < values.length; unit++) {
      let total = 0;
      for (let j = 0; j < counts[depth - 1]; j++) total += params[at++] * seen[j];
      if (!noIntercept) total += params[at++];
      values[unit] =
        depth < counts.length - 1 ? ACTIVATIONS[activation](total) : output[0] + output[1] * total;
    }
    layers.push(values);
  }
  return layers.slice(1);
}

/**
 * One score for each output.
 * @type {(model: Model, params: number[], row: number[]) => number[]}
 */
export function scores(model, params, row) {
  if (!model.names) return activations(model, params, row).pop() ?? [];
  const own = Object.fromEntries(model.names.map((name, j) => [name, params[j]]));
  return [evaluate(model.curve, { e: Math.E, pi: Math.PI, ...own, base: Math.E, x: row[0] })];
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

/**
 * The score that gives a prediction, which is first brought within what the link can give.
 * @type {(model: Model, prediction: number) => number}
 */
export function scoreFor({ link }, prediction) {
  if (link === "identity") return prediction;
  if (link === "exponential") return Math.log(Math.max(prediction, 1e-3));
  return border(Math.min(Math.max(prediction, 0.02), 0.98));
}

/**
 * Stirling's series, once n is large enough for it.
 * @type {(n: number) => number}
 */
function lnFactorial(n) {
  if (n < 20) return n > -1 ? lnFactorial(n + 1) - Math.log(n + 1) : NaN;
  const tail = 1 / (12 * n) - 1 / (360 * n ** 3) + 1 / (1260 * n ** 5);
  return n * Math.log(n) - n + Math.log(2 * Math.PI * n) / 2 + tail;
}

/** @type {Record<string, (...args: number[]) => number>} Those that `Math` lacks. */
const OPERATIONS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  // As in 0·log 0.
  "*": (a, b) => (a === 0 || b === 0 ? 0 : a * b),
  "/": (a, b) => a / b,
  "^": (a, b) => a ** b,
  "<": (a, b) => Number(a < b),
  "<=": (a, b) => Number(a <= b),
  ">": (a, b) => Number(a > b),
  ">=": (a, b) => Number(a >= b),
  "==": (a, b) => Number(a === b),
  "!=": (a, b) => Number(a !== b),
  "!": (a) => Math.exp(lnFactorial(a)),
  neg: (a) => -a,
  ln: Math.log,
  sigmoid: (a) => 1 / (1 + Math.exp(-a)),
  where: (condition, then, otherwise) => (condition ? then : otherwise),
};

/**
 * A tree is a number, a name, or an operation and its arguments.
 * @type {(tree: any, names: Record<string, number>) => number}
 */
function evaluate(tree, names) {
  if (!Array.isArray(tree)) return typeof tree === "string" ? names[tree] : (tree ?? NaN);
  const [op, ...args] = tree;
  if (op === "log") return evaluate(["ln", ...args], names) / Math.log(names.base);
  // What is under the logarithm would overflow.
  if (op === "ln" && args[0][0] === "!") return lnFactorial(evaluate(args[0][1], names));
  if (op === "ln" && args[0][0] === "cosh") {
    const size = Math.abs(evaluate(args[0][1], names));
    return size + Math.log1p(Math.expm1(-2 * size) / 2);
  }
  const operation = OPERATIONS[op] ?? /** @type {any} */ (Math)[op];
  return operation(...args.map((arg) => evaluate(arg, names)));
}

/**
 * One example's loss. A cost that has no preview gives NaN, which is shown as "…".
 * @param {Pick<Model, "loss" | "constants" | "perNat" | "link">} model
 * @param {number[]} truth One entry for each output.
 * @param {number[]} predicted
 */
export function loss(model, truth, predicted) {
  /** @type {(y: number, p: number) => number} */
  const term = (y, p) => {
    const z = model.link === "sigmoid" ? Math.log(p / (1 - p)) : p;
    return evaluate(model.loss, { z, ...model.constants, y, p, r: p - y });
  };
  if (truth.length === 1) return model.perNat * term(truth[0], predicted[0]);
  return model.perNat * truth.reduce((sum, y, k) => sum + (y && y * term(1, predicted[k])), 0);
}

/** @param {number[]} losses */
export const mean = (losses) => losses.reduce((sum, each) => sum + each, 0) / losses.length;

/**
 * The score at which the positive class has this probability.
 * @param {number} threshold
 */
export const border = (threshold) => Math.log(threshold / (1 - threshold));

/**
 * The confusion matrix at a threshold, from each class's counts in every hundredth of probability.
 * @type {(histogram: number[][], threshold: number) => number[][]}
 */
export function countsAt(histogram, threshold) {
  const cut = Math.round(100 * threshold);
  /** @param {number[]} bins */
  const total = (bins) => bins.reduce((sum, count) => sum + count, 0);
  return histogram.map((bins) => [total(bins.slice(0, cut)), total(bins.slice(cut))]);
}

/** @param {number[][]} counts With the negative class first. */
export function ratesOf([[rejections, alarms], [misses, hits]]) {
  return {
    precision: hits / (hits + alarms),
    recall: hits / (hits + misses),
    falseAlarms: alarms / (alarms + rejections),
    accuracy: (hits + rejections) / (hits + rejections + alarms + misses),
  };
}
