// A panel's key to its colours and shapes.

import { element } from "./dom.js";
import { hollow, marker, polyline, ring, text } from "./layers/marks.js";

const SIZE = 14;

/**
 * @param {string | number} mark A marker's shape, "line", "dash", "ring" or "hollow".
 * @param {string} colour
 * @param {string} [badge] A run's number, cut out of the marker.
 */
export function swatch(mark, colour, badge) {
  const canvas = element("canvas", "swatch");
  canvas.width = canvas.height = 3 * SIZE;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(3, 3);
  const middle = SIZE / 2;
  if (mark === "line" || mark === "dash") {
    polyline(
      pen,
      [
        [0, middle],
        [SIZE, middle],
      ],
      colour,
      2.5,
      mark === "dash" ? [3, 4] : [],
    );
  } else if (mark === "hollow") {
    hollow(pen, [middle, middle], 0, 4, colour);
  } else if (mark === "ring") {
    ring(pen, [middle, middle], 5, colour);
  } else {
    marker(pen, [middle, middle], mark, badge ? middle : 4.6, colour);
  }
  pen.globalCompositeOperation = "destination-out";
  if (badge) text(pen, [middle, middle], badge, colour, 11);
  return canvas;
}

/**
 * @param {{label: string, colour: string, mark: string | number}[]} entries
 * @param {(name: string) => string} colour
 */
export const legendItems = (entries, colour) =>
  entries.map((entry) =>
    element("span", "key", swatch(entry.mark, colour(entry.colour)), entry.label),
  );
