// A run's trail and ball: on the contours, on the surface and on the cost curve.

import { unpacked } from "../packed.js";
import { clamped, isInside } from "../tools/reach.js";
import { between, frameAt, heldBy } from "../tracks.js";
import { arrow, marker, near, polyline, ring } from "./marks.js";
import { costLine, trailOf } from "./trails.js";

/** @import { Painter, Pixel, Spec, Track, View } from "../types.js" */

const MOST_DOTS = 120;
const LONGEST_ARROW = 46;

/**
 * Runs that play together have badges instead, which `badges.js` lays out side by side.
 * @type {(pen: CanvasRenderingContext2D, view: View, track: Track, at: Pixel) => void}
 */
function ball(pen, view, track, at) {
  if (!track.badge) marker(pen, near(at), 0, 5.5, view.colour(track.colour), view.colour("paper"));
}

/**
 * What a line's width is multiplied by.
 * @type {(layer: Spec, view: View) => number}
 */
function weightOf({ track }, { scene, front }) {
  if (scene.tracks[track].wild) return track === front ? 1 : 0.65;
  return track === front ? 1.35 : 1;
}

/** @type {Painter} */
export function path(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const [colour, held] = [view.colour(track.colour), heldBy(view, track)];
  const series = layer.series ?? track.series;
  const { pieces, end, beyond } = trailOf(view, { ...track, series }, layer.spatial);
  const [opacity, weight] = [pen.globalAlpha, weightOf(layer, view)];
  pen.globalAlpha = held ? 0.25 : 0.7 * opacity;
  const dash = track.dashed ? [5, 9] : [];
  for (const piece of pieces) polyline(pen, piece, view.colour("paper"), 4 * weight, dash);
  pen.globalAlpha = held ? 0.25 : opacity;
  for (const piece of pieces) polyline(pen, piece, colour, 2 * weight, dash);
  const dots = track.badge ? [] : pieces.flat().slice(1, MOST_DOTS);
  for (const at of dots) marker(pen, near(at), 0, 2, colour);
  pen.globalAlpha = opacity;
  if (held) {
    const height = held.at && layer.spatial ? heightOnSurface(view.figure?.data[0], held.at) : 0;
    if (!held.at || Number.isNaN(height)) return;
    const at = view.toPixel(...held.at, height);
    // A line can be dragged beyond the contours, whose edge then shows which way it went.
    if (layer.spatial || isInside(view, at)) ball(pen, view, track, at);
    else ring(pen, clamped(view, at), 6, colour);
    return;
  }
  if (layer.series && !beyond) marker(pen, near(end), 0, 4.5, colour, view.colour("paper"));
  if (!layer.spatial) ring(pen, pieces[0][0], 7, colour);
  if (layer.arrow && !beyond && series.downU) downhill(pen, view, track, end);
  if (layer.spatial || !beyond) ball(pen, view, track, end);
}

/** @type {WeakMap<object, number[][]>} */
const grids = new WeakMap();

/**
 * The drawn surface's height between its nodes, or NaN beyond its edge.
 * @type {(surface: Record<string, any>, at: number[]) => number}
 */
function heightOnSurface(surface, at) {
  if (!grids.has(surface)) grids.set(surface, [surface.x, surface.y, surface.z].map(unpacked));
  const [us, vs, heights] = grids.get(surface) ?? [];
  const [i, j] = [us, vs].map(
    (nodes, side) =>
      ((nodes.length - 1) * (at[side] - nodes[0])) / (nodes[nodes.length - 1] - nodes[0]),
  );
  if (!(i >= 0 && j >= 0 && i < us.length - 1 && j < vs.length - 1)) return NaN;
  /** @param {number} row */
  const along = (row) => {
    const corner = row * us.length + Math.floor(i);
    return between(heights[corner], heights[corner + 1], i % 1);
  };
  return between(along(Math.floor(j)), along(Math.floor(j) + 1), j % 1);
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
  const line = costLine(view, track, layer.scale ?? 1);
  polyline(pen, line, view.colour(track.colour), 2.4 * weightOf(layer, view));
  ball(pen, view, track, line[line.length - 1]);
}

/** @type {Painter} */
export function heldCosts(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const held = (track.heldCosts ?? []).map((cost) => cost ?? Infinity);
  const line = costLine(view, { ...track, costs: held }, layer.scale);
  polyline(pen, line, view.colour(layer.colour), 2.2, [2, 5]);
}

/**
 * The minimum on the surface. Plotly's own 3D markers have no star, and sink into the surface.
 * @type {Painter}
 */
export function star(pen, layer, view) {
  const at = view.toPixel(layer.at[0], layer.at[1], layer.at[2]);
  marker(pen, at, "star", 9, view.colour("minimum"), view.colour("paper"));
}
