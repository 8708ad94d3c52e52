// Entering a move by picking the spots of one of its routes, in order.

/** @import { Snapshot } from "./snapshot.js" */
/** @import { Analysis, Move, Verdict } from "./types.js" */
import { layersOf } from "./board.js";
import { play, takesMoves } from "./play.js";
import { request } from "./requests.js";
import { shownPosition } from "./snapshot.js";
import { change, state } from "./state.js";

/** @typedef {Move & { verdict?: Verdict }} Route A way to enter a move, with its verdict. */

export class MoveInput {
  /** @param {Snapshot} snapshot */
  constructor(snapshot) {
    this.snapshot = snapshot;
    this.routes = ranked(
      snapshot,
      state.address.values === "hidden" ? undefined : snapshot.analysis,
    );
    /** @type {(route: Route) => boolean} */
    const isBegun = ({ spots }) => state.picks.every((name, i) => spots[i] === name);
    const begun = this.routes.filter(isBegun);
    // The rules may have been edited while a move was half entered.
    this.picks = begun.length ? state.picks : [];
    this.candidates = begun.length ? begun : this.routes;
  }

  /** The moves that the picks may still become, best first. */
  moves() {
    return onePerMove(this.candidates);
  }

  /** The moves for which the picks are a whole route. */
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

  /** The targets. After a single pick, also the spots that can replace that pick. */
  pickable() {
    const firsts =
      this.picks.length === 1 ? this.routes.flatMap(({ spots }) => spots[0] ?? []) : [];
    const others = firsts.filter((name) => name !== this.picks[0]);
    return new Set([...this.targets().keys(), ...others]);
  }

  /** @param {string | undefined} name A spot that cannot be picked drops the picks. */
  pick(name) {
    if (!takesMoves(this.snapshot)) return;
    if (name === undefined || !this.pickable().has(name)) return change({ picks: [] });
    const picks = this.targets().has(name) ? [...this.picks, name] : [name];
    const left = this.routes.filter(({ spots }) => picks.every((pick, i) => spots[i] === pick));
    const [{ move }] = left;
    const isSettled = left.every((route) => route.move === move);
    if (isSettled && left.some(({ spots }) => spots.length === picks.length))
      play(this.snapshot, move);
    else change({ picks, pointed: [] });
  }

  /** The board with a picked piece on its way, for `drawBoard`. */
  preview() {
    const { picks } = this;
    const { scene } = this.snapshot;
    const { spots } = scene.board;
    const numbers = picks.map((name) => spots.findLastIndex((spot) => spot.name === name));
    const [origin, ...path] = numbers;
    if (!spots[origin]?.piece || !path.length) return { scene };

    /** @type {(route: Route) => boolean} */
    const leavesPicksAlone = ({ spots }) =>
      !spots.slice(picks.length).some((name) => picks.includes(name));
    const examples = this.candidates.filter(leavesPicksAlone);
    const [example] = examples.sort((a, b) => a.spots.length - b.spots.length);
    const after = example && this.sceneAfter(example.move);
    if (after && this.complete().length === 1) return { scene: after };
    /** @type {(number: number) => boolean} */
    const stays = (number) =>
      JSON.stringify(after?.board.spots[number].piece) === JSON.stringify(spots[number].piece);
    if (after && stays(origin)) return { scene };

    // The piece is shown where it comes to rest if the picks reach that far, else on the last pick.
    const rest = path.find((number) => after?.board.spots[number].piece && !stays(number));
    const head = rest ?? path.findLast((number) => !spots[number].piece) ?? path[0];
    const pieces = [...layersOf(scene).pieces];
    const carried = (after && rest !== undefined && layersOf(after).pieces[rest]) || pieces[origin];
    pieces[origin] = null;
    pieces[head] = carried;
    return { scene, pieces };
  }

  /** @param {string} move */
  sceneAfter(move) {
    const query = { ...shownPosition(this.snapshot), moves: move, picture: "yes" };
    return request("board", query, this.snapshot.version).value;
  }
}

/**
 * Every route, those of the best move first. A search proves the verdict of its first move only.
 * @param {Snapshot} snapshot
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
