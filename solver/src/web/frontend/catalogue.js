// The front page: every game, with a picture of its board and how far it is solved.

/** @import { Listing, Solved } from "./types.js" */
import { HOME, link } from "./address.js";
import { forecast } from "./format.js";
import { poll, request } from "./requests.js";
import { POLL_MILLISECONDS } from "./snapshot.js";
import { html, memoized, parseSvg } from "./vdom.js";

/** @param {Listing[]} games */
export function catalogue(games) {
  const solved = poll("solved", {}, () => 5 * POLL_MILLISECONDS).value ?? [];
  const cards = games.map((game) => {
    const picture = request("thumbnail", { game: game.id }).value;
    return html(
      "a",
      { class: "card", href: link({ ...HOME, game: game.id }) },
      html("div", { class: "thumbnail" }, picture && thumbnail(picture)),
      html("span", {}, game.name),
      solveStatus(game, solved),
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

const thumbnail = memoized((/** @type {{ svg: string }} */ { svg }) => parseSvg(svg));

/**
 * @param {Listing} game
 * @param {Solved[]} solved
 */
function solveStatus({ id, options, published, solvable }, solved) {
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
