// The part of the page's state that lives in its address, so that reload, Back and sharing work.

/**
 * @typedef {object} Address
 * @property {string} game A game with its options, or nothing for the catalogue.
 * @property {string} position Where the moves begin, or nothing for the start.
 * @property {string} moves The moves, with spaces between them.
 * @property {string} ply How many of them are on the board, or nothing for all.
 * @property {string} x The player that moves for x, or nothing for a person.
 * @property {string} o The same for o.
 * @property {string} values `hidden`, or nothing to show them.
 * @property {string} edit `yes` if the game is that of `rules`.
 * @property {string} rules The text in the editor. It is in the fragment, which has no limit.
 */

export const START = { position: "", moves: "", ply: "" };
/** A new game keeps only its rules, and whether values are shown. */
export const AFRESH = { ...START, x: "", o: "" };
/** @type {Address} */
export const HOME = { game: "", ...AFRESH, values: "", edit: "", rules: "" };

/** @returns {Address} */
export function currentAddress() {
  const query = new URLSearchParams(location.search);
  const given = Object.keys(HOME).map((key) => [key, query.get(key) ?? ""]);
  const rules = new URLSearchParams(location.hash.slice(1)).get("rules") ?? "";
  return { ...HOME, ...Object.fromEntries(given), rules };
}

/**
 * The link to the current address with some changes.
 * @param {Partial<Address>} changes
 */
export function link(changes) {
  const { rules, ...rest } = { ...currentAddress(), ...changes };
  const given = Object.entries(rest).filter(([, value]) => value !== "");
  // These four need no escape in a query, and the link is easier to read without.
  const query = `${new URLSearchParams(given)}`.replace(/%(3D|2F|3A|2C)/g, decodeURIComponent);
  const fragment = rules && `#${new URLSearchParams({ rules })}`;
  return (query ? `?${query}` : location.pathname) + fragment;
}

/**
 * The game without its options.
 * @param {{ game: string }} address
 */
export function gameId({ game }) {
  return game.trim().split(" ")[0].toLowerCase();
}
