// On a phone the side menu covers the page. Choices that lead to the page should show it.

const LEADS_TO_THE_PAGE = ".st-key-draw-buttons button, [data-testid=stSidebarNavLink]";
const CLOSER =
  "[data-testid=stSidebar][data-collapsed=false] [data-testid=stSidebarCollapseButton] button";

export function closeMenuAfterChoices() {
  document.addEventListener("click", ({ target }) => {
    const covers = matchMedia("(max-width: 767px)").matches;
    if (!covers || !(target instanceof Element) || !target.closest(LEADS_TO_THE_PAGE)) return;
    // After Streamlit has had the click, since it may close the menu itself.
    setTimeout(() => {
      /** @type {HTMLElement | null} */ (document.querySelector(CLOSER))?.click();
      document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
    });
  });
}
