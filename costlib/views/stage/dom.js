// Builds elements. Text only ever goes in as text, never as markup.

const ICONS = {
  first: "M5 5h2v14H5zM19 5v14L8 12z",
  back: "M15.4 6 14 4.6 6.6 12l7.4 7.4 1.4-1.4-6-6z",
  play: "M8 5v14l11-7z",
  pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  forward: "M8.6 6 10 4.6l7.4 7.4-7.4 7.4L8.6 18l6-6z",
  point: "M4 20v-3.5L14.5 6 18 9.5 7.5 20zM15.7 4.8l1.8-1.8L21 6.5l-1.8 1.8z",
  spray: [
    [6, 7],
    [12, 4],
    [18, 8],
    [11, 11],
    [5, 15],
    [17, 15],
    [11, 19],
  ]
    .map(([x, y]) => `M${x - 1.8} ${y}a1.8 1.8 0 1 0 3.6 0a1.8 1.8 0 1 0-3.6 0`)
    .join(""),
  erase: "M14 3l7.5 7.5-7.5 7.5h6v2H7.5L2.5 15zM8.5 11.8 5.3 15l3 3h2.9l1.8-1.8z",
  undo: "M9 4v4h5a6 6 0 0 1 0 12H8v-2h6a4 4 0 0 0 0-8H9v4L3.5 9z",
  close:
    "M6.4 5 12 10.6 17.6 5 19 6.4 13.4 12l5.6 5.6-1.4 1.4-5.6-5.6L6.4 19 5 17.6l5.6-5.6L5 6.4z",
  clear: "M9 3h6v2h5v2H4V5h5zM6 9h12l-1 12H7z",
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [name] Its class, without the stage's prefix.
 * @param {(Node | string)[]} children
 */
export function element(tag, name = "", ...children) {
  const made = document.createElement(tag);
  if (name) made.className = `cs-${name}`;
  made.append(...children);
  return made;
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const space = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(space, "svg");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  const path = picture.appendChild(document.createElementNS(space, "path"));
  path.setAttribute("d", ICONS[name]);
  path.setAttribute("fill-rule", "evenodd");
  return picture;
}

/**
 * @param {string} action
 * @param {Node | string} face
 * @param {() => void} onClick
 */
export function button(action, face, onClick) {
  const made = element("button", typeof face === "string" ? "chip" : "button", face);
  made.type = "button";
  made.dataset.action = action;
  made.addEventListener("click", onClick);
  return made;
}

/**
 * @param {HTMLElement} control
 * @param {string} words
 */
export function label(control, words) {
  control.title = words;
  control.setAttribute("aria-label", words);
}

/**
 * Shows `words` while `target` is pointed at, focused or tapped.
 * @type {(target: HTMLElement, words?: string) => void}
 */
export function explain(target, words) {
  if (!words) return;
  Object.assign(target, { tabIndex: 0, ariaDescription: words }).dataset.help = words;
}

/**
 * Writing the same text again would still make the browser lay the page out.
 * @param {HTMLElement} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Settles once `target` is on the screen or, where the browser can tell, about to be.
 * @param {HTMLElement} target
 */
export function nearSight(target) {
  const margins = { rootMargin: "400px", scrollMargin: "400px" };
  return new Promise((done) => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) done(observer.disconnect());
    }, margins);
    observer.observe(target);
  });
}

/**
 * Clears a canvas, and gives it a pixel for each of the screen's.
 * @param {HTMLCanvasElement} canvas
 * @param {{width?: number, height?: number}} [size]
 */
export function freshPen(canvas, { width = 0, height = 0 } = {}) {
  const ratio = window.devicePixelRatio;
  const [wide, high] = [width, height].map((length) => Math.round(length * ratio));
  if (canvas.width !== wide || canvas.height !== high) [canvas.width, canvas.height] = [wide, high];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}
