// Feeds a tool from mouse, pen and finger, while the page still scrolls under a finger.

/** @import { Pixel, Tool } from "./types.js" */

// A finger that has moved this far sideways is dragging, and no longer tapping.
const TAP_RADIUS = 8;

/**
 * @param {HTMLElement} surface
 * @param {() => Tool | undefined} currentTool
 */
export function listenToPointer(surface, currentTool) {
  /** @type {{tool: Tool, pointer: number, from: Pixel, begun: boolean} | undefined} */
  let gesture;

  /** @type {(event: {clientX: number, clientY: number}) => Pixel} */
  const pixelOf = ({ clientX, clientY }) => {
    const { left, top } = surface.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const activeTool = () => (currentTool()?.idle?.() ? undefined : currentTool());
  const begin = () => {
    if (!gesture || gesture.begun) return;
    gesture.begun = true;
    // A finger takes the focus from no field, whose text would then count as typed after the drag.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    gesture.tool.down(gesture.from);
  };

  surface.addEventListener(
    "touchstart",
    (event) => {
      if (activeTool()?.grabs(pixelOf(event.changedTouches[0]))) event.preventDefault();
    },
    { passive: false },
  );
  surface.addEventListener("pointerdown", (event) => {
    const tool = activeTool();
    if (!tool || gesture || event.button !== 0) return;
    gesture = { tool, pointer: event.pointerId, from: pixelOf(event), begun: false };
    surface.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse" || tool.grabs(gesture.from)) begin();
  });
  surface.addEventListener("pointermove", (event) => {
    const at = pixelOf(event);
    if (!gesture) {
      const tool = activeTool();
      surface.style.cursor = tool ? (tool.grabs(at) ? "pointer" : "crosshair") : "";
    }
    if (gesture?.pointer !== event.pointerId) return;
    const [across, down] = at.map((value, axis) => Math.abs(value - (gesture?.from[axis] ?? 0)));
    if (across > TAP_RADIUS && across > down) begin();
    if (gesture.begun) gesture.tool.move(at);
  });
  surface.addEventListener("pointerup", (event) => {
    if (gesture?.pointer !== event.pointerId) return;
    begin();
    gesture.tool.up();
    gesture = undefined;
  });
  surface.addEventListener("pointercancel", (event) => {
    if (gesture?.pointer !== event.pointerId) return;
    if (gesture.begun) gesture.tool.up();
    gesture = undefined;
  });
}
