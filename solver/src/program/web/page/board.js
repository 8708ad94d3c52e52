// Drawing any game's board from the data that describes it.

/** @import { Board, Point, Spot } from "./types.js" */
import { svg } from "./dom.js";
import { Layout, isEdge } from "./layout.js";
import { drawPiece } from "./pieces.js";

const HEXAGON = "M0-1.1L.953-.55V.55L0 1.1L-.953 .55V-.55Z";
const ARROW = "M-.52-.11H.18V-.4L.74 0L.18 .4V.11H-.52Z";

/**
 * @param {Board} board
 * @param {Board} [before] The board that this one replaces. Pieces that differ from it fade in.
 */
export function drawBoard(board, before) {
  const layout = new Layout(board);
  const [x, y, width, height] = layout.bounds();
  /** @type {(shapes: string[]) => SVGElement[]} */
  const grounds = (shapes) =>
    board.spots.filter((spot) => shapes.includes(spot.shape)).map((spot) => ground(spot, layout));
  /** @type {(spot: Spot, index: number) => SVGElement} */
  const standing = (spot, index) => {
    const fresh =
      before && JSON.stringify(before.spots[index]?.piece) !== JSON.stringify(spot.piece);
    const drawn = svg("g", { class: fresh ? "fresh" : undefined }, occupant(spot, layout));
    return svg("g", { transform: layout.shift(spot.at) }, drawn);
  };
  return svg(
    "svg",
    { class: "board", viewBox: `${x} ${y} ${width} ${height}` },
    svg("rect", { class: "frame", x, y, width, height, rx: Math.max(width, height) / 40 }),
    ...grounds(["square", "row_hexagon", "column_hexagon"]),
    ...board.lines.map((ends) => printedLine(ends, layout)),
    ...grounds(["segment", "border"]),
    ...grounds(["point", "arrow"]),
    svg("g", { class: "under-pieces" }),
    ...board.spots.flatMap((spot, index) => (spot.piece ? [standing(spot, index)] : [])),
    ...board.labels.map(([at, text]) => label(at, text, layout, Math.max(width, height))),
  );
}

/**
 * A spot's outline, at the origin.
 * @param {Spot} spot
 * @param {Layout} layout
 * @param {string} classes
 * @param {number} pointRadius
 */
export function outline(spot, layout, classes, pointRadius) {
  const attributes = { class: `${classes} ${isEdge(spot) ? "edge" : spot.shape}` };
  const [east, south] = layout.place(spot.toward ?? [1, 0]);
  switch (spot.shape) {
    case "square":
      return svg("rect", {
        ...attributes,
        x: -0.96,
        y: -0.96,
        width: 1.92,
        height: 1.92,
        rx: 0.16,
      });
    case "row_hexagon":
      return svg("path", { ...attributes, d: HEXAGON });
    case "column_hexagon":
      return svg("path", { ...attributes, d: HEXAGON, transform: "rotate(30)" });
    case "arrow": {
      const transform = `rotate(${(Math.atan2(south, east) * 180) / Math.PI})`;
      return svg("path", { ...attributes, d: ARROW, transform });
    }
    case "segment":
    case "border":
      return svg("path", { ...attributes, d: edgePath(spot, layout, 0.8) });
    default:
      return svg("circle", { ...attributes, r: pointRadius });
  }
}

/**
 * @param {Spot} spot
 * @param {Layout} layout
 * @param {number} share How much of its length to draw.
 */
function edgePath(spot, layout, share) {
  const [x, y] = layout.reach(spot).map((length) => length * share);
  return `M${-x} ${-y}L${x} ${y}`;
}

/**
 * An empty spot with its mark, which moves aside if a piece would hide it.
 * @param {Spot} spot
 * @param {Layout} layout
 */
function ground(spot, layout) {
  const isField = spot.shade !== "plain" || spot.mark !== "";
  const radius = layout.radius * (isField ? 1.2 : 0.26);
  const aside =
    spot.piece && spot.shape === "square" ? { x: -0.72, y: -0.7, "font-size": 0.4 } : {};
  return svg(
    "g",
    { transform: layout.shift(spot.at) },
    outline(spot, layout, `ground shade-${spot.shade}${isField ? " field" : ""}`, radius),
    spot.mark && svg("text", { class: "mark", "font-size": layout.radius, ...aside }, spot.mark),
  );
}

/**
 * What stands on a spot: a piece, or on an edge a bar.
 * @param {Spot} spot
 * @param {Layout} layout
 */
function occupant(spot, layout) {
  if (!spot.piece) return null;
  if (!isEdge(spot))
    return svg("g", { transform: `scale(${layout.radius})` }, drawPiece(spot.piece));
  const d = edgePath(spot, layout, 1);
  const classes = `bar ${spot.piece.owner ?? "neutral"} shade-${spot.piece.shade}`;
  return svg(
    "g",
    { class: classes },
    svg("path", { class: "rim", d }),
    svg("path", { class: "core", d }),
  );
}

/**
 * @param {[Point, Point]} ends
 * @param {Layout} layout
 */
function printedLine([from, to], layout) {
  return svg("path", { class: "printed", d: `M${layout.place(from)}L${layout.place(to)}` });
}

/**
 * @param {Point} at
 * @param {string} text
 * @param {Layout} layout
 * @param {number} span The board's size, with which the text grows to stay legible.
 */
function label(at, text, layout, span) {
  const size = Math.min(1, 0.25 + span / 50);
  return svg("text", { class: "label", transform: layout.shift(at), "font-size": size }, text);
}
