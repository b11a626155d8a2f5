// Keeps the section that the address names at the top of the window while the page is being built.
// Streamlit scrolls there only once, before the plots and formulas have taken their height.

const TAKING_OVER = ["wheel", "touchstart", "pointerdown", "keydown", "click", "hashchange"];

/**
 * Called again on each change of theme; what it returns is called only on unmounting.
 * @param {{parentElement: HTMLElement & {release?: () => void}}} call
 */
export default function mount({ parentElement: parent }) {
  parent.release ??= hold(location.hash.slice(1), parent);
  return parent.release;
}

/**
 * Holds until the reader does anything, or the returned function is called.
 * @param {string} section
 * @param {HTMLElement} parent
 */
function hold(section, parent) {
  const column = parent.closest('[data-testid="stMainBlockContainer"]');
  const growth = new ResizeObserver(() => document.getElementById(section)?.scrollIntoView());
  const listening = new AbortController();
  const release = () => {
    growth.disconnect();
    listening.abort();
  };
  if (section && column) growth.observe(column);
  const options = { capture: true, passive: true, signal: listening.signal };
  for (const name of TAKING_OVER) window.addEventListener(name, release, options);
  return release;
}
