// What a plot shows and how it is worked, for a screen reader.

import { fill } from "./format.js";
import { plain } from "./plots/bare_plot.js";

/** @import { Moment, PanelSpec } from "./types.js" */

/** @type {(spec: PanelSpec, moment: Moment) => string} */
export function descriptionOf({ title, figure, description, tool }, { scene, values, number }) {
  const { words } = scene;
  const layout = figure?.layout.scene ?? figure?.layout ?? {};
  const axes = [layout.xaxis, layout.yaxis, layout.zaxis].filter(
    (axis) => axis?.title && axis.range,
  );
  const ranges = axes.map(({ title: name, range, type }) => {
    const [low, high] = range.map((/** @type {number} */ end) =>
      number(type === "log" ? 10 ** end : end, 3),
    );
    return fill(words.axis_range, { name: plain(name.text) ?? "", low, high });
  });
  const keys = tool && [words[`keys_${tool.type}`] ?? words.keys, tool.hand && words.keys_line];
  return [`${title}.`, ...ranges, !values.hidden && description, ...(keys ?? [])]
    .filter(Boolean)
    .join(" ");
}
