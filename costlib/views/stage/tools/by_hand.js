// Drags a line, or a class boundary, to where descent is to start. Its middle lifts, its ends tilt.

import { ARROWS } from "../keyboard.js";
import { heightOfCurve } from "../layers/fit.js";
import { features, scoreFor } from "../preview.js";
import { paramsAt } from "../tracks.js";
import { clamped, distance, isInside, reach } from "./reach.js";

/** @import { Pixel, Tool, ToolHost } from "../types.js" */

// In pixels. A press that moves less than this is a click.
const LEAST_DRAG = 4;
const KEY_STRIDE = 6;
const DIGITS = 7;

/** @type {(host: ToolHost) => Tool & {hasMoved: () => boolean, distanceTo: (at: Pixel) => number}} */
export function byHand({ clock, edits, spec, view }) {
  /** @type {Pixel | undefined} */
  let from;
  let hasMoved = false;
  /** @type {number | undefined} The pixel across that the line turns about. Otherwise it lifts. */
  let pivot;

  const track = () => view().scene.tracks[0];
  /** @param {number} across */
  const featureAt = (across) => features(track().model, [view().toData(across, 0)[0]])[0];

  /** @type {(across: number) => Pixel} */
  function onCurve(across) {
    const [x] = view().toData(across, 0);
    return view().toPixel(
      x,
      heightOfCurve(track().model, paramsAt(view(), track()), x, spec().hand),
    );
  }

  /** Moves the line so that it passes through this pixel. */
  function pull(/** @type {Pixel} */ at) {
    const [{ tilts, lifts, ofScore }, { model }] = [spec().hand, track()];
    let [w, b = 0] = paramsAt(view(), track());
    const [x, height] = [featureAt(at[0]), view().toData(...at)[1]];
    const short = (ofScore ? 2 * height - 1 : scoreFor(model, height)) - (w * x + b);
    if (lifts && (!tilts || pivot === undefined)) b += short;
    else {
      const hub = lifts ? featureAt(pivot ?? 0) : 0;
      // Right beside the pivot, a pixel would swing the line all the way round.
      if (Math.abs(x - hub) < Math.abs(featureAt(at[0] + 8) - x)) return;
      [w, b] = [w + short / (x - hub), b - (hub * short) / (x - hub)];
    }
    const params = (model.noIntercept ? [w] : [w, b]).map((each) =>
      Number(each.toPrecision(DIGITS)),
    );
    clock.pauseAt(0);
    edits.preview("start", { params, at: tilts && lifts ? params : undefined, byHand: true });
  }

  /** A sigmoid turns about its boundary where that is in view, and anything else about the middle. */
  function middle() {
    const { left, width } = view().area;
    const [w, b = 0] = paramsAt(view(), track());
    const [low, high] = [left, left + width].map((edge) => w * featureAt(edge) + b);
    const hasBoundary = Boolean(view().values.points.classes) && low * high < 0;
    return left + width * (hasBoundary ? low / (low - high) : 0.5);
  }

  /** @param {Pixel} at */
  function distanceTo(at) {
    if (!spec().hand || !isInside(view(), at)) return Infinity;
    const near = Array.from({ length: 21 }, (_, k) => onCurve(at[0] + (reach() * (k - 10)) / 10));
    return Math.min(...near.map((point) => distance(point, at)));
  }

  /** @param {Pixel} at */
  const grabs = (at) => distanceTo(at) <= 0.8 * reach();
  return {
    grabs,
    distanceTo,
    hasMoved: () => hasMoved,
    down(at) {
      [from, hasMoved] = [grabs(at) ? at : undefined, false];
      if (from) pivot = Math.abs(at[0] - middle()) > view().area.width / 6 ? middle() : undefined;
    },
    move(at) {
      hasMoved ||= Boolean(from && distance(from, at) >= LEAST_DRAG);
      if (hasMoved) pull(clamped(view(), at));
    },
    up: () => hasMoved && edits.commit("start"),
    press({ key, shiftKey }) {
      const arrow = ARROWS[key];
      if (!arrow || !shiftKey || !spec().hand) return false;
      const { width } = view().area;
      pivot = arrow[0] || !spec().hand.lifts ? middle() : undefined;
      const [across, down] = onCurve(middle() + (pivot === undefined ? 0 : width / 4));
      pull([across, down + KEY_STRIDE * (arrow[0] + arrow[1])]);
      return true;
    },
    release: () => edits.commit("start"),
  };
}
