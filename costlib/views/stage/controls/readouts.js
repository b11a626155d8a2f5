// The numbers beside the playback controls.

import { element, explain, setText } from "../dom.js";
import { Front } from "./front.js";
import { decisions } from "../layers/choices.js";
import { pointLosses } from "../layers/fit.js";
import { swatch } from "../legend.js";
import { LESSON_READINGS } from "../lessons/index.js";
import { mean, ratesOf } from "../preview.js";
import { frameAt, heldBy, lastStep } from "../tracks.js";

/** @import { Moment, Spec } from "../types.js" */

/**
 * Each kind of readout's value. NaN stands for one that only Python can give.
 * @type {Record<string, (readout: Spec, moment: Moment) => number>}
 */
export const READINGS = {
  ...LESSON_READINGS,
  cost(readout, moment) {
    const track = moment.scene.tracks[readout.track];
    const ahead = moment.edited("points") || moment.edited(track.follows ?? "");
    if (!ahead) return track.costs[frameAt(track, moment.position).frame];
    return readout.previews ? (readout.times ?? 1) * mean(pointLosses(moment, track)) : NaN;
  },
  heldCost(readout, moment) {
    const track = moment.scene.tracks[readout.track];
    if (moment.edited("points") || heldBy(moment, track)) return NaN;
    return track.heldCosts?.[frameAt(track, moment.position).frame] ?? NaN;
  },
  series(readout, moment) {
    const track = moment.scene.tracks[readout.track];
    const held = heldBy(moment, track);
    if (held) return held.params[readout.param] ?? NaN;
    // A slice is fitted to its run, so the new run's will be another.
    if (readout.series === "height" && moment.scene.previewed !== undefined) return NaN;
    if (readout.series === "accuracy" && track.decisions)
      return 100 * ratesOf(decisions(moment, track)).accuracy;
    return track.series[readout.series][frameAt(track, moment.position).frame];
  },
};

/**
 * Whether playback has gone past the last step of a run that was cut short, or has ended.
 * @type {(readout: Spec, moment: Moment) => boolean}
 */
function isPastItsStop(readout, { scene: { tracks }, position }) {
  if (!readout.stopped) return false;
  const ended = tracks.every((track) => position >= lastStep(track));
  return ended || position >= lastStep(tracks[readout.track]) + 1;
}

/** @type {(readout: Spec, moment: Moment) => string} */
export function readingOf(readout, moment) {
  if (isPastItsStop(readout, moment)) return readout.stopped;
  const value = READINGS[readout.type](readout, moment);
  return moment.number(value, readout.digits, readout.places) + (readout.unit ?? "");
}

export class Readouts {
  node = element("div", "readouts");
  /** @type {HTMLElement[]} */
  #values = [];

  /** Once the numbers have wrapped they keep the room, or the plots below would jiggle. */
  #room = new ResizeObserver(([{ contentRect }]) => {
    const sameWidth = this.#across === window.innerWidth;
    this.#across = window.innerWidth;
    this.node.style.minHeight = sameWidth ? `${contentRect.height}px` : "";
  });
  #across = window.innerWidth;

  /** @param {() => void} frontChanged */
  constructor(frontChanged) {
    this.front = new Front(frontChanged);
  }

  /** @param {Moment} moment */
  describe({ scene, colour }) {
    this.front.follow(scene);
    this.#values = scene.readouts.map(() => element("b"));
    const items = scene.readouts.map((readout, index) => {
      const key = readout.colour ? swatch(0, colour(readout.colour), readout.badge) : "";
      const tag = readout.badge ? "button" : "span";
      const label = element("span", "readout-label", `${readout.label} `);
      const item = element(tag, "readout", key, label, this.#values[index]);
      if (readout.stopped) this.#values[index].dataset.room = readout.stopped;
      if (readout.badge) this.front.listen(item, readout.track);
      if (readout.badge) item.title = readout.help ?? "";
      else explain(item, readout.help);
      return item;
    });
    this.node.replaceChildren(...items);
    this.node.style.minHeight = "";
    this.#room.observe(this.node);
  }

  /** @param {Moment} moment */
  paint(moment) {
    moment.scene.readouts.forEach((readout, index) => {
      setText(this.#values[index], readingOf(readout, moment));
      const pressed = String(readout.track === this.front.picked);
      if (!readout.badge) return;
      const item = this.node.children[index];
      item.setAttribute("aria-pressed", pressed);
      // A compared run's label may name its old rate.
      item.classList.toggle("cs-dragged", readout.track === moment.scene.previewed);
    });
  }
}
