// The player behind every animated view. Python computes a scene; this draws it and reports edits.

import { withoutAnswer } from "./answer.js";
import { Clock } from "./clock.js";
import { ClassBar } from "./controls/class_bar.js";
import { PanelMenu } from "./controls/menu.js";
import { Player } from "./controls/player.js";
import { RateControl } from "./controls/rate.js";
import { element, nearSight, setText } from "./dom.js";
import { Edits } from "./edits.js";
import { formatNumber } from "./format.js";
import { Inspector } from "./controls/inspector.js";
import { Panel } from "./panel.js";
import { sceneAtRate } from "./rate_preview.js";
import { Readouts } from "./controls/readouts.js";
import { lastStep } from "./tracks.js";
import { isDark } from "./plots/theme.js";
import { PRESENTING } from "./plots/zoom.js";

/** @import { Receipt } from "./edits.js" */
/** @import { Moment, Scene } from "./types.js" */

/** @type {Map<string, Record<string, any>>} What each named stage keeps across page changes. */
const memories = new Map();

// In milliseconds. Playback that is out of sight never takes its first step.
const LONGEST_HEAD_START = 500;
const PAUSE_BEFORE_ASKING = 200;
const PAUSE_BEFORE_ASKING_AGAIN = 3000;
const NARROWEST_PROJECTOR = 700;
const MOST_LARGE_PANELS = 4;

const nextPaint = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

export class Stage {
  /** @type {Map<string, Panel>} */
  #panels = new Map();
  /** @type {Scene | undefined} */
  #scene = undefined;
  /** @type {Scene | undefined} The scene at the rate that is being dragged. */
  #preview = undefined;
  /** @type {() => import("./rate_preview.js").RatePreview | undefined} */
  ratePreview = () => undefined;
  /** @type {(run: string) => void} */
  askForPaths = () => {};
  #lastAsked = { run: "", at: 0 };
  /** @type {any} Nothing until it has arrived. */
  plotly = undefined;
  plotlyFailed = false;
  /** @type {(() => Promise<any>) | undefined} */
  #loadPlotly = undefined;
  #dark = false;
  #frame = 0;
  #revision = 0;
  #onScreen = true;
  /** @type {Promise<void>} Scenes are drawn one after another, never two at once. */
  #work = Promise.resolve();
  #latest = 0;
  #grid = element("div", "grid");
  #spoken = element("p", "spoken");
  /** What a key has just done. */
  told = element("p", "spoken");
  #remarks = element("p", "remarks");
  #asking = 0;
  #readouts = new Readouts(() => this.#requestPaint());
  /** Takes away the listeners on the page when the stage goes. */
  ending = new AbortController();

