// All that the page knows besides the server's answers, and the only ways to change it.
//
// A change redraws the page before it returns. So every listener in the document was made from
// the state as it is now.

/** @import { Address } from "./address.js" */
/** @import { Proof } from "./proofs.js" */
import { currentAddress, link } from "./address.js";
import { news } from "./calls.js";

/** What ends when the board shows another position. */
const OF_POSITION = {
  /** The spots of a half-entered move. */
  picks: /** @type {string[]} */ ([]),
  /** The spots under the pointer, or those of the listed move that is. */
  pointed: /** @type {string[]} */ ([]),
  searching: false,
  /** A failure of something that the user did. */
  notice: "",
};

/** What ends when the game or its rules change. */
const OF_GAME = {
  /** Whether the programs have been stopped. */
  paused: false,
  /** The ply at which they were last set going. */
  resumedAt: 0,
  /** Whether the moves ahead are being stepped through unaided. */
  playingOut: false,
  proofs: /** @type {Proof[]} */ ([]),
  /** Whether a solve is being asked for, or is known to have begun. */
  solve: /** @type {"" | "asked" | "begun"} */ (""),
  /** The rows that are chosen for an endgame table. */
  filters: /** @type {Record<string, string> | null} */ (null),
  /** The effort of the report that is asked for. */
  reportSeconds: "",
  /** What is in the editor, while the address has yet to follow. */
  typed: /** @type {string | null} */ (null),
};

const FIRST = {
  address: currentAddress(),
  ...OF_POSITION,
  ...OF_GAME,
  /** The spot that the keyboard is on, while the board has its focus. */
  cursor: /** @type {string | null} */ (null),
  /** The panels that are unfolded. */
  open: /** @type {Record<string, boolean>} */ ({}),
  /** Whether the page has shown nothing but the address that it was opened at. */
  isNew: true,
};

/** @typedef {Readonly<typeof FIRST>} State */

/** @type {State} */
export let state = FIRST;

/** @param {Partial<State>} changes */
export function change(changes) {
  state = { ...state, ...changes };
  news.dispatchEvent(new Event("change"));
}

/**
 * Goes to a new entry of the browser's history.
 * @param {Partial<Address>} address
 * @param {Partial<State>} [changes]
 */
export function visit(address, changes) {
  history.pushState(null, "", link(address));
  followAddress(changes);
}

/**
 * Changes the current entry, for steps that Back should skip.
 * @param {Partial<Address>} address
 * @param {Partial<State>} [changes]
 */
export function amend(address, changes) {
  history.replaceState(null, "", link(address));
  followAddress(changes);
}

/** @param {Partial<State>} [changes] */
export function followAddress(changes) {
  const address = currentAddress();
  /** @type {(...keys: (keyof Address)[]) => boolean} */
  const differs = (...keys) => keys.some((key) => address[key] !== state.address[key]);
  const isOtherGame = differs("game", "edit", "rules");
  const isOtherPosition = isOtherGame || differs("position", "moves", "ply");
  change({
    ...(isOtherGame && OF_GAME),
    ...(isOtherPosition && { ...OF_POSITION, playingOut: false }),
    ...changes,
    address,
    isNew: false,
  });
}
