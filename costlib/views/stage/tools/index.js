// Every kind of tool that a panel may name.

import { choose, slideOnRoc } from "../layers/choices.js";
import { LESSON_TOOLS } from "../lessons/index.js";
import { byHand } from "./by_hand.js";
import { draw } from "./draw.js";
import { orbit, scrub, start } from "./steering.js";

/** @type {Record<string, (host: import("../types.js").ToolHost) => import("../types.js").Tool>} */
export const TOOLS = { ...LESSON_TOOLS, byHand, choose, draw, orbit, scrub, slideOnRoc, start };
