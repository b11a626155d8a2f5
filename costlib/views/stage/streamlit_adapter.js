// All that the stage knows of Streamlit. It travels with every scene, so it stays small.

/** @type {any} */
const page = window;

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

/** @param {{plotly: string, folder: string}} urls */
async function loadStage({ plotly, folder }) {
  const [{ Stage }] = await Promise.all([
    import(address(`${folder}/stage.js`)),
    load(document.createElement("script"), { src: address(plotly) }),
    load(document.createElement("link"), {
      rel: "stylesheet",
      href: address(`${folder}/stage.css`),
    }),
    // After a reload the first scene is the opening sample's, which must not flash by.
    page.costscapeTab?.then((/** @type {any} */ tab) => tab.resumed).catch(reportError),
  ]);
  return { Stage, plotly: page.Plotly };
}

/**
 * Called again on each change of data or theme; what it returns is called only on unmounting.
 * @param {{data: any, parentElement: any, setStateValue: (name: string, value: any) => void}} call
 */
export default function mount({ data, parentElement: parent, setStateValue }) {
  // Every stage of a visit shares one load of the scripts.
  page[data.urls.folder] ??= loadStage(data.urls);
  parent.gone = false;
  page[data.urls.folder].then(
    (/** @type {any} */ { Stage, plotly }) => {
      if (parent.gone) return;
      parent.stage ??= new Stage(parent, plotly, data.name);
      const { stage } = parent;
      stage.edits.send = (/** @type {object} */ edit) => setStateValue("edit", edit);
      const signature = JSON.stringify([data.receipt, data.frame]) + data.scene;
      if (signature === parent.signature) return stage.redraw();
      parent.signature = signature;
      const scene = JSON.parse(data.scene);
      const values = { ...scene.values, ...data.frame.values };
      stage.show({ ...scene, ...data.frame, values }, data.receipt);
    },
    () => {
      parent.textContent = data.failure;
    },
  );
  return () => {
    parent.stage?.destroy();
    Object.assign(parent, { gone: true, stage: undefined, signature: undefined });
  };
}
