// A network's units and weights. Each unit is a small picture of its response to the inputs.

import { activations, features } from "../preview.js";
import { paramsAt } from "../tracks.js";
import { marker, polyline, text } from "./marks.js";

/** @import { Painter, Pixel, Spec, View } from "../types.js" */

const GRID = 12;
const LABEL_ROOM = 76;
const scratch = Object.assign(document.createElement("canvas"), { width: GRID, height: GRID });

/**
 * Inputs across the first feature and, if there is one, down the second.
 * @type {(layer: Spec) => number[][]}
 */
function places({ ranges, means }) {
  /** @type {(range: number[], step: number) => number} */
  const along = ([low, high], step) => low + ((high - low) * step) / (GRID - 1);
  return Array.from({ length: GRID ** ranges.length }, (_, i) => {
    const own = [along(ranges[0], i % GRID)];
    if (ranges[1]) own.push(along(ranges[1], GRID - 1 - Math.floor(i / GRID)));
    return [...own, ...means.slice(own.length)];
  });
}

/** @type {Painter} */
export function network(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const [params, sizes] = [paramsAt(view, track), /** @type {number[]} */ (track.model.sizes)];
  const shown = [layer.inputs.length, ...sizes.slice(1)];
  const { left, top, width, height } = view.area;
  const side = Math.min(height / Math.max(...shown.slice(1)) - 2, 44);
  const gap = (width - LABEL_ROOM - side) / (sizes.length - 1);
  /** @type {(depth: number, unit: number) => Pixel} */
  const at = (depth, unit) => [
    left + LABEL_ROOM + gap * depth,
    top + (height * (unit + 0.5)) / shown[depth],
  ];

  const opacity = pen.globalAlpha;
  for (let depth = 1, first = 0; depth < sizes.length; depth++) {
    for (let unit = 0; unit < sizes[depth]; unit++, first += sizes[depth - 1] + 1) {
      for (let source = 0; source < shown[depth - 1]; source++) {
        const weight = params[first + source];
        const share = Math.min(Math.abs(weight) / layer.scales[depth - 1], 1);
        pen.globalAlpha = opacity * (weight ? 0.2 + 0.6 * share : 0);
        const colour = view.colour(weight < 0 ? "negative" : "positive");
        polyline(pen, [at(depth - 1, source), at(depth, unit)], colour, 0.5 + 3.5 * share);
      }
    }
  }
  pen.globalAlpha = opacity;
  layer.inputs.forEach((/** @type {string} */ name, /** @type {number} */ unit) => {
    const [x, y] = at(0, unit);
    marker(pen, [x, y], 0, 4, view.colour("ink"));
    text(pen, [x - 10 - 3 * name.length, y], name, view.colour("ink"), 11);
  });
  const responses = places(layer).map((inputs) =>
    activations(track.model, params, features(track.model, inputs)),
  );
  for (let depth = 1; depth < sizes.length; depth++) {
    for (let unit = 0; unit < sizes[depth]; unit++) {
      const values = responses.map((layers) => layers[depth - 1][unit]);
      square(pen, view, at(depth, unit), side, values, depth < sizes.length - 1);
    }
  }
}

/**
 * A curve for one input, and shades for two. Only a hidden unit's values are of about size 1.
 * @type {(pen: CanvasRenderingContext2D, view: View, at: Pixel, side: number, values: number[],
 *   isHidden: boolean) => void}
 */
function square(pen, view, [x, y], side, values, isHidden) {
  const [left, top] = [x - side / 2, y - side / 2];
  const size = Math.max(...values.map(Math.abs), Number(isHidden)) || 1;
  pen.fillStyle = view.colour("paper");
  pen.fillRect(left, top, side, side);
  if (values.length === GRID) {
    const [low, high] = isHidden ? [-size, size] : [Math.min(...values), Math.max(...values)];
    /** @type {Pixel[]} */
    const line = values.map((value, i) => [
      left + (side * i) / (GRID - 1),
      top + side * (0.9 - (0.8 * (value - low)) / (high - low || 1)),
    ]);
    polyline(pen, line, view.colour("ink"), 1.3);
  } else {
    const image = new ImageData(GRID, GRID);
    const tints = ["positive", "negative"].map((name) => parseInt(view.colour(name).slice(1), 16));
    values.forEach((value, i) => {
      const tint = tints[Number(value < 0)];
      image.data.set(
        [tint >> 16, (tint >> 8) & 255, tint & 255, (220 * Math.abs(value)) / size],
        4 * i,
      );
    });
    scratch.getContext("2d")?.putImageData(image, 0, 0);
    pen.drawImage(scratch, left, top, side, side);
  }
  Object.assign(pen, { strokeStyle: view.colour("soft"), lineWidth: 1 });
  pen.strokeRect(left, top, side, side);
}
