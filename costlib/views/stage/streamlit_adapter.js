// All that the stage knows of Streamlit. It travels with every scene, so it stays small.

/** @type {any} */
const page = window;
const KEPT_GRIDS = 4;
/** @param {string} path */
const address = (path) => new URL(path, document.baseURI).href;

/**
 * @param {HTMLElement} tag
 * @param {Record<string, string>} properties
 */
const load = (tag, properties) =>
  new Promise((onload, onerror) => {
    document.head.append(Object.assign(tag, properties, { onload, onerror }));
  });

/** @param {{plotly: string, folder: string, modules: string[]}} urls */
async function loadStage({ plotly, folder, modules }) {
  /** @type {(rel: string, file: string) => Promise<unknown>} */
  const link = (rel, file) =>
    load(document.createElement("link"), { rel, href: address(`${folder}/${file}`) });
  // Otherwise each level of imports would wait for the one above it. The import reports a failure.
  for (const file of modules) link("modulepreload", file).catch(() => {});
  const [{ Stage }] = await Promise.all([
    import(address(`${folder}/stage.js`)),
    link("stylesheet", "stage.css"),
    // After a reload the first scene is the opening sample's, which must not flash by.
    page.costscapeTab?.then((/** @type {any} */ tab) => tab.resumed).catch(reportError),
  ]);
  /** @type {Promise<unknown> | undefined} */
  let loading;
  const loadPlotly = () => {
    loading ??= load(document.createElement("script"), { src: address(plotly) });
    return loading.then(() => page.Plotly);
  };
  return { Stage, loadPlotly };
}

/**
 * A scene's landscapes travel apart from it, and either may be mounted first.
 * @param {string} name
 */
function gridsNamed(name) {
  page.costscapeGrids ??= new Map();
  const known = page.costscapeGrids;
  const own = known.get(name) ?? {};
  own.promise ??= new Promise((resolve) => Object.assign(own, { resolve }));
  known.delete(name);
  known.set(name, own);
  if (known.size > KEPT_GRIDS) known.delete(known.keys().next().value);
  return own;
}

/**
 * Called again on each change of data or theme; what it returns is called only on unmounting.
 * @param {{data: any, parentElement: any, setStateValue: (name: string, value: any) => void}} call
 */
export default function mount({ data, parentElement: parent, setStateValue }) {
  if ("ratePreview" in data) {
    page.costscapeAskForPaths = (/** @type {string} */ run) => setStateValue("wanted", run);
    if (!data.ratePreview) return;
    page.costscapeRatePreview = { ...JSON.parse(data.ratePreview), run: data.run };
    page.dispatchEvent(new Event("costscape-rate-preview"));
    return;
  }
  if (data.arrays) return gridsNamed(data.grids).resolve(data.arrays);
  // Every stage of a visit shares one load of the scripts.
  page[data.urls.folder] ??= loadStage(data.urls);
  parent.gone = false;
  const unmount = () => {
    parent.stage?.destroy();
    Object.assign(parent, { stage: undefined, signature: undefined });
  };
  parent.latest = data;
  Promise.all([page[data.urls.folder], data.grids ? gridsNamed(data.grids).promise : []]).then(
    (/** @type {any} */ [{ Stage, loadPlotly }, grids]) => {
      if (parent.gone || parent.latest !== data) return;
      // A tab that stayed open through an upgrade still has the old release's stage.
      if (parent.stage && !(parent.stage instanceof Stage)) unmount();
      parent.stage ??= new Stage(parent, page.Plotly ?? loadPlotly, data.name);
      const { stage } = parent;
      stage.edits.send = (/** @type {object} */ edit) => setStateValue("edit", edit);
      stage.ratePreview = () => page.costscapeRatePreview;
      stage.askForPaths = (/** @type {string} */ run) => page.costscapeAskForPaths?.(run);
      const signature = JSON.stringify([data.receipt, data.frame, data.grids]) + data.scene;
      if (signature === parent.signature) return stage.redraw();
      parent.signature = signature;
      /** @type {(_: string, place: number) => string} */
      const whole = (_, place) => `,"bdata":"${grids[place]}"`;
      const scene = JSON.parse(data.scene.replace(/,"bdata":"#(\d+)"/g, whole));
      const values = { ...scene.values, ...data.frame.values };
      stage.show({ ...scene, ...data.frame, values }, data.receipt);
    },
    () => {
      parent.textContent = data.failure;
    },
  );
  return () => {
    unmount();
    parent.gone = true;
  };
}
