// One panel: a Plotly figure, and over it a canvas that draws what moves and takes the pointer.

import { button, element, freshPen, setText } from "./dom.js";
import { backToFront, opacityOf } from "./controls/front.js";
import { Lists } from "./controls/lists.js";
import { Tables } from "./controls/tables.js";
import { descriptionOf } from "./description.js";
import { listenToKeys } from "./keyboard.js";
import { PAINTERS } from "./layers/index.js";
import { legendItems } from "./legend.js";
import { hasWebGl, Plot } from "./plots/plot.js";
import { turnCamera } from "./plots/plotly_private.js";
import { listenToPointer } from "./pointer.js";
import { isOutOfDate } from "./rate_preview.js";
import { TOOLS } from "./tools/index.js";
import { zoomedAxes, zoomedFigure } from "./plots/zoom.js";

/** @import { Moment, PanelSpec, Tool, View } from "./types.js" */
/** @import { Stage } from "./stage.js" */

// Marks on the edge of the plot show whole.
const BLEED = 7;

export class Panel {
  /** @type {Tool | undefined} */
  #tool = undefined;
  #toolType = "";
  #title = element("span", "title");
  #opener = button("views", "", () => this.stage.menu.toggle(this, this.#opener));
  #hint = element("span", "hint");
  #bar = element("div", "bar");
  #toggle = button("toggle", "", () => this.#flip());
  #jump = button("jump", "", () => this.stage.clock.pauseAt(this.spec.jump?.step ?? 0));
  #copy = button("copy", "", () => this.stage.menu.toggle(this, this.#copy, true));
  #choices = new Lists((value, name) => this.stage.edits.commit(value, name));
  #tables = new Tables();
  #legend = element("div", "legend");
  #message = element("div", "message");
  #canvas = element("canvas", "overlay");

