// Entering a move by picking the spots of one of its routes, in order.

/** @import { Frame } from "./frame.js" */
/** @import { Analysis, Board, Move, Verdict } from "./types.js" */
import { ask } from "./calls.js";
import { shownPosition } from "./frame.js";
import { play, takesMoves } from "./play.js";
import { change, state } from "./state.js";

/** @typedef {Move & { verdict?: Verdict }} Route A way to enter a move, and its verdict if known. */

export class Entry {
  /** @param {Frame} frame */
  constructor(frame) {
    this.frame = frame;
    this.routes = ranked(frame, state.address.values === "hidden" ? undefined : frame.analysis);
    /** @type {(route: Route) => boolean} */
    const isBegun = ({ spots }) => state.picks.every((name, i) => spots[i] === name);
    const begun = this.routes.filter(isBegun);
    // New rules may have come under a half-entered move.
    this.picks = begun.length ? state.picks : [];
    this.candidates = begun.length ? begun : this.routes;
  }

  /** The moves that the picks may still become, best first. */
  moves() {
    return onePerMove(this.candidates);
  }

  /** The moves that the picks spell in full. */
  complete() {
    return onePerMove(this.candidates.filter(({ spots }) => spots.length === this.picks.length));
  }

  /** The spots that can be picked next, each with the verdict of the best move through it. */
  targets() {
    /** @type {Map<string, Verdict | undefined>} */
    const targets = new Map();
    for (const { spots, verdict } of this.candidates) {
      const next = spots[this.picks.length];
      if (next && !targets.has(next)) targets.set(next, verdict);
    }
    return targets;
  }

  /** The targets, and with one spot picked, those that can be picked in its place. */
  pickable() {
    const firsts =
      this.picks.length === 1 ? this.routes.flatMap(({ spots }) => spots[0] ?? []) : [];
    const others = firsts.filter((name) => name !== this.picks[0]);
    return new Set([...this.targets().keys(), ...others]);
  }

  /** @param {string | undefined} name A spot that cannot be picked drops the picks. */
  pick(name) {
    if (!takesMoves(this.frame)) return;
    if (name === undefined || !this.pickable().has(name)) return change({ picks: [] });
    const picks = this.targets().has(name) ? [...this.picks, name] : [name];
    const left = this.routes.filter(({ spots }) => picks.every((pick, i) => spots[i] === pick));
    const [{ move }] = left;
    const isSettled = left.every((route) => route.move === move);
    if (isSettled && left.some(({ spots }) => spots.length === picks.length))
      play(this.frame, move);
    else change({ picks, pointed: [] });
  }

  /**
   * The board with a picked piece on its way.
   * @returns {Board}
   */
  board() {
    const { picks } = this;
    const { board } = this.frame.scene;
    const numbers = picks.map((name) => board.spots.findLastIndex((spot) => spot.name === name));
    const [origin, ...path] = numbers;
    const carried = board.spots[origin]?.piece;
    if (!carried || !path.length) return board;

    /** @type {(route: Route) => boolean} */
    const leavesPicksAlone = ({ spots }) =>
      !spots.slice(picks.length).some((name) => picks.includes(name));
    const examples = this.candidates.filter(leavesPicksAlone);
    const [example] = examples.sort((a, b) => a.spots.length - b.spots.length);
    const after = example && this.boardAfter(example.move);
    if (after && this.complete().length === 1) return after;
    /** @type {(number: number) => boolean} */
    const stays = (number) =>
      JSON.stringify(after?.spots[number].piece) === JSON.stringify(board.spots[number].piece);
    if (after && stays(origin)) return board;

    // It is where it comes to rest, if the picks have got that far, and else on the last of them.
    const rest = path.find((number) => after?.spots[number].piece && !stays(number));
    const head = rest ?? path.findLast((number) => !board.spots[number].piece) ?? path[0];
    const spots = board.spots.with(origin, { ...board.spots[origin], piece: null });
    spots[head] = {
      ...spots[head],
      piece: (rest !== undefined && after?.spots[rest].piece) || carried,
    };
    return { ...board, spots };
  }

  /** @param {string} move */
  boardAfter(move) {
    const query = { ...shownPosition(this.frame), moves: move };
    return ask("board", query, this.frame.version).value?.board;
  }
}

/**
 * Every route, those of the best move first. A search proves the verdict of its first move only.
 * @param {Frame} frame
 * @param {Analysis | undefined} analysis
 * @returns {Route[]}
 */
function ranked({ scene }, analysis) {
  const proved =
    analysis?.moves ?? analysis?.line.slice(0, 1).map((move) => ({ ...analysis, move }));
  const ranks = new Map(proved?.map(({ move }, rank) => [move, rank]));
  /** @type {(route: Move) => number} */
  const rank = ({ move }) => ranks.get(move) ?? ranks.size;
  const routes = [...scene.moves, ...scene.routes].sort((a, b) => rank(a) - rank(b));
  return routes.map((route) => ({ ...route, verdict: proved?.[rank(route)] }));
}

/** @param {Route[]} routes */
function onePerMove(routes) {
  const seen = new Set();
  return routes.filter(({ move }) => !seen.has(move) && seen.add(move));
}
