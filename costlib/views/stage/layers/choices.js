// A value that is chosen on a plot, and what a threshold does to two classes.

import { fill } from "../format.js";
import { knob, knobTool, tag, within } from "../lessons/handles.js";
import { border, countsAt, ratesOf } from "../preview.js";
import { distance } from "../tools/reach.js";
import { frameAt } from "../tracks.js";
import { marker, polyline } from "./marks.js";

/** @import { Moment, Painter, Pixel, Spec, Track, View } from "../types.js" */

const BINS_A_BAR = 4;

/** @type {(options: number[], gap: (option: number) => number) => number} */
const nearest = (options, gap) => options.reduce((a, b) => (gap(b) < gap(a) ? b : a));

/**
 * A value beyond the axis, as 0 is on a logarithmic one, waits at its edge.
 * @type {(view: View, spec: Spec) => Pixel}
 */
function knobOf({ area, values, toPixel }, { value }) {
  const x = toPixel(values[value], 1)[0] || 0;
  return [within(x, [area.left, area.left + area.width]), area.top + area.height - 10];
}

export const choose = knobTool(
  (view, spec) => [knobOf(view, spec)],
  ({ view, spec, to }) =>
    nearest(spec.options, (option) =>
      Math.abs(view.toPixel(option, 1)[0] - view.toPixel(to[0], 1)[0]),
    ),
);

/** @type {Painter} */
export function chosen(pen, layer, view) {
  const [[x, y], value] = [knobOf(view, layer), view.values[layer.value]];
  const ink = view.colour("ink");
  polyline(
    pen,
    [
      // It stops short of the words along the top.
      [x, view.area.top + 10],
      [x, y],
    ],
    ink,
    1.4,
  );
  knob(pen, view, [x, y], ink);
  const words = view.number(layer.inScores ? border(value) : value);
  const side = x > view.area.left + 0.8 * view.area.width ? -1 : 1;
  tag(pen, view, [x + side * (18 + 3.3 * words.length), y], words);
}

/**
 * The confusion matrix at this frame, with the negative class first.
 * @type {(moment: Moment, track: Track) => number[][]}
 */
export function decisions(moment, track) {
  const { frame } = frameAt(track, moment.position);
  const { histograms, counts } = /** @type {any} */ (track.decisions);
  if (!moment.edited("threshold")) return counts[frame];
  return countsAt(histograms[frame], moment.values.threshold);
}

/** @type {(view: View, track: Track) => number[][]} */
const histogramAt = (view, track) =>
  track.decisions?.histograms[frameAt(track, view.position).frame] ?? [];

/**
 * Each class on its own scale, so that a rare one shows.
 * @type {Painter}
 */
export function scoreBars(pen, layer, view) {
  histogramAt(view, view.scene.tracks[layer.track]).forEach((bins, side) => {
    const bars = Array.from({ length: bins.length / BINS_A_BAR }, (_, bar) =>
      bins.slice(bar * BINS_A_BAR, (bar + 1) * BINS_A_BAR).reduce((sum, count) => sum + count),
    );
    const tallest = (side ? 1 : -1) * Math.max(...bars, 1);
    pen.fillStyle = view.colour(layer.colours[side]);
    bars.forEach((count, bar) => {
      const [left, base] = view.toPixel(bar / bars.length, 0);
      const [right, top] = view.toPixel((bar + 1) / bars.length, count / tallest);
      pen.fillRect(left + 0.5, base, right - left - 1, top - base);
    });
  });
}

/** @type {Painter} */
export function rates(pen, layer, view) {
  const found = ratesOf(decisions(view, view.scene.tracks[layer.track]));
  /** @param {number} share */
  const percent = (share) => (Number.isNaN(share) ? "—" : `${view.number(100 * share, 4, 1)}%`);
  const words = fill(layer.words, {
    precision: percent(found.precision),
    recall: percent(found.recall),
  });
  const { left, top, width, height } = view.area;
  tag(pen, view, [left + width, layer.low ? top + height - 16 : top], words);
}

/** @type {(view: View, counts: number[][]) => Pixel} */
function onRoc(view, counts) {
  const { falseAlarms, recall } = ratesOf(counts);
  return view.toPixel(falseAlarms || 0, recall || 0);
}

/** @type {Painter} */
export function roc(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const [histogram, colour] = [histogramAt(view, track), view.colour(track.colour)];
  const cuts = Array.from({ length: 101 }, (_, cut) => onRoc(view, countsAt(histogram, cut / 100)));
  polyline(pen, cuts, colour, 2.4);
  const at = onRoc(view, decisions(view, track));
  if (track === view.scene.tracks[0]) knob(pen, view, at, colour);
  else marker(pen, at, 0, 4.5, colour, view.colour("paper"));
}

export const slideOnRoc = knobTool(
  (view, spec) => [onRoc(view, decisions(view, view.scene.tracks[spec.track]))],
  ({ view, spec, to }) => {
    const histogram = histogramAt(view, view.scene.tracks[spec.track]);
    return nearest(spec.options, (cut) =>
      distance(onRoc(view, countsAt(histogram, cut)), view.toPixel(...to)),
    );
  },
);

/**
 * The threshold on a plot whose height is the probability, or the score between −1 and 1.
 * @type {Painter}
 */
export function level(pen, layer, view) {
  const { threshold = 0.5 } = view.values;
  if (threshold === 0.5) return;
  const [, y] = view.toPixel(0, layer.ofScore ? (border(threshold) + 1) / 2 : threshold);
  const { left, width } = view.area;
  polyline(
    pen,
    [
      [left, y],
      [left + width, y],
    ],
    view.colour("ink"),
    1.2,
    [2, 4],
  );
}
