// The confusion matrix, from Python's counts for each frame.

import { frameAt } from "../tracks.js";
import { decisions } from "./choices.js";
import { text } from "./marks.js";

/** @import { Painter } from "../types.js" */

const SMALLEST_NUMBERED_CELL = 15;

/** @type {Painter} */
export function confusion(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  /** @type {number[][]} */
  let counts = layer.counts[frameAt(track, view.position).frame];
  if (track.decisions) {
    counts = decisions(view, track);
    if (!layer.positive) counts = counts.map((row) => row.toReversed()).toReversed();
  }
  const [width, height] = [view.area.width / counts.length, view.area.height / counts.length];
  counts.forEach((row, truth) => {
    const total = row.reduce((sum, count) => sum + count);
    row.forEach((count, guess) => {
      const [x, y] = view.toPixel(guess, truth);
      pen.globalAlpha = 0.06 + (0.5 * count) / (total || 1);
      pen.fillStyle = view.colour(truth === guess ? `class${truth % 10}` : "soft");
      pen.fillRect(x - width / 2 + 1, y - height / 2 + 1, width - 2, height - 2);
      pen.globalAlpha = count ? 1 : 0.45;
      if (height < SMALLEST_NUMBERED_CELL) return;
      text(pen, [x, y], view.number(count), view.colour("ink"), Math.min(height * 0.6, 16));
    });
  });
}
