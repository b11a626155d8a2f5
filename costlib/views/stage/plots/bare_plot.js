// A flat figure in its bare essentials, so that playback need not wait for Plotly to arrive.

import { marker, polyline } from "../layers/marks.js";
import { unpacked } from "../packed.js";

/** @import { Axes, Moment } from "../types.js" */
/** @typedef {{data: any[], layout: any}} Figure */

const COLOUR_BAR = 52;
const SHADES = 256;

/**
 * @param {Figure} figure
 * @param {{width: number, height: number}} size
 * @returns {Axes | undefined} Nothing for a figure whose axes only Plotly can lay out.
 */
export function bareAxes({ data, layout: { xaxis, yaxis, yaxis2, margin } }, size) {
  if (!xaxis?.range || !yaxis?.range || yaxis2 || yaxis.scaleanchor) return undefined;
  const right = data.some((trace) => trace.colorbar) ? COLOUR_BAR : margin.r;
  const [width, height] = [size.width - margin.l - right, size.height - margin.t - margin.b];
  const [across, up] = [scale(xaxis, margin.l, width), scale(yaxis, margin.t + height, -height)];
  return {
    area: { left: margin.l, top: margin.t, width, height },
    toPixel: (x, y) => [across.toPixel(x), up.toPixel(y)],
    toLowerPixel: () => [NaN, NaN],
    toData: (left, top) => [across.toData(left), up.toData(top)],
  };
}

/**
 * @param {{range: number[], type?: string}} axis A logarithmic one's range is in powers of ten.
 * @param {number} from
 * @param {number} length
 */
function scale({ range: [low, high], type }, from, length) {
  const [isLog, stretch] = [type === "log", length / (high - low)];
  return {
    /** @param {number} value */
    toPixel: (value) =>
      from + stretch * ((isLog ? Math.log10(Math.max(value, Number.MIN_VALUE)) : value) - low),
    /** @param {number} pixel */
    toData(pixel) {
      const place = low + (pixel - from) / stretch;
      return isLog ? 10 ** place : place;
    },
  };
}

/** @type {(pen: CanvasRenderingContext2D, figure: Figure, axes: Axes, write: Moment["number"]) => void} */
export function drawBare(pen, { data, layout }, { area, toPixel }, write) {
  const { left, top, width, height } = area;
  const font = `${layout.font.size}px ${layout.font.family}`;
  Object.assign(pen, { font, fillStyle: layout.font.color, textBaseline: "middle" });
  pen.textAlign = "center";
  pen.fillText(plain(layout.xaxis.title?.text), left + width / 2, top + height + 26);
  for (const [value, text] of ticks(layout.xaxis, write)) {
    pen.fillText(text, toPixel(value, 1)[0], top + height + 11);
  }
  pen.textAlign = "right";
  for (const [value, text] of ticks(layout.yaxis, write)) {
    const [, y] = toPixel(1, value);
    pen.fillText(text, left - 4, y);
    const line = [left, left + width].map((x) => /** @type {[number, number]} */ ([x, y]));
    polyline(pen, line, layout.yaxis.gridcolor, 1);
  }
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.clip();
  for (const trace of data) {
    pen.globalAlpha = trace.opacity ?? 1;
    if (trace.type === "contour") pen.drawImage(shading(trace), left, top, width, height);
    if (trace.type !== "scatter" || !Array.isArray(trace.x)) continue;
    const points = trace.x.map((/** @type {number} */ x, /** @type {number} */ k) =>
      toPixel(x, trace.y[k]),
    );
    if (trace.mode === "lines") polyline(pen, points, trace.line.color, trace.line.width);
    if (trace.marker?.symbol === "star") marker(pen, points[0], "star", 9, trace.marker.color);
  }
}

/** @param {string} [text] With the entities that keep Plotly from reading it as markup. */
export const plain = (text = "") =>
  new DOMParser().parseFromString(text, "text/html").body.textContent;

/** @type {(axis: any, write: Moment["number"]) => [number, string][]} */
function ticks({ range, type, tickvals, ticktext, showticklabels }, write) {
  if (showticklabels === false) return [];
  /** @type {(value: number, k: number) => [number, string]} */
  const named = (value, k) => [value, ticktext ? plain(ticktext[k]) : write(value, 9)];
  if (tickvals) return tickvals.map(named);
  const [low, high] = [Math.min(...range), Math.max(...range)];
  const power = Math.max(10 ** Math.floor(Math.log10((high - low) / 6)), type === "log" ? 1 : 0);
  const gap = power * ([1, 2, 5].find((times) => (high - low) / (power * times) <= 6) ?? 10);
  const places = Array.from({ length: 7 }, (_, k) => gap * (Math.ceil(low / gap) + k));
  const values = places.filter((at) => at <= high).map((at) => (type === "log" ? 10 ** at : at));
  return values.map(named);
}

/** @param {{z: any, colorscale: [number, string][]}} contours */
function shading({ z, colorscale }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: SHADES, height: 1 });
  const pen = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  const gradient = pen.createLinearGradient(0, 0, SHADES, 0);
  for (const [at, colour] of colorscale) gradient.addColorStop(at, colour);
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, SHADES, 1);
  const colours = new Uint32Array(pen.getImageData(0, 0, SHADES, 1).data.buffer);
  const [[rows, columns], heights] = [z.shape.split(",").map(Number), unpacked(z)];
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  heights.forEach((height, k) => {
    const fromTop = rows - 1 - Math.floor(k / columns);
    pixels[fromTop * columns + (k % columns)] = colours[Math.floor(height / SHADES)] ?? 0;
  });
  Object.assign(canvas, { width: columns, height: rows });
  pen.putImageData(image, 0, 0);
  return canvas;
}
