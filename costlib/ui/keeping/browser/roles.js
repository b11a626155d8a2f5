// Mends the parts of Streamlit's page that a screen reader cannot make sense of.

const ZONE = "[data-testid=stFileUploaderDropzone]";
// The side menu's list has other elements between it and its items.
const LIST = "[data-testid=stSidebarNavItems], [data-testid=stSidebarNavItems] li";
// A field is named by its label's source, with the code spans and the icons in it.
const MARKDOWN = /`|:\w+\[:material\/\w+:\]/g;
const PAUSE = 200;

function mend() {
  for (const zone of document.querySelectorAll(ZONE)) {
    zone.setAttribute("role", "group");
    // The style sheet hides the button's English words.
    zone.querySelector("button")?.setAttribute("aria-label", zone.ariaLabel ?? "");
  }
  for (const field of document.querySelectorAll("input[aria-label*='`']")) {
    const step = field.closest("[class*=st-key-homework-row-]")?.querySelector("strong");
    const words = field.ariaLabel?.replace(MARKDOWN, "").replace(/\s+/g, " ").trim();
    field.ariaLabel = step ? `${step.textContent}: ${words}` : (words ?? "");
  }
  for (const part of document.querySelectorAll(LIST)) part.setAttribute("role", "none");
}

export function keepRolesMended() {
  let isDue = false;
  const later = () => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      mend();
    }, PAUSE);
  };
  new MutationObserver(later).observe(document.body, { childList: true, subtree: true });
  mend();
}
