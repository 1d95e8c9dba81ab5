// Keyboard shortcuts. Arrow keys move among the `data-item`s of a `data-column`; other keys activate the nearest `data-key`.
// In every function, `source` is the element that has the focus, and a boolean result says whether the key was handled.

import { $, $$ } from "./dom.js";
import { moveFocus, setCurrentItem } from "./focus.js";
import { focusPanel, focusPanelOpener, setFocusOnLoad } from "./panel.js";
import { waitForRequests } from "./requests.js";
import { addFlag, assignSense, assignSenseByNumber, getCheckedUses } from "./verdicts.js";

const VERDICT_CONTROLS = "[data-flag], [data-post=acceptances], [data-reveal='.tag input']";
const VERTICAL_OFFSETS = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };
const HORIZONTAL_OFFSETS = { ArrowRight: 1, ArrowLeft: -1 };

function moveVertically(source, offset) {
  const item = source.closest("[data-item]");
  const column = item?.closest("[data-column]") ?? $("#main [data-column]");
  if (!column) return false;
  const items = $$("[data-item]", column).filter((element) => element.checkVisibility());
  const nextItem = item ? items[items.indexOf(item) + offset] : items[0];
  moveFocus(nextItem ?? (column.closest(".search") && offset < 0 ? $(".search input") : null));
  return true;
}

/** Move within a row of controls, or else open the adjacent cluster. */
function moveHorizontally(source, offset) {
  const row = source.closest("[data-row], .assign");
  if (row) {
    const controls = $$("input, button", row);
    moveFocus(controls[controls.indexOf(source) + (row.matches(":dir(rtl)") ? -offset : offset)]);
    return true;
  }
  const boxes = $$(".group .box").filter((box) => box.checkVisibility());
  const group = source.closest(".group");
  const openBox = $(".group .box[aria-current]");
  const currentBox = source.closest(".group .box") ?? (!group || group.contains(openBox) ? openBox : null);
  const nextBox = currentBox ? boxes[boxes.indexOf(currentBox) + offset] : boxes.find((box) => !group || group.contains(box));
  setFocusOnLoad(false);
  moveFocus(nextBox);
  nextBox?.click();
  return boxes.length > 0;
}

function openItem(source) {
  const link = source.matches(".box, [data-open]") ? source : source.matches("[data-item]") && $("[data-open]", source);
  if (!link) return false;
  const isOpen = link.href === location.href && !$(".htmx-request");
  setFocusOnLoad(link.hasAttribute("hx-get") && !isOpen);
  if (isOpen) focusPanel();
  else link.click();
  return true;
}

/** Close the open menu or the search suggestions, or else move the focus out by one level. */
function handleEscape(source) {
  if ($(":popover-open")) return false; // the browser closes it
  const menu = $("details.menu[open]");
  const parentItem = source.parentElement?.closest("[data-item]");
  if (menu) {
    menu.open = false;
    $("summary", menu).focus();
  } else if (source.closest(".search")) {
    $("#suggestions").textContent = "";
    source.blur();
  } else if (parentItem && !source.matches(".box")) moveFocus(parentItem);
  else if (source.closest("#panel")) focusPanelOpener();
  else if (parentItem) moveFocus(parentItem);
  else source.blur();
  return true;
}

/** Return the items that a verdict key applies to: the checked uses if the focus is on any use, or else the focused item. */
function getVerdictItems(source) {
  const item = source.closest("[data-target]");
  const checkedUses = item?.matches(".use") ? getCheckedUses() : [];
  if (!checkedUses.length) return [item].filter(Boolean);
  return checkedUses.includes(item) ? [item, ...checkedUses] : checkedUses;
}

