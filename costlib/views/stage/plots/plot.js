// The part of a panel that stands still: one Plotly figure, redrawn only when it differs.

import { bareAxes, drawBare } from "./bare_plot.js";
import { element, freshPen } from "../dom.js";
import { axesOf, cameraOf, onSpatialRender } from "./plotly_private.js";
import { coloured } from "./theme.js";

/** @import { Stage } from "../stage.js" */

const CONFIG = {
  displayModeBar: false,
  // On by default, and it offers to send the user's chart to a third party.
  showSendToCloud: false,
  // The wheel scrolls the page.
  scrollZoom: false,
  doubleClick: false,
};

// In milliseconds, so that a device that keeps losing its context is not kept busy.
const PAUSE_BEFORE_REBUILDING = 500;

/** @type {boolean | undefined} */
let webGl;

export function hasWebGl() {
  if (webGl === undefined) {
    const context = document.createElement("canvas").getContext("webgl");
    context?.getExtension("WEBGL_lose_context")?.loseContext();
    webGl = Boolean(context);
  }
  return webGl;
}

/**
 * The camera frames the height, so in a narrow panel it steps back to keep the axes in view.
 * @type {(camera: {eye: Record<string, number>}, aspect: number) => object}
 */
function fitted(camera, aspect) {
  const back = Math.max(1.76 / aspect, 1);
  const eye = Object.entries(camera.eye).map(([axis, value]) => [axis, value * back]);
  return { ...camera, eye: Object.fromEntries(eye) };
}

export class Plot {
  #drawn = "";
  /** @type {import("../types.js").Axes | undefined} */
  #bareAxes = undefined;
  /** @type {{width: number, height: number} | undefined} */
  size = undefined;

  /**
   * @param {Stage} stage
   * @param {HTMLElement} node
   * @param {Record<string, any>} memory Keeps the camera from one figure to the next.
   * @param {() => void} moved
   * @param {() => void} lost Called when the figure must be drawn again.
   */
  constructor(stage, node, memory, moved, lost) {
    this.stage = stage;
    this.node = node;
    this.memory = memory;
    this.moved = moved;
    this.lost = lost;
    node.addEventListener("webglcontextlost", (event) => this.#rebuild(event), true);
  }

  get axes() {
    return this.#bareAxes ?? axesOf(this.node);
  }

  /** @param {{data: any[], layout: any}} figure */
  async draw(figure) {
    const { plotly } = this.stage;
    const { clientWidth: width, clientHeight: height } = this.node;
    const { data, layout } = coloured(figure, this.stage.moment().colour);
    const signature = JSON.stringify([data, layout, width, height, Boolean(plotly)]);
    if (signature === this.#drawn || width < 40 || height < 40) return;
    this.#drawn = signature;
    this.size = { width, height };
    const font = { ...layout.font, family: getComputedStyle(this.node).fontFamily };
    if (!plotly) return this.#drawBare({ data, layout: { ...layout, font } }, this.size);
    this.#bareAxes = undefined;
    this.node.querySelector(".cs-bare")?.remove();
    this.#rememberCamera();
    if (layout.scene) {
      layout.scene.camera = this.memory.camera ?? fitted(layout.scene.camera, width / height);
    }
    const sharpness = { plotGlPixelRatio: Math.min(Math.max(window.devicePixelRatio, 1), 2) };
    const config = { ...CONFIG, ...sharpness, staticPlot: !layout.scene };
    await plotly.react(this.node, data, { ...layout, width, height, font }, config);
    onSpatialRender(this.node, this.moved);
  }

  /** @type {(figure: {data: any[], layout: any}, size: {width: number, height: number}) => void} */
  #drawBare(figure, size) {
    const canvas = element("canvas", "bare");
    this.node.replaceChildren(canvas);
    this.#bareAxes = bareAxes(figure, size);
    const { number } = this.stage.moment();
    if (this.#bareAxes) drawBare(freshPen(canvas, size), figure, this.#bareAxes, number);
  }

  /**
   * A phone takes the WebGL context from a page that is out of sight, and Plotly gets no new one.
   * @param {Event} event
   */
  #rebuild({ target }) {
    // Purging a plot loses its context too, but by then its canvas has left the page.
    if (!(target instanceof Node) || !this.node.contains(target)) return;
    const again = () => {
      if (document.hidden)
        return document.addEventListener("visibilitychange", again, { once: true });
      if (!this.node.isConnected) return;
      this.destroy();
      this.#drawn = "";
      this.lost();
    };
    setTimeout(again, PAUSE_BEFORE_REBUILDING);
  }

  /** @type {(format: "png" | "svg", scale: number) => Promise<string>} As a data address. */
  image(format, scale) {
    const { data, layout } = /** @type {any} */ (this.node);
    const turned = layout.scene && { scene: { ...layout.scene, camera: cameraOf(this.node) } };
    const figure = { data, layout: { ...layout, ...turned } };
    return this.stage.plotly.toImage(figure, { format, scale, ...this.size });
  }

  destroy() {
    this.#rememberCamera();
    this.stage.plotly?.purge(this.node);
  }

  #rememberCamera() {
    this.memory.camera = cameraOf(this.node) ?? this.memory.camera;
  }
}
