// Tools that steer the view of a run: its start, its step and the camera.

import { distance, isInside, reach, tidyData } from "./reach.js";

/** @import { Pixel, Tool, ToolHost } from "../types.js" */

const RADIANS_A_PIXEL = 0.012;

/**
 * Picks a point of the landscape's plane, and gives it to the value that the spec names.
 * @type {(host: ToolHost) => Tool}
 */
export function start({ clock, edits, spec, view }) {
  let active = false;

  /** @param {Pixel} at */
  function move(at) {
    if (!active) return;
    const [u, v] = tidyData(view(), at);
    /** @type {number[][]} */
    const [origin, alongU, alongV] = spec().plane;
    const params = origin.map((value, j) => value + u * alongU[j] + v * alongV[j]);
    edits.preview(spec().value, { at: [u, v], params });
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
  };
}

/** @type {(host: ToolHost) => Tool} */
export function scrub({ clock, view }) {
  /** @param {Pixel} at */
  const move = (at) => view().area && clock.pauseAt(Math.round(view().toData(...at)[0]));
  return { grabs: () => false, down: move, move, up() {} };
}

/**
 * For fingers only: Plotly's own rotation would stop the page from scrolling.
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
  };
}
