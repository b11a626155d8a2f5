// Playback: which step is shown, and whether it moves.

const SECONDS_A_RUN = 14;
const SLOWEST_STEPS_A_SECOND = 2;
// After a stall, such as a hidden tab, playback goes on from where it was.
const LONGEST_TICK = 0.1;

export class Clock {
  position = 0;
  last = 0;
  speed = 1;
  playing = false;
  /** @type {number[] | undefined} The steps it may stop at, where that is not all of them. */
  stops = undefined;
  /** @type {number | undefined} */
  #before = undefined;
  /** Whether a step that is not among the stops can be fetched. */
  canFetch = false;
  /** @type {number | undefined} Such a step, which it goes to once it has come. */
  wanted = undefined;

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  get step() {
    return this.stopAtOrBefore(this.position);
  }

  play() {
    if (this.position >= this.last) this.position = 0;
    this.playing = this.last > 0;
    this.wanted = undefined;
    this.#before = undefined;
    this.changed();
  }

  /** @param {number} position */
  pauseAt(position) {
    this.position = this.stopAtOrBefore(Math.min(Math.max(position, 0), this.last));
    this.playing = false;
    this.wanted = undefined;
    this.changed();
  }

  toggle() {
    if (this.playing) this.pauseAt(this.position);
    else this.play();
  }

  /** @param {1 | -1} direction */
  stepBy(direction) {
    const wanted = Math.min(Math.max((this.wanted ?? this.step) + direction, 0), this.last);
    const isAtHand = this.stops?.includes(wanted) ?? true;
    if (isAtHand) return this.pauseAt(wanted);
    if (!this.canFetch) {
      return this.pauseAt(
        direction > 0 ? (this.stops?.find((stop) => stop > wanted) ?? 0) : wanted,
      );
    }
    this.pauseAt(this.position);
    this.wanted = wanted;
  }

  /** @param {number} now In milliseconds. */
  tick(now) {
    if (!this.playing) return;
    const seconds = Math.min((now - (this.#before ?? now)) / 1000, LONGEST_TICK);
    const pace = Math.max(this.last / SECONDS_A_RUN, SLOWEST_STEPS_A_SECOND);
    // Most of a descent happens in its first steps, so those play more slowly.
    const easing = Math.min(0.35 + (6 * this.position) / this.last, 1.3);
    this.#before = now;
    this.position = Math.min(this.position + seconds * pace * easing * this.speed, this.last);
    this.playing = this.position < this.last;
  }

  /** @param {number} position */
  stopAtOrBefore(position) {
    return this.stops?.findLast((stop) => stop <= position) ?? Math.floor(position);
  }
}
