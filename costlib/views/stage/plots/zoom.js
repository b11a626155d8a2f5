// Larger type, lines and markers, for the back of a room.

/** @import { Axes, Pixel } from "../types.js" */

/** Takes the smallest tick label, of 10 pixels, to 18. */
export const PRESENTING = 1.8;

/** @type {Record<string, string[]>} The lengths in a figure, by the object that holds them. */
const LENGTHS = {
  font: ["size"],
  tickfont: ["size"],
  marker: ["size"],
  line: ["width"],
  margin: ["l", "r", "t", "b"],
  title: ["standoff"],
  colorbar: ["thickness"],
};

/** @type {(value: any, zoom: number, holder?: string) => any} */
export function zoomedFigure(value, zoom, holder = "") {
  if (zoom === 1 || value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => zoomedFigure(item, zoom));
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    LENGTHS[holder]?.includes(key) ? item * zoom : zoomedFigure(item, zoom, key),
  ]);
  return Object.fromEntries(entries);
}

/**
 * For a pen that is scaled by `zoom`: painters then need know nothing of it.
 * @type {(axes: Axes, zoom: number) => Axes}
 */
export function zoomedAxes({ area, toPixel, toLowerPixel, toData }, zoom) {
  const { left, top, width, height } = area;
  /** @type {(at: Pixel) => Pixel} */
  const scaled = ([across, down]) => [across / zoom, down / zoom];
  return {
    area: { left: left / zoom, top: top / zoom, width: width / zoom, height: height / zoom },
    toPixel: (x, y, z) => scaled(toPixel(x, y, z)),
    toLowerPixel: (x, y) => scaled(toLowerPixel(x, y)),
    toData: (across, down) => toData(across * zoom, down * zoom),
  };
}
