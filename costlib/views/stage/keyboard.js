// Lets the keys work a panel's tool: the arrows move a cross, which Enter clicks and Space drags.

import { element } from "./dom.js";
import { clamped } from "./tools/reach.js";

/** @import { Pixel, Tool, View } from "./types.js" */

// In pixels, and in milliseconds.
const STRIDE = 10;
const PAUSE_BEFORE_SENDING = 350;

/** @type {Record<string, Pixel | undefined>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * @param {HTMLElement} surface
 * @param {() => Tool | undefined} currentTool
 * @param {() => View} view
 * @param {(words: string) => void} tell
 */
export function listenToKeys(surface, currentTool, view, tell) {
  const cross = Object.assign(element("span", "cross"), { hidden: true });
  surface.after(cross);
  /** @type {Pixel | undefined} */
  let place;
  let [isDown, sending] = [false, 0];

  /** @type {(tool: Tool, at: Pixel, [across, down]: Pixel) => void} */
  function move(tool, at, [across, down]) {
    place = clamped(view(), [at[0] + STRIDE * across, at[1] + STRIDE * down]);
    if (isDown) tool.move(place);
    cross.hidden = false;
    cross.style.translate = `${place[0]}px ${place[1]}px`;
    const { toData, number } = view();
    tell(
      toData(...place)
        .map((value) => number(value, 3))
        .join("; "),
    );
  }

  /** @type {(tool: Tool, at: Pixel, holds: boolean) => void} */
  function click(tool, at, holds) {
    if (!isDown) tool.down(at);
    isDown = holds && !isDown;
    if (!isDown) tool.up();
    cross.classList.toggle("cs-down", isDown);
  }

  surface.addEventListener("keydown", (event) => {
    const [tool, { area }] = [currentTool(), view()];
    if (!tool || !area || event.altKey || event.ctrlKey || event.metaKey) return;
    const at = place ?? [area.left + area.width / 2, area.top + area.height / 2];
    const arrow = ARROWS[event.key];
    if (tool.press?.(event, at)) {
      clearTimeout(sending);
      sending = setTimeout(() => tool.release?.(), PAUSE_BEFORE_SENDING);
    } else if (arrow) move(tool, at, arrow);
    else if (["Enter", " "].includes(event.key) && !tool.idle?.())
      click(tool, at, event.key === " ");
    else return;
    event.preventDefault();
  });

  surface.addEventListener("blur", () => {
    const tool = currentTool();
    if (isDown && tool && place) click(tool, place, false);
    cross.hidden = true;
  });
}
