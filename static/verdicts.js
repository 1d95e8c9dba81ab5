// Turns the controls of a word's pages into verdicts on the uses and senses that the page displays.

import { $, $$ } from "./dom.js";
import { trackSubmission } from "./drafts.js";
import { createIdempotencyKey, enqueueRequest, isUpToDate } from "./requests.js";
import { buildWordUrl, redrawPage, refreshVerdicts } from "./word-page.js";

const ADVANCING_FLAGS = ["misaligned", "not-this-word", "unsure"]; // like a sense, these load the next use to judge
const MULTI_USE_PATHS = ["flags", "assignments", "acceptances"];
const createdSenseKeys = new Map(); // by sense number, for new senses that the page does not display yet
const idempotencyKeys = new WeakMap(); // by the control that creates a sense

export const getCheckedUses = () => $$(".use:has(.origin input:checked)");

/** Return the items that a verdict from `element` is for: all checked uses if its own is checked, or else its own. */
function getTargetItems(element, path) {
  const item = element.closest("[data-target]");
  const checkedUses = getCheckedUses();
  return MULTI_USE_PATHS.includes(path) && checkedUses.includes(item) ? checkedUses : [item].filter(Boolean);
}

/** A control keeps one key until it is redrawn, so activating it twice creates one sense. */
function getIdempotencyKey(control) {
  if (!idempotencyKeys.has(control)) idempotencyKeys.set(control, createIdempotencyKey());
  return idempotencyKeys.get(control);
}

/** Queue a request to the API `path` for the items of `element`. `options` are those of `enqueueRequest`. */
function sendVerdict(element, path, getBody, options = {}) {
  const items = getTargetItems(element, path);
  const isPrompted = $("[data-next-use-prompt]") && element.closest("#panel");
  const shouldAdvance = isPrompted && (path !== "flags" || ADVANCING_FLAGS.includes(getBody().flag));
  const checkboxes = MULTI_USE_PATHS.includes(path) ? items.flatMap((item) => $$(".origin input:checked", item)) : [];
  checkboxes.forEach((checkbox) => (checkbox.checked = false));
  enqueueRequest(buildWordUrl("api", path, items.map((item) => item.dataset.target).join("&")), getBody, {
    updatePage: shouldAdvance && loadNextUse,
    ...options,
    onError(error) {
      checkboxes.forEach((checkbox) => (checkbox.checked = true));
      options.onError?.(error);
    },
  });
}

async function loadNextUse() {
  await htmx.ajax("GET", buildWordUrl("page", "next"), { source: "#panel", target: "#panel" });
  await refreshVerdicts();
  $("#panel .use")?.focus();
}

/** Return the keys of the main senses by their displayed number: on the buttons of `element`, or else in the sense bar. */
function readSenseKeys(element) {
  if (isUpToDate()) createdSenseKeys.clear();
  const controls = $$("[data-sense-key]", $(".assign", element) ?? $("#sense-bar"));
  const entries = controls.map(({ dataset }) => [Number(dataset.senseNumber), dataset.senseKey]);
  return new Map(entries.filter(([number]) => number));
}

/** Give the sense that is displayed as `number`, whatever its number on the server. The next free number, or null, creates one. */
export function assignSenseByNumber(element, number, options) {
  const displayedKeys = readSenseKeys(element);
  let sense;
  function getBody() {
    const nextNumber = Math.max(displayedKeys.size, ...createdSenseKeys.keys()) + 1;
    number ??= nextNumber;
    sense = displayedKeys.get(number) ?? createdSenseKeys.get(number) ?? "new";
    if (number > nextNumber) throw { detail: `There is no sense ${number}. A new one would be number ${nextNumber}.` };
    return { sense };
  }
  const onSuccess = ({ senses }) => sense === "new" && createdSenseKeys.set(number, senses.findLast(({ parent }) => !parent).key);
  sendVerdict(element, "assignments", getBody, { onSuccess, ...options });
}

export const assignSense = (element, sense) => sendVerdict(element, "assignments", () => ({ sense }));

export const addFlag = (element, name) => sendVerdict(element, "flags", () => ({ flag: name }));

function toggleFlag(button) {
  const { flag } = button.dataset;
  const item = button.closest("[data-item]");
  const buttons = getTargetItems(button, "flags").map((target) => $$("[data-flag]", target).find(({ dataset }) => dataset.flag === flag));
  const previousStates = buttons.map((flagButton) => flagButton?.ariaPressed);
  const on = previousStates.some((state) => state !== "true");
  const shouldShowSimilar = on && ["rare", "novel"].includes(flag) && item.matches(".use") && buttons.length === 1 && !$(".similar-uses", item);
  buttons.forEach((flagButton) => flagButton?.setAttribute("aria-pressed", on));
  sendVerdict(button, "flags", () => ({ flag, on }), {
    onSuccess: () => shouldShowSimilar && toggleUseDetails(item, "alike"),
    onError: () => buttons.forEach((flagButton, index) => flagButton?.setAttribute("aria-pressed", previousStates[index])),
  });
}

