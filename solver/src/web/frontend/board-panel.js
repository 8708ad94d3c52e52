// The board's panel: the status line, the board, its buttons, and the moves so far.

/** @import { MoveInput } from "./move-input.js" */
/** @import { Snapshot } from "./snapshot.js" */
import { sideIcons } from "./board.js";
import { muted } from "./controls.js";
import { forecast } from "./format.js";
import { chooser } from "./moves.js";
import { interactiveBoard } from "./overlay.js";
import { canGoTo, goTo, newGame, resume, stop, turn, undo, undoPly, wantedPly } from "./play.js";
import { state } from "./state.js";
import { html } from "./vdom.js";

/**
 * @param {MoveInput} input
 * @param {boolean} isStuck Whether the automatic step has failed.
 * @param {string | null} remark
 */
export function boardPanel(input, isStuck, remark) {
  const { snapshot } = input;
  const notes = snapshot.scene.board.notes.map(([name, text]) =>
    html("span", {}, html("small", {}, name), ` ${text}`),
  );
  return html(
    "section",
    { class: "board-panel", "aria-label": "Board" },
    html("div", { class: "board-view" }, status(snapshot, isStuck), interactiveBoard(input)),
    chooser(input),
    html("div", { id: "notes" }, ...notes),
    html("div", { class: "controls" }, stepper(snapshot), gameButtons(snapshot)),
    history(snapshot),
    remark && muted(remark),
  );
}

/**
 * @param {Snapshot} snapshot
 * @param {boolean} isStuck
 */
function status(snapshot, isStuck) {
  const { outcome, side } = snapshot.scene;
  const { value = "unknown", depth = null } = snapshot.analysis ?? {};
  const results = { x: "x has won", o: "o has won", draw: "The game is drawn" };
  const activities = {
    over: "",
    person: "",
    program: isStuck ? "cannot move" : "is thinking…",
    paused: state.playingOut ? "" : "is paused",
  };
  const activity = activities[turn(snapshot)];
  return html(
    "div",
    { id: "status", role: "status" },
    outcome !== "draw" && sideIcons(snapshot.scene.picture)[outcome ?? side],
    html("strong", {}, outcome ? results[outcome] : `${side} to move`),
    !outcome &&
      state.address.values !== "hidden" &&
      html("span", { class: `forecast ${value}` }, forecast({ value, depth }, side)),
    html("span", { class: "thinking" }, activity && `${state.address[side]} ${activity}`),
  );
}

/** @param {Snapshot} snapshot */
function stepper(snapshot) {
  /** @type {(id: string, sign: string, label: string, key: string, ply: number) => import("./vdom.js").View} */
  const step = (id, sign, label, key, ply) => {
    const names = { id, "aria-label": label, title: `${label} (${key})` };
    // A button with the `disabled` attribute would lose the focus.
    const attributes = { ...names, "aria-disabled": `${!canGoTo(snapshot, ply)}` };
    return html("button", { ...attributes, click: () => goTo(snapshot, ply) }, sign);
  };
  return html(
    "div",
    { class: "stepper" },
    step("first", "«", "First position", "Home", 0),
    step("back", "‹", "Step back", "←", wantedPly(snapshot) - 1),
    step("forward", "›", "Step forward", "→", wantedPly(snapshot) + 1),
    step("last", "»", "Last position", "End", snapshot.scene.played.length),
  );
}

/** @param {Snapshot} snapshot */
export function isRunning(snapshot) {
  const isPlayingOut = state.playingOut && snapshot.scene.ply < snapshot.scene.played.length;
  return isPlayingOut || turn(snapshot) === "program";
}

/** @param {Snapshot} snapshot */
function gameButtons(snapshot) {
  const { x, o } = state.address;
  const isPaused = turn(snapshot) === "paused" && !isRunning(snapshot);
  const pausing = isPaused
    ? { id: "resume", click: () => resume(snapshot) }
    : {
        id: "stop",
        click: () => isRunning(snapshot) && stop(),
        "aria-disabled": `${!isRunning(snapshot)}`,
      };
  const unactivity = {
    id: "undo",
    "aria-disabled": `${undoPly(snapshot) < 0}`,
    click: () => undo(snapshot),
  };
  return html(
    "div",
    { class: "actions" },
    html("button", pausing, isPaused ? "Resume" : "Stop"),
    html("button", unactivity, Boolean(x) === Boolean(o) ? "Undo" : "Undo to my turn"),
    html("button", { id: "new-game", click: newGame }, "New game"),
  );
}

/** @param {Snapshot} snapshot */
function history(snapshot) {
  const { played, ply } = snapshot.scene;
  const steps = played.map(({ move, side }, i) => {
    const attributes = { class: side, "aria-current": i + 1 === ply && "step" };
    const click = () => goTo(snapshot, i + 1);
    return html("button", { ...attributes, click }, html("small", {}, `${i + 1}`), move);
  });
  /** @type {(list: Element) => void} */
  const run = (list) => {
    const current = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
    list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
  };
  return html("div", { id: "history", class: "steps", effect: { when: `${ply}`, run } }, ...steps);
}
