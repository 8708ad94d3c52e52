// All that the page knows besides the server's answers, and the only ways to change it.
//
// A change redraws the page before it returns. So every listener in the document was made from
// the state as it is now.

/** @import { Address } from "./address.js" */
/** @import { Proof } from "./proofs.js" */
import { currentAddress, link } from "./address.js";
import { updates } from "./requests.js";

/** The state that is reset when the board shows another position. */
const POSITION_STATE = {
  /** The spots of a half-entered move. */
  picks: /** @type {string[]} */ ([]),
  /** The hovered spot, or the spots of the hovered move in a list. */
  pointed: /** @type {string[]} */ ([]),
  searching: false,
  /** A failure of something that the user did. */
  notice: "",
};

/** The state that is reset when the game or its rules change. */
const GAME_STATE = {
  /** Whether the programs have been stopped. */
  paused: false,
  /** The ply at which the programs were last resumed. */
  resumedAt: 0,
  /** Whether the moves ahead are being played back automatically. */
  playingOut: false,
  proofs: /** @type {Proof[]} */ ([]),
  /** Whether a solve is being asked for, or is known to have begun. */
  solve: /** @type {"" | "asked" | "begun"} */ (""),
  /** The filters of the CSV export, once they are submitted. */
  filters: /** @type {Record<string, string> | null} */ (null),
  /** The time for the report, once one is requested. */
  reportSeconds: "",
  /** The editor's text, until the debounce puts it in the address. */
  typed: /** @type {string | null} */ (null),
};

const INITIAL = {
  address: currentAddress(),
  ...POSITION_STATE,
  ...GAME_STATE,
  /** The spot that the keyboard is on, while the board has its focus. */
  cursor: /** @type {string | null} */ (null),
  /** The panels that are expanded. */
  open: /** @type {Record<string, boolean>} */ ({}),
  /** Whether the page has shown nothing but the address that it was opened at. */
  isNew: true,
};

/** @typedef {Readonly<typeof INITIAL>} State */

/** @type {State} */
export let state = INITIAL;

/** @param {Partial<State>} changes */
export function change(changes) {
  state = { ...state, ...changes };
  updates.dispatchEvent(new Event("change"));
}

/**
 * Goes to a new entry of the browser's history.
 * @param {Partial<Address>} address
 * @param {Partial<State>} [changes]
 */
export function navigate(address, changes) {
  history.pushState(null, "", link(address));
  followAddress(changes);
}

/**
 * Changes the current entry, for steps that Back should skip.
 * @param {Partial<Address>} address
 * @param {Partial<State>} [changes]
 */
export function replaceAddress(address, changes) {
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
    ...(isOtherGame && GAME_STATE),
    ...(isOtherPosition && { ...POSITION_STATE, playingOut: false }),
    ...changes,
    address,
    isNew: false,
  });
}
