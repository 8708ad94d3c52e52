// The page's state lives in its address, so that reload, Back and sharing work.

/**
 * @typedef {object} Address
 * @property {string} game A game with its options, or nothing for the catalogue.
 * @property {string} position Where the moves begin, or nothing for the start.
 * @property {string} moves The moves, parted by spaces.
 * @property {string} ply How many of them are on the board, or nothing for all.
 * @property {string} x The player that moves for x, or nothing for a person.
 * @property {string} o The same for o.
 * @property {string} values `hidden`, or nothing to show them.
 */

/** @type {Address} */
export const HOME = { game: "", position: "", moves: "", ply: "", x: "", o: "", values: "" };

/** @returns {Address} */
export function current() {
  const query = new URLSearchParams(location.search);
  const given = Object.keys(HOME).map((key) => [key, query.get(key) ?? ""]);
  return { ...HOME, ...Object.fromEntries(given) };
}

/**
 * The link to the current address with some changes.
 * @param {Partial<Address>} changes
 */
export function link(changes) {
  const given = Object.entries({ ...current(), ...changes }).filter(([, value]) => value !== "");
  // These four need no escape in a query, and the link is easier to read without.
  const query = `${new URLSearchParams(given)}`.replace(/%(3D|2F|3A|2C)/g, decodeURIComponent);
  return query ? `?${query}` : location.pathname;
}

/**
 * Goes to a new entry of the browser's history.
 * @param {Partial<Address>} changes
 */
export function visit(changes) {
  history.pushState(null, "", link(changes));
  refresh();
}

/**
 * Changes the current entry, for steps that Back should skip.
 * @param {Partial<Address>} changes
 */
export function amend(changes) {
  history.replaceState(null, "", link(changes));
  refresh();
}

/** Has the page drawn afresh. */
export function refresh() {
  dispatchEvent(new PopStateEvent("popstate"));
}
