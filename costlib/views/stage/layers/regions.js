// Which class the model picks at each place of a two-feature plot, and the borders between them.

import { border, features, predictions, scores } from "../preview.js";
import { paramsAt } from "../tracks.js";
import { segments } from "./marks.js";

/** @import { Model, Painter, Pixel, Spec, View } from "../types.js" */

const CELL = 8;

/** @typedef {{key: string, columns: number, rows: number, nodes: number[][]}} Mesh */
/** @type {WeakMap<Spec, Mesh>} A layer's features at each node change only with the panel's size. */
const meshes = new WeakMap();

/** @type {(layer: Spec, view: View, model: Model) => Mesh} */
function meshFor(layer, view, model) {
  const { left, top, width, height } = view.area;
  const key = String([width, height, ...view.toData(left, top)]);
  const known = meshes.get(layer);
  if (known?.key === key) return known;
  const [columns, rows] = [width, height].map((length) => Math.ceil(length / CELL) + 1);
  const nodes = Array.from({ length: columns * rows }, (_, i) =>
    features(model, view.toData(left + CELL * (i % columns), top + CELL * Math.floor(i / columns))),
  );
  meshes.set(layer, { key, columns, rows, nodes });
  return { key, columns, rows, nodes };
}

/** @type {Painter} */
export function regions(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const mesh = meshFor(layer, view, track.model);
  const params = layer.params ?? paramsAt(view, track);
  // A sigmoid is a softmax whose negative class always scores 0.
  const byClass = mesh.nodes
    .map((row) => scores(track.model, params, row))
    .map((z) => (z.length > 1 ? z : [0, z[0]]));
  const edge = layer.at ?? border(view.values.threshold ?? 0.5);
  if (layer.negative !== undefined) for (const z of byClass) z[layer.negative] += edge;
  const winners = byClass.map((z) => z.indexOf(Math.max(...z)));
  // A score is no probability, so beyond its margin every place is shaded alike.
  const plain = track.model.link === "identity";
  const sureness = plain
    ? byClass.map(([, z]) => [0, Math.abs(z) < 1 ? 0 : Math.sign(z) * 2])
    : byClass;
  if (layer.slots) shade(pen, view, mesh, sureness, winners, layer.slots);
  const colour = view.colour(layer.colour ?? track.colour);
  const borders = crossings(view, mesh, byClass, winners);
  const dashed = layer.params || layer.at;
  segments(pen, dashed ? borders.filter(isDash) : borders, colour, dashed ? 2 : 2.4);
}

/**
 * Pieces of a border come in no order, so dashes follow the cells along its main direction.
 * @type {(piece: [Pixel, Pixel]) => boolean}
 */
function isDash([from, to]) {
  const axis = Math.abs(to[0] - from[0]) > Math.abs(to[1] - from[1]) ? 0 : 1;
  return Math.floor((from[axis] + to[axis]) / 2 / CELL) % 2 === 0;
}

const SOFTMAX = /** @type {Model} */ ({ link: "softmax" });
const scratch = document.createElement("canvas");

/**
 * The surer the model, the deeper the winning class's colour.
 * @type {(pen: CanvasRenderingContext2D, view: View, mesh: Mesh, byClass: number[][],
 *   winners: number[], slots: number[]) => void}
 */
function shade(pen, view, { columns, rows }, byClass, winners, slots) {
  const tints = slots.map((slot) => parseInt(view.colour(`class${slot % 10}`).slice(1), 16));
  const image = new ImageData(columns, rows);
  const chance = 1 / slots.length;
  winners.forEach((winner, i) => {
    const sureness = (predictions(SOFTMAX, byClass[i])[winner] - chance) / (1 - chance);
    const tint = tints[winner];
    image.data.set([tint >> 16, (tint >> 8) & 255, tint & 255, 70 * sureness], 4 * i);
  });
  Object.assign(scratch, { width: columns, height: rows });
  scratch.getContext("2d")?.putImageData(image, 0, 0);
  const { left, top } = view.area;
  pen.drawImage(scratch, left - CELL / 2, top - CELL / 2, CELL * columns, CELL * rows);
}

/**
 * Marching squares: joins the places where a cell's sides pass from one winner to another.
 * @type {(view: View, mesh: Mesh, byClass: number[][], winners: number[]) => [Pixel, Pixel][]}
 */
function crossings({ area }, { columns, rows }, byClass, winners) {
  /** @type {(from: number, to: number) => Pixel[]} */
  const onSide = (from, to) => {
    const [a, b] = [winners[from], winners[to]];
    if (a === b || a < 0 || b < 0) return [];
    const lead = byClass[from][a] - byClass[from][b];
    const share = lead / (lead + byClass[to][b] - byClass[to][a]);
    const [across, down] = to === from + 1 ? [share, 0] : [0, share];
    const [column, row] = [from % columns, Math.floor(from / columns)];
    return [[area.left + CELL * (column + across), area.top + CELL * (row + down)]];
  };
  /** @type {[Pixel, Pixel][]} */
  const pairs = [];
  for (let i = 0; i < columns * (rows - 1); i++) {
    const below = i + columns;
    const same = winners[i] === winners[i + 1] && winners[i] === winners[below];
    if (i % columns === columns - 1 || (same && winners[i] === winners[below + 1])) continue;
    const sides = [
      [i, i + 1],
      [i + 1, below + 1],
      [below, below + 1],
      [i, below],
    ];
    const [first, ...rest] = sides.flatMap(([from, to]) => onSide(from, to));
    for (const other of rest) pairs.push([first, other]);
  }
  return pairs;
}
