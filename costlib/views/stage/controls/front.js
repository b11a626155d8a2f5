// Which run of a comparison is in front, and how the others lie behind it.

/** @import { Moment, Scene, Spec } from "../types.js" */

const BEHIND_THE_FRONT = 0.3;
const WILD = 0.5;

export class Front {
  /** @type {number | undefined} Under the mouse or the keyboard's focus. */
  #pointed = undefined;
  /** @type {number | undefined} Pressed in the legend, or chosen outside the stage. */
  #picked = undefined;
  /** @type {Pick<Scene, "play" | "chosen"> | undefined} */
  #seen = undefined;

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  get track() {
    return this.#pointed ?? this.#picked;
  }

  get picked() {
    return this.#picked;
  }

  /**
   * New runs start with none in front, or the one just edited to go wild would cover the rest.
   * @param {Scene} scene
   */
  follow({ play, chosen }) {
    if (play !== this.#seen?.play) this.#picked = undefined;
    else if (chosen !== this.#seen.chosen) this.#picked = chosen;
    this.#pointed = undefined;
    this.#seen = { play, chosen };
  }

  /**
   * @param {HTMLElement} entry A run's entry in the legend.
   * @param {number} track
   */
  listen(entry, track) {
    const leave = () => this.#pointed === track && this.#point(undefined);
    // A finger never leaves, and a click's focus stays: neither may hold a run in front.
    entry.addEventListener("pointerenter", ({ pointerType }) => {
      if (pointerType !== "touch") this.#point(track);
    });
    entry.addEventListener("focus", () => entry.matches(":focus-visible") && this.#point(track));
    entry.addEventListener("pointerleave", leave);
    entry.addEventListener("blur", leave);
    entry.addEventListener("click", () => {
      this.#picked = this.#picked === track ? undefined : track;
      this.#point(undefined);
    });
  }

  /** @param {number | undefined} track */
  #point(track) {
    this.#pointed = track;
    this.changed();
  }
}

/**
 * Neighbouring layers that draw the same thing for different runs go from the deepest to the front.
 * @type {(layers: Spec[], moment: Moment) => Spec[]}
 */
export function backToFront(layers, { scene, front }) {
  /** @type {(layer: Spec) => number} */
  const depth = ({ track }) => (track === front ? -1 : (scene.tracks[track]?.depth ?? 0));
  if (!scene.tracks[0]?.badge) return layers;
  /** @type {Spec[][]} */
  const groups = [];
  for (const layer of layers) {
    const group = groups.at(-1);
    if (group?.[0].type === layer.type) group.push(layer);
    else groups.push([layer]);
  }
  return groups.flatMap((group) => group.sort((a, b) => depth(b) - depth(a)));
}

/**
 * How opaque a layer is. The front run fades only those with which it shares a panel.
 * @type {(layer: Spec, layers: Spec[], moment: Moment) => number}
 */
export function opacityOf({ track }, layers, { scene, front }) {
  if (track === undefined || track === front) return 1;
  const others = layers.filter((layer) => (layer.track ?? track) !== track);
  if (others.some((layer) => layer.track === front)) return BEHIND_THE_FRONT;
  return others.length && scene.tracks[track]?.wild ? WILD : 1;
}
