// Moving along a game: the user's steps, and those that the page takes unaided.

/** @import { Failure } from "./api.js" */
/** @import { Frame } from "./frame.js" */
import { START } from "./address.js";
import { ask, waited } from "./calls.js";
import { shownPosition } from "./frame.js";
import { movesMade, proofAt } from "./proofs.js";
import { amend, change, state, visit } from "./state.js";

export const SEARCH_SECONDS = 3;
/** How long a move that the user did not make waits, so that the eye can follow. */
const PACE_MILLISECONDS = 550;
/** Two programs may never finish a drawn game, so they pause after this many plies. */
const MAX_UNATTENDED_PLIES = 400;

/**
 * Whose turn it is. A program is paused when it has been stopped, or the board is in the past.
 * @param {Frame} frame
 * @returns {"over" | "person" | "program" | "paused"}
 */
export function turn({ scene }) {
  if (scene.outcome) return "over";
  if (!state.address[scene.side]) return "person";
  const isTired = isUnattended() && scene.ply >= state.resumedAt + MAX_UNATTENDED_PLIES;
  return state.paused || isTired || scene.ply < scene.played.length ? "paused" : "program";
}

function isUnattended() {
  return state.address.x !== "" && state.address.o !== "";
}

/** @param {Frame} frame */
export function takesMoves(frame) {
  return frame.isLive && turn(frame) !== "program";
}

/**
 * @param {Frame} frame
 * @param {string[]} moves
 */
export function play(frame, ...moves) {
  if (!takesMoves(frame)) return;
  visit(lineWith(frame, moves), { paused: state.paused && isUnattended(), picks: [] });
}

/** @param {Frame} frame */
export function playOut(frame) {
  const line = frame.analysis?.line ?? [];
  if (!frame.isLive || !line.length || state.address.values === "hidden") return;
  visit({ ...lineWith(frame, line), ply: `${frame.scene.ply + 1}` }, { playingOut: true });
}

/**
 * The ply of the address, which is ahead of the board's while keys come faster than answers.
 * @param {Frame} frame
 */
export function wantedPly({ scene }) {
  const ply = Number.parseInt(state.address.ply);
  return ply >= 0 && ply < scene.played.length ? ply : scene.played.length;
}

/**
 * @param {Frame} frame
 * @param {number} ply
 */
export function canGoTo(frame, ply) {
  return ply !== wantedPly(frame) && ply >= 0 && ply <= frame.scene.played.length;
}

/**
 * @param {Frame} frame
 * @param {number} ply
 */
export function goTo(frame, ply, playingOut = false) {
  if (frame.moves !== state.address.moves || !canGoTo(frame, ply)) return;
  amend({ ply: ply === frame.scene.played.length ? "" : `${ply}` }, { playingOut });
}

export function stop() {
  change({ paused: state.address.x !== "" || state.address.o !== "", playingOut: false });
}

/** @param {Frame} frame */
export function resume(frame) {
  if (frame.isLive) visit(lineWith(frame, []), { paused: false, resumedAt: frame.scene.ply });
}

/**
 * Takes back the last move of a person, and all that followed. Two programs lose one, and pause.
 * @param {Frame} frame
 */
export function undo(frame) {
  const ply = undoPly(frame);
  if (!frame.isLive || ply < 0) return;
  const moves = movesMade(frame.scene).slice(0, ply).join(" ");
  visit({ moves, ply: "" }, { paused: isUnattended() });
}

/** @param {Frame} frame */
export function undoPly({ scene }) {
  const made = scene.played.slice(0, scene.ply);
  return made.findLastIndex(({ side }) => isUnattended() || !state.address[side]);
}

export function newGame() {
  visit(START, { paused: false, resumedAt: 0 });
}

/**
 * What the page is waiting for before its next step of its own, and that step once it is due.
 * @param {Frame} frame
 * @returns {{ step?: () => void, error?: Failure }}
 */
export function unaided(frame) {
  const { scene, tableVersion } = frame;
  if (!frame.isLive) return {};
  const at = shownPosition(frame);
  const isPaced = () => waited(`pace ${scene.ply} ${frame.moves}`, PACE_MILLISECONDS);
  if (state.searching) {
    const { value, error } = ask("search", { ...at, time: SEARCH_SECONDS }, frame.version);
    if (!value) return { error };
    const proofs = [...state.proofs, proofAt(frame, value)];
    return { step: () => change({ searching: false, proofs }) };
  }
  if (state.playingOut && scene.ply < scene.played.length) {
    return isPaced() ? { step: () => goTo(frame, scene.ply + 1, true) } : {};
  }
  if (turn(frame) !== "program") return {};
  const player = state.address[scene.side];
  const { value, error } = ask("choice", { ...at, player }, `${scene.ply} ${tableVersion}`);
  return isPaced() && value ? { step: () => amend(lineWith(frame, [value.move])) } : { error };
}

/**
 * The address of the game so far, and then `moves`.
 * @param {Frame} frame
 * @param {string[]} moves
 */
function lineWith({ scene }, moves) {
  return {
    position: scene.origin ?? "",
    moves: [...movesMade(scene), ...moves].join(" "),
    ply: "",
  };
}
