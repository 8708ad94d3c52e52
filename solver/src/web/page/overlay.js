// The board that is played on: its lights, its badges, and the pointer and keys that pick spots.

/** @import { Attributes } from "./dom.js" */
/** @import { Entry } from "./entry.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Point, Spot, Verdict } from "./types.js" */
import { drawBoard, outline } from "./board.js";
import { html, svg } from "./dom.js";
import { isEdge, layoutOf } from "./layout.js";
import { takesMoves, turn } from "./play.js";
import { change, state } from "./state.js";
import { shortVerdict } from "./words.js";

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Entry} entry */
export function liveBoard(entry) {
  const { scene } = entry.frame;
  const layout = layoutOf(scene.board);
  const isOpen = turn(entry.frame) !== "program";
  const pickable = isOpen ? entry.pickable() : new Set();
  const choices = ownSpots(layout, [...pickable]);
  const cursor = state.cursor === null ? undefined : nearestTo(state.cursor, choices, layout);
  /** @type {(numbers: number[]) => Spot[]} */
  const numbered = (numbers) => (entry.picks.length ? [] : numbers.map((i) => layout.spots[i]));
  /** @type {(names: string[]) => Spot[]} */
  const named = (names) => layout.spots.filter((spot) => names.includes(spot.name));
  /** @type {(way: string, spots: Spot[]) => import("./dom.js").View} */
  const lit = (way, spots) => svg("g", { class: way }, ...spots.map((it) => light(it, layout)));

  const under = svg(
    "g",
    {},
    lit("last", numbered([...new Set([...scene.last, ...scene.changed])])),
    lit("decisive", numbered(scene.board.decisive)),
    lit("picked", named(entry.picks)),
    lit("pointed", named(state.pointed)),
  );
  const over = svg("g", {}, markers(entry, choices, layout), lit("cursor", cursor ? [cursor] : []));
  const picture = drawBoard(
    entry.board(),
    { "aria-hidden": "true", ...pointer(entry, pickable, layout) },
    under,
    over,
  );
  const attributes = {
    id: "board",
    class: takesMoves(entry.frame) && state.pointed.length ? "pointing" : undefined,
    tabindex: 0,
    role: "application",
    "aria-label": `The board: ${scene.position}. Arrow keys choose a place, and Enter picks it.`,
    ...keyboard(entry, cursor, choices, layout),
  };
  return html(
    "div",
    attributes,
    picture,
    html("span", { class: "spoken", role: "status" }, cursor?.name),
  );
}

/**
 * Of several spots with one name, the last is the move's own.
 * @param {Layout} layout
 * @param {string[]} names
 */
function ownSpots(layout, names) {
  const spots = new Map(layout.spots.map((spot) => [spot.name, spot]));
  return names.flatMap((name) => spots.get(name) ?? []);
}

/**
 * @param {string} name
 * @param {Spot[]} choices
 * @param {Layout} layout
 */
function nearestTo(name, choices, layout) {
  const [from] = ownSpots(layout, name ? [name] : []);
  if (!from || choices.includes(from)) return from ?? choices[0];
  const distances = choices.map((spot) => layout.distance(spot, layout.place(from.at)));
  return choices[distances.indexOf(Math.min(...distances))];
}

/**
 * @param {Entry} entry
 * @param {Set<string>} pickable
 * @param {Layout} layout
 * @returns {Attributes}
 */
function pointer(entry, pickable, layout) {
  /** @type {(event: MouseEvent) => string | undefined} */
  const nameAt = ({ target, currentTarget, clientX, clientY }) => {
    const marker = /** @type {Element} */ (target).closest("[data-spot]");
    const matrix = /** @type {SVGSVGElement} */ (currentTarget).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(matrix);
    return marker?.getAttribute("data-spot") ?? layout.spotAt([x, y], pickable)?.name;
  };
  /** @type {(name?: string) => void} */
  const point = (name) => {
    const pointed = name && pickable.has(name) ? [name] : [];
    if (`${pointed}` !== `${state.pointed}`) change({ pointed });
  };
  return {
    click: (event) => entry.pick(nameAt(event)),
    pointermove: (event) => event.pointerType === "mouse" && point(nameAt(event)),
    pointerleave: () => point(),
  };
}

