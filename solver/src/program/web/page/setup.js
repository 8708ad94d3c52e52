// Choosing a game's options, a position and the players, and reading the rules.

/** @import { Address } from "./address.js" */
/** @import { Game, Setting, Side } from "./types.js" */
import { amend, link, visit } from "./address.js";
import { get } from "./api.js";
import { attempt, field, fill, form, html, part } from "./dom.js";
import { sideIcon } from "./pieces.js";

/** A new game keeps only whether values are shown. */
export const AFRESH = { position: "", moves: "", ply: "", x: "", o: "" };

const WITHOUT_TABLE = ["random", "lookahead:2", "mcts:1000", "mcts:20000"];
const WITH_TABLE = ["perfect", "skill:0.9", "skill:0.6", "lookahead:6"];
const OTHER = "other…";

/** @param {Game} game */
export function showGame(game) {
  const changed = game.settings.filter((option) => option.value !== option.default);
  document.title = `${game.name} · Kalmar`;
  fill(
    part("title"),
    game.name,
    ...changed.map(({ name, value }) => html("code", {}, `${name}=${value}`)),
  );
  fill(part("credit"), game.credit);
  const texts = { Play: game.rules, Notation: game.notation, Readings: game.readings };
  const sections = Object.entries(texts).flatMap(([heading, text]) =>
    text
      ? [
          html("h2", {}, heading),
          ...text.split("\n\n").map((paragraph) => html("p", {}, paragraph)),
        ]
      : [],
  );
  fill(part("rules"), ...sections);
  const apply = html("button", { class: "primary" }, "Start this game");
  fill(
    part("options"),
    form((values) => choose(game, values), ...game.settings.map(optionField), apply),
  );
}

/**
 * Links to the members of a game that solve within a minute.
 * @param {Game} game
 */
export function solvableLinks({ id, solvable }) {
  const links = solvable.map((options) =>
    html(
      "a",
      { href: link({ ...AFRESH, game: `${id} ${options}`.trim() }) },
      options || "the standard game",
    ),
  );
  return links.length > 0 && html("p", { class: "links" }, "Quick to solve:", ...links);
}

/**
 * An option at its default is left empty, because a default may follow other options.
 * @param {Setting} option
 */
function optionField({ name, value, default: usual, allowed, choices, help }) {
  if (!choices.length) {
    const input = html("input", {
      name,
      value: value === usual ? "" : value,
      placeholder: usual,
      autocapitalize: "off",
    });
    return field(name, input, `${help} (${allowed})`);
  }
  const options = choices.map((choice) =>
    html("option", { value: choice === usual ? "" : choice, selected: choice === value }, choice),
  );
  return field(name, html("select", { name }, ...options), help);
}

/**
 * @param {Game} game
 * @param {Record<string, string>} values
 */
async function choose({ id }, values) {
  const options = Object.entries(values).flatMap(([name, value]) =>
    value ? [`${name}=${value}`] : [],
  );
  const game = [id, ...options].join(" ");
  await get("game", { game });
  visit({ ...AFRESH, game });
}

/**
 * @param {Address} address
 * @param {string} position The one on the board.
 */
export function showPosition({ game }, position) {
  /** @type {(values: Record<string, string>) => Promise<void>} */
  const paste = async (values) => {
    const scene = await get("board", { game, position: values.position });
    visit({ position: values.position && scene.position, moves: "", ply: "" });
  };
  const attributes = {
    name: "position",
    value: position,
    "aria-label": "Position",
    autocapitalize: "off",
  };
  const input = html("input", { ...attributes, spellcheck: "false", focus: () => input.select() });
  fill(part("position"), form(paste, input, html("button", {}, "Set position")));
}

/**
 * @param {Address} address
 * @param {Game} game
 */
export function showPlayers(address, game) {
  const offered = game.table?.has_depths ? [...WITH_TABLE, ...WITHOUT_TABLE] : WITHOUT_TABLE;
  const shown = address.values !== "hidden";
  const toggle = html("input", {
    type: "checkbox",
    checked: shown,
    change: () => amend({ values: shown ? "hidden" : "" }),
  });
  const choices = [playerChoice("x", address.x, offered), playerChoice("o", address.o, offered)];
  fill(part("players"), ...choices, html("label", {}, toggle, "Values"));
}

/**
 * @param {Side} side
 * @param {string} player
 * @param {string[]} offered
 */
function playerChoice(side, player, offered) {
  const names = [...new Set(["", ...offered, player, OTHER])];
  const options = names.map((name) =>
    html("option", { value: name, selected: name === player }, name || "person"),
  );
  const select = html(
    "select",
    { id: `player-${side}`, "aria-label": `Who plays ${side}` },
    ...options,
  );
  const ask = () =>
    prompt("A player: random, perfect, skill:P, lookahead:K or mcts:N", player)?.trim() ?? player;
  select.addEventListener("change", () =>
    attempt(() => amend({ [side]: select.value === OTHER ? ask() : select.value })),
  );
  return html("label", {}, sideIcon(side), select);
}
