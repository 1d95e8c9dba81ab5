// Keeps typed text as a draft until the server has it. A draft outlives its field, the page and the tab.
//
// A draft has `text`, `previous` (the server's text when typing began), `label`, `page` and `idempotencyKey`;
// `endpoint` if its field saves itself; `isSent` while a request has no result; and `error` after a failure.

import { $, $$, clearMessages, createElement } from "./dom.js";
import { createIdempotencyKey, enqueueRequest } from "./requests.js";
import { buildWordUrl } from "./word-page.js";

const AUTOSAVE_FIELDS = ".note:not([readonly]), [data-patch] :is(input, textarea)";
const API_FORM_FIELDS = ":is([data-post], [data-add-form]) input:not([type])";
const FIELDS = `${AUTOSAVE_FIELDS}, ${API_FORM_FIELDS}, main form textarea`;
const AUTOSAVE_DELAY_MS = 1500;
const KEY_PREFIX = JSON.stringify(["draft", $(".brand").pathname, document.body.dataset.user]);
const UNSENT_ERROR = { detail: "You typed this earlier." };
const drafts = new Map();
const timers = new Map();
const editedKeys = new Set(); // the drafts that were typed or failed since this page loaded
let focusBeforeSwap = null;

const getTarget = (field) => field.closest("[data-target]")?.dataset.target ?? "";
const findField = (key) => $$(FIELDS).find((field) => getDraftKey(field) === key);

function getDraftKey(field) {
  const scope = $("#word")?.dataset.draftScope ?? field.form.getAttribute("action") ?? location.pathname;
  return KEY_PREFIX + JSON.stringify([scope, field.id || field.dataset.groupKey || getTarget(field), field.name]);
}

/** Store `draft`, or delete the stored one if it is null. If `localStorage` is full, it stays in memory. */
function storeDraft(key, draft) {
  if (draft) drafts.set(key, draft);
  else drafts.delete(key);
  try {
    if (draft) localStorage.setItem(key, JSON.stringify(draft));
    else localStorage.removeItem(key);
  } catch (error) {
    console.warn("A draft could not be written to localStorage.", error);
  }
}

function updateDraft(key, changes) {
  if (drafts.has(key)) storeDraft(key, { ...drafts.get(key), ...changes });
}

function getEndpoint(field) {
  if (!field.matches(AUTOSAVE_FIELDS)) return null;
  const path = field.closest("[data-patch]")?.dataset.patch;
  if (path) return { url: buildWordUrl("api", path), method: "PATCH", name: field.name };
  return { url: buildWordUrl("api", "notes", getTarget(field)), method: "POST" };
}

/** Store the value of `field` as its draft, and return the draft's key. */
function recordDraft(field) {
  const key = getDraftKey(field);
  const { previous = field.defaultValue, error } = drafts.get(key) ?? {};
  const row = field.closest(".use")?.ariaLabel;
  storeDraft(key, {
    text: field.value,
    previous,
    error: error === UNSENT_ERROR ? undefined : error,
    label: [$("#word")?.dataset.headword, row, field.ariaLabel].filter(Boolean).join(" · ") || document.title,
    page: location.href,
    endpoint: getEndpoint(field),
    idempotencyKey: createIdempotencyKey(),
  });
  editedKeys.add(key);
  return key;
}

/** The server has `text`. Delete the draft unless the user has edited it since. */
function confirmDraft(key, text) {
  if (drafts.get(key)?.text === text) storeDraft(key, null);
  else updateDraft(key, { previous: text, error: undefined });
  renderDrafts();
}

function failDraft(key, error) {
  updateDraft(key, { error, isSent: false });
  editedKeys.add(key);
  renderDrafts();
}

function sendDraft(key) {
  clearTimeout(timers.get(key));
  timers.delete(key);
  if (!drafts.has(key)) return;
  updateDraft(key, { isSent: true });
  const { endpoint: { url, method, name }, idempotencyKey } = drafts.get(key);
  let text;
  function getBody() {
    if (!drafts.has(key)) return null;
    text = drafts.get(key).text;
    const { previous } = drafts.get(key);
    if (text === previous) {
      confirmDraft(key, text);
      return null;
    }
    return name ? { [name]: text, previous: { [name]: previous } } : { text, previous };
  }
  function onSuccess() {
    const field = findField(key);
    if (field) field.defaultValue = text;
    confirmDraft(key, text);
  }
  enqueueRequest(url, getBody, { method, idempotencyKey, onSuccess, onError: (error) => failDraft(key, error) });
}

/** Return the `previous` text of the field in `form`, and the `onSuccess` and `onError` callbacks for its request. */
export function trackSubmission(form) {
  const field = $(API_FORM_FIELDS, form);
  if (!field) return {};
  const key = recordDraft(field);
  const { text, previous } = drafts.get(key);
  updateDraft(key, { isSent: true });
  function onSuccess() {
    if (field.value === text && !field.defaultValue) form.reset();
    confirmDraft(key, text);
  }
  return { previous, onSuccess, onError: (error) => failDraft(key, error) };
}

