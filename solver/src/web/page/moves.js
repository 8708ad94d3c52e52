// The moves as buttons: the ranked list, the best line, and the choice that clicks leave open.

/** @import { Entry, Route } from "./entry.js" */
/** @import { Child } from "./dom.js" */
/** @import { Frame } from "./frame.js" */
import { drawBoard } from "./board.js";
import { html } from "./dom.js";
import { layoutOf } from "./layout.js";
import { SEARCH_SECONDS, play, playOut, turn } from "./play.js";
import { change, state } from "./state.js";
import { counted, verdictTag } from "./words.js";

/** A chooser with more moves than this shows no pictures of them. */
const MAX_PICTURED = 12;
/** A longer list would make the page slow, and nobody would read it. */
const MAX_LISTED = 1000;

/** @param {Entry} entry */
export function rankedMoves(entry) {
  const moves = entry.moves();
  const items = moves
    .slice(0, MAX_LISTED)
    .map((it) => html("li", {}, moveButton(entry.frame, it)));
  const more = moves.length - items.length;
  /** @type {(list: Element) => void} */
  const run = (list) => list.scrollTo(0, 0);
  const effect = { when: `${entry.frame.scene.position} ${entry.picks}`, run };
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
 * The moves that the picks spell in full, where clicks cannot tell them apart, may go on, or
 * mention no spot at all.
 * @param {Entry} entry
 */
export function chooser(entry) {
  const isBegun = entry.picks.length > 0;
  const complete = turn(entry.frame) === "program" ? [] : entry.complete().slice(0, MAX_LISTED);
  const isPictured = isBegun && complete.length <= MAX_PICTURED;
  const buttons = complete.map((it) =>
    moveButton(entry.frame, it, isPictured && closeUp(entry, it)),
  );
  const cancel = html("button", { class: "quiet", click: () => change({ picks: [] }) }, "Cancel");
  return buttons.length > 0 && html("div", { id: "chooser" }, ...buttons, isBegun && cancel);
}

/**
 * The last spot of a move, as it will look afterwards.
 * @param {Entry} entry
 * @param {Route} route
 */
function closeUp(entry, { move, spots }) {
  const before = entry.frame.scene.board;
  const last = before.spots.findLast((spot) => spot.name === spots.at(-1));
  const [x, y] = layoutOf(before).place(last?.at ?? [0, 0]);
  return drawBoard(entry.boardAfter(move) ?? before, { viewBox: `${x - 1} ${y - 1} 2 2` });
}

/**
 * @param {Frame} frame
 * @param {Route} route
 * @param {Child} [picture]
 */
function moveButton(frame, { move, spots, verdict }, picture) {
  const point = () => change({ pointed: spots });
  const leave = () => state.pointed.length > 0 && change({ pointed: [] });
  const attributes = {
    class: `move ${verdict?.value ?? ""}`,
    "data-move": move,
    click: () => play(frame, move),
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

/** @param {Frame} frame */
export function bestLine(frame) {
  const { analysis } = frame;
  if (state.address.values === "hidden" || frame.scene.outcome) return null;
  if (!analysis?.line.length) return !analysis?.moves?.length && searchOffer(frame);
  const steps = analysis.line.map((move, i) =>
    html("button", { click: () => play(frame, ...analysis.line.slice(0, i + 1)) }, move),
  );
  const button = html("button", { id: "play-out", click: () => playOut(frame) }, "Play it out");
  return html(
    "div",
    { id: "line", class: "panel" },
    html("header", {}, html("h2", {}, "Best line"), verdictTag(analysis), button),
    html("div", { class: "steps" }, ...steps),
  );
}

/** @param {Frame} frame */
function searchOffer(frame) {
  const quiet = frame.analysis?.no_win_within ?? null;
  const click = () => frame.isLive && change({ searching: true });
  const attributes = { id: "search", "aria-disabled": `${state.searching}`, click };
  return html(
    "div",
    { id: "line", class: "panel" },
    quiet !== null &&
      html("p", {}, `Neither side can force a win within ${counted(quiet, "ply", "plies")}.`),
    html(
      "button",
      attributes,
      state.searching ? "Searching…" : `Search for ${SEARCH_SECONDS} seconds`,
    ),
  );
}
