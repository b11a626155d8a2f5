// A panel without what would give the answer away, so that a class can guess.

/** @import { PanelSpec } from "./types.js" */

/**
 * One colour means the minimum everywhere, so whatever has it goes, and so do the steps ahead.
 * @param {PanelSpec} spec
 * @returns {PanelSpec}
 */
export function withoutAnswer({ figure, layers, legend, unrevealing, toggle, ...rest }) {
  /** @param {any} trace */
  const tells = ({ meta, line, marker }) =>
    meta === "ahead" || [line?.color, marker?.color].includes("@minimum");
  return {
    ...rest,
    jump: undefined,
    toggle: unrevealing ? undefined : toggle,
    figure: figure && {
      data: figure.data.filter((trace) => !tells(trace)),
      layout: { ...figure.layout, ...unrevealing },
    },
    layers: layers.filter((layer) => layer.colour !== "minimum" && !layer.tells),
    legend: legend?.filter((key) => key.colour !== "minimum"),
  };
}
