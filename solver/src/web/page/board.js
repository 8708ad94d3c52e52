// Drawing any game's board from the data that describes it.

/** @import { Attributes, Child, View } from "./dom.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Board, Point, Spot } from "./types.js" */
import { memoized, svg } from "./dom.js";
import { isEdge, layoutOf } from "./layout.js";
import { drawPiece, glyph } from "./pieces.js";

const HEXAGON = "M0-1.1L.953-.55V.55L0 1.1L-.953 .55V-.55Z";
const ARROW = "M-.52-.11H.18V-.4L.74 0L.18 .4V.11H-.52Z";

/**
 * @param {Board} board
 * @param {Attributes} attributes
 * @param {Child} [under] What lies between the ground and the pieces.
 * @param {Child} [over]
 */
export function drawBoard(board, attributes = {}, under, over) {
  const viewBox = layoutOf(board).bounds.join(" ");
  const layers = [groundLayer(board), under, pieceLayer(board), over];
  return svg("svg", { class: "board", viewBox, ...attributes }, ...layers);
}

const groundLayer = memoized((/** @type {Board} */ board) => {
  const layout = layoutOf(board);
  const [x, y, width, height] = layout.bounds;
  const span = Math.max(width, height);
  /** @type {(...shapes: string[]) => View[]} */
  const grounds = (...shapes) =>
    layout.spots.filter((spot) => shapes.includes(spot.shape)).map((spot) => ground(spot, layout));
  return svg(
    "g",
    {},
    svg("rect", { class: "frame", x, y, width, height, rx: span / 40 }),
    ...grounds("square", "row_hexagon", "column_hexagon"),
    ...board.lines.map((ends) => printedLine(ends, layout)),
    ...(board.round ? web(layout) : []),
    ...grounds("segment", "border"),
    ...grounds("point", "arrow"),
    ...board.labels.map(([at, text]) => label(layout.labelled(at), text, layout, span)),
  );
});

const pieceLayer = memoized((/** @type {Board} */ board) => {
  const layout = layoutOf(board);
  /** @type {(spot: Spot) => Child} */
  const standing = (spot) => {
    // A piece that differs from the last one here is made afresh, and so fades in.
    const attributes = { class: "fresh", key: JSON.stringify(spot.piece), "data-on": spot.name };
    const drawn = svg("g", attributes, occupant(spot, layout));
    return (spot.piece || spot.taker) && svg("g", { transform: layout.shift(spot.at) }, drawn);
  };
  const tracks = layout.spots.filter((spot) => isTrack(spot, layout));
  return svg(
    "g",
    {},
    svg("g", {}, ...tracks.map((spot) => track(spot, layout, "rim"))),
    svg("g", {}, ...tracks.map((spot) => track(spot, layout, "core"))),
    ...layout.spots.map((spot) => !tracks.includes(spot) && standing(spot)),
  );
});

/**
 * A spot's outline, at the origin.
 * @param {Spot} spot
 * @param {Layout} layout
 * @param {string} classes
 * @param {number} pointRadius
 */
export function outline(spot, layout, classes, pointRadius) {
  const attributes = { class: `${classes} ${isEdge(spot) ? "edge" : spot.shape}` };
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
      const [east, south] = layout.place(spot.toward ?? [1, 0]);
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
  const transform = layout.shift(spot.at);
  const isField = spot.shade !== "plain" || spot.mark !== "";
  const radius = layout.radius * (isField ? 1.2 : 0.26);
  const aside =
    spot.piece && spot.shape === "square" ? { x: -0.72, y: -0.7, "font-size": 0.4 } : {};
  // Columns of hexagons share no rows that a label could number.
  const row = spot.shape === "column_hexagon" && !spot.mark && spot.name.replace(/^\D+/, "");
  return svg(
    "g",
    { transform },
    outline(spot, layout, `ground shade-${spot.shade}${isField ? " field" : ""}`, radius),
    spot.mark && svg("text", { class: "mark", "font-size": layout.radius, ...aside }, spot.mark),
    row && svg("text", { class: "row", "font-size": 0.8 }, row),
  );
}

/**
 * On hexagons, a piece with arms is a stretch of a line.
 * @param {Spot} spot
 * @param {Layout} layout
 */
function isTrack(spot, layout) {
  return layout.hexagonal && Boolean(spot.piece?.arms.length);
}

/**
 * The arms reach the edge of the cell, or go on to a piece of the same owner that has none.
 * @param {Spot} spot
 * @param {Layout} layout
 * @param {"rim" | "core"} part
 */
function track({ at: [x, y], piece }, layout, part) {
  const arms = piece?.arms.map(([east, north]) => {
    const next = layout.spots.find(({ at }) => at[0] === x + east && at[1] === y + north)?.piece;
    const share = next?.owner === piece.owner && !next.arms.length ? 1 : 0.5;
    return `M${layout.place([x, y])}L${layout.place([x + share * east, y + share * north])}`;
  });
  const path = svg("path", { class: part, d: arms?.join("") });
  return svg("g", { class: `track bar ${piece?.owner} shade-plain` }, path);
}

/**
 * The rings and spokes of a round board, and more faintly the spirals that its diagonals become.
 * @param {Layout} layout
 */
function web(layout) {
  const STEPS = 8;
  /** @type {(from: Point, way: Point, classes: string) => View} */
  const curve = ([x, y], [east, north], classes) => {
    const shares = Array.from({ length: STEPS + 1 }, (_, step) => step / STEPS);
    const points = shares.map((share) => layout.place([x + share * east, y + share * north]));
    return svg("path", { class: classes, d: `M${points.join("L")}` });
  };
  const inner = layout.spots.filter(({ at }) => at[1] < layout.last[1]);
  return [
    ...layout.spots.map(({ at }) => curve(at, [2, 0], "printed ring")),
    ...inner.map(({ at }) => curve(at, [0, 2], "printed spoke")),
    ...inner.flatMap(({ at }) => [-2, 2].map((round) => curve(at, [round, 2], "printed spiral"))),
  ];
}

/**
 * What stands on a spot: a piece, on an edge a bar, or on a box its taker's colour.
 * @param {Spot} spot
 * @param {Layout} layout
 */
function occupant(spot, layout) {
  if (spot.taker) {
    const box = outline(spot, layout, "disc", layout.radius);
    return svg(
      "g",
      { class: `taken piece ${spot.taker}`, transform: "scale(0.78)" },
      box,
      glyph(spot.taker),
    );
  }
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