/** Activate the control for `key`. Search order: the checked uses, the focused item, its open panel, the page. */
function activateControl(source, key) {
  const focusedItem = source.closest("[data-target], [data-item]");
  const target = focusedItem?.dataset.target;
  const sameTargetItem = target && $$("[data-item]").find((item) => item !== focusedItem && item.dataset.target === target);
  const items = [focusedItem, sameTargetItem].filter(Boolean);
  const verdictItems = focusedItem?.matches(".use") ? getVerdictItems(source) : items;
  const control = [
    ...verdictItems.flatMap((item) => $$(VERDICT_CONTROLS, item)),
    ...items.flatMap((item) => $$(`[data-key]:not(${VERDICT_CONTROLS})`, item)),
    ...$$("[data-key]:not([data-item] *)"),
  ].find(({ dataset }) => dataset.key === key);
  if (!control) return false;
  if (control.matches("[data-reveal]")) setCurrentItem(control);
  if (control.matches("input:not([type=checkbox])")) {
    control.select();
    control.focus();
  } else if (control.matches("a")) waitForRequests().then(() => control.click());
  else control.click();
  if (control.matches(".menu > summary")) control.focus();
  else if (control.matches("summary")) moveFocus(focusedItem);
  return true;
}

function handleKeyInField({ key, shiftKey, target: source }) {
  if (key === "ArrowDown" && source.matches(".search input")) {
    moveFocus($("#suggestions a"));
    return true;
  }
  // A slash is inserted only inside a query, as in et/ou. In an empty or fully selected field it is the search shortcut.
  if (key === "/" && source.matches(".search input")) return source.selectionEnd - source.selectionStart === source.value.length;
  const endsEditing = key === "Enter" && !shiftKey && source.matches(".note, [data-patch] :is(input, textarea)");
  if (endsEditing) moveFocus(source.closest("[data-item]"));
  return endsEditing;
}

/** Handle a digit, which assigns a sense to `item`, or `s`, which focuses its sense buttons. */
function handleSenseKey({ key, code, shiftKey }, item) {
  // On AZERTY the unshifted number row types & é ", so `code` identifies the digit.
  const digit = /^\d$/.test(key) ? key : !shiftKey && code.match(/^Digit(\d)$/)?.[1];
  if (digit === "0") assignSense(item, null);
  else if (digit) assignSenseByNumber(item, Number(digit));
  else if (key === "s") {
    setCurrentItem(item); // only the current item displays its buttons
    moveFocus($(".assign button", item));
  } else return false;
  return true;
}

function handleKey(event) {
  const { key, target: source } = event;
  if (key === "Escape") return handleEscape(source);
  if (source.matches("input:not([type=checkbox]), textarea, select")) return handleKeyInField(event);
  if (source.closest(".menu[open]") && !source.matches("summary")) return false;
  if (key in VERTICAL_OFFSETS) return moveVertically(source, VERTICAL_OFFSETS[key]);
  if (key in HORIZONTAL_OFFSETS) return moveHorizontally(source, HORIZONTAL_OFFSETS[key]);
  if (key === "Enter") return openItem(source);
  if (key === " " && !source.matches("[data-item]")) return false;
  const [verdictItem] = getVerdictItems(source);
  if (verdictItem && handleSenseKey(event, verdictItem)) return true;
  if (key === "p" && $(".patterns a")) {
    moveFocus($(".patterns a"));
    return true;
  }
  if (activateControl(source, key)) return true;
  // A pattern or a cluster box that is not open has no flag buttons, so any button with this key gives the flag's name.
  const flagButton = verdictItem && $$("[data-flag]").find((button) => button.dataset.key === key);
  if (flagButton) {
    addFlag(verdictItem, flagButton.dataset.flag);
    return true;
  }
  // A pending request may add the button: Undo after the first verdict, or Accept after a new suggestion.
  if ("ua".includes(key)) waitForRequests().then(() => activateControl(document.activeElement, key));
  return false;
}

document.addEventListener("keydown", (event) => {
  const isBrowserShortcut = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && event.key.length > 1);
  if (!isBrowserShortcut && !event.isComposing && handleKey(event)) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  for (const menu of $$("details.menu[open]")) menu.open = menu.contains(target);
});
