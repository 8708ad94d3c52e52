// From a board's half cells to the units of its drawing, in which a cell is 2 wide and y is down.

/** @import { Board, Point, Spot } from "./types.js" */
import { memoized } from "./dom.js";

const HEXAGON_ROWS = Math.sqrt(3) / 2;

/** How near a click must come to the end of a side, to a side or a wall, and to anything else. */
const REACH = { dot: 0.4, edge: 0.6, place: 1.35 };

/**
 * Whether a spot is a line between places, as opposed to a place.
 * @param {Spot} spot
 */
export function isEdge(spot) {
  return spot.shape === "segment" || spot.shape === "border";
}

export const layoutOf = memoized((/** @type {Board} */ board) => new Layout(board));

export class Layout {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.spots = board.round
      ? board.spots.map((spot) => ({ ...spot, shape: "point" }))
      : board.spots;
    const shapes = new Set(this.spots.map((spot) => spot.shape));
    this.hasSides = shapes.has("segment");
    this.hexagonal = shapes.has("row_hexagon") || shapes.has("column_hexagon");
    // Hexagons with borders between them come spread out, to give each border a place.
    const spread = this.hexagonal && shapes.has("border") ? 2 : 1;
    // Hexagons are regular only if their rows lie closer than their neighbours within a row.
    this.across = (shapes.has("column_hexagon") ? HEXAGON_ROWS : 1) / spread;
    this.down = (shapes.has("row_hexagon") ? -HEXAGON_ROWS : -1) / spread;
    /** The last spoke and ring of a round board. @type {Point} */
    this.last = [
      Math.max(...this.spots.map(({ at }) => at[0])),
      Math.max(...this.spots.map(({ at }) => at[1])),
    ];
    const points = this.spots.filter((spot) => spot.shape === "point");
    const room = this.hexagonal || shapes.has("square") ? 2 : this.closest(points);
    /** The radius of a piece. */
    this.radius = (board.round ? 0.45 : 0.39) * room;
    /** Left, top, width and height of all that is drawn. */
    this.bounds = this.measure();
  }

  /**
   * @param {Point} at
   * @returns {Point}
   */
  place([x, y]) {
    if (!this.board.round) return [x * this.across, y * this.down];
    const sector = (2 * Math.PI) / (this.last[0] / 2 + 1);
    // The points of the innermost ring lie a cell apart.
    const radius = y + 1 / Math.sin(sector / 2);
    return [radius * Math.sin((sector * x) / 2), -radius * Math.cos((sector * x) / 2)];
  }

  /**
   * Where a label goes: on a round board, beyond its spoke or on its ring.
   * @param {Point} at
   * @returns {Point}
   */
  labelled([x, y]) {
    if (!this.board.round) return [x, y];
    return y < 0 ? [x, this.last[1] + 1.6] : [-1, y];
  }

  /**
   * From the centre of a segment or a border to one of its ends.
   * @param {Spot} spot
   * @returns {Point}
   */
  reach(spot) {
    const [x, y] = this.place(spot.toward ?? [0, 0]);
    const length = this.hexagonal ? 1 / Math.sqrt(3) : 1;
    return spot.shape === "segment" ? [x, y] : [-y * length, x * length];
  }

  /**
   * The SVG transform that brings the origin to a place.
   * @param {Point} at
   */
  shift(at) {
    return `translate(${this.place(at)})`;
  }

  /**
   * Whether a spot is only the end of some sides.
   * @param {Spot} spot
   */
  isDot(spot) {
    return this.hasSides && spot.shape === "point";
  }

  /**
   * The spot that a click means: the nearest, even if that one cannot be picked.
   * @param {Point} point
   * @param {Set<string>} pickable
   */
  spotAt(point, pickable) {
    /** @type {(spots: Spot[], reach: number) => Spot | undefined} */
    const nearest = (spots, reach) => {
      const distances = spots.map((spot) => this.distance(spot, point));
      return spots[distances.indexOf(Math.min(reach, ...distances))];
    };
    const edges = this.spots.filter(isEdge);
    const places = this.spots.filter((spot) => !isEdge(spot));
    const dots = places.filter((spot) => this.isDot(spot));
    const wantsEdge = edges.some((edge) => pickable.has(edge.name));
    return (
      nearest(dots, REACH.dot) ??
      nearest(wantsEdge ? edges : [], REACH.edge) ??
      nearest(places, Math.max(REACH.place, 1.5 * this.radius))
    );
  }

  /**
   * The nearest of some spots that lies in a direction, those straight ahead being preferred.
   * @param {Spot} from
   * @param {Point} way
   * @param {Spot[]} spots
   */
  nextSpot(from, [east, south], spots) {
    const [left, top] = this.centre(from);
    const costs = spots.map((spot) => {
      const [x, y] = this.centre(spot);
      const ahead = (x - left) * east + (y - top) * south;
      const aside = Math.abs((x - left) * south - (y - top) * east);
      return ahead > 0.01 ? ahead + 3 * aside : Infinity;
    });
    const least = Math.min(...costs);
    return least < Infinity ? spots[costs.indexOf(least)] : from;
  }

  /**
   * A point that is the spot's own: its middle, unless another side crosses it there.
   * @param {Spot} spot
   * @returns {Point}
   */
  centre(spot) {
    const [x, y] = this.place(spot.at);
    const isDiagonal = spot.shape === "segment" && spot.toward?.every((step) => step !== 0);
    const [east, south] = isDiagonal ? this.reach(spot) : [0, 0];
    return [x + 0.4 * east, y + 0.4 * south];
  }

  /**
   * @param {Spot} spot
   * @param {Point} point
   */
  distance(spot, point) {
    const [left, top] = this.place(spot.at);
    const [x, y] = [point[0] - left, point[1] - top];
    if (!isEdge(spot)) return Math.hypot(x, y);
    const [east, south] = this.reach(spot);
    const along = Math.max(-1, Math.min(1, (x * east + y * south) / (east ** 2 + south ** 2)));
    return Math.hypot(x - along * east, y - along * south);
  }

  measure() {
    const { labels, lines, round } = this.board;
    /** @type {(at: Point, margin: number) => Point[]} */
    const around = (at, margin) => {
      const [x, y] = this.place(at);
      return [-margin, margin].map((offset) => [x + offset, y + offset]);
    };
    const rim = Math.hypot(...this.place([0, this.last[1] + 2.5]));
    if (round) return [-rim, -rim, 2 * rim, 2 * rim];
    const corners = [
      ...this.spots.flatMap((spot) => around(spot.at, spot.toward ? 1.15 : 0.67 + this.radius)),
      ...labels.flatMap(([at]) => around(at, 0.8)),
      ...lines.flat().flatMap((at) => around(at, 0.8)),
    ];
    const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
  }

  /**
   * The least distance between two spots, up to the diagonal of a cell.
   * @param {Spot[]} spots
   */
  closest(spots) {
    const places = spots.map((spot) => this.place(spot.at));
    let least = places.length > 1 ? 2 * Math.SQRT2 : 2;
    for (const [x, y] of places) {
      for (const [u, v] of places) least = Math.min(least, Math.hypot(x - u, y - v) || least);
    }
    return least;
  }
}
