// A field's text counts as an edit only once the field is left. Some ways out do not leave it.

/** @type {HTMLElement | undefined} */
let beingTyped;

export function leaveField() {
  const field = beingTyped;
  field?.blur();
  // A field that was disabled under the cursor has lost the focus without a word.
  if (beingTyped) field?.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
  beingTyped = undefined;
}

export function keepWhatIsTyped() {
  document.addEventListener("input", ({ target }) => {
    const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
    if (isField && !target.role) beingTyped = target;
  });
  document.addEventListener("focusout", ({ target }) => {
    if (target === beingTyped && !(/** @type {any} */ (target).disabled)) beingTyped = undefined;
  });
  addEventListener("beforeunload", leaveField);
  // By the time of `popstate`, Streamlit has already taken the page away.
  /** @type {any} */ (window).navigation?.addEventListener(
    "navigate",
    (/** @type {any} */ event) => event.navigationType === "traverse" && leaveField(),
  );
  document.addEventListener("visibilitychange", () => document.hidden && leaveField());
  // Escape closes a dialog, and takes its field with it.
  const onKey = (/** @type {KeyboardEvent} */ { key, target }) =>
    key === "Escape" && target instanceof HTMLTextAreaElement && leaveField();
  document.addEventListener("keydown", onKey, true);
}

/** Streamlit's text field has no such setting. A phone reads it as the field takes the focus. */
export function offerKeypads() {
  for (const type of ["pointerdown", "focus"]) {
    const fields = () => document.querySelectorAll("[class*=st-key-keypad-] input");
    const offer = () => {
      for (const field of fields()) field.setAttribute("inputmode", "decimal");
    };
    document.addEventListener(type, offer, true);
  }
}