  /**
   * @param {HTMLElement} parent
   * @param {any} plotly The library, or a function that loads it.
   * @param {string} name
   */
  constructor(parent, plotly, name) {
    if (typeof plotly === "function") this.#loadPlotly = plotly;
    else this.plotly = plotly;
    this.memory = memories.get(name) ?? { edits: new Edits() };
    memories.set(name, this.memory);
    /** @type {Edits} */
    this.edits = this.memory.edits;
    this.edits.changed = () => this.#requestPaint();
    this.clock = new Clock(() => this.#requestPaint());
    this.player = new Player(this.clock);
    this.inspector = new Inspector(this.edits);
    this.rate = new RateControl(
      this.edits,
      () => this.#followRate(),
      () => this.#reachForRate(),
    );
    const arrived = () => this.#scene && this.#followRate();
    addEventListener("costscape-rate-preview", arrived, { signal: this.ending.signal });
    this.menu = new PanelMenu(this);
    this.bar = new ClassBar(this);
    this.top = element("div", "player", this.player.node, this.rate.node, this.#readouts.node);
    const below = [this.#remarks, this.inspector.node, this.#spoken, this.told, this.menu.node];
    this.root = element("div", "stage", this.bar.node, this.top, this.#grid, ...below);
    this.root.dataset.testid = "stage";
    for (const region of [this.#spoken, this.told]) region.setAttribute("aria-live", "polite");
    parent.append(this.root);
    this.resizes = new ResizeObserver(() => this.redraw());
    this.resizes.observe(this.#grid);
    this.sightings = new IntersectionObserver((entries) => {
      this.#onScreen = entries[entries.length - 1].isIntersecting;
      this.#requestPaint();
    });
    this.sightings.observe(this.root);
    this.#watchPixelRatio();
  }

  /**
   * @param {Scene} scene
   * @param {Receipt} [receipt] The last edit that this scene takes into account.
   */
  show(scene, receipt = { lineage: "" }) {
    const ticket = ++this.#latest;
    return this.#queue(async () => {
      if (ticket !== this.#latest) return;
      const restarts = scene.play !== this.#scene?.play;
      this.#scene = scene;
      this.edits.confirm(receipt);
      this.#setClock(scene, restarts);
      this.#followRate();
      this.#arrange(scene);
      if (scene.lazy && !this.#revision) await nearSight(this.root);
      await this.#drawPanels();
      if (this.plotly) this.#announce();
      else await this.#fetchPlotly();
    });
  }

  /** After a change of size or of theme. */
  redraw() {
    return this.#queue(async () => {
      if (this.#scene && this.#dark !== isDark(this.root)) this.#arrange(this.#scene);
      await this.#drawPanels();
    });
  }

  get panels() {
    return this.#scene?.panels.flatMap(({ id }) => this.#panels.get(id) ?? []) ?? [];
  }

  get zoom() {
    const { mode, panels = [] } = this.#scene ?? {};
    const hasRoom = innerWidth > NARROWEST_PROJECTOR && panels.length <= MOST_LARGE_PANELS;
    return (mode === "present" || this.isAlone) && hasRoom ? PRESENTING : 1;
  }

  /** Whether it fills the screen by itself, as a lesson's figure does when it is presented. */
  get isAlone() {
    return document.fullscreenElement === this.root;
  }

  /** @type {(name: string, value: any) => void} An edit that shows beyond the moving parts. */
  set(name, value) {
    this.edits.commit(name, value);
    this.#queue(async () => {
      if (this.#scene) this.#arrange(this.#scene);
      await this.#drawPanels();
    });
  }

  /** @param {boolean} hidden */
  hideAnswer(hidden) {
    const { clock } = this;
    if (hidden) clock.pauseAt(clock.position < clock.last ? clock.position : 0);
    this.set("hidden", hidden);
  }

  /** @param {() => Promise<void>} task No scene is shown until it is done. */
  whileBusy(task) {
    this.clock.pauseAt(this.clock.position);
    this.root.setAttribute("aria-busy", "true");
    return this.#queue(task).then(() => this.root.removeAttribute("aria-busy"));
  }

  /** @returns {Moment} */
  moment(position = this.clock.position) {
    const scene = /** @type {Scene} */ (this.#preview ?? this.#scene);
    return {
      scene,
      position,
      front: this.#readouts.front.track,
      values: this.edits.over(scene.values),
      edited: (name) => this.edits.has(name),
      colour: (name) => scene.palette[name][Number(this.#dark)],
      number: (value, digits, places) => formatNumber(value, scene.mark, digits, places),
    };
  }

  destroy() {
    this.#latest = NaN;
    this.ending.abort();
    this.resizes.disconnect();
    this.sightings.disconnect();
    cancelAnimationFrame(this.#frame);
    this.#frame = -1;
    this.root.remove();
    this.#queue(async () => {
      for (const panel of this.#panels.values()) panel.destroy();
    });
  }

  /** @param {() => Promise<void>} task */
  #queue(task) {
    this.#work = this.#work.then(task).catch(reportError);
    return this.#work;
  }

  /** A window that moves to another screen changes its pixel ratio, but not its size. */
  #watchPixelRatio() {
    const changed = () => {
      this.#watchPixelRatio();
      this.redraw();
    };
    const ratio = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    ratio.addEventListener("change", changed, { once: true, signal: this.ending.signal });
  }

  /** Says that the scene is wholly drawn. */
  #announce() {
    Object.assign(this.root.dataset, {
      steps: this.clock.last,
      finalCost: this.#scene?.finalCost ?? "",
      revision: ++this.#revision,
    });
  }

  /** Meanwhile the flat panels play on bare plots, and newer scenes are shown as they come. */
  async #fetchPlotly() {
    const load = this.#loadPlotly;
    this.#loadPlotly = undefined;
    if (!load) return;
    await this.#underWay();
    /** @param {any} [plotly] */
    const arrived = (plotly) =>
      this.#queue(async () => {
        if (!this.#scene || this.ending.signal.aborted) return;
        Object.assign(this, { plotly, plotlyFailed: !plotly });
        this.#arrange(this.#scene);
        await this.#drawPanels();
        this.#announce();
      });
    load().then(arrived, () => arrived());
  }

  /** The paths for dragging α are worked out only for someone who reaches for the slider. */
  #reachForRate() {
    const [run, at] = [this.#scene?.rate?.run, performance.now()];
    if (!run || run === this.ratePreview()?.run || this.moment().values.hidden) return;
    if (run === this.#lastAsked.run && at < this.#lastAsked.at + PAUSE_BEFORE_ASKING_AGAIN) return;
    this.#lastAsked = { run, at };
    this.askForPaths(run);
  }

  /** A dragged rate shows its whole run, until Python's scene for it comes and plays. */
  #followRate() {
    const scene = /** @type {Scene} */ (this.#scene);
    const { rate, hidden } = this.moment().values;
    // A class that is to guess how the run ends must not be shown it.
    const preview = hidden ? undefined : sceneAtRate(scene, this.ratePreview(), rate);
    if (!preview) return this.#endPreview();
    this.#preview = preview;
    this.#setClock(preview, false);
    this.clock.pauseAt(this.clock.last);
  }

  #endPreview() {
    if (!this.#preview || !this.#scene) return;
    this.#preview = undefined;
    this.#setClock(this.#scene, false);
    this.clock.position = Math.min(this.clock.position, this.clock.last);
    this.#requestPaint();
  }

  /**
   * @param {Scene} scene
   * @param {boolean} restarts
   */
  #setClock({ tracks, paused: waits }, restarts) {
    const { clock } = this;
    const paused = waits || this.moment().values.hidden;
    clock.last = Math.max(0, ...tracks.map(lastStep));
    clock.stops = tracks.find((track) => lastStep(track) === clock.last)?.steps;
    clock.canFetch = this.moment().values.around !== undefined;
    if (clock.wanted !== undefined && clock.stops?.includes(clock.wanted))
      clock.pauseAt(clock.wanted);
    if (!restarts) return;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    clock.pauseAt(still && !paused ? clock.last : 0);
    if (!still && !paused) clock.play();
  }

  /** @param {Scene} scene */
  #arrange(scene) {
    this.#dark = isDark(this.root);
    const moment = this.moment();
    for (const name of ["current", "paper", "rule", "soft", "accent"]) {
      this.root.style.setProperty(`--cs-${name}`, moment.colour(name));
    }
    Object.assign(this.root.dataset, { layout: scene.layout, mode: scene.mode ?? "" });
    this.root.dataset.rows = scene.panels.length > 2 ? "2" : "1";
    this.root.classList.toggle("cs-crowded", scene.panels.length > MOST_LARGE_PANELS);
    this.root.dataset.answer = moment.values.hidden ? "hidden" : "";
    this.player.node.hidden = !this.clock.last && scene.layout !== "explorer";
    this.top.classList.toggle("cs-sticky", this.clock.last > 0);
    const note = scene.note && !moment.values.hidden ? [scene.note] : [];
    setText(this.#remarks, [scene.byHand ?? [], note, scene.remarks].flat().join(" "));
    for (const part of [this.bar, this.player, this.rate, this.#readouts]) part.describe(moment);
    for (const [id, panel] of this.#panels) {
      if (scene.panels.some((spec) => spec.id === id)) continue;
      panel.destroy();
      this.#panels.delete(id);
    }
    scene.panels.forEach((spec, place) => {
      const panel = this.#panels.get(spec.id) ?? new Panel(this, spec);
      this.#panels.set(spec.id, panel);
      const occupant = this.#grid.children[place] ?? null;
      if (occupant !== panel.node) this.#grid.insertBefore(panel.node, occupant);
      panel.describe(moment.values.hidden ? withoutAnswer(spec) : spec);
    });
  }

  /** The flat panels come first: a 3D one takes several times as long. */
  async #drawPanels() {
    const panels = [...this.#panels.values()];
    await Promise.all(panels.filter((panel) => !panel.isSpatial).map((panel) => panel.draw()));
    this.#requestPaint();
    for (const panel of panels.filter((each) => each.isSpatial)) {
      // The browser shows the flat panels only once it is given the chance.
      if (this.plotly) await (panel.plot.size ? nextPaint() : this.#underWay());
      await panel.draw();
    }
    if (this.#scene) this.#paint();
  }

  /** Loading Plotly or building a 3D plot holds up the page, so the first step comes before. */
  async #underWay() {
    const { clock } = this;
    const latest = performance.now() + LONGEST_HEAD_START;
    while (clock.playing && !clock.step && performance.now() < latest) await nextPaint();
    await nextPaint();
  }

  #requestPaint() {
    if (this.#frame || !this.#scene) return;
    this.#frame = requestAnimationFrame((now) => {
      this.#frame = 0;
      // A preview has its last step only, so any other is the scene's own again.
      if (this.clock.position < this.clock.last) this.#endPreview();
      this.clock.tick(now);
      this.#paint();
      // Out of sight it waits: a lesson's later stages begin when the reader gets to them.
      if (this.clock.playing && this.#onScreen) this.#requestPaint();
    });
  }

  /**
   * A long run, or a view that is worked out for one step, needs Python to know where it paused.
   * @param {Moment} moment
   */
  #askForTheStep({ scene, values, edited }) {
    const { playing, step, wanted, canFetch } = this.clock;
    clearTimeout(this.#asking);
    const needed =
      wanted ?? (scene.panels.some((panel) => panel.asksForStep) ? step : values.around);
    if (playing || !canFetch || this.#preview || edited("around") || needed === values.around)
      return;
    const ask = () => this.ending.signal.aborted || this.edits.commit("around", needed);
    this.#asking = setTimeout(ask, wanted === undefined ? PAUSE_BEFORE_ASKING : 0);
  }

  #paint() {
    const moment = this.moment();
    const { playing, step } = this.clock;
    for (const panel of this.#panels.values()) panel.paint();
    this.player.paint(moment);
    this.#readouts.paint(moment);
    this.inspector.paint(moment, playing);
    this.root.dataset.step = String(step);
    this.root.classList.toggle("cs-previewing", Boolean(this.#preview));
    this.#askForTheStep(moment);
    // A still figure has no steps to speak of.
    const spoken = this.clock.last ? ".cs-count, .cs-readout" : ".cs-readout";
    const numbers = [...this.top.querySelectorAll(spoken)];
    const said = playing
      ? [moment.values.hidden ? "" : moment.scene.summary]
      : numbers.map((part) => part.textContent);
    setText(this.#spoken, said.join("; "));
  }
}
