// Ctrl+Z and Ctrl+Y press the page's Undo and Redo, unless there is typing to undo.

/** @type {EventTarget | null} */
let typedIn = null;

export function offerUndoKeys() {
  document.addEventListener("input", ({ target }) => {
    const field = /** @type {HTMLInputElement} */ (target);
    if (["text", "textarea"].includes(field.type) && !field.role) typedIn = target;
  });
  document.addEventListener("focusout", () => {
    typedIn = null;
  });
  document.addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    // Enter hands in what was typed, which is then a step like any other.
    if (key === "enter" && event.target instanceof HTMLInputElement) typedIn = null;
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.target === typedIn) return;
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    const name = key === "y" || event.shiftKey ? "redo" : "undo";
    /** @type {HTMLElement | null} */ (document.querySelector(`.st-key-${name} button`))?.click();
  });
}
