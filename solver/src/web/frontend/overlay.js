// The interactive board: highlights and badges over the picture, and picking by pointer or keys.

/** @import { Geometry } from "./geometry.js" */
/** @import { MoveInput } from "./move-input.js" */
/** @import { Point, Spot, Verdict } from "./types.js" */
/** @import { Attributes, View } from "./vdom.js" */
import { drawBoard } from "./board.js";
import { shortVerdict } from "./format.js";
import { anchor, geometryOf, isEdge, nearest, nextSpot } from "./geometry.js";
import { takesMoves, turn } from "./play.js";
import { change, state } from "./state.js";
import { html, svg } from "./vdom.js";

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {MoveInput} input */
export function interactiveBoard(input) {
  const { scene } = input.snapshot;
  const geometry = geometryOf(scene);
  const isOpen = turn(input.snapshot) !== "program";
  const pickable = isOpen ? input.pickable() : new Set();
  const choices = spotsNamed(geometry, [...pickable]);
  const cursor = state.cursor === null ? undefined : cursorSpot(state.cursor, choices, geometry);
  /** @type {(numbers: number[]) => Spot[]} */
  const numbered = (numbers) => (input.picks.length ? [] : numbers.map((i) => geometry.spots[i]));
  /** @type {(names: string[]) => Spot[]} */
  const named = (names) => geometry.spots.filter((spot) => names.includes(spot.name));
  /** @type {(kind: string, spots: Spot[]) => View} */
  const layer = (kind, spots) =>
    svg("g", { class: kind }, ...spots.map((it) => highlight(it, geometry)));

  const under = svg(
    "g",
    {},
    layer("last", numbered([...new Set([...scene.last, ...scene.changed])])),
    layer("decisive", numbered(scene.board.decisive)),
    layer("picked", named(input.picks)),
    layer("pointed", named(state.pointed)),
  );
  const over = svg(
    "g",
    {},
    markers(input, choices, geometry),
    layer("cursor", cursor ? [cursor] : []),
  );
  const picture = drawBoard(input.preview(), pointer(input, pickable, geometry), under, over);
  const attributes = {
    id: "board",
    class: takesMoves(input.snapshot) && state.pointed.length ? "pointing" : undefined,
    tabindex: 0,
    role: "application",
    "aria-label": `The board: ${scene.position}. Arrow keys choose a place, and Enter picks it.`,
    ...keyboard(input, cursor, choices),
  };
  return html(
    "div",
    attributes,
    picture,
    html("span", { class: "visually-hidden", role: "status" }, cursor?.name),
  );
}

/**
 * Of several spots with one name, a move means the last.
 * @param {Geometry} geometry
 * @param {string[]} names
 */
function spotsNamed(geometry, names) {
  const spots = new Map(geometry.spots.map((spot) => [spot.name, spot]));
  return names.flatMap((name) => spots.get(name) ?? []);
}

/**
 * The choice that the keyboard's cursor is on: the named spot, or else the nearest to it.
 * @param {string} name
 * @param {Spot[]} choices
 * @param {Geometry} geometry
 */
function cursorSpot(name, choices, geometry) {
  const [from] = spotsNamed(geometry, name ? [name] : []);
  if (!from || choices.includes(from)) return from ?? choices[0];
  return nearest(choices, from.centre);
}

/**
 * @param {MoveInput} input
 * @param {Set<string>} pickable
 * @param {Geometry} geometry
 * @returns {Attributes}
 */
function pointer(input, pickable, geometry) {
  /** @type {(event: MouseEvent) => string | undefined} */
  const nameAt = ({ target, currentTarget, clientX, clientY }) => {
    const marker = /** @type {Element} */ (target).closest("[data-spot]");
    const matrix = /** @type {SVGSVGElement} */ (currentTarget).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(matrix);
    return marker?.getAttribute("data-spot") ?? geometry.spotAt([x, y], pickable)?.name;
  };
  /** @type {(name?: string) => void} */
  const point = (name) => {
    const pointed = name && pickable.has(name) ? [name] : [];
    if (`${pointed}` !== `${state.pointed}`) change({ pointed });
  };
  return {
    click: (event) => input.pick(nameAt(event)),
    pointermove: (event) => event.pointerType === "mouse" && point(nameAt(event)),
    pointerleave: () => point(),
  };
}

/**
 * The arrows move a cursor if the keyboard gave the board its focus. After a click they go on
 * stepping through the game.
 * @param {MoveInput} input
 * @param {Spot | undefined} cursor
 * @param {Spot[]} choices
 * @returns {Attributes}
 */
function keyboard(input, cursor, choices) {
  const leave = () => state.cursor !== null && change({ cursor: null });
  /** @type {(event: KeyboardEvent) => void} */
  const keydown = (event) => {
    const isPick = event.key === "Enter" || event.key === " ";
    if (isPick && cursor) input.pick(cursor.name);
    else if (isPick) change({ cursor: state.cursor ?? "" });
    else if (cursor && event.key in ARROWS)
      change({ cursor: nextSpot(cursor, ARROWS[event.key], choices).name });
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
 * @param {Geometry} geometry
 */
function highlight(spot, geometry) {
  const transform = `translate(${spot.centre})`;
  const classes = `highlight ${isEdge(spot) ? "edge" : spot.shape}`;
  const attributes = { class: classes, transform, "data-highlight": spot.name };
  if (spot.outline) return svg("path", { ...attributes, d: spot.outline });
  return svg("circle", { ...attributes, r: geometry.radius * (geometry.isDot(spot) ? 0.6 : 1.25) });
}

/**
 * On each spot that can be picked, a badge with the best verdict through it, or else a dot.
 * @param {MoveInput} input
 * @param {Spot[]} choices
 * @param {Geometry} geometry
 */
function markers(input, choices, geometry) {
  const targets = input.targets();
  const isBegun = input.picks.length > 0;
  // Dots would only clutter a board on which most places, or the mover's pieces, can be picked.
  const open = choices.filter((spot) => !spot.piece && !spot.toward && !geometry.isDot(spot));
  const isDotted = isBegun || (open.length > 0 && open.length < geometry.spots.length / 8);
  const drawn = choices.map((spot) => {
    const verdict = isBegun || !geometry.isDot(spot) ? targets.get(spot.name) : undefined;
    const scale = geometry.radius * (isEdge(spot) || geometry.isDot(spot) ? 0.8 : 1.2);
    const transform = `translate(${markerPlace(spot, geometry)}) scale(${scale})`;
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
 * @param {Geometry} geometry
 * @returns {Point}
 */
function markerPlace(spot, geometry) {
  const [x, y] = anchor(spot);
  if (spot.shape === "arrow") return [x - 0.38 * spot.axis[0], y - 0.38 * spot.axis[1]];
  const isCovered = !isEdge(spot) && (spot.piece || spot.mark);
  return isCovered ? [x + geometry.radius * 0.55, y + geometry.radius * 0.85] : [x, y];
}
