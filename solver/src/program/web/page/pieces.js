// Drawing a piece, at the origin and with a radius of 1.

/** @import { Piece, Side } from "./types.js" */
import { svg } from "./dom.js";

/** A stack shows at most this many discs under its top. Its text gives the height. */
const DEEPEST = 7;

/** @param {Piece} piece */
export function drawPiece(piece) {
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
    ...face(piece),
  );
  return svg("g", {}, ...under, top);
}

/**
 * A side's ordinary piece, as an icon in text.
 * @param {Side} side
 */
export function sideIcon(side) {
  const piece = drawPiece({ owner: side, text: side, shade: "plain", beneath: [], arms: [] });
  return svg("svg", { class: "icon", viewBox: "-1.1 -1.1 2.2 2.2", "aria-hidden": "true" }, piece);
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
function glyph(owner) {
  return owner === "x"
    ? svg("path", { class: "glyph", d: "M-.3-.3l.6.6m0-.6l-.6.6" })
    : svg("circle", { class: "glyph", r: owner ? 0.35 : 0 });
}
