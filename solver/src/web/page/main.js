// The loop: the state and the server's answers make a drawing, whose listeners change the state.
//
//   state.js ──► page.js ──► dom.js ──► a click or a key ──► state.js
//   calls.js ◄──►

import { asking, isBusy, news, retry } from "./calls.js";
import { patch } from "./dom.js";
import { drawPage } from "./page.js";
import { followAddress } from "./state.js";

const root = /** @type {Element} */ (document.getElementById("page"));

/** @type {Record<string, () => unknown>} */
let keys = {};
let isDrawing = false;
let isOutdated = false;

function redraw() {
  isOutdated = true;
  // Removing an element can fire its listeners, and a step changes the state at once.
  if (isDrawing) return;
  isDrawing = true;
  try {
    while (isOutdated) {
      isOutdated = false;
      const drawing = asking(drawPage);
      patch(root, drawing.children);
      keys = drawing.keys ?? {};
      document.title = drawing.name ? `${drawing.name} · Kalmar` : "Kalmar";
      document.body.ariaBusy = `${isBusy()}`;
      if (!isOutdated) drawing.step?.();
    }
  } finally {
    isDrawing = false;
  }
}

/**
 * A double click is one action, since its second half would land on whatever the first has made.
 * @param {MouseEvent} event
 */
function dropRepeatedClick(event) {
  const repeatable = "input, textarea, select, summary, .stepper";
  if (event.detail < 2 || (event.target instanceof Element && event.target.closest(repeatable)))
    return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {MouseEvent} event */
function followLink(event) {
  const anchor = event.target instanceof Element ? event.target.closest("a") : null;
  const isModified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!anchor || isModified || anchor.hasAttribute("download")) return;
  event.preventDefault();
  history.pushState(null, "", anchor.href);
  scrollTo(0, 0);
  followAddress();
}

/** @param {KeyboardEvent} event */
function press(event) {
  const fields = "input:not([type=checkbox]), textarea, select";
  const isTyping =
    event.target instanceof Element && event.target.matches(fields) && event.key !== "Escape";
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (isTyping || isModified || event.defaultPrevented || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
}

news.addEventListener("change", redraw);
addEventListener("popstate", () => followAddress());
addEventListener("click", dropRepeatedClick, { capture: true });
addEventListener("click", followLink);
addEventListener("keydown", press);
// A hidden tab's timers are slowed, so what it shows may be old.
document.addEventListener("visibilitychange", () => document.hidden || retry());
redraw();
