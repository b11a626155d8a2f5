// Shapes, in pixels.

/** @import { Pixel } from "../types.js" */

// A diverging path's pixels outgrow what a canvas can draw.
const FAR = 2e4;

/** @type {(corners: number, turn: number, size: number, inner?: number) => Pixel[]} */
const polygon = (corners, turn, size, inner = size) =>
  Array.from({ length: corners }, (_, corner) => {
    const angle = (2 * Math.PI * corner) / corners + turn;
    const reach = corner % 2 ? inner : size;
    return [reach * Math.sin(angle), -reach * Math.cos(angle)];
  });

// Class k has shape k, as in `palette.SHAPES`. The first is a circle.
const SHAPES = [
  undefined,
  polygon(3, 0, 1.4),
  polygon(4, Math.PI / 4, 1.25),
  polygon(4, 0, 1.3),
  polygon(3, Math.PI, 1.4),
  polygon(8, Math.PI / 4, 1.55, 0.65),
  polygon(5, 0, 1.15),
];
const STAR = polygon(10, 0, 1.5, 0.65);

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Pixel} at
 * @param {number | string} shape A class's number, or "star".
 * @param {number} size
 * @param {string} colour
 * @param {string} [edge]
 */
export function marker(pen, [x, y], shape, size, colour, edge) {
  const corners = shape === "star" ? STAR : SHAPES[Number(shape) % SHAPES.length];
  pen.beginPath();
  if (corners) for (const [dx, dy] of corners) pen.lineTo(x + size * dx, y + size * dy);
  else pen.arc(x, y, size, 0, 2 * Math.PI);
  pen.closePath();
  if (edge) {
    Object.assign(pen, { strokeStyle: edge, lineWidth: size > 5 ? 3 : 1.6, lineJoin: "round" });
    pen.stroke();
  }
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * The look of a held-out row.
 * @type {(pen: CanvasRenderingContext2D, at: Pixel, shape: number, size: number, colour: string) => void}
 */
export function hollow(pen, at, shape, size, colour) {
  // Leaves the shape as the pen's path.
  marker(pen, at, shape, size, "transparent");
  Object.assign(pen, { strokeStyle: colour, lineWidth: size > 3 ? 1.7 : 1.1 });
  pen.stroke();
}

/** @type {(pen: CanvasRenderingContext2D, at: Pixel, size: number, colour: string) => void} */
export function ring(pen, [x, y], size, colour) {
  pen.beginPath();
  pen.arc(x, y, size, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: colour, lineWidth: 2 });
  pen.stroke();
}

/**
 * Pulls a far point in along the ray from the panel's corner, so that its direction is kept.
 * @param {Pixel} at
 * @returns {Pixel}
 */
export function near([x, y]) {
  const excess = Math.max(Math.abs(x) / FAR, Math.abs(y) / FAR, 1);
  return [x / excess, y / excess];
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Pixel[]} points
 * @param {string} colour
 * @param {number} width
 * @param {number[]} [dash]
 */
export function polyline(pen, points, colour, width, dash = []) {
  pen.beginPath();
  // A typed curve may be undefined on a stretch, and must not be joined across it.
  let joins = false;
  for (const point of points) {
    pen[joins ? "lineTo" : "moveTo"](...near(point));
    joins = !Number.isNaN(point[1]);
  }
  Object.assign(pen, {
    strokeStyle: colour,
    lineWidth: width,
    lineJoin: "round",
    lineCap: "round",
  });
  pen.setLineDash(dash);
  pen.stroke();
  pen.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {[Pixel, Pixel][]} pairs
 * @param {string} colour
 * @param {number} width
 */
export function segments(pen, pairs, colour, width) {
  pen.beginPath();
  for (const [from, to] of pairs) {
    pen.moveTo(...from);
    pen.lineTo(...to);
  }
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
  pen.stroke();
}

/** @type {(pen: CanvasRenderingContext2D, from: Pixel, to: Pixel, colour: string) => void} */
export function arrow(pen, from, to, colour) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  /** @type {(turn: number) => Pixel} */
  const barb = (turn) => [to[0] - 7 * Math.cos(angle + turn), to[1] - 7 * Math.sin(angle + turn)];
  polyline(pen, [from, to], colour, 2);
  polyline(pen, [barb(0.5), to, barb(-0.5)], colour, 2);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Pixel} at
 * @param {string} words
 * @param {string} colour
 * @param {number} [size]
 */
export function text(pen, [x, y], words, colour, size = 12) {
  pen.font = `600 ${size}px "Source Sans", system-ui, sans-serif`;
  Object.assign(pen, { fillStyle: colour, textAlign: "center", textBaseline: "middle" });
  pen.fillText(words, x, y + 0.5);
}
