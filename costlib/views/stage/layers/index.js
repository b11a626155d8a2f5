// Every kind of layer that a scene may name.

import { LESSON_PAINTERS } from "../lessons/index.js";
import { costBadges, fixedBadges, pathBadges } from "./badges.js";
import { confusion } from "./confusion.js";
import { curve, flagged, hint, points, predicted, residuals, worst } from "./fit.js";
import { costs, path, star } from "./paths.js";
import { regions } from "./regions.js";

/** @type {Record<string, import("../types.js").Painter>} */
export const PAINTERS = {
  ...LESSON_PAINTERS,
  confusion,
  costBadges,
  costs,
  curve,
  fixedBadges,
  flagged,
  hint,
  path,
  pathBadges,
  points,
  predicted,
  regions,
  residuals,
  star,
  worst,
};
