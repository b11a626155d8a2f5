// On the cost along one parameter: the hops so far, the tangent, and the step that its slope gives.

import { fill } from "../format.js";
import { between, frameAt, heldBy } from "../tracks.js";
import { arrow, marker, near, polyline, text } from "./marks.js";

/** @import { Painter, Pixel, Spec, Track, View } from "../types.js" */

// In pixels.
const HALF_A_TANGENT = 70;

/** @type {(places: number[], heights: number[], place: number) => number} */
function heightAt(places, heights, place) {
  const after = Math.max(
    places.findIndex((each) => each >= place),
    1,
  );
  const share = (place - places[after - 1]) / (places[after] - places[after - 1]);
  return between(heights[after - 1], heights[after], share);
}

/** @type {Painter} */
export function tangent(pen, layer, view) {
  const track = view.scene.tracks[layer.track];
  const [colour, paper] = [view.colour(track.colour), view.colour("paper")];
  const { frame: reached, next, share } = frameAt(track, view.position);
  // On large data only some frames have a cut.
  const cut = layer.frames?.findLastIndex((/** @type {number} */ each) => each <= reached);
  const frame = layer.frames?.[cut] ?? reached;
  const { x: places, y: heights } = layer.cuts
    ? { x: layer.places, y: layer.cuts[cut] }
    : (view.figure?.data[0] ?? {});
  const path = layer.series?.at ?? track.series.u;
  /** @type {(k: number) => Pixel} */
  const pixel = (k) => near(view.toPixel(path[k], track.costs[k]));
  if (layer.cuts) {
    const line = places.map((/** @type {number} */ at, /** @type {number} */ k) =>
      view.toPixel(at, heights[k] ?? NaN),
    );
    polyline(pen, line, track.badge ? colour : view.colour("data"), 2.2);
  }
  const held = heldBy(view, track)?.params[layer.along];
  if (held !== undefined)
    return marker(pen, view.toPixel(held, heightAt(places, heights, held)), 0, 6.5, colour, paper);

  // Earlier steps lay on other cuts.
  const hops = layer.cuts ? [] : Array.from({ length: frame + 1 }, (_, k) => pixel(k));
  const [here, ahead] = [pixel(frame), pixel(layer.cuts ? frame : next)];
  /** @type {Pixel} */
  const ball = [between(here[0], ahead[0], share), between(here[1], ahead[1], share)];
  polyline(pen, [...hops, ball], colour, 1.6);
  for (const hop of hops) marker(pen, hop, 0, 2.6, colour);
  if (view.scene.previewed === undefined) slopeAndStep(pen, layer, view, track, frame, path[frame]);
  marker(pen, ball, 0, track.badge ? 7.5 : 6.5, colour, paper);
  if (track.badge) text(pen, ball, track.badge, paper, 11);
}

/** @type {(pen: CanvasRenderingContext2D, layer: Spec, view: View, track: Track, frame: number, place: number) => void} */
function slopeAndStep(pen, layer, view, track, frame, place) {
  const [slope, cost, { left, top, width, height }] = [
    layer.slopes[frame],
    track.costs[frame],
    view.area,
  ];
  const [x, y] = view.toPixel(place, cost);
  if (!(x >= left && x <= left + width && y >= top && y <= top + height)) return;
  const run = view.toData(x + 1, y)[0] - place;
  const rise = view.toPixel(place, cost + slope * run)[1] - y;
  const length = HALF_A_TANGENT / Math.hypot(1, rise);
  /** @type {Pixel[]} */
  const ends = [-length, length].map((way) => [x + way, y + way * rise]);
  polyline(pen, ends, view.colour(track.badge ? track.colour : "ink"), 1.6);
  if (track.badge) return;
  const isLast = frame === track.costs.length - 1;
  // While the answer is hidden, a class is to guess where the step lands.
  const showsStep = !isLast && !view.values.hidden;
  const [landing] = near(view.toPixel(layer.next[frame], cost));
  if (showsStep && Math.abs(landing - x) > 8)
    arrow(pen, [x, y], [landing, y], view.colour("accent"));
  const values = {
    slope: view.number(slope),
    rate: view.number(track.rate),
    step: view.number(layer.moves[frame]),
  };
  const words = fill(showsStep ? layer.words.step : layer.words.slope, values);
  text(pen, [left + width / 2, top + 10], words, view.colour("ink"));
}
