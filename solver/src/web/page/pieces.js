// Drawing a piece, at the origin and with a radius of 1.

/** @import { Piece, Side } from "./types.js" */
import { svg } from "./dom.js";

/** A stack shows at most this many discs under its top. Its top gives the height. */
const DEEPEST = 7;

/** @param {Piece} piece */
export function drawPiece(piece) {
  if (piece.die) return die(piece.owner, piece.die);
  const beneath = piece.beneath.slice(-DEEPEST);
  const rise = Math.min(0.24, 0.9 / beneath.length);
  /** @type {(level: number) => string} */
  const lifted = (level) =>
    `translate(0 ${rise * (beneath.length / 2 - level)}) scale(${beneath.length ? 0.86 : 1})`;
  const under = beneath.map((side, level) =>
    svg("g", { class: `piece ${side}`, transform: lifted(level) }, disc()),
  );
  const classes = `piece ${piece.owner ?? "neutral"}`;
  const top = svg(
    "g",
    { class: classes, transform: lifted(beneath.length) },
    disc(),
    ...(beneath.length && piece.text === piece.owner ? [height(piece)] : face(piece)),
  );
  return svg("g", {}, ...under, top);
}

/**
 * A side's ordinary piece, as an icon in text.
 * @param {Side} side
 */
export function sideIcon(side) {
  const piece = drawPiece({
    owner: side,
    text: side,
    shade: "plain",
    beneath: [],
    arms: [],
    die: null,
  });
  return svg("svg", { class: "icon", viewBox: "-1.1 -1.1 2.2 2.2", "aria-hidden": "true" }, piece);
}

/** @param {Piece} piece */
function height({ beneath }) {
  return writing(`${beneath.length + 1}`, 2.4);
}

/**
 * A die from above, with the number of its south face on the edge that slopes away.
 * @param {Side | null} owner
 * @param {[number, number]} faces
 */
function die(owner, [top, south]) {
  const pairs = [
    [-1, 1],
    [1, 1],
    [1, 0],
  ].slice(0, Math.floor(top / 2));
  const pips = [...pairs, ...pairs.map(([x, y]) => [-x, -y]), ...(top % 2 ? [[0, 0]] : [])];
  return svg(
    "g",
    { class: `piece die ${owner}` },
    svg("rect", { class: "disc", x: -0.85, y: -1.08, width: 1.7, height: 2.16, rx: 0.25 }),
    svg("path", { class: "disc", d: "M-.85 .48H.85" }),
    ...pips.map(([x, y]) =>
      svg("circle", { class: "pip", cx: 0.44 * x, cy: 0.44 * y - 0.29, r: 0.17 }),
    ),
    svg("text", { y: 0.78, "font-size": 0.58 }, `${south}`),
  );
}

function disc() {
  return svg("circle", { class: "disc", r: 1 });
}

/**
 * What is painted on a piece: its arms, or else its colour and its text. The owner's letter is
 * drawn as a cross or a ring, and in upper case on a gold centre.
 * @param {Piece} piece
 */
function face({ owner, text, shade, arms }) {
  if (arms.length) return [svg("circle", { class: "glyph", r: 0.08 }), ...arms.map(arm)];
  const lettered = owner !== null && text.toLowerCase().startsWith(owner);
  // A terminal needs a sign for a plain neutral piece, and a drawing does not.
  const rest = lettered ? text.slice(1) : text.replace(/^\*$/, "");
  const colour = shade === "plain" && lettered && text[0] !== owner ? "gold" : shade;
  const centre =
    colour === "plain" ? [] : [svg("circle", { class: `centre shade-${colour}`, r: 0.7 })];
  return [...centre, rest ? writing(rest, centre.length ? 1.6 : 2.4) : glyph(owner)];
}

/** @param {[number, number]} direction */
function arm([east, north]) {
  const reach = 0.78 / Math.hypot(east, north);
  return svg("path", { class: "glyph", d: `M0 0L${east * reach} ${-north * reach}` });
}

/**
 * @param {string} text
 * @param {number} room The size of one character that would take up as much width as there is.
 */
function writing(text, room) {
  return svg("text", { "font-size": Math.min(1.1, room / text.length) }, text);
}

/** @param {Side | null} owner */
export function glyph(owner) {
  return owner === "x"
    ? svg("path", { class: "glyph", d: "M-.3-.3l.6.6m0-.6l-.6.6" })
    : svg("circle", { class: "glyph", r: owner ? 0.35 : 0 });
}
