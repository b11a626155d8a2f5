// The playback controls.

import { button, element, icon, label, setText } from "../dom.js";
import { fill } from "../format.js";

/** @import { Clock } from "../clock.js" */
/** @import { Moment } from "../types.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4];

export class Player {
  #scrubber = element("input", "scrubber");
  #speed = element("select", "speed");
  #count = element("span", "count");
  /** @type {boolean | undefined} */
  #showsPause = undefined;

  /** @param {Clock} clock */
  constructor(clock) {
    this.clock = clock;
    this.buttons = {
      first: button("first", icon("first"), () => clock.pauseAt(0)),
      back: button("back", icon("back"), () => clock.stepBy(-1)),
      play: button("play", icon("play"), () => clock.toggle()),
      forward: button("forward", icon("forward"), () => clock.stepBy(1)),
    };
    this.#scrubber.type = "range";
    this.#scrubber.addEventListener("input", () => clock.pauseAt(this.#scrubber.valueAsNumber));
    this.#speed.addEventListener("change", () => {
      clock.speed = Number(this.#speed.value);
    });
    const controls = [...Object.values(this.buttons), this.#scrubber, this.#count, this.#speed];
    this.node = element("div", "transport", ...controls);
    this.node.setAttribute("role", "group");
    this.node.addEventListener("keydown", (event) => {
      const onButton = event.key === " " && event.target !== this.#scrubber;
      if (event.target !== this.#speed && !onButton) this.press(event);
    });
  }

  /** @param {Moment} moment */
  describe({ scene: { words }, number }) {
    this.node.setAttribute("aria-label", words.playback);
    for (const [action, control] of Object.entries(this.buttons)) label(control, words[action]);
    label(this.#scrubber, words.scrubber);
    label(this.#speed, words.speed);
    const speeds = SPEEDS.map((speed) => new Option(`${number(speed)}×`, String(speed)));
    this.#speed.replaceChildren(...speeds);
    this.#speed.value = String(this.clock.speed);
    this.#showsPause = undefined;
  }

  /** @param {Moment} moment */
  paint({ scene: { words }, values, number }) {
    const { step, last, playing } = this.clock;
    if (this.#scrubber.max !== String(last)) this.#scrubber.max = String(last);
    if (this.#scrubber.valueAsNumber !== step) this.#scrubber.valueAsNumber = step;
    // A run that was cut short has diverged, which a class is to guess.
    const counts = { step: number(step), last: values.hidden ? "?" : number(last) };
    setText(this.#count, fill(words.step_of, counts));
    if (this.#showsPause === playing) return;
    this.#showsPause = playing;
    this.buttons.play.replaceChildren(icon(playing ? "pause" : "play"));
    label(this.buttons.play, playing ? words.pause : words.play);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key was one of the player's.
   */
  press(event) {
    const { clock } = this;
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      ArrowLeft: () => clock.stepBy(-1),
      ArrowRight: () => clock.stepBy(1),
      Home: () => clock.pauseAt(0),
      End: () => clock.pauseAt(clock.last),
      PageUp: () => clock.stepBy(-1),
      PageDown: () => clock.stepBy(1),
      " ": () => clock.toggle(),
    };
    if (event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return false;
    event.preventDefault();
    keys[event.key]?.();
    return true;
  }
}
