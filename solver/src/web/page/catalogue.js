// The front page: every game, with a picture of its board and how far it is solved.

/** @import { Board, Listing, Solved } from "./types.js" */
import { HOME, link } from "./address.js";
import { drawBoard } from "./board.js";
import { ask, watch } from "./calls.js";
import { html, memoized } from "./dom.js";
import { WATCH_MILLISECONDS } from "./frame.js";
import { forecast } from "./words.js";

const PICTURED_PLIES = 8;

/** @param {Listing[]} games */
export function catalogue(games) {
  const solved = watch("solved", {}, () => 5 * WATCH_MILLISECONDS).value ?? [];
  const cards = games.map((game) => {
    const board = likeness(game.id);
    return html(
      "a",
      { class: "card", href: link({ ...HOME, game: game.id }) },
      html("div", { class: "thumbnail" }, board && thumbnail(board)),
      html("span", {}, game.name),
      standing(game, solved),
    );
  });
  return html(
    "main",
    { id: "catalogue", key: "catalogue" },
    html("h1", {}, "Board games, solved exactly"),
    html(
      "p",
      { class: "muted" },
      "Pick a game to play it, solve it, and see what every move is worth.",
    ),
    html("div", { id: "cards" }, ...cards),
  );
}

const thumbnail = memoized((/** @type {Board} */ board) => drawBoard({ ...board, labels: [] }));

/**
 * @param {Listing} game
 * @param {Solved[]} solved
 */
function standing({ id, options, published, solvable }, solved) {
  const own = solved.find(({ game }) => game === id);
  const size = published && options.size ? ` on ${options.size}` : "";
  if (own) return html("small", { class: "solved" }, `Solved${size}: ${result(own)}`);
  if (solvable.includes("")) return html("small", {}, `Solvable in a minute${size}`);
  return html("small", {}, solvable.length > 0 && "Solvable when smaller");
}

/** @param {Solved} table */
function result({ value, side }) {
  return value === "draw" ? "a draw" : forecast({ value, depth: null }, side);
}

/**
 * A game's start, or a few moves later if that is empty, since empty boards all look alike.
 * @param {string} game
 */
function likeness(game) {
  let scene = ask("board", { game }).value;
  const plies = scene?.board.spots.some((spot) => spot.piece) ? 0 : PICTURED_PLIES;
  for (let ply = 1; scene && ply <= plies && !scene.outcome; ply++) {
    // Multiples of the golden ratio scatter the moves evenly, and the same way at every visit.
    const { move } = scene.moves[Math.floor(((ply * 0.618) % 1) * scene.moves.length)];
    scene = ask("board", { game, position: scene.position, moves: move }).value;
  }
  return scene?.board;
}
