// Uploads a dictionary once it is dropped or chosen, and moves the focus through the findings as they are decided.

import { $, $$ } from "./dom.js";
import { moveFocus } from "./focus.js";

const uploadForm = $(".dictionary-upload");
const undoButton = $("#undo-last");
const decidedItems = [];
let pendingCount = 0;
let afterRequests = null;

const isOpen = (item) => $(".decision", item).dataset.status === "open";

uploadForm?.addEventListener("change", () => {
  uploadForm.ariaBusy = "true";
  uploadForm.requestSubmit();
});
addEventListener("pageshow", () => {
  uploadForm?.removeAttribute("aria-busy");
  uploadForm?.reset();
});

// The focus moves before the response, so that the next key applies to the next finding.
document.addEventListener("htmx:beforeRequest", ({ target, detail }) => {
  if (!target.matches(".decision")) return;
  const item = target.closest("[data-item]");
  pendingCount += 1;
  detail.xhr.addEventListener("loadend", () => finishRequest(item, detail.xhr));
  if (!isOpen(item)) return moveFocus(item);
  decidedItems.push(item);
  undoButton.hidden = false;
  const items = $$("[data-item]", item.parentElement);
  moveFocus(items.slice(items.indexOf(item) + 1).find(isOpen) ?? item);
});

function finishRequest(item, { status, responseText }) {
  pendingCount -= 1;
  const hasFailed = status === 0 || status >= 400;
  $("#failure").textContent = hasFailed ? responseText.slice(0, 500) || "The server did not answer. Try again." : "";
  if (hasFailed) moveFocus(item);
  if (pendingCount) return;
  const callback = afterRequests;
  afterRequests = null;
  if (!hasFailed) callback?.();
}

// A download, another page or an undo waits for the decisions that are being sent.
document.addEventListener("click", (event) => {
  const control = event.target.closest("a, #undo-last");
  if (control && pendingCount) {
    event.preventDefault();
    afterRequests = () => control.click();
  } else if (control && control === undoButton) {
    const item = decidedItems.findLast((each) => !isOpen(each));
    if (item) $("[value=open]", item).click();
  }
});

moveFocus($$(".audit-findings > li").find(isOpen));
