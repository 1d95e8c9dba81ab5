// When a swap removes the focused example, focus the example that now has its index.
// When it removes a control of a row of equivalents or patterns, focus the row.

import { $$ } from "./dom.js";

const getExamples = () => $$(".example[data-item]");
let focusedIndex = -1;
let focusedRowId;

document.addEventListener("htmx:beforeSwap", () => {
  focusedIndex = getExamples().indexOf(document.activeElement.closest(".example"));
  focusedRowId = document.activeElement.closest(".choice-row")?.id;
});

document.addEventListener("htmx:afterSettle", () => {
  if (document.activeElement === document.body) document.getElementById(focusedRowId)?.focus({ preventScroll: true });
  if (focusedIndex < 0 || document.activeElement !== document.body) return;
  const examples = getExamples();
  (examples[focusedIndex] ?? examples.at(-1))?.focus({ preventScroll: true });
});
