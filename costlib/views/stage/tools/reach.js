// Where the pointer is, in a panel's terms.

/** @import { Pixel, View } from "../types.js" */

/** How near, in pixels, the pointer must be to take hold of something. */
export const reach = () => (matchMedia("(pointer: coarse)").matches ? 20 : 10);

/** @type {(a: Pixel, b: Pixel) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(view: View, at: Pixel) => Pixel} */
export const clamped = ({ area }, [x, y]) => [
  Math.min(Math.max(x, area.left), area.left + area.width),
  Math.min(Math.max(y, area.top), area.top + area.height),
];

/** @type {(view: View, at: Pixel) => boolean} */
export const isInside = (view, at) => Boolean(view.area) && distance(clamped(view, at), at) < 4;

/**
 * The data under a pixel, with no more decimals than a pixel can tell apart.
 * @type {(view: View, at: Pixel) => [number, number]}
 */
export function tidyData(view, at) {
  const [x, y] = clamped(view, at);
  const [here, beside] = [view.toData(x, y), view.toData(x + 1, y + 1)];
  const [across, up] = here.map((value, axis) => {
    const exponent = Math.floor(Math.log10(Math.abs(beside[axis] - value)));
    return Number(`${Math.round(value / 10 ** exponent)}e${exponent}`);
  });
  return [across, up];
}

/**
 * The index of the point within reach of the pointer, or −1.
 * @type {(view: View, at: Pixel) => number}
 */
export function nearestPoint(view, at) {
  if (!view.area) return -1;
  /** @type {{x: number[], y: number[]}} */
  const { x, y } = view.values.points;
  const distances = x.map((_, i) => distance(view.toPixel(x[i], y[i]), at));
  const least = Math.min(...distances);
  return least <= reach() ? distances.indexOf(least) : -1;
}
