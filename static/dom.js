// DOM queries, element creation and the page's message area.

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

export const createElement = (name, properties) => Object.assign(document.createElement(name), properties);

export function clearMessages() {
  $("#notice").textContent = "";
  $("#failure").textContent = "";
}

/** Replace any message with `text`, in `selector`: "#notice" or "#failure". */
export function showMessage(selector, text) {
  clearMessages();
  if (text) $(selector).replaceChildren(createElement("p", { textContent: text }));
}

document.addEventListener("click", ({ target }) => target.closest("#messages") && clearMessages());