/** Return the buttons that resolve the draft `key`. `field` is undefined if it is not on this page. */
function createButtons(key, field) {
  const { error, endpoint, previous } = drafts.get(key);
  const getText = () => drafts.get(key).text;
  function retryDraft(text) {
    updateDraft(key, { text, previous: error.theirs ?? previous, error: undefined });
    if (field) recordDraft(Object.assign(field, { value: text }));
    if (endpoint) sendDraft(key);
    else field.form.requestSubmit();
  }
  function discardDraft() {
    storeDraft(key, null);
    if (!field) return;
    field.defaultValue = error.theirs ?? field.defaultValue;
    field.value = field.defaultValue;
  }
  const isConflict = "theirs" in error;
  const canRetry = endpoint || field?.matches(API_FORM_FIELDS);
  const actions = [
    canRetry && [isConflict ? "Keep mine" : "Try again", () => retryDraft(getText())],
    canRetry && isConflict && ["Keep both", () => retryDraft([error.theirs, getText()].join(field?.matches("input") ? "; " : "\n"))],
    [isConflict ? "Keep the other" : "Discard", discardDraft],
  ];
  return actions.filter(Boolean).flatMap(([textContent, action]) => {
    function onclick() {
      clearMessages();
      field?.focus();
      action();
      renderDrafts();
    }
    return [createElement("button", { type: "button", textContent, onclick }), " "];
  });
}

/** Put each draft into its field, with its error. List the unsent drafts that have no field on this page. */
function renderDrafts() {
  const fields = new Map($$(FIELDS).map((field) => [getDraftKey(field), field]));
  const messages = new Set();
  for (const field of fields.values()) field.ariaInvalid = null;
  for (const [key, draft] of drafts) {
    const field = fields.get(key);
    if (field && field.value !== draft.text) field.value = draft.text;
    field?.closest("[hidden]")?.removeAttribute("hidden");
    if (!field && !draft.isSent && !timers.has(key)) draft.error ??= UNSENT_ERROR;
    if (draft.error) messages.add(renderMessage(key, field));
  }
  $$(".unsaved").forEach((message) => messages.has(message) || message.remove());
  $("#drafts").hidden = !$("#drafts .unsaved");
}

/** Return the message of the draft `key`. An unchanged one is reused, so that a click in progress still hits its button. */
function renderMessage(key, field) {
  const { error, label, page, text } = drafts.get(key);
  if (field) field.ariaInvalid = "true";
  const signature = JSON.stringify([key, error, field ? null : text]);
  const existing = $$(".unsaved").find((message) => message.signature === signature);
  if (existing) return existing;
  const message = createElement("p", { className: "unsaved", textContent: `Not saved. ${error.detail} `, signature });
  message.append(...createButtons(key, field));
  if (field) field.after(message);
  else {
    message.prepend(createElement("a", { href: page, textContent: label }), ": ");
    message.append(createElement("span", { className: "note-text", dir: "auto", textContent: text }));
    $("#drafts").append(message);
  }
  return message;
}

/** Read the stored drafts. Delete those that the server has, and repeat the requests whose result is unknown. */
function loadDrafts() {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX))) {
    const draft = JSON.parse(localStorage.getItem(key));
    const field = findField(key);
    const wasPosted = draft.isPosted && !field && document.referrer === draft.page;
    drafts.set(key, draft);
    if (wasPosted || field?.defaultValue.trim() === draft.text.trim()) storeDraft(key, null);
    else if (draft.isSent && draft.endpoint) sendDraft(key);
    else updateDraft(key, { isSent: false, isPosted: false, error: draft.error ?? UNSENT_ERROR });
  }
  renderDrafts();
}

document.addEventListener("input", ({ target: field }) => {
  if (!field.matches(FIELDS)) return;
  const key = recordDraft(field);
  clearTimeout(timers.get(key));
  if (field.matches(AUTOSAVE_FIELDS)) timers.set(key, setTimeout(sendDraft, AUTOSAVE_DELAY_MS, key));
  else if (field.value === field.defaultValue) confirmDraft(key, field.value);
});

document.addEventListener("change", ({ target: field }) => field.matches(AUTOSAVE_FIELDS) && sendDraft(getDraftKey(field)));

// A form that the browser posts itself has no callback, so `loadDrafts` on the response page deletes its drafts.
document.addEventListener("submit", ({ target: form }) => {
  $$("textarea", form).forEach((field) => updateDraft(getDraftKey(field), { isSent: true, isPosted: true }));
});

document.addEventListener("htmx:beforeSwap", () => {
  const field = document.activeElement;
  focusBeforeSwap = field.matches(FIELDS) && { field, key: getDraftKey(field), range: [field.selectionStart, field.selectionEnd] };
});

document.addEventListener("htmx:afterSettle", () => {
  renderDrafts();
  const { field, key, range } = focusBeforeSwap || {};
  const replacement = field && !field.isConnected && drafts.has(key) && findField(key);
  focusBeforeSwap = null;
  if (!replacement) return;
  replacement.focus({ preventScroll: true });
  replacement.setSelectionRange(...range);
});

addEventListener("beforeunload", (event) => {
  if ([...drafts].some(([key, { isSent }]) => editedKeys.has(key) && !isSent)) event.preventDefault();
});

loadDrafts();
