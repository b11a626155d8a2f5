// Tools that steer the view of a run: its start, its step and the camera.

import { ARROWS } from "../keyboard.js";
import { distance, isInside, reach, tidyData } from "./reach.js";

/** @import { Pixel, Tool, ToolHost } from "../types.js" */

const RADIANS_A_PIXEL = 0.012;
const KEY_STRIDE = 10;

/**
 * Picks a point of the landscape's plane, and gives it to the value that the spec names.
 * @type {(host: ToolHost) => Tool}
 */
export function start({ clock, edits, spec, view }) {
  let active = false;
  /** @type {Pixel | undefined} Where the keys have moved it so far. */
  let steered;
  /** @param {Pixel} at */
  function move(at) {
    if (!active) return;
    const [u, v] = tidyData(view(), at);
    /** @type {number[][]} */
    const [origin, alongU, alongV] = spec().plane;
    const params = origin.map((value, j) => value + u * alongU[j] + v * alongV[j]);
    edits.preview(spec().value, { at: spec().onCurve ? undefined : [u, v], params });
  }

  return {
    grabs(at) {
      const { area, toPixel } = view();
      return (
        Boolean(area) && distance(toPixel(spec().from[0], spec().from[1]), at) <= 1.5 * reach()
      );
    },
    down(at) {
      active = isInside(view(), at);
      if (active) clock.pauseAt(0);
      move(at);
    },
    move,
    up: () => active && edits.commit(spec().value),
    press({ key }) {
      const arrow = ARROWS[key];
      if (!arrow) return false;
      const [across, down] = steered ?? view().toPixel(spec().from[0], spec().from[1]);
      steered = [across + KEY_STRIDE * arrow[0], down + KEY_STRIDE * arrow[1]];
      active = true;
      clock.pauseAt(0);
      move(steered);
      return true;
    },
    release() {
      steered = undefined;
      edits.commit(spec().value);
    },
  };
}

/** @type {(host: ToolHost) => Tool} */
export function scrub({ clock, view }) {
  /** @param {Pixel} at */
  const move = (at) => view().area && clock.pauseAt(Math.round(view().toData(...at)[0]));
  /** @param {KeyboardEvent} event */
  function press({ key }) {
    const [across] = ARROWS[key] ?? [];
    if (across) clock.stepBy(across > 0 ? 1 : -1);
    return Boolean(across);
  }
  return { grabs: () => false, down: move, move, up() {}, press };
}

/**
 * For fingers and keys only: Plotly's own rotation would stop the page from scrolling.
 * @type {(host: ToolHost) => Tool}
 */
export function orbit({ turn }) {
  let last = 0;
  return {
    grabs: () => false,
    down([x]) {
      last = x;
    },
    move([x]) {
      turn(RADIANS_A_PIXEL * (last - x));
      last = x;
    },
    up() {},
    press({ key }) {
      const [across] = ARROWS[key] ?? [];
      if (across) turn(-RADIANS_A_PIXEL * KEY_STRIDE * across);
      return key in ARROWS;
    },
  };
}
