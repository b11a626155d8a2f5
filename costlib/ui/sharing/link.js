// A link with a button that copies it, and its QR code, which can fill a projector's screen.

/** @type {(tag: string, properties: object, ...children: Node[]) => any} */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(text: string, name: string, words: Record<string, string>) => HTMLElement[]} */
function rowToCopy(text, name, words) {
  const field = element("input", { value: text, readOnly: true, ariaLabel: name });
  const copy = element("button", { textContent: words.copy, className: "copy" });
  const status = element("p", { role: "status" });
  field.onfocus = () => field.select();
  copy.onclick = async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // Plain HTTP, as on a classroom's network, has no clipboard API.
      if (!document.execCommand("copy")) status.textContent = words.copy_by_hand;
    }
    if (!status.textContent) copy.textContent = words.copied;
  };
  return [element("div", { className: "row" }, field, copy), status];
}

/** @param {{code: string, name: string, words: Record<string, string>}} data */
function codeRow({ code, name, words }) {
  const picture = () => element("img", { src: code, alt: words.code });
  const large = element("dialog", { ariaLabel: words.code }, picture());
  large.onclick = () => large.close();
  const enlarge = element("button", { textContent: words.enlarge });
  enlarge.onclick = () => large.showModal();
  const save = element("a", { textContent: words.save_code, href: code, download: name });
  return [picture(), element("div", { className: "row" }, enlarge, save), large];
}

/** @param {{data: any, parentElement: ParentNode}} call */
export default function mount({ data, parentElement: parent }) {
  const { link, iframe, words } = data;
  const summary = element("summary", { textContent: words.embed });
  const embedding = element("details", {}, summary, ...rowToCopy(iframe, words.iframe, words));
  const parts = [...rowToCopy(link, words.field, words), ...(data.code ? codeRow(data) : [])];
  embedding.open = parent.querySelector("details")?.open ?? false;
  parts.push(embedding);
  parent.querySelector(".box")?.remove();
  parent.append(element("div", { className: "box" }, ...parts));
}
