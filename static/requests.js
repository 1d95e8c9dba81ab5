// Sends changes to the JSON API in the order that the user made them, and displays each result.

import { $, showMessage } from "./dom.js";
import { refreshVerdicts } from "./word-page.js";

const NO_RESPONSE_MESSAGE = "Sensift does not answer. Is it still running?";
const MAX_KEEPALIVE_BYTES = 20_000; // browsers refuse keepalive requests past 64 KiB in total
let queue = Promise.resolve();
let pendingCount = 0;
let isPageStale = false;
let htmxFailureMessage = null;

/** `crypto.randomUUID` is unavailable over plain HTTP. */
export const createIdempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Return the parsed response body. On failure, throw an object with a `detail` message. */
async function sendJson(url, method, values, idempotencyKey) {
  const headers = { "Content-Type": "application/json", "Idempotency-Key": idempotencyKey };
  const body = new Blob([JSON.stringify(values)]);
  const keepalive = pendingCount < 3 && body.size <= MAX_KEEPALIVE_BYTES;
  const response = await fetch(url, { method, headers, body, keepalive }).catch(() => {
    throw { detail: NO_RESPONSE_MESSAGE };
  });
  const result = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
  if (!response.ok) throw result;
  return result;
}

/**
 * Queue a request. `getBody` is called just before it is sent, and returns null to cancel it.
 * `onSuccess` gets the response body and `onError` the error. `updatePage` replaces the default `refreshVerdicts`.
 */
export function enqueueRequest(url, getBody, options = {}) {
  const { method = "POST", idempotencyKey = createIdempotencyKey(), updatePage, onSuccess, onError } = options;
  document.body.dataset.saving = ++pendingCount;
  queue = queue.then(async () => {
    try {
      const values = getBody();
      if (values === null) return;
      const result = await sendJson(url, method, values, idempotencyKey);
      showMessage("#notice", result.summary);
      onSuccess?.(result);
      if (updatePage) await updatePage().catch(() => {}); // the change is saved, and htmx reports this error
      isPageStale = !updatePage;
    } catch (error) {
      showMessage("#failure", `Not saved. ${error.detail ?? error}`);
      onError?.(error);
    } finally {
      // Refresh once, after the last queued request.
      if (isPageStale && pendingCount === 1) await refreshVerdicts().then(() => (isPageStale = false), () => {});
      document.body.dataset.saving = --pendingCount;
    }
  });
}

/** Return a promise that resolves when every queued request has finished and the page is updated. */
export const waitForRequests = () => queue;

/** Return whether the page displays the result of every request so far. */
export const isUpToDate = () => !pendingCount && !isPageStale;

function showHtmxFailure(text) {
  showMessage("#failure", text);
  htmxFailureMessage = $("#failure").firstChild;
}

document.addEventListener("htmx:responseError", ({ detail }) => showHtmxFailure(detail.xhr.responseText.slice(0, 500)));
document.addEventListener("htmx:sendError", () => showHtmxFailure(NO_RESPONSE_MESSAGE));
document.addEventListener("htmx:beforeOnLoad", ({ detail }) => detail.xhr.status < 400 && htmxFailureMessage?.remove());
addEventListener("beforeunload", (event) => pendingCount > 1 && event.preventDefault());
