// Adds, sprays, drags and erases points.

import { byHand } from "./by_hand.js";
import { drawingBar } from "./drawing_bar.js";
import { distance, isInside, nearestPoint, tidyData } from "./reach.js";

/** @import { Pixel, Tool, ToolHost } from "../types.js" */
/** @typedef {{x: number[], y: number[], classes: number[] | null}} Points */

const SPRAY_RADIUS = 20;
const SPRAY_SPACING = 9;
const POINT_RADIUS = 9;
const ERASER_RADIUS = 16;

/** @type {(points: Points, keeps: (index: number) => boolean) => Points} */
const only = ({ x, y, classes }, keeps) => ({
  x: x.filter((_, i) => keeps(i)),
  y: y.filter((_, i) => keeps(i)),
  classes: classes?.filter((_, i) => keeps(i)) ?? null,
});

/** @type {(host: ToolHost) => Tool} */
export function draw(host) {
  const { edits, memory, spec, view } = host;
  /** @type {Points} */
  let before;
  /** @type {Points} */
  let points;
  /** @type {Pixel} */
  let last;
  /** @type {Pixel} From the pointer to the point that it holds, so that the point does not jump. */
  let grip = [0, 0];
  let held = -1;
  const line = byHand(host);
  /** @type {Pixel | undefined} Where the line was pressed. Unless it is dragged, that is a click. */
  let onLine;
  /** @type {(at: Pixel, index: number) => void} */
  function place(at, index) {
    const [x, y] = tidyData(view(), at);
    points.x[index] = x;
    // On a sigmoid's plot a point's height is its class.
    points.y[index] = spec().levels ? Number(y > 0.5) : y;
    if (!points.classes) return;
    const byHeight = spec().levels?.[points.y[index]];
    points.classes[index] = byHeight ?? points.classes[index] ?? memory.slot;
  }

  /** @param {Pixel} at */
  function add(at) {
    if (!isInside(view(), at)) return -1;
    bar.warn(points.x.length >= spec().most);
    if (points.x.length >= spec().most) return -1;
    place(at, points.x.length);
    return points.x.length - 1;
  }

  /** @param {Pixel} at */
  function dab(at) {
    if (memory.brush === "erase") {
      const [{ x, y }, { toPixel }] = [points, view()];
      points = only(points, (i) => distance(toPixel(x[i], y[i]), at) > ERASER_RADIUS);
      return;
    }
    const [angle, radius] = [2 * Math.PI * Math.random(), SPRAY_RADIUS * Math.sqrt(Math.random())];
    add([at[0] + radius * Math.cos(angle), at[1] + radius * Math.sin(angle)]);
  }

  /** @type {(from: Points, to: Points) => void} */
  function change(from, to) {
    if (JSON.stringify(from) === JSON.stringify(to)) return edits.drop("points");
    // The run on show is out of date, and playing it on would only hold up the next one.
    host.clock.pauseAt(host.clock.position);
    edits.commit("points", to);
    bar.refresh();
  }

  const bar = drawingBar(host, {
    undo: () => edits.commit("undo", true),
    clear: () =>
      change(
        view().values.points,
        only(view().values.points, () => false),
      ),
  });

  return {
    bar: bar.node,
    refresh() {
      if (memory.lineage !== edits.lineage) {
        const brush = spec().armed ? "point" : "";
        Object.assign(memory, { lineage: edits.lineage, slot: 0, brush });
      }
      bar.refresh();
    },
    idle: () => !memory.brush && !spec().hand,
    grabs(at) {
      if (memory.brush === "point") return nearestPoint(view(), at) >= 0 || line.grabs(at);
      return memory.brush ? isInside(view(), at) : line.grabs(at);
    },
    down(at) {
      onLine = isOnLine(at) || !memory.brush ? at : undefined;
      if (onLine) line.down(at);
      else press(at);
    },
    move: (at) => (onLine ? line.move(at) : drag(at)),
    up() {
      if (onLine && (line.hasMoved() || !memory.brush)) return line.up();
      if (onLine) press(onLine);
      change(before, points);
    },
    press(event, at) {
      // Someone who works by keys means to draw, and cannot stray as a click can.
      if (["Enter", " "].includes(event.key)) memory.brush ||= "point";
      if (!["Delete", "Backspace"].includes(event.key)) return Boolean(line.press?.(event, at));
      const [all, nearest] = [view().values.points, nearestPoint(view(), at)];
      change(
        all,
        only(all, (i) => i !== nearest),
      );
      return true;
    },
    release: () => line.release?.(),
  };

  /** @param {Pixel} at */
  function isOnLine(at) {
    if (!line.grabs(at) || (memory.brush && memory.brush !== "point")) return false;
    const [{ x, y }, nearest] = [view().values.points, nearestPoint(view(), at)];
    if (!memory.brush || nearest < 0) return true;
    // A finger reaches so far that some point is nearly always within it.
    const toPoint = distance(view().toPixel(x[nearest], y[nearest]), at);
    return toPoint > Math.max(line.distanceTo(at), POINT_RADIUS);
  }

  /** @param {Pixel} at */
  function press(at) {
    before = view().values.points;
    points = only(before, () => true);
    last = at;
    if (memory.brush === "point") {
      const nearest = nearestPoint(view(), at);
      const [x, y] = nearest < 0 ? at : view().toPixel(points.x[nearest], points.y[nearest]);
      grip = [x - at[0], y - at[1]];
      held = nearest < 0 ? add(at) : nearest;
    } else {
      for (let count = 0; count < 3; count++) dab(at);
    }
    edits.preview("points", points);
  }

  /** @param {Pixel} at */
  function drag(at) {
    if (memory.brush === "point" && held >= 0) place([at[0] + grip[0], at[1] + grip[1]], held);
    // A quick stroke reports few positions, so the brush walks the way between them.
    while (memory.brush !== "point" && distance(last, at) >= SPRAY_SPACING) {
      const share = SPRAY_SPACING / distance(last, at);
      last = [last[0] + share * (at[0] - last[0]), last[1] + share * (at[1] - last[1])];
      dab(last);
    }
    edits.preview("points", points);
  }
}