/**
 * The arrows move a cursor if the keyboard gave the board its focus. After a click they go on
 * stepping through the game.
 * @param {Entry} entry
 * @param {Spot | undefined} cursor
 * @param {Spot[]} choices
 * @param {Layout} layout
 * @returns {Attributes}
 */
function keyboard(entry, cursor, choices, layout) {
  const leave = () => state.cursor !== null && change({ cursor: null });
  /** @type {(event: KeyboardEvent) => void} */
  const keydown = (event) => {
    const isPick = event.key === "Enter" || event.key === " ";
    if (isPick && cursor) entry.pick(cursor.name);
    else if (isPick) change({ cursor: state.cursor ?? "" });
    else if (cursor && event.key in ARROWS)
      change({ cursor: layout.nextSpot(cursor, ARROWS[event.key], choices).name });
    else return;
    event.preventDefault();
  };
  return {
    keydown,
    focus: ({ target }) => target.matches(":focus-visible") && change({ cursor: "" }),
    blur: leave,
    pointerdown: leave,
  };
}

/**
 * @param {Spot} spot
 * @param {Layout} layout
 */
function light(spot, layout) {
  const shape = outline(spot, layout, "light", layout.radius * (layout.isDot(spot) ? 0.6 : 1.25));
  return svg("g", { transform: layout.shift(spot.at), "data-lit": spot.name }, shape);
}

/**
 * On each spot that can be picked, a badge with the best verdict through it, or else a dot.
 * @param {Entry} entry
 * @param {Spot[]} choices
 * @param {Layout} layout
 */
function markers(entry, choices, layout) {
  const targets = entry.targets();
  const isBegun = entry.picks.length > 0;
  // Dots would only clutter a board on which most places, or the mover's pieces, can be picked.
  const open = choices.filter((spot) => !spot.piece && !spot.toward && !layout.isDot(spot));
  const isDotted = isBegun || (open.length > 0 && open.length < layout.spots.length / 8);
  const drawn = choices.map((spot) => {
    const verdict = isBegun || !layout.isDot(spot) ? targets.get(spot.name) : undefined;
    const scale = layout.radius * (isEdge(spot) || layout.isDot(spot) ? 0.8 : 1.2);
    const transform = `translate(${markerPlace(spot, layout)}) scale(${scale})`;
    const classes = isDotted && targets.has(spot.name) ? "dot" : "dot unseen";
    const shape = verdict ? badge(verdict) : svg("circle", { class: classes, r: 0.24 });
    return svg("g", { "data-spot": spot.name, transform }, shape);
  });
  return svg("g", {}, ...drawn);
}

/** @param {Verdict} verdict */
function badge(verdict) {
  const text = shortVerdict(verdict);
  const width = 0.36 + 0.26 * text.length;
  const pill = svg("rect", { x: -width / 2, y: -0.31, width, height: 0.62, rx: 0.31 });
  return svg("g", { class: `badge ${verdict.value}` }, pill, svg("text", {}, text));
}

/**
 * Where a marker hides no piece, arrow or other marker.
 * @param {Spot} spot
 * @param {Layout} layout
 * @returns {Point}
 */
function markerPlace(spot, layout) {
  const [x, y] = layout.centre(spot);
  if (spot.shape === "arrow") {
    const [east, south] = layout.place(spot.toward ?? [0, 0]);
    const back = 0.38 / Math.hypot(east, south);
    return [x - back * east, y - back * south];
  }
  const isCovered = !isEdge(spot) && (spot.piece || spot.mark);
  return isCovered ? [x + layout.radius * 0.55, y + layout.radius * 0.85] : [x, y];
}
