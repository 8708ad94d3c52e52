// The render loop. State and answers make a view, whose listeners change the state.
//
//   state.js ─────► app.js ──► vdom.js ──► a click or a key ──► state.js
//   requests.js ◄──►

import { renderApp } from "./app.js";
import { isBusy, retry, trackRequests, updates } from "./requests.js";
import { followAddress } from "./state.js";
import { patch } from "./vdom.js";

const root = /** @type {Element} */ (document.getElementById("page"));

/** @type {Record<string, () => unknown>} */
let keys = {};
let isRendering = false;
let isOutdated = false;

function redraw() {
  isOutdated = true;
  // Removing an element can fire its listeners, and a step changes the state at once.
  if (isRendering) return;
  isRendering = true;
  try {
    while (isOutdated) {
      isOutdated = false;
      const rendering = trackRequests(renderApp);
      patch(root, rendering.children);
      keys = rendering.keys ?? {};
      document.title = rendering.name ? `${rendering.name} · Kalmar` : "Kalmar";
      document.body.ariaBusy = `${isBusy()}`;
      if (!isOutdated) rendering.step?.();
    }
  } finally {
    isRendering = false;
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

updates.addEventListener("change", redraw);
addEventListener("popstate", () => followAddress());
addEventListener("click", dropRepeatedClick, { capture: true });
addEventListener("click", followLink);
addEventListener("keydown", press);
// A hidden tab's timers are slowed, so what it shows may be old.
document.addEventListener("visibilitychange", () => document.hidden || retry());
redraw();
