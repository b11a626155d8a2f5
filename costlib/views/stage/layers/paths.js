// A run's trail and ball: on the contours, on the surface and on the cost curve.

import { between, frameAt, heldBy } from "../tracks.js";
import { arrow, marker, near, polyline, ring, text } from "./marks.js";

/** @import { Painter, Pixel, Track, View } from "../types.js" */

const MOST_DOTS = 120;
const LONGEST_ARROW = 46;

/**
 * @type {(pen: CanvasRenderingContext2D, view: View, track: Pick<Track, "colour" | "badge">,
 *   at: Pixel) => void}
 */
function ball(pen, view, track, at) {
  marker(
    pen,
    near(at),
    0,
    track.badge ? 7.5 : 5.5,
    view.colour(track.colour),
    view.colour("paper"),
  );
  if (track.badge) text(pen, near(at), track.badge, view.colour("paper"), 11);
}

/**
 * The trail so far, whose last point is the ball.
 * @type {(view: View, track: Track, spatial: boolean) => Pixel[]}
 */
function trailOf(view, track, spatial) {
  const { u, v, height = track.costs } = track.series;
  const { frame, next, share } = frameAt(track, view.position);
  const trail = u.slice(0, frame + 1).map((_, i) => view.toPixel(u[i], v[i], height[i]));
  const [x, y, z] = [u, v, height].map((series) => between(series[frame], series[next], share));
  trail.push(view.toPixel(x, y, z));
  if (!spatial) return untilGone(view, trail, view.toPixel(u[next], v[next]));
  // In perspective a far point comes back from behind the camera, so the trail stops on leaving.
  const [outside, ...exit] = track.series.exit ?? [Infinity];
  if (frame + share <= outside - 1) return trail;
  return [...trail.slice(0, outside), view.toPixel(exit[0], exit[1], exit[2])];
}

/**
 * Once a path only leaps over the window, its later steps would scribble out everything in it.
 * @type {(view: View, trail: Pixel[], heading: Pixel) => Pixel[]}
 */
function untilGone(view, trail, heading) {
  const lastSeen = [...trail.slice(0, -1), heading].findLastIndex((at) => isInside(view, at));
  return trail.slice(0, Math.max(lastSeen, 0) + 2);
}

/** @type {(view: View, at: Pixel) => boolean} */
const isInside = ({ area }, [x, y]) =>
  x >= area.left && x <= area.left + area.width && y >= area.top && y <= area.top + area.height;

/** @type {Painter} */
export function path(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const [colour, held] = [view.colour(track.colour), heldBy(view, track)];
  const trail = trailOf(view, track, layer.spatial);
  pen.globalAlpha = held ? 0.25 : 0.7;
  polyline(pen, trail, view.colour("paper"), 4);
  pen.globalAlpha = held ? 0.25 : 1;
  polyline(pen, trail, colour, 2);
  if (!track.badge) for (const at of trail.slice(1, MOST_DOTS)) marker(pen, near(at), 0, 2, colour);
  pen.globalAlpha = 1;
  if (held) {
    if (held.at && !layer.spatial) ball(pen, view, track, view.toPixel(...held.at));
    return;
  }
  if (!layer.spatial) ring(pen, trail[0], 7, colour);
  const end = trail[trail.length - 1];
  if (layer.arrow && isInside(view, end)) downhill(pen, view, track, end);
  ball(pen, view, track, end);
}

/**
 * The ball alone, to lift it above other runs' trails.
 * @type {Painter}
 */
export function tip(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const trail = trailOf(view, track, layer.spatial);
  ball(pen, view, track, trail[trail.length - 1]);
}

/**
 * Points against the gradient. Its length only hints at the gradient's, which spans many decades.
 * @type {(pen: CanvasRenderingContext2D, view: View, track: Track, from: Pixel) => void}
 */
function downhill(pen, view, track, from) {
  const { u, v, downU, downV, steepness } = track.series;
  const { frame } = frameAt(track, view.position);
  const origin = view.toPixel(u[frame], v[frame]);
  const ahead = view.toPixel(u[frame] + downU[frame], v[frame] + downV[frame]);
  const length = LONGEST_ARROW * Math.min(steepness[frame], 1) ** 0.3;
  const scale = length / Math.hypot(ahead[0] - origin[0], ahead[1] - origin[1]);
  if (length < 13 || !Number.isFinite(scale)) return;
  const [x, y] = [0, 1].map((axis) => from[axis] + scale * (ahead[axis] - origin[axis]));
  arrow(pen, from, [x, y], view.colour("ink"));
}

/** @type {Painter} */
export function costs(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const at = Math.min(view.position, track.costs.length - 1);
  /** @type {Pixel[]} */
  const line = track.costs.slice(0, Math.ceil(at) + 1).map((cost, step) => {
    const [x, y] = view.toPixel(step, cost);
    return [x, Math.min(Math.max(y, -1e4), view.area.top + view.area.height)];
  });
  const [from, to] = [line[Math.floor(at)], line[Math.ceil(at)]];
  line[line.length - 1] = [between(from[0], to[0], at % 1), between(from[1], to[1], at % 1)];
  polyline(pen, line, view.colour(track.colour), 2.4);
  ball(pen, view, track, line[line.length - 1]);
}

/**
 * The minimum on the surface. Plotly's own 3D markers have no star, and sink into the surface.
 * @type {Painter}
 */
export function star(pen, layer, view) {
  const at = view.toPixel(layer.at[0], layer.at[1], layer.at[2]);
  marker(pen, at, "star", 9, view.colour("minimum"), view.colour("paper"));
}

/**
 * A run's numbered ball, standing still.
 * @type {Painter}
 */
export function badge(pen, { at, colour, words }, view) {
  ball(pen, view, { colour, badge: words }, view.toPixel(at[0], at[1]));
}
