// Where each run is at a moment of playback.

/** @import { Moment, Track } from "./types.js" */

/** @param {Track} track */
export const lastStep = ({ steps, costs }) => steps?.at(-1) ?? costs.length - 1;

/**
 * The last frame at or before `position`, the next one, and how far between them it is.
 * @param {Track} track
 * @param {number} position
 */
export function frameAt(track, position) {
  const at = Math.min(position, lastStep(track));
  const { steps } = track;
  const frame = steps ? steps.findLastIndex((step) => step <= at) : Math.floor(at);
  const next = Math.min(frame + 1, (steps ?? track.costs).length - 1);
  const [from, to] = steps ? [steps[frame], steps[next]] : [frame, next];
  return { frame, next, step: from, share: to > from ? (at - from) / (to - from) : 0 };
}

/** @type {(from: number, to: number, share: number) => number} */
export const between = (from, to, share) => from + share * (to - from);

/**
 * What the user has put in the place of this run's parameters, if anything.
 * @param {Moment} moment
 * @param {Track} track
 * @returns {{params: number[], at?: [number, number]} | undefined}
 */
export const heldBy = (moment, track) => (track.follows ? moment.values[track.follows] : undefined);

/**
 * Between two frames the picture glides; the numbers shown are always a frame's own.
 * @param {Moment} moment
 * @param {Track} track
 */
export function paramsAt(moment, track) {
  const held = heldBy(moment, track);
  if (held) return held.params;
  const { frame, next, share } = frameAt(track, moment.position);
  const path = /** @type {number[][]} */ (track.params);
  return path[frame].map((value, j) => between(value, path[next][j], share));
}

/**
 * Whether the point at `index` is in the current batch. Without batches every point is.
 * @param {Moment} moment
 * @returns {(index: number) => boolean}
 */
export function batchAt(moment) {
  const [track, other] = moment.scene.tracks;
  if (!track?.batches || other || moment.edited("points")) return () => true;
  const mask = track.batches[frameAt(track, moment.position).frame];
  return (index) => (parseInt(mask[index >> 2], 16) & (8 >> (index & 3))) > 0;
}
