// From the address to all that the server says of it.

/** @import { Failure } from "./api.js" */
/** @import { Analysis, Game, Info, RulesFile, Scene } from "./types.js" */
import { gameId } from "./address.js";
import { ask, watch } from "./calls.js";
import { provenAnalysis } from "./proofs.js";
import { state } from "./state.js";

/**
 * Answers that all belong to one address.
 * @typedef {object} Frame
 * @property {{ game: string, rules?: string }} subject The parameters that name the game.
 * @property {string} version Changes with the text of a file that is followed.
 * @property {string} tableVersion Changes with that, and with the table.
 * @property {Game} game
 * @property {Scene} scene
 * @property {string} origin Where the scene's moves begin.
 * @property {string} moves The moves as the address had them.
 * @property {Info | null} table The game's table, if it is there and can be read.
 * @property {string | null} damage Why it cannot.
 * @property {Analysis | undefined} analysis
 * @property {boolean} isLive If not, the address has moved on, and the board takes no move.
 */

export const WATCH_MILLISECONDS = 1000;

/** Stays on show until the next is whole, so that the page does not blink. @type {Frame | undefined} */
let latest;

/**
 * @param {RulesFile | undefined} followed The served file, if the address is its game.
 * @returns {{ frame?: Frame, error?: Failure }}
 */
export function loadFrame(followed) {
  const { frame, error } = wholeFrame(followed ? `${followed.stamp} ${followed.text}` : "");
  const isOfThisGame = latest && gameId(latest.subject) === gameId(state.address);
  latest = frame ?? (latest && isOfThisGame ? { ...latest, isLive: false } : undefined);
  return { frame: latest, error };
}

/**
 * @param {string} version
 * @returns {{ frame?: Frame, error?: Failure }}
 */
function wholeFrame(version) {
  const { position, moves, ply, edit, rules } = state.address;
  // An empty parameter would be left out.
  const subject = { game: state.address.game, rules: edit ? rules || "\n" : undefined };
  const described = watch("game", subject, () => WATCH_MILLISECONDS, version);
  const drawn = ask("board", { ...subject, position, moves, ply, lenient: "yes" }, version);
  const error = described.error ?? drawn.error;
  const game = described.value;
  const scene = drawn.value;
  if (!game || !scene) return { error };

  const tableVersion = `${game.table_stamp} ${version}`;
  const at = { ...subject, position: scene.position };
  const probe = game.table ? ask("probe", at, tableVersion) : undefined;
  if (probe && !probe.value && !probe.error?.status) return { error: error ?? probe.error };
  const damage = game.table_error ?? probe?.error?.message ?? null;
  const table = damage ? null : game.table;
  const origin = `${scene.origin} ${version}`;
  const analysis = probe?.value ?? provenAnalysis(origin, scene);
  const facts = { game, scene, origin, moves, table, damage, analysis };
  return { frame: { subject, version, tableVersion, ...facts, isLive: true }, error };
}

/**
 * The parameters that name the position on the board.
 * @param {Frame} frame
 */
export function shownPosition({ subject, scene }) {
  return { ...subject, position: scene.position };
}
