// The numbered balls of runs that play together, placed so that every one can be found.

import { marker, polyline, ring, text } from "./marks.js";
import { boxOf, costLine, holds, nearestIn, trailOf } from "./trails.js";

/** @import { Painter, Pixel, View } from "../types.js" */

/**
 * @typedef {object} Badge
 * @property {string} colour
 * @property {string} [badge] Its number.
 * @property {Pixel} end Where the run is, or the edge of the window past which it is.
 * @property {Pixel} [beyond] A point in the direction in which it is out of view.
 */

const RADIUS = 7.5;
// Between the centres of two badges, with their edges.
const APART = 18;
// A badge that steps aside leaves a dot where its run is.
const CLEAR_OF_A_DOT = 12;
// How far inside the window the badge of a run that is out of view waits, behind its arrowhead.
const INSET = 10;
const [RINGS, TURNS] = [4, 12];
// Tried in turn: its own direction, then ever further to either side.
const SWINGS = Array.from({ length: TURNS }, (_, i) => (i % 2 ? -1 : 1) * Math.ceil(i / 2));

/** @type {(a: number[], b: number[]) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(from: number[], angle: number, length: number) => Pixel} */
const towards = ([x, y], angle, length) => [
  x + length * Math.cos(angle),
  y + length * Math.sin(angle),
];

/**
 * Badges that would overlap step aside, each in its own direction so that they hold still.
 * @type {(wanted: number[][], box: number[][]) => Pixel[]}
 */
function spread(wanted, box) {
  /** @type {Pixel[]} */
  const placed = [];
  wanted.forEach(([x, y], index) => {
    /** @type {(at: Pixel, clearance: number) => boolean} */
    const isFree = (at, clearance) =>
      placed.every((other) => distance(at, other) >= APART) &&
      wanted.every((other, i) => i === index || distance(at, other) >= clearance);
    const own = 2 * Math.PI * (index / wanted.length - 0.25);
    const around = Array.from({ length: RINGS }, (_, far) =>
      SWINGS.map((swing) =>
        towards([x, y], own + (2 * Math.PI * swing) / TURNS, (far + 1.15) * APART),
      ),
    );
    const aside = () => around.flat().find((at) => holds(box, at) && isFree(at, APART));
    placed.push(isFree([x, y], CLEAR_OF_A_DOT) ? [x, y] : (aside() ?? [x, y]));
  });
  return placed;
}

/** @type {(pen: CanvasRenderingContext2D, view: View, badges: Badge[]) => void} */
function draw(pen, view, badges) {
  const [box, paper] = [boxOf(view), view.colour("paper")];
  const inner = box.map(([low, high]) => [low + INSET, high - INSET]);
  const wanted = badges.map(({ end, beyond }) => nearestIn(beyond ? inner : box, end));
  const places = spread(wanted, box);
  badges.forEach(({ colour, end, beyond }, i) => {
    if (beyond || distance(end, places[i]) < 1) return;
    polyline(pen, [end, places[i]], view.colour(colour), 1);
    marker(pen, end, 0, 2.5, view.colour(colour));
  });
  badges.forEach(({ colour: name, badge = "", end, beyond }, i) => {
    const [at, colour] = [places[i], view.colour(name)];
    if (!beyond) {
      marker(pen, at, 0, RADIUS, colour, paper);
      text(pen, at, badge, paper, 11);
      return;
    }
    // Hollow, since the run is not here, and pointing to where it is.
    const angle = Math.atan2(beyond[1] - end[1], beyond[0] - end[0]);
    const barbs = [-0.42, 0, 0.42].map((turn) => towards(at, angle + turn, turn ? 10.5 : 14.5));
    marker(pen, at, 0, RADIUS, paper);
    ring(pen, at, RADIUS - 0.5, colour);
    polyline(pen, barbs, colour, 2);
    text(pen, at, badge, colour, 11);
  });
}

/** @type {(view: View, at: Pixel) => Pick<Badge, "end" | "beyond">} */
function heldInView(view, at) {
  const [x, y] = nearestIn(boxOf(view), at);
  return distance(at, [x, y]) < 1 ? { end: at } : { end: [x, y], beyond: at };
}

/**
 * On the contours and on the surface.
 * @type {Painter}
 */
export function pathBadges(pen, layer, view) {
  /** @type {(index: number) => Badge} */
  const badgeOf = (index) => {
    const track = view.scene.tracks[index];
    return { ...track, ...trailOf(view, track, layer.spatial) };
  };
  draw(pen, view, layer.runs.map(badgeOf));
}

/** @type {Painter} */
export function costBadges(pen, layer, view) {
  /** @type {(run: {track: number, scale: number}) => Badge} */
  const badgeOf = ({ track: index, scale }) => {
    const track = view.scene.tracks[index];
    const line = costLine(view, track, scale);
    return { ...track, ...heldInView(view, line[line.length - 1]) };
  };
  draw(pen, view, layer.runs.map(badgeOf));
}

/**
 * Badges that stand still, each at a point of the figure.
 * @type {Painter}
 */
export function fixedBadges(pen, layer, view) {
  /** @type {(mark: {colour: string, badge: string, at: Pixel}) => Badge} */
  const badgeOf = (mark) => ({ ...mark, ...heldInView(view, view.toPixel(...mark.at)) });
  draw(pen, view, layer.marks.map(badgeOf));
}
