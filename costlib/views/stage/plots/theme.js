// Python names colours, and the browser knows whether the page is light or dark.

/** @param {HTMLElement} root */
export function isDark(root) {
  const [red, green, blue] = (getComputedStyle(root).color.match(/[\d.]+/g) ?? []).map(Number);
  return red + green + blue > 384;
}

/**
 * Replaces each colour token in a figure. Python escapes any "@" in users' text.
 * @param {any} value
 * @param {(name: string) => string} colour
 * @returns {any}
 */
export function coloured(value, colour) {
  if (typeof value === "string") return value.startsWith("@") ? colour(value.slice(1)) : value;
  if (Array.isArray(value)) return value.map((item) => coloured(item, colour));
  if (value === null || typeof value !== "object") return value;
  const entries = Object.entries(value).map(([key, item]) => [key, coloured(item, colour)]);
  return Object.fromEntries(entries);
}
