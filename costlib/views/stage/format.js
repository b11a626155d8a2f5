// Numbers and sentences as `costlib/text` writes them. A test holds the two together.

const GROUP = "\u202f";
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SMALLEST_PLAIN = -5;
const LARGEST_PLAIN = 8;

/** @param {string} figures */
const trimZeros = (figures) => (figures.includes(".") ? figures.replace(/\.?0+$/, "") : figures);

/**
 * @param {number} value
 * @param {string} mark The decimal mark.
 * @param {number} [digits] Significant digits. A whole part is never rounded away.
 * @param {number} [places] A fixed number of decimals instead.
 */
export function formatNumber(value, mark, digits = 4, places = undefined) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "…" : value > 0 ? "∞" : "−∞";
  const [mantissa, exponent] = Math.abs(value)
    .toExponential(digits - 1)
    .split("e");
  const magnitude = Number(exponent);
  let text;
  if (magnitude > LARGEST_PLAIN || (places === undefined && magnitude < SMALLEST_PLAIN)) {
    const raised = [...String(magnitude)].map((sign) => SUPERSCRIPTS[Number(sign)] ?? "⁻");
    text = `${trimZeros(mantissa)}×10${raised.join("")}`;
  } else {
    text = Math.abs(value).toFixed(places ?? Math.max(digits - 1 - magnitude, 0));
    if (places === undefined) text = trimZeros(text);
    text = text.replace(/^\d{5,}/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, GROUP));
  }
  return (value < 0 && /[1-9]/.test(text) ? "−" : "") + text.replace(".", mark);
}

/**
 * @param {string} template
 * @param {Record<string, string>} values
 */
export const fill = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
