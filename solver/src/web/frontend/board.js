// The board as the server draws it, split into its layers so that overlays can go between them.

/** @import { Picture, Scene, Side } from "./types.js" */
/** @import { Attributes, Child, View } from "./vdom.js" */
import { memoized, parseSvg, svg } from "./vdom.js";

/** The picture's layers, with the pieces listed by the numbers of their spots. */
export const layersOf = memoized((/** @type {Scene} */ { board, picture }) => {
  const { attributes, children } = parseSvg(picture.svg);
  const [ground, tracks, groups] = /** @type {View[]} */ (children);
  /** @type {Child[]} */
  const pieces = [];
  for (const group of /** @type {View[]} */ (groups.children)) {
    const number = Number(group.attributes["data-number"]);
    // A piece with a new key gets a new element, which fades in.
    const key = JSON.stringify(board.spots[number].piece);
    pieces[number] = svg("g", { class: "fade-in", key }, ...group.children);
  }
  return { attributes, ground, tracks, pieces };
});

/**
 * @param {{ scene: Scene, pieces?: Child[] }} shown `pieces` replace the scene's own.
 * @param {Attributes} attributes
 * @param {Child} [under] What lies between the ground and the pieces.
 * @param {Child} [over]
 */
export function drawBoard({ scene, pieces = layersOf(scene).pieces }, attributes, under, over) {
  const { attributes: own, ground, tracks } = layersOf(scene);
  const placed = scene.picture.spots.map(({ centre }, number) => {
    const place = { transform: `translate(${centre})`, "data-on": scene.board.spots[number].name };
    return pieces[number] && svg("g", place, pieces[number]);
  });
  return svg(
    "svg",
    { ...own, ...attributes },
    ground,
    under,
    tracks,
    svg("g", {}, ...placed),
    over,
  );
}

/** @type {(picture: Picture) => Record<Side, View>} */
export const sideIcons = memoized(({ icons }) => ({ x: parseSvg(icons.x), o: parseSvg(icons.o) }));
