// The board with what stands around it: whose turn it is, the steps, and the moves so far.

/** @import { Entry } from "./entry.js" */
/** @import { Frame } from "./frame.js" */
import { muted } from "./controls.js";
import { html } from "./dom.js";
import { chooser } from "./moves.js";
import { liveBoard } from "./overlay.js";
import { sideIcon } from "./pieces.js";
import { canGoTo, goTo, newGame, resume, stop, turn, undo, undoPly, wantedPly } from "./play.js";
import { state } from "./state.js";
import { forecast } from "./words.js";

/**
 * @param {Entry} entry
 * @param {boolean} isStuck Whether the page's own next step has failed.
 * @param {string | null} remark
 */
export function table(entry, isStuck, remark) {
  const { frame } = entry;
  const notes = frame.scene.board.notes.map(([name, text]) =>
    html("span", {}, html("small", {}, name), ` ${text}`),
  );
  return html(
    "section",
    { class: "table", "aria-label": "Board" },
    html("div", { class: "stage" }, status(frame, isStuck), liveBoard(entry)),
    chooser(entry),
    html("div", { id: "notes" }, ...notes),
    html("div", { class: "controls" }, stepper(frame), gameButtons(frame)),
    history(frame),
    remark && muted(remark),
  );
}

/**
 * @param {Frame} frame
 * @param {boolean} isStuck
 */
function status(frame, isStuck) {
  const { outcome, side } = frame.scene;
  const { value = "unknown", depth = null } = frame.analysis ?? {};
  const standings = { x: "x has won", o: "o has won", draw: "The game is drawn" };
  const doings = {
    over: "",
    person: "",
    program: isStuck ? "cannot move" : "is thinking…",
    paused: state.playingOut ? "" : "is paused",
  };
  const doing = doings[turn(frame)];
  return html(
    "div",
    { id: "status", role: "status" },
    outcome !== "draw" && sideIcon(outcome ?? side),
    html("strong", {}, outcome ? standings[outcome] : `${side} to move`),
    !outcome &&
      state.address.values !== "hidden" &&
      html("span", { class: `forecast ${value}` }, forecast({ value, depth }, side)),
    html("span", { class: "thinking" }, doing && `${state.address[side]} ${doing}`),
  );
}

/** @param {Frame} frame */
function stepper(frame) {
  /** @type {(id: string, sign: string, label: string, key: string, ply: number) => import("./dom.js").View} */
  const step = (id, sign, label, key, ply) => {
    const names = { id, "aria-label": label, title: `${label} (${key})` };
    // A button that is truly disabled would lose the focus.
    const attributes = { ...names, "aria-disabled": `${!canGoTo(frame, ply)}` };
    return html("button", { ...attributes, click: () => goTo(frame, ply) }, sign);
  };
  return html(
    "div",
    { class: "stepper" },
    step("first", "«", "First position", "Home", 0),
    step("back", "‹", "Step back", "←", wantedPly(frame) - 1),
    step("forward", "›", "Step forward", "→", wantedPly(frame) + 1),
    step("last", "»", "Last position", "End", frame.scene.played.length),
  );
}

/** @param {Frame} frame */
export function isRunning(frame) {
  const isPlayingOut = state.playingOut && frame.scene.ply < frame.scene.played.length;
  return isPlayingOut || turn(frame) === "program";
}

/** @param {Frame} frame */
function gameButtons(frame) {
  const { x, o } = state.address;
  const isPaused = turn(frame) === "paused" && !isRunning(frame);
  const pausing = isPaused
    ? { id: "resume", click: () => resume(frame) }
    : {
        id: "stop",
        click: () => isRunning(frame) && stop(),
        "aria-disabled": `${!isRunning(frame)}`,
      };
  const undoing = {
    id: "undo",
    "aria-disabled": `${undoPly(frame) < 0}`,
    click: () => undo(frame),
  };
  return html(
    "div",
    { class: "actions" },
    html("button", pausing, isPaused ? "Resume" : "Stop"),
    html("button", undoing, Boolean(x) === Boolean(o) ? "Undo" : "Undo to my turn"),
    html("button", { id: "new-game", click: newGame }, "New game"),
  );
}

/** @param {Frame} frame */
function history(frame) {
  const { played, ply } = frame.scene;
  const steps = played.map(({ move, side }, i) => {
    const attributes = { class: side, "aria-current": i + 1 === ply && "step" };
    const click = () => goTo(frame, i + 1);
    return html("button", { ...attributes, click }, html("small", {}, `${i + 1}`), move);
  });
  /** @type {(list: Element) => void} */
  const run = (list) => {
    const current = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
    list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
  };
  return html("div", { id: "history", class: "steps", effect: { when: `${ply}`, run } }, ...steps);
}
