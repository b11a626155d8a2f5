// The learning rate, beside the playback controls: typed, on a slider, or automatic.

import { button, element, explain, label, setText } from "../dom.js";

/** @import { Edits } from "../edits.js" */
/** @import { Moment, Rate } from "../types.js" */

export class RateControl {
  #field = element("input", "rate-field");
  #slider = element("input", "rate-slider");
  #letter = element("i", "", "α");
  #limit = element("span", "limit");
  #track = element("span", "rate-track", this.#slider, this.#limit);
  #auto;
  /** @type {Moment | undefined} */
  #moment = undefined;
  /** A scene that arrives meanwhile must not take the value from under the hand. */
  #inHand = false;

  /**
   * @param {Edits} edits
   * @param {() => void} moved
   * @param {() => void} reached Called whenever a drag may be about to begin.
   */
  constructor(edits, moved, reached) {
    /** @param {number | string | null} rate Python reads a typed one. Null is automatic. */
    const choose = (rate) => {
      this.#inHand = false;
      this.#showAutomatic(rate === null || rate === "");
      edits.commit("rate", rate);
      moved();
    };
    const onSlider = () => this.#rate.options[this.#slider.valueAsNumber];
    this.#auto = button("auto", "", () => choose(this.#isAutomatic ? this.#rate.value : null));
    Object.assign(this.#field, { type: "text", autocomplete: "off", enterKeyHint: "done" });
    this.#field.inputMode = "decimal";
    this.#field.addEventListener("focus", () => this.#field.select());
    this.#field.addEventListener("change", () => choose(this.#field.value.trim()));
    this.#slider.type = "range";
    this.#slider.addEventListener("change", () => choose(onSlider()));
    this.#slider.addEventListener("input", () => {
      this.#field.value = this.#moment?.number(onSlider()) ?? "";
      this.#slider.setAttribute("aria-valuetext", this.#field.value);
      edits.preview("rate", onSlider());
      moved();
    });
    this.#slider.addEventListener("pointerdown", () => this.#holdStill(true));
    for (const type of ["pointermove", "pointerdown", "focus", "input"]) {
      this.#slider.addEventListener(type, reached);
    }
    // A drag that ends where it began changes nothing.
    for (const type of ["pointerup", "pointercancel", "blur"]) {
      this.#slider.addEventListener(type, () =>
        setTimeout(() => {
          this.#inHand = false;
          this.#holdStill(false);
          edits.drop("rate");
          moved();
        }),
      );
    }
    this.node = element("div", "rate", this.#letter, this.#field, this.#track, this.#auto);
    for (const [type, inHand] of Object.entries({ input: true, focusout: false })) {
      this.node.addEventListener(type, () => {
        this.#inHand = inHand;
      });
    }
  }

  /** @param {Moment} moment */
  describe(moment) {
    const { rate, words } = moment.scene;
    this.node.hidden = rate === undefined;
    // Before there is a run it keeps its room, so that the plot does not move under the pen.
    this.node.style.visibility = rate ? "" : "hidden";
    explain(this.#letter, words.rate_help);
    label(this.#field, words.rate);
    label(this.#slider, words.rate_slider);
    setText(this.#auto, words.auto);
    this.#auto.title = words.auto_help;
    if (!rate || this.#inHand || (this.#moment && moment.edited("rate"))) return;
    this.#moment = moment;
    if (this.#field.value !== rate.text) this.#retype(rate.text);
    this.#slider.max = String(rate.options.length - 1);
    this.#slider.value = String(rate.options.indexOf(rate.value));
    this.#slider.title = rate.help;
    this.#slider.setAttribute("aria-valuetext", rate.text);
    this.#showAutomatic(rate.automatic);
    this.#track.style.setProperty("--cs-limit", `${100 * (rate.limit?.share ?? 1)}%`);
    this.#track.dataset.limit = rate.limit?.kind ?? "";
    setText(this.#limit, rate.limit?.text ?? "");
  }

  get #rate() {
    return /** @type {Rate} */ (this.#moment?.scene.rate);
  }

  get #isAutomatic() {
    return this.#auto.getAttribute("aria-pressed") === "true";
  }

  /**
   * The numbers beside the slider change their length, which must not move it under the hand.
   * @param {boolean} held
   */
  #holdStill(held) {
    const parts = /** @type {HTMLElement[]} */ ([this.node.previousElementSibling, this.node]);
    const widths = parts.map((part) => part.getBoundingClientRect().width);
    const zoom = Number(getComputedStyle(this.node.parentElement ?? this.node).zoom) || 1;
    parts.forEach((part, k) => {
      const width = held ? `${widths[k] / zoom}px` : "";
      Object.assign(part.style, { minWidth: width, maxWidth: width });
    });
  }

  /** @param {boolean} automatic */
  #showAutomatic(automatic) {
    this.#auto.setAttribute("aria-pressed", String(automatic));
  }

  /** @param {string} text */
  #retype(text) {
    this.#field.value = text;
    if (document.activeElement === this.#field) this.#field.select();
  }
}
