// Where a run's trail lies on a panel, in pixels, and where it leaves the window.

import { between, frameAt } from "../tracks.js";

/** @import { Pixel, Track, View } from "../types.js" */

/** @typedef {number[][]} Box The lowest and the highest value along each axis. */

/**
 * @typedef {object} Trail
 * @property {Pixel[][]} pieces
 * @property {Pixel} end Where the ball is or, once it is gone, where it went out.
 * @property {Pixel} [beyond] A point in the direction in which it is gone.
 */

/** @type {(box: Box, point: number[]) => boolean} */
export const holds = (box, point) =>
  box.every(([low, high], axis) => point[axis] >= low && point[axis] <= high);

/** @type {(box: Box, point: number[]) => number[]} */
export const nearestIn = (box, point) =>
  box.map(([low, high], axis) => Math.min(Math.max(point[axis], low), high));

/** @type {(view: View) => Box} */
export const boxOf = ({ area: { left, top, width, height } }) => [
  [left, left + width],
  [top, top + height],
];

/**
 * Where the line from a point inside the box to one outside crosses its wall.
 * @type {(box: Box, inside: number[], outside: number[]) => number[]}
 */
function crossing(box, inside, outside) {
  const shares = nearestIn(box, outside).map((wall, axis) =>
    wall === outside[axis] ? 1 : (wall - inside[axis]) / (outside[axis] - inside[axis]),
  );
  const share = Math.min(...shares);
  return nearestIn(
    box,
    inside.map((from, axis) => (share ? between(from, outside[axis], share) : from)),
  );
}

/**
 * The (u, v, height) of each frame so far and of the ball, and of the frame that it is heading for.
 * @type {(view: View, track: Track) => {points: number[][], heading: number[]}}
 */
function pointsSoFar(view, track) {
  const { u, v, height = track.costs } = track.series;
  const { frame, next, share } = frameAt(track, view.position);
  const points = u.slice(0, frame + 1).map((_, i) => [u[i], v[i], height[i]]);
  points.push([u, v, height].map((series) => between(series[frame], series[next], share)));
  return { points, heading: [u[next], v[next], height[next]] };
}

/**
 * Once a path only leaps over the window, its later steps would scribble out everything in it.
 * @type {(view: View, track: Track) => Trail}
 */
function flatTrail(view, track) {
  const { points, heading } = pointsSoFar(view, track);
  const [box, pixels] = [boxOf(view), points.map(([u, v]) => view.toPixel(u, v))];
  const frames = [...pixels.slice(0, -1), view.toPixel(heading[0], heading[1])];
  const lastSeen = frames.findLastIndex((at) => holds(box, at));
  const line = pixels.slice(0, Math.max(lastSeen, 0) + 2);
  const [before, last] = line.slice(-2);
  if (holds(box, last)) return { pieces: [line], end: last };
  const [x, y] = holds(box, before) ? crossing(box, before, last) : nearestIn(box, last);
  return { pieces: [line], end: [x, y], beyond: last };
}

/**
 * In perspective a far point comes back from behind the camera, so the trail is cut to a box.
 * @type {(view: View, track: Track) => Trail}
 */
function spatialTrail(view, track) {
  const [{ points, heading }, { box }] = [pointsSoFar(view, track), track];
  const inside = points.map((point) => holds(box, point));
  // Between two frames outside the box, the ball may only be passing through it.
  if (!inside.at(-2) && !holds(box, heading)) inside[inside.length - 1] = false;
  const pieces = [[nearestIn(box, points[0])]];
  for (let i = 1; i < points.length; i++) {
    const piece = pieces[pieces.length - 1];
    if (inside[i] && inside[i - 1]) piece.push(points[i]);
    else if (inside[i]) pieces.push([crossing(box, points[i], points[i - 1]), points[i]]);
    else if (inside[i - 1]) piece.push(crossing(box, points[i - 1], points[i]));
  }
  const drawn = pieces.map((piece) => piece.map(([x, y, z]) => view.toPixel(x, y, z)));
  const last = drawn[drawn.length - 1];
  const [end, before = end] = last.slice(-2).reverse();
  if (inside.at(-1)) return { pieces: drawn, end };
  return { pieces: drawn, end, beyond: [2 * end[0] - before[0], 2 * end[1] - before[1]] };
}

/** @type {(view: View, track: Track, spatial: boolean) => Trail} */
export const trailOf = (view, track, spatial) => (spatial ? spatialTrail : flatTrail)(view, track);

/**
 * A run's cost curve so far, whose last point is the ball. `scale` turns a cost into a height.
 * @type {(view: View, track: Track, scale: number) => Pixel[]}
 */
export function costLine(view, track, scale) {
  const { frame, next, share } = frameAt(track, view.position);
  /** @type {Pixel[]} */
  const line = track.costs.slice(0, (share ? next : frame) + 1).map((cost, k) => {
    const [x, y] = view.toPixel(track.steps?.[k] ?? k, Math.min(scale * cost, Number.MAX_VALUE));
    return [x, Math.min(Math.max(y, -1e4), view.area.top + view.area.height)];
  });
  const [from, to] = [line[frame], line[line.length - 1]];
  return line.with(-1, [between(from[0], to[0], share), between(from[1], to[1], share)]);
}
