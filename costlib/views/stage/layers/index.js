// Every kind of layer that a scene may name.

import { LESSON_PAINTERS } from "../lessons/index.js";
import { confusion } from "./confusion.js";
import { curve, flagged, hint, points, predicted, residuals, worst } from "./fit.js";
import { badge, costs, path, star, tip } from "./paths.js";
import { regions } from "./regions.js";

/** @type {Record<string, import("../types.js").Painter>} */
export const PAINTERS = {
  ...LESSON_PAINTERS,
  badge,
  confusion,
  costs,
  curve,
  flagged,
  hint,
  path,
  points,
  predicted,
  regions,
  residuals,
  star,
  tip,
  worst,
};
