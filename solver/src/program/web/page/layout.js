// From a board's half cells to the units of its drawing, in which a cell is 2 wide and y is down.

/** @import { Board, Point, Spot } from "./types.js" */

const HEXAGON_ROWS = Math.sqrt(3) / 2;

/**
 * Whether a spot is a line between places, as opposed to a place.
 * @param {Spot} spot
 */
export function isEdge(spot) {
  return spot.shape === "segment" || spot.shape === "border";
}

export class Layout {
  /** @param {Board} board */
  constructor(board) {
    const shapes = new Set(board.spots.map((spot) => spot.shape));
    this.board = board;
    this.hexagonal = shapes.has("row_hexagon") || shapes.has("column_hexagon");
    // Hexagons are regular only if their rows lie closer than their neighbours within a row.
    this.across = shapes.has("column_hexagon") ? HEXAGON_ROWS : 1;
    this.down = shapes.has("row_hexagon") ? -HEXAGON_ROWS : -1;
    // Hexagons with borders between them come spread out, to give each border a place.
    const spread = this.hexagonal && shapes.has("border") ? 2 : 1;
    this.across /= spread;
    this.down /= spread;
    const points = board.spots.filter((spot) => spot.shape === "point");
    /** The radius of a piece. */
    this.radius = 0.39 * (this.hexagonal || shapes.has("square") ? 2 : this.closest(points));
  }

  /**
   * @param {Point} at
   * @returns {Point}
   */
  place([x, y]) {
    return [x * this.across, y * this.down];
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

  /** Left, top, width and height of all that is drawn. */
  bounds() {
    const { spots, labels, lines } = this.board;
    /** @type {(at: Point, margin: number) => Point[]} */
    const around = (at, margin) => {
      const [x, y] = this.place(at);
      return [-margin, margin].map((offset) => [x + offset, y + offset]);
    };
    const corners = [
      ...spots.flatMap((spot) => around(spot.at, spot.toward ? 1.15 : 0.67 + this.radius)),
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