  /**
   * @param {Stage} stage
   * @param {PanelSpec} spec
   */
  constructor(stage, spec) {
    this.stage = stage;
    this.spec = spec;
    stage.memory[spec.id] ??= {};
    this.memory = stage.memory[spec.id];
    const [moved, lost] = [() => this.paint(), () => stage.redraw()];
    this.plot = new Plot(stage, element("div", "plot"), this.memory, moved, lost);
    this.body = element(
      "div",
      "body",
      this.plot.node,
      this.#canvas,
      this.#tables.node,
      this.#message,
    );
    const head = element(
      "div",
      "head",
      this.#title,
      this.#hint,
      this.#choices.node,
      this.#copy,
      this.#bar,
      this.#jump,
      this.#toggle,
    );
    this.node = element("section", "panel", head, this.body, this.#legend);
    this.node.dataset.panel = spec.kind;
    Object.assign(this.#opener, { className: "cs-opener", ariaHasPopup: "menu" });
    this.plot.node.setAttribute("aria-hidden", "true");
    this.#canvas.setAttribute("role", "img");
    Object.assign(this.#copy, { ariaHasPopup: "menu" });
    this.#canvas.tabIndex = 0;
    const tool = () => (this.isBlank ? undefined : this.#tool);
    listenToPointer(this.#canvas, tool);
    listenToKeys(
      this.#canvas,
      tool,
      () => this.view(),
      (words) => setText(stage.told, words),
    );
  }

  get isBlank() {
    return Boolean(this.#message.textContent);
  }

  get isSpatial() {
    return Boolean(this.spec.figure?.layout.scene);
  }

  /** @param {PanelSpec} spec */
  describe(spec) {
    const moment = this.stage.moment();
    this.spec = spec;
    const { views, lazy: isInALesson, words } = moment.scene;
    const hasMenu = views || isInALesson;
    if (hasMenu && !this.#opener.isConnected) this.#title.replaceChildren(this.#opener);
    setText(hasMenu ? this.#opener : this.#title, spec.title);
    this.#choices.offer(spec.choices ?? [], moment);
    this.#tables.describe(spec.tables ?? [], spec.title, words.point_at_a_row);
    this.#copy.hidden = !spec.copies;
    setText(this.#copy, `${words.copy} ▾`);
    this.#canvas.hidden = Boolean(spec.tables);
    setText(this.#hint, spec.hint ?? "");
    this.#title.title = spec.title;
    this.#canvas.setAttribute("aria-label", descriptionOf(spec, moment));
    this.#legend.replaceChildren(...legendItems(spec.legend ?? [], moment.colour));
    Object.assign(this.#jump, { hidden: !spec.jump, title: spec.jump?.help ?? "" });
    setText(this.#jump, spec.jump?.label ?? "");
    this.#toggle.hidden = !spec.toggle;
    setText(this.#toggle, spec.toggle?.label ?? "");
    this.#toggle.title = spec.toggle?.help ?? "";
    this.#say(spec.message ?? "");
    if (this.#toolType !== (spec.tool?.type ?? "")) this.#takeTool();
    this.#tool?.refresh?.();
    this.node.dataset.tool = this.#toolType;
  }

  async draw() {
    const { figure, toggle } = this.spec;
    const { words } = this.stage.moment().scene;
    const waiting = this.stage.plotlyFailed ? words.plot_failed : words.plot_loading;
    if (this.isSpatial && !this.stage.plotly) return this.#say(waiting);
    if (this.isSpatial && !hasWebGl()) return this.#say(words.no_webgl);
    const patch = this.#isToggled() ? toggle?.layout : undefined;
    const patched = figure && { ...figure, layout: { ...figure.layout, ...patch } };
    if (patched) await this.plot.draw(zoomedFigure(patched, this.stage.zoom));
    if (patched && this.plot.size && !this.plot.axes && !this.stage.plotly) this.#say(waiting);
    this.paint();
  }

  paint() {
    this.#toggle.setAttribute("aria-pressed", String(this.#isToggled()));
    this.#tables.paint(this.stage.moment());
    this.paintWith(freshPen(this.#canvas, this.plot.size), this.stage.moment());
  }

  /** @type {(pen: CanvasRenderingContext2D, moment: Moment) => void} */
  paintWith(pen, moment) {
    const [axes, { zoom }] = [this.plot.axes, this.stage];
    if (!axes || this.isBlank) return;
    const view = { ...moment, ...zoomedAxes(axes, zoom), figure: this.spec.figure };
    const { left, top, width, height } = view.area;
    for (const layer of backToFront(this.spec.layers, view)) {
      if (isOutOfDate(layer, view.scene)) continue;
      const bleed = layer.bleeds ? BLEED : 0;
      pen.save();
      pen.scale(zoom, zoom);
      pen.beginPath();
      pen.rect(left - bleed, top - bleed, width + 2 * bleed, height + 2 * bleed);
      pen.clip();
      pen.globalAlpha = opacityOf(layer, this.spec.layers, view);
      PAINTERS[layer.type](pen, layer, view);
      pen.restore();
    }
  }

  view() {
    return /** @type {View} */ ({ ...this.stage.moment(), ...this.plot.axes });
  }

  destroy() {
    this.plot.destroy();
    this.node.remove();
  }

  /** @param {string} message */
  #say(message) {
    setText(this.#message, message);
    this.node.classList.toggle("cs-blank", Boolean(message));
  }

  #takeTool() {
    this.#toolType = this.spec.tool?.type ?? "";
    this.#tool = TOOLS[this.#toolType]?.({
      view: () => this.view(),
      spec: () => this.spec.tool ?? { type: "" },
      edits: this.stage.edits,
      clock: this.stage.clock,
      memory: this.memory,
      turn: (angle) => turnCamera(this.plot.node, angle),
    });
    this.#bar.replaceChildren(this.#tool?.bar ?? "");
  }

  /** A toggle with a layout works in the browser alone; one without asks Python. */
  #isToggled() {
    const { toggle } = this.spec;
    if (!toggle) return false;
    const chosen = toggle.layout ? this.memory.toggled : undefined;
    return Boolean(chosen ?? this.stage.moment().values[toggle.value]);
  }

  #flip() {
    const { toggle } = this.spec;
    if (toggle?.layout) {
      this.memory.toggled = !this.#isToggled();
      this.draw();
    } else if (toggle) {
      this.stage.edits.commit(toggle.value, !this.#isToggled());
    }
  }
}
