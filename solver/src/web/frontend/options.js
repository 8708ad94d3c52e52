// A game's rules in words, its options, and setting a position.

/** @import { Address } from "./address.js" */
/** @import { Snapshot } from "./snapshot.js" */
/** @import { Game, Setting } from "./types.js" */
/** @import { View } from "./vdom.js" */
import { AFRESH, START, gameId, link } from "./address.js";
import { apiUrl, send } from "./api.js";
import { VERBATIM, field, form } from "./controls.js";
import { change, navigate, state } from "./state.js";
import { html } from "./vdom.js";

/** @param {Game} game */
export function rulesText(game) {
  const texts = { Play: game.rules, Notation: game.notation, Readings: game.readings };
  const sections = Object.entries(texts).filter(([, text]) => text);
  return sections.flatMap(([heading, text]) => [
    html("h2", {}, heading),
    ...text.split("\n\n").map((paragraph) => html("p", {}, paragraph)),
  ]);
}

/** @param {Snapshot} snapshot */
export function optionsForm(snapshot) {
  const { game, scene } = snapshot;
  /** @type {(values: Record<string, string>) => void} */
  const choose = (values) => {
    const given = Object.entries(values).filter(([, value]) => value);
    const options = given.map(([name, value]) => `${name}=${value}`);
    navigateIfValid(snapshot, {
      ...AFRESH,
      game: [gameId(snapshot.gameQuery), ...options].join(" "),
    });
  };
  const declared = game.settings.filter(({ name }) => name !== "start" && name !== "endgame");
  /** @type {(name: string, placeholder: string, help: string) => View} */
  const universal = (name, placeholder, help) => {
    const value = game.settings.find((option) => option.name === name)?.value ?? "";
    return field(name, html("input", { name, value, placeholder, ...VERBATIM }), help);
  };
  /** @type {(event: { target: HTMLButtonElement }) => void} */
  const startHere = ({ target }) => {
    const input = target.form?.elements.namedItem("start");
    if (input instanceof HTMLInputElement) input.value = scene.position;
  };
  return form(
    { key: game.member },
    choose,
    ...declared.map(optionField),
    universal("start", "the usual", "Begin from this position, and solve only what can follow"),
    universal("endgame", "none", "Solve the positions with so many pieces, such as 2..4"),
    html(
      "div",
      { class: "actions" },
      html("button", { class: "primary" }, "Start this game"),
      html("button", { id: "start-here", click: startHere }, "Start it from the shown position"),
    ),
  );
}

/**
 * An option at its default is left empty, because a default may follow other options.
 * @param {Setting} option
 */
function optionField({ name, value, default: usual, allowed, choices, help }) {
  const attributes = { name, key: name, value: value === usual ? "" : value };
  if (!choices.length) {
    const input = html("input", { ...attributes, placeholder: usual, ...VERBATIM });
    return field(name, input, help ? `${help} (${allowed})` : allowed);
  }
  const options = choices.map((it) => html("option", { value: it === usual ? "" : it }, it));
  return field(name, html("select", attributes, ...options), help);
}

/**
 * The link to the same game, begun from the position on the board.
 * @param {Snapshot} snapshot
 */
export function linkFromHere({ gameQuery, game, scene }) {
  const changed = game.settings.filter((it) => it.name !== "start" && it.value !== it.default);
  const options = changed.map(({ name, value }) => `${name}=${value}`);
  return link({
    ...START,
    game: [gameId(gameQuery), ...options, `start=${scene.position}`].join(" "),
  });
}

/** @param {Snapshot} snapshot */
export function positionForm(snapshot) {
  /** @type {(values: Record<string, string>, form: HTMLFormElement) => Promise<void>} */
  const paste = async ({ position }, element) => {
    element.querySelector("input")?.blur();
    await navigateIfValid(snapshot, { ...START, position });
  };
  const input = html("input", {
    name: "position",
    value: snapshot.scene.position,
    "aria-label": "Position",
    focus: ({ target }) => target.select(),
    ...VERBATIM,
  });
  return form({ id: "position", class: "" }, paste, input, html("button", {}, "Set position"));
}

/**
 * Goes to an address if the server accepts it. Otherwise the form stays, to be corrected.
 * @param {Snapshot} snapshot
 * @param {Partial<Address>} changes
 */
async function navigateIfValid({ gameQuery }, changes) {
  const { address } = state;
  const query = { ...gameQuery, game: changes.game ?? gameQuery.game, position: changes.position };
  const { error } = await send(apiUrl("board", query), {});
  if (state.address.game !== address.game) return;
  if (error) change({ notice: error.message });
  else navigate(changes, { notice: "" });
}
