// While α is dragged, the scene shows the run that Python has made ahead of time for that rate.

import { unpacked } from "./packed.js";

/** @import { Scene, Track } from "./types.js" */

/**
 * @typedef {object} RatePreview
 * @property {string} run It names the problem and the plane that these paths are for.
 * @property {number} track
 * @property {number[]} rates
 * @property {(Path | null)[]} paths A chaotic run may have none.
 */

/** @typedef {{steps: any, way: Record<string, any>, last: any, params: number[]}} Path */

// Python has worked these layers out for each frame of the scene's own run, and of no other.
const OF_THE_SCENES_RUN = ["confusion", "rates", "roc", "scoreBars", "worst"];

/**
 * @param {Scene} scene
 * @param {RatePreview | undefined} preview
 * @param {unknown} rate
 * @returns {Scene | undefined} Nothing where that run is not at hand.
 */
export function sceneAtRate(scene, preview, rate) {
  if (!preview || preview.run !== scene.rate?.run) return undefined;
  const own = scene.tracks[preview.track];
  // At its own rate the scene is the run, with any automatic decay.
  if (!own || rate === scene.rate.value) return undefined;
  const path = preview.paths[preview.rates.indexOf(Number(rate))];
  if (!path || typeof rate !== "number") return undefined;
  const readouts = scene.readouts.map((readout) =>
    readout.track === preview.track ? { ...readout, stopped: undefined } : readout,
  );
  const tracks = scene.tracks.with(preview.track, trackOf(path, own));
  return { ...scene, tracks, readouts, previewed: preview.track };
}

/** @type {(layer: import("./types.js").Spec, scene: Scene) => boolean} */
export const isOutOfDate = ({ type, series }, { previewed }) =>
  previewed !== undefined && (OF_THE_SCENES_RUN.includes(type) || Boolean(series));

/** @type {(path: Path, own: Track) => Track} */
function trackOf({ steps: packed, way, last, params }, own) {
  const steps = unpacked(packed);
  /** @param {string} name */
  const frames = (name) =>
    (way[name] ? unpacked(way[name]) : steps.map(() => NaN)).with(-1, last[name]);
  const [u, v, accuracy] = ["u", "v", "accuracy"].map(frames);
  return {
    ...own,
    steps,
    costs: frames("costs"),
    heldCosts: way.heldCosts && frames("heldCosts"),
    series: {
      u,
      v,
      accuracy,
      epoch: frames("epoch"),
      height: frames(way.height ? "height" : "costs"),
    },
    // It is shown at its last step only.
    params: steps.map(() => params),
    decisions: undefined,
    batches: undefined,
  };
}
