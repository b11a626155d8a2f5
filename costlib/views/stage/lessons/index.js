// The layers, tools and readouts that only the lessons use.

import { lossBars, moveShare, shares } from "./bars.js";
import {
  bestLine,
  bestParams,
  bestStar,
  liftOutlier,
  outlier,
  picked,
  pickExample,
} from "./examples.js";
import { errorLengths, errorSquares, lineHandles, lossTags, moveLine } from "./line.js";
import { followed, meanLoss } from "./losses.js";
import { probe, slide } from "./probe.js";
import { moveInTriangle, triangle } from "./triangle.js";
import { fog, tries, tryLine } from "./tries.js";

/** @import { Moment, Spec } from "../types.js" */

export const LESSON_PAINTERS = {
  bestLine,
  bestStar,
  errorLengths,
  errorSquares,
  fog,
  lineHandles,
  lossBars,
  lossTags,
  outlier,
  picked,
  probe,
  shares,
  triangle,
  tries,
};

export const LESSON_TOOLS = {
  liftOutlier,
  moveInTriangle,
  moveLine,
  moveShare,
  pickExample,
  slide,
  tryLine,
};

/** @type {Record<string, (readout: Spec, moment: Moment) => number>} */
export const LESSON_READINGS = {
  bestParam: (readout, moment) => bestParams(readout, moment)[readout.param],
  followedLoss: (_readout, moment) => followed(moment).loss,
  meanLoss,
  value: (readout, moment) => moment.values[readout.value],
};
