// Tracks the current item: the `data-item` of a `data-column` that last had the focus. CSS expands it.

import { $$ } from "./dom.js";

let isMouseDown = false;

export function moveFocus(element) {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

/** Set `data-current` on the item of `element`. Skipped while a mouse button is down: the layout would shift before the click. */
export function setCurrentItem(element) {
  const currentItem = element.closest("[data-item]");
  if (!currentItem || isMouseDown) return;
  const items = $$("[data-item]", currentItem.closest("[data-column]") ?? document);
  items.forEach((item) => item.toggleAttribute("data-current", item === currentItem));
}

document.addEventListener("mousedown", () => (isMouseDown = true));
document.addEventListener("mouseup", () => (isMouseDown = false));
document.addEventListener("focusin", ({ target }) => setCurrentItem(target));
document.addEventListener("click", ({ target }) => target.matches(".origin input") || setCurrentItem(target));

document.addEventListener("keydown", ({ target }) => {
  isMouseDown = false;
  setCurrentItem(target);
});
