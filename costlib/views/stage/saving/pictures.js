// Pictures for slides: a panel as it is now, or all the panels through the run.

import { fill } from "../format.js";
import { swatch } from "../legend.js";
import { readingOf } from "../controls/readouts.js";
import { lastStep } from "../tracks.js";
import { Gif } from "./gif.js";

/** @import { Panel } from "../panel.js" */
/** @import { Stage } from "../stage.js" */
/** @import { Moment } from "../types.js" */

const SHARPNESS = 3;
const LINE = 26;
const WIDEST_GIF = 1280;
const MOST_FRAMES = 60;
// In hundredths of a second.
const WHOLE_RUN = 800;
const LAST_FRAME = 200;

/** @type {(panel: Panel, format: "png" | "svg") => Promise<void>} */
export async function savePanel(panel, format) {
  const moment = panel.stage.moment();
  const { width, height } = sizeOf(panel);
  const keys = captionOf(moment);
  const whole = height + LINE * panel.stage.zoom * linesOf(keys, width / panel.stage.zoom).length;
  const pen = newPen(width, whole, SHARPNESS);
  const name = `${panel.spec.kind}_${Math.floor(moment.position)}.${format}`;
  if (format === "png") fillPaper(pen, moment);
  drawPanel(pen, panel, moment, format === "png" ? await stillOf(panel, SHARPNESS) : undefined);
  drawKeys(pen, keys, moment, [width, height], panel.stage.zoom);
  if (format === "png") return download(pen.canvas.toDataURL(), name);
  // What stands still stays as lines and text. What moves lies over it, as a sharp picture.
  const still = decodeURIComponent((await panel.plot.image("svg", 1)).replace(/^.*?,/, ""));
  const size = `width="${width}" height="${whole}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
    ${size} viewBox="0 0 ${width} ${whole}"><rect ${size} fill="${moment.colour("paper")}"/>
    <g transform="translate(0 ${LINE * panel.stage.zoom})">${still}</g>
    <image ${size} xlink:href="${pen.canvas.toDataURL()}"/></svg>`;
  download(URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })), name);
}

/** @param {Stage} stage */
export async function saveRun(stage) {
  const panels = stage.panels.filter((panel) => panel.spec.figure && !panel.isBlank);
  const sizes = panels.map(sizeOf);
  const columns = Math.min(panels.length, 2);
  const [across, down] = [
    Math.max(...sizes.map((size) => size.width)),
    Math.max(...sizes.map((size) => size.height)),
  ];
  const [width, height] = [columns * across, Math.ceil(panels.length / columns) * down];
  const steps = stepsOf(stage);
  const captions = steps.map((step) => linesOf(captionOf(stage.moment(step)), width / stage.zoom));
  const below = LINE * stage.zoom * Math.max(...captions.map((lines) => lines.length));
  const scale = Math.min(WIDEST_GIF / width, 1);
  const pen = newPen(width, height + below, scale);
  const stills = await Promise.all(panels.map((panel) => stillOf(panel, scale)));

  /** @param {number} step */
  function frameAt(step) {
    const moment = stage.moment(step);
    fillPaper(pen, moment);
    panels.forEach((panel, place) => {
      pen.save();
      pen.translate(across * (place % columns), down * Math.floor(place / columns));
      drawPanel(pen, panel, moment, stills[place]);
      pen.restore();
    });
    drawKeys(pen, captionOf(moment), moment, [width, height], stage.zoom);
    return pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
  }

  const gif = new Gif([0, steps.length >> 2, steps.length - 1].map((at) => frameAt(steps[at])));
  for (const step of steps) {
    const pause = Math.min(Math.round(WHOLE_RUN / steps.length), 60);
    gif.add(frameAt(step), step === stage.clock.last ? LAST_FRAME : pause);
    await new Promise((done) => setTimeout(done));
  }
  download(URL.createObjectURL(gif.finish()), `${stage.moment().scene.words.run_file}.gif`);
}

/**
 * Most of a descent happens in its first steps, so those get the most frames.
 * @param {Stage} stage
 */
function stepsOf({ clock }) {
  const count = Math.min(clock.last, MOST_FRAMES - 1);
  const eased = Array.from({ length: count + 1 }, (_, frame) =>
    clock.stopAtOrBefore(frame + Math.round((clock.last - count) * (frame / count) ** 3)),
  );
  return [...new Set(eased)];
}

/** @typedef {{label: string, colour?: string, mark?: string | number, badge?: string}} Key */

