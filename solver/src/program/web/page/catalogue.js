// The front page: every game, with a picture of its board.

/** @import { Listing } from "./types.js" */
import { HOME, link } from "./address.js";
import { get } from "./api.js";
import { drawBoard } from "./board.js";
import { fill, html, part } from "./dom.js";

const PICTURED_PLIES = 8;

/**
 * @param {Listing[]} games
 * @param {AbortSignal} signal
 */
export async function showCatalogue(games, signal) {
  document.title = "Kalmar";
  const cards = games.map(({ id, name }) => {
    const picture = html("div", { class: "thumbnail" });
    const card = html(
      "a",
      { class: "card", href: link({ ...HOME, game: id }) },
      picture,
      html("span", {}, name),
    );
    return { id, picture, card };
  });
  fill(part("cards"), ...cards.map(({ card }) => card));
  const drawn = cards.map(async ({ id, picture }) => {
    const board = await likeness(id, signal);
    fill(picture, drawBoard({ ...board, labels: [] }));
  });
  await Promise.all(drawn);
}

/**
 * A game's start, or a few moves later if that is empty, since empty boards all look alike.
 * @param {string} game
 * @param {AbortSignal} signal
 */
async function likeness(game, signal) {
  let scene = await get("board", { game }, signal);
  const plies = scene.board.spots.some((spot) => spot.piece) ? 0 : PICTURED_PLIES;
  for (let ply = 1; ply <= plies && !scene.outcome; ply++) {
    // Multiples of the golden ratio scatter the moves evenly, and the same way at every visit.
    const { move } = scene.moves[Math.floor(((ply * 0.618) % 1) * scene.moves.length)];
    scene = await get("board", { game, position: scene.position, moves: move }, signal);
  }
  return scene.board;
}
