// Focus and scrolling for #panel, which shows the uses of the open cluster, supercluster or pattern.

import { $, $$ } from "./dom.js";
import { moveFocus } from "./focus.js";

let openerId = null; // the id of the element that opened the panel
let shouldFocusOnLoad = false;

export const focusPanel = () => moveFocus($("#panel :is(.clusters[open] li, .use)"));

export const focusPanelOpener = () => moveFocus($(".group .box[aria-current]") ?? document.getElementById(openerId) ?? $(".group"));

/** Set whether the focus moves into the panel when its next content has loaded. */
export function setFocusOnLoad(isEnabled) {
  shouldFocusOnLoad = isEnabled;
}

/** Set `aria-current` on the group, box or pattern whose uses the panel shows. */
function markOpenTarget() {
  const openTarget = $("#panel-head")?.dataset.target;
  for (const element of $$(".groups [data-target]")) element.ariaCurrent = element.dataset.target === openTarget ? "true" : null;
}

/** In the single-column layout, #panel is below the superclusters and may be outside the viewport. */
function scrollToPanel() {
  const panel = $("#panel");
  if (panel.offsetLeft === $(".columns > .groups").offsetLeft) panel.scrollIntoView();
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[hx-push-url]") && !target.closest("#panel")) openerId = target.closest("[id]").id;
  if (target.closest("#panel :is([hx-push-url], .pager a)")) shouldFocusOnLoad = true;
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  markOpenTarget();
  if (!target.matches("#panel")) return;
  $("#panel").scrollTop = 0;
  scrollToPanel();
  if (shouldFocusOnLoad) focusPanel();
  shouldFocusOnLoad = false;
});

markOpenTarget();
if ($("#panel") && location.pathname !== new URL($("#word").dataset.page, location).pathname) scrollToPanel();
if ($("[data-next-use-prompt]")) moveFocus($("#panel .use"));
