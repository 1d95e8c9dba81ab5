// Builds the URLs of the current word, and reloads parts of its page.

import { $, $$ } from "./dom.js";

/** Return the URL of `path` under the word's `base`, "page" or "api", with the word's settings and `query`. */
export function buildWordUrl(base, path, query = "") {
  const [basePath, settings = ""] = $("#word").dataset[base].split("?");
  return `${basePath}/${path}?${[settings, query].filter(Boolean).join("&")}`;
}

/** Reload the verdict buttons and the sense bar. Sentences and note fields are not replaced. */
export async function refreshVerdicts() {
  if (!$("#sense-bar")) return;
  const targets = new Set($$("[data-marks]").map(({ dataset }) => dataset.marks));
  const query = new URLSearchParams([...targets].map((target) => ["target", target]));
  const url = buildWordUrl("page", "parts/marks", query.toString());
  return htmx.ajax("GET", url, { source: "#sense-bar", target: "#sense-bar", swap: "none" });
}

/** Reload #word, from `url` if given. Restore the open <details>, the focus and, without `url`, the scroll positions. */
export async function redrawPage(url) {
  const openDetailsIds = $$("details[id][open]").map((details) => details.id);
  const focusedId = document.activeElement.closest("[id]")?.id;
  const scrollPositions = $$("[data-column]").map((column) => column.scrollTop);
  if (url) history.pushState({ htmx: true }, "", url);
  await htmx.ajax("GET", location.href, { source: "#main", target: "#word", select: "#word", swap: "outerHTML" });
  openDetailsIds.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
  if (!url) $$("[data-column]").forEach((column, index) => (column.scrollTop = scrollPositions[index] ?? 0));
  if (!document.activeElement.matches("input, textarea")) document.getElementById(focusedId)?.focus({ preventScroll: !url });
}
