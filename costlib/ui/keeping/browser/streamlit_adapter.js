// Hands the server's messages to the page's one `Tab`.

/** @param {{data: any, parentElement: any, setStateValue: (name: string, value: any) => void}} call */
export default function mount({ data, parentElement: parent, setStateValue }) {
  /** @type {any} The stage waits for this too, so that it never shows what is about to go. */
  const page = window;
  page.costscapeTab ??= import(new URL(`${data.folder}/tab.js`, document.baseURI).href).then(
    ({ Tab }) => Tab.open(parent),
  );
  page.costscapeTab.then((/** @type {import("./tab.js").Tab} */ tab) => {
    if (data.receipt) tab.receive(data.receipt);
    else if (data.wantsCopy) tab.sendCopy();
    else tab.connect(parent, (post) => setStateValue("post", post), data.words);
  });
}