/** Load the fragment `part` ("alike", "context" or "highlights") under `use`, or remove it if it is displayed. */
function toggleUseDetails(use, part) {
  const container = $(".use-details", use);
  if (container.dataset.loadedPart === part) {
    container.textContent = "";
    delete container.dataset.loadedPart;
    return;
  }
  container.dataset.loadedPart = part;
  htmx.ajax("GET", buildWordUrl("page", `parts/${part}`, use.dataset.target), { source: container, target: container }).then(() => {
    container.scrollIntoView({ block: "nearest" });
    ($(".relink :checked", container) ?? $(".relink [type=checkbox]", container))?.focus();
  });
}

function getRedrawOptions(element) {
  if (!("redraw" in element.dataset)) return {};
  return { updatePage: () => redrawPage(element.dataset.redraw).then(() => createdSenseKeys.clear()) };
}

document.addEventListener("click", ({ target, detail: clickCount }) => {
  const button = target.closest("#word button[type=button]");
  // The second click of a double click may hit a redrawn button, or another that moved under the pointer.
  if (!button || (clickCount > 1 && !("repeatable" in button.dataset))) return;
  const { flag, sense, post, body, method, reveal, part } = button.dataset;
  const item = button.closest("[data-item]");
  if (button.closest("[data-marks]")) {
    button.closest("details")?.removeAttribute("open");
    // A key may press the button of a checked use, or of the open panel, while the focus stays where it is.
    const isFromKey = !clickCount && document.activeElement.matches(".use");
    if (!isFromKey && !document.activeElement.matches(".box, .patterns a")) item.focus({ preventScroll: true });
  }
  if (flag) toggleFlag(button);
  else if (sense === "new") assignSenseByNumber(item, null, { idempotencyKey: getIdempotencyKey(button) });
  else if (sense) assignSense(button, button.ariaPressed === "true" && getTargetItems(button, "assignments").length === 1 ? null : sense);
  else if (post) sendVerdict(button, post, () => JSON.parse(body ?? "{}"), { method, ...getRedrawOptions(button) });
  else if (part) toggleUseDetails(item, part);
  else if (reveal) {
    const field = $(reveal, item);
    field?.closest("[hidden]")?.removeAttribute("hidden");
    field?.focus();
    field?.setSelectionRange(field.value.length, field.value.length);
  }
});

// Changing the word forms changes the clusters, so the open cluster may no longer exist.
const reloadClusters = () => redrawPage($("#panel-head") && $("#panel") ? $("#word").dataset.page : "");
const setFormIncluded = (form, isIncluded, options) =>
  enqueueRequest(buildWordUrl("api", "forms"), () => ({ forms: { [form]: isIncluded } }), { updatePage: reloadClusters, ...options });

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-post], [data-add-form]")) return;
  event.preventDefault();
  const fields = new FormData(form);
  const { previous, ...callbacks } = trackSubmission(form);
  if (!form.dataset.post) return setFormIncluded(fields.get("form"), true, callbacks);
  const body = Object.fromEntries(fields);
  if (form.matches(".relink")) body.tokens = fields.getAll("tokens").map(Number);
  if (form.dataset.post === "examples") body.previous = previous;
  // The next key may come before the response, so the focus returns to the item now.
  if (form.matches(".tag")) form.closest("[data-item]").focus();
  sendVerdict(form, form.dataset.post, () => body, {
    idempotencyKey: form.dataset.post === "senses" ? getIdempotencyKey(form) : undefined,
    ...getRedrawOptions(form),
    onError: callbacks.onError,
    onSuccess() {
      callbacks.onSuccess?.();
      if (form.matches(".tag")) form.hidden = !form.elements.flag.value;
    },
  });
});

document.addEventListener("change", ({ target: field }) => {
  if (field.matches("[data-form]")) setFormIncluded(field.dataset.form, field.checked, { onError: () => (field.checked = !field.checked) });
  else if (field.matches("[data-patch] select")) {
    const url = buildWordUrl("api", field.closest("[data-patch]").dataset.patch);
    enqueueRequest(url, () => ({ [field.name]: field.value }), { method: "PATCH", updatePage: () => redrawPage() });
  }
});

function markFinishedClusters() {
  const finished = new Set($("[data-finished]")?.dataset.finished.split(" "));
  $$("[data-cluster]").forEach((box) => box.classList.toggle("done", finished.has(box.dataset.cluster)));
}

document.addEventListener("htmx:afterSettle", markFinishedClusters);
