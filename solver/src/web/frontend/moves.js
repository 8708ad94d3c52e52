// The moves as buttons: the ranked list, the best line, and the chooser under the board.

/** @import { MoveInput, Route } from "./move-input.js" */
/** @import { Snapshot } from "./snapshot.js" */
/** @import { Child } from "./vdom.js" */
import { drawBoard } from "./board.js";
import { counted, verdictTag } from "./format.js";
import { SEARCH_SECONDS, play, playOut, turn } from "./play.js";
import { change, state } from "./state.js";
import { html } from "./vdom.js";

/** A chooser with more moves than this shows no pictures of them. */
const MAX_PICTURED = 12;
/** A longer list would make the page slow, and nobody would read it. */
const MAX_LISTED = 1000;

/** @param {MoveInput} input */
export function rankedMoves(input) {
  const moves = input.moves();
  const items = moves
    .slice(0, MAX_LISTED)
    .map((it) => html("li", {}, moveButton(input.snapshot, it)));
  const more = moves.length - items.length;
  /** @type {(list: Element) => void} */
  const run = (list) => list.scrollTo(0, 0);
  const effect = { when: `${input.snapshot.scene.position} ${input.picks}`, run };
  return (
    items.length > 0 &&
    html(
      "ol",
      { id: "moves", class: "panel", "aria-label": "Moves, best first", effect },
      ...items,
      more > 0 && html("li", { class: "muted" }, `and ${counted(more, "more move")}`),
    )
  );
}

/**
 * Buttons for the moves that clicks cannot settle: moves with the same spots, a move that could go
 * on, and a move with no spot at all.
 * @param {MoveInput} input
 */
export function chooser(input) {
  const isBegun = input.picks.length > 0;
  const complete = turn(input.snapshot) === "program" ? [] : input.complete().slice(0, MAX_LISTED);
  const isPictured = isBegun && complete.length <= MAX_PICTURED;
  const buttons = complete.map((it) =>
    moveButton(input.snapshot, it, isPictured && closeUp(input, it)),
  );
  const cancel = html("button", { class: "quiet", click: () => change({ picks: [] }) }, "Cancel");
  return buttons.length > 0 && html("div", { id: "chooser" }, ...buttons, isBegun && cancel);
}

/**
 * The last spot of a move, as it will look afterwards.
 * @param {MoveInput} input
 * @param {Route} route
 */
function closeUp(input, { move, spots }) {
  const { scene } = input.snapshot;
  const last = scene.board.spots.findLastIndex((spot) => spot.name === spots.at(-1));
  const [x, y] = scene.picture.spots[last].centre;
  const viewBox = `${x - 1} ${y - 1} 2 2`;
  return drawBoard({ scene: input.sceneAfter(move) ?? scene }, { viewBox });
}

/**
 * @param {Snapshot} snapshot
 * @param {Route} route
 * @param {Child} [picture]
 */
function moveButton(snapshot, { move, spots, verdict }, picture) {
  const point = () => change({ pointed: spots });
  const leave = () => state.pointed.length > 0 && change({ pointed: [] });
  const attributes = {
    class: `move ${verdict?.value ?? ""}`,
    "data-move": move,
    click: () => play(snapshot, move),
    pointerenter: point,
    focus: point,
    pointerleave: leave,
    blur: leave,
  };
  return html(
    "button",
    attributes,
    picture,
    html("code", {}, move),
    verdict && verdictTag(verdict),
  );
}

/** @param {Snapshot} snapshot */
export function bestLine(snapshot) {
  const { analysis } = snapshot;
  if (state.address.values === "hidden" || snapshot.scene.outcome) return null;
  if (!analysis?.line.length) return !analysis?.moves?.length && searchOffer(snapshot);
  const steps = analysis.line.map((move, i) =>
    html("button", { click: () => play(snapshot, ...analysis.line.slice(0, i + 1)) }, move),
  );
  const button = html("button", { id: "play-out", click: () => playOut(snapshot) }, "Play it out");
  return html(
    "div",
    { id: "line", class: "panel" },
    html("header", {}, html("h2", {}, "Best line"), verdictTag(analysis), button),
    html("div", { class: "steps" }, ...steps),
  );
}

/** @param {Snapshot} snapshot */
function searchOffer(snapshot) {
  const safePlies = snapshot.analysis?.no_win_within ?? null;
  const click = () => snapshot.isLive && change({ searching: true });
  const attributes = { id: "search", "aria-disabled": `${state.searching}`, click };
  return html(
    "div",
    { id: "line", class: "panel" },
    safePlies !== null &&
      html("p", {}, `Neither side can force a win within ${counted(safePlies, "ply", "plies")}.`),
    html(
      "button",
      attributes,
      state.searching ? "Searching…" : `Search for ${SEARCH_SECONDS} seconds`,
    ),
  );
}
