// Every use of Plotly's private API. Browser tests check that the overlay lands on its markers.

/** @import { Axes } from "../types.js" */

/** @param {any} plot */
const sceneOf = (plot) => plot._fullLayout?.scene?._scene;

/** @type {(matrix: number[], vector: number[]) => number[]} */
const times = (matrix, vector) =>
  [0, 1, 2, 3].map((row) =>
    vector.reduce((sum, v, column) => sum + matrix[4 * column + row] * v, 0),
  );

/**
 * @param {any} plot
 * @returns {Axes | undefined}
 */
export function axesOf(plot) {
  const layout = plot._fullLayout;
  if (layout?.scene) return sceneOf(plot)?.glplot && spatialAxes(layout._size, sceneOf(plot));
  const { xaxis: across, yaxis: up, yaxis2: lower = up } = layout ?? {};
  if (!across?._length) return undefined;
  return {
    area: {
      left: across._offset,
      top: up._offset,
      width: across._length,
      height: lower._offset + lower._length - up._offset,
    },
    toLowerPixel: (x, y) => [across._offset + across.l2p(x), lower._offset + lower.l2p(y)],
    toPixel: (x, y) => [
      across._offset + across.l2p(across.c2l(x, true)),
      up._offset + up.l2p(up.c2l(y, true)),
    ],
    toData: (left, top) => [across.p2c(left - across._offset), up.p2c(top - up._offset)],
  };
}

/**
 * @param {{l: number, t: number, w: number, h: number}} size
 * @param {any} scene
 * @returns {Axes}
 */
function spatialAxes({ l: left, t: top, w: width, h: height }, scene) {
  const { model, view, projection } = scene.glplot.cameraParams;
  return {
    area: { left, top, width, height },
    toPixel(x, y, z = 0) {
      const point = [...[x, y, z].map((value, axis) => value * scene.dataScale[axis]), 1];
      const [across, up, , depth] = times(projection, times(view, times(model, point)));
      return [left + ((1 + across / depth) * width) / 2, top + ((1 - up / depth) * height) / 2];
    },
    toLowerPixel: () => [NaN, NaN],
    toData: () => [NaN, NaN],
  };
}

/** @param {any} plot */
export const cameraOf = (plot) => (sceneOf(plot)?.glplot ? sceneOf(plot).getCamera() : undefined);

/**
 * Calls `listener` whenever the 3D view is drawn, as it is on every frame of a rotation.
 * @param {any} plot
 * @param {() => void} listener
 */
export function onSpatialRender(plot, listener) {
  const drawer = sceneOf(plot)?.glplot;
  if (!drawer || drawer.hasOverlay) return;
  const render = drawer.onrender;
  drawer.hasOverlay = true;
  // It would wait for ever for a lost context, and fail once the plot is built anew.
  drawer.oncontextloss = null;
  drawer.onrender = () => {
    render?.();
    listener();
  };
}

/**
 * Swings the camera around the upright axis, without redrawing the surface.
 * @param {any} plot
 * @param {number} angle
 */
export function turnCamera(plot, angle) {
  const camera = sceneOf(plot)?.glplot?.camera;
  if (!camera) return;
  const centre = [...camera.center];
  const [x, y, z] = [...camera.eye].map((value, axis) => value - centre[axis]);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const eye = [x * cos - y * sin, x * sin + y * cos, z].map((value, axis) => value + centre[axis]);
  camera.lookAt(eye, centre, [0, 0, 1]);
}
