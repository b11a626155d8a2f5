// Every kind of layer that a scene may name.

import { LESSON_PAINTERS } from "../lessons/index.js";
import { costBadges, fixedBadges, pathBadges } from "./badges.js";
import { confusion } from "./confusion.js";
import {
  curve,
  flagged,
  hint,
  newCase,
  points,
  predicted,
  residuals,
  supports,
  worst,
} from "./fit.js";
import { chosen, level, rates, roc, scoreBars } from "./choices.js";
import { lossRows } from "./loss.js";
import { network } from "./network.js";
import { costs, heldCosts, path, star } from "./paths.js";
import { regions } from "./regions.js";
import { tangent } from "./slope.js";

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
  chosen,
  heldCosts,
  level,
  lossRows,
  network,
  newCase,
  rates,
  roc,
  scoreBars,
  path,
  pathBadges,
  points,
  predicted,
  regions,
  residuals,
  star,
  supports,
  tangent,
  worst,
};
