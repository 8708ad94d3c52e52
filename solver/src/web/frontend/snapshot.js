// Gathers the server's answers for the current address into one consistent snapshot.

/** @import { ApiError } from "./api.js" */
/** @import { Analysis, Game, Info, RulesFile, Scene } from "./types.js" */
import { gameId } from "./address.js";
import { provenAnalysis } from "./proofs.js";
import { poll, request } from "./requests.js";
import { state } from "./state.js";

/**
 * Answers that all belong to one address.
 * @typedef {object} Snapshot
 * @property {{ game: string, rules?: string }} gameQuery The parameters that name the game.
 * @property {string} version Changes with the text of the served file.
 * @property {string} tableVersion Changes with `version`, and with the table.
 * @property {Game} game
 * @property {Scene} scene
 * @property {string} origin Where the scene's moves begin.
 * @property {string} moves The moves as the address had them.
 * @property {Info | null} table The game's table, if it is there and can be read.
 * @property {string | null} tableError Why the table cannot be read.
 * @property {Analysis | undefined} analysis
 * @property {boolean} isLive False once the address has moved on. Then the board takes no move.
 */

export const POLL_MILLISECONDS = 1000;

/** Shown until the next is complete, so the page does not flicker. @type {Snapshot | undefined} */
let latest;

/**
 * @param {RulesFile | undefined} servedFile The served file, if the address is its game.
 * @returns {{ snapshot?: Snapshot, error?: ApiError }}
 */
export function loadSnapshot(servedFile) {
  const { snapshot, error } = completeSnapshot(
    servedFile ? `${servedFile.stamp} ${servedFile.text}` : "",
  );
  const isOfThisGame = latest && gameId(latest.gameQuery) === gameId(state.address);
  latest = snapshot ?? (latest && isOfThisGame ? { ...latest, isLive: false } : undefined);
  return { snapshot: latest, error };
}

/**
 * @param {string} version
 * @returns {{ snapshot?: Snapshot, error?: ApiError }}
 */
function completeSnapshot(version) {
  const { position, moves, ply, edit, rules } = state.address;
  // An empty text is sent as a newline, since empty parameters are left out.
  const gameQuery = { game: state.address.game, rules: edit ? rules || "\n" : undefined };
  const described = poll("game", gameQuery, () => POLL_MILLISECONDS, version);
  const query = { ...gameQuery, position, moves, ply, lenient: "yes", picture: "yes" };
  const drawn = request("board", query, version);
  const error = described.error ?? drawn.error;
  const game = described.value;
  const scene = drawn.value;
  if (!game || !scene) return { error };

  const tableVersion = `${game.table_stamp} ${version}`;
  const at = { ...gameQuery, position: scene.position };
  const probe = game.table || game.proof ? request("probe", at, tableVersion) : undefined;
  if (probe && !probe.value && !probe.error?.status) return { error: error ?? probe.error };
  const tableError = game.table_error ?? (game.proof ? null : (probe?.error?.message ?? null));
  const table = tableError ? null : game.table;
  const origin = `${scene.origin} ${version}`;
  const probed = probe?.value?.value === "unknown" ? undefined : probe?.value;
  const analysis = probed ?? provenAnalysis(origin, scene);
  const facts = { game, scene, origin, moves, table, tableError, analysis };
  return { snapshot: { gameQuery, version, tableVersion, ...facts, isLive: true }, error };
}

/**
 * The parameters that name the position on the board.
 * @param {Snapshot} snapshot
 */
export function shownPosition({ gameQuery, scene }) {
  return { ...gameQuery, position: scene.position };
}