/** @type {(moment: Moment) => Key[]} The step, and each run's cost at it and its rate. */
function captionOf(moment) {
  const { scene, number, position, values } = moment;
  const costs = scene.readouts.filter((readout) => readout.type === "cost");
  /** @param {import("../types.js").Spec} readout A compared run's label may name it already. */
  const rateOf = ({ label, track }) =>
    label.includes("α") || !lastStep(scene.tracks[track])
      ? ""
      : ` · α = ${number(scene.tracks[track].rate)}`;
  const keys = costs.map((readout) => ({
    label: `${readout.label} ${readingOf(readout, moment)}${rateOf(readout)}`,
    colour: readout.colour,
    badge: readout.badge,
  }));
  const last = Math.max(0, ...scene.tracks.map(lastStep));
  if (!last) return keys;
  const counts = { step: number(Math.floor(position)), last: values.hidden ? "?" : number(last) };
  return [{ label: fill(scene.words.step_of, counts) }, ...keys];
}

/** @param {Panel} panel */
function sizeOf({ plot, spec, stage: { zoom } }) {
  const { width = 0, height = 0 } = plot.size ?? {};
  const lines = 1 + linesOf(spec.legend ?? [], width / zoom).length;
  return { width, height: height + LINE * zoom * lines };
}

/** @type {(pen: CanvasRenderingContext2D, panel: Panel, moment: Moment, still?: CanvasImageSource) => void} */
function drawPanel(pen, panel, moment, still) {
  const { zoom } = panel.stage;
  const { width = 0, height = 0 } = panel.plot.size ?? {};
  pen.save();
  drawKeys(pen, [{ label: panel.spec.title }], moment, [width, 0], zoom);
  pen.translate(0, LINE * zoom);
  if (still) pen.drawImage(still, 0, 0, width, height);
  drawKeys(pen, panel.spec.legend ?? [], moment, [width, height], zoom);
  panel.paintWith(pen, moment);
  pen.restore();
}

const FONT = '600 13px "Source Sans", system-ui, sans-serif';
const ruler = Object.assign(newPen(1, 1, 1), { font: FONT });

/** @type {(keys: Key[], width: number) => {key: Key, left: number}[][]} */
function linesOf(keys, width) {
  /** @type {{key: Key, left: number}[][]} */
  const lines = [];
  let left = Infinity;
  for (const key of keys) {
    const length = ruler.measureText(key.label).width + (key.colour ? 18 : 0);
    if (left + length > width) [left, lines[lines.length]] = [10, []];
    lines[lines.length - 1].push({ key, left });
    left += length + 16;
  }
  return lines;
}

/** @type {(pen: CanvasRenderingContext2D, keys: Key[], moment: Moment, box: [number, number], zoom: number) => void} */
function drawKeys(pen, keys, { colour }, [width, top], zoom) {
  pen.save();
  pen.transform(zoom, 0, 0, zoom, 0, top);
  Object.assign(pen, { font: FONT, fillStyle: colour("ink"), textBaseline: "middle" });
  linesOf(keys, width / zoom).forEach((line, row) => {
    const middle = LINE * (row + 0.5);
    for (const { key, left } of line) {
      const mark = key.colour && swatch(key.mark ?? 0, colour(key.colour), key.badge);
      if (mark) pen.drawImage(mark, left, middle - 7, 14, 14);
      pen.fillText(key.label, left + (mark ? 18 : 0), middle);
    }
  });
  pen.restore();
}

/** @type {(panel: Panel, scale: number) => Promise<HTMLImageElement>} */
async function stillOf(panel, scale) {
  const image = Object.assign(new Image(), { src: await panel.plot.image("png", scale) });
  await image.decode();
  return image;
}

/** @type {(width: number, height: number, scale: number) => CanvasRenderingContext2D} */
function newPen(width, height, scale) {
  const size = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
  const canvas = Object.assign(document.createElement("canvas"), size);
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen?.scale(scale, scale);
  return /** @type {CanvasRenderingContext2D} */ (pen);
}

/** @type {(pen: CanvasRenderingContext2D, moment: Moment) => void} */
function fillPaper(pen, { colour }) {
  pen.fillStyle = colour("paper");
  pen.fillRect(0, 0, 1e5, 1e5);
}

/** @type {(href: string, name: string) => void} */
function download(href, name) {
  Object.assign(document.createElement("a"), { href, download: `costscape_${name}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
