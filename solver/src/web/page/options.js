// A game's rules in words, its options, and setting a position.

/** @import { Address } from "./address.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Game, Setting } from "./types.js" */
import { AFRESH, START, gameId, link } from "./address.js";
import { apiUrl, send } from "./api.js";
import { VERBATIM, field, form } from "./controls.js";
import { html } from "./dom.js";
import { change, state, visit } from "./state.js";

/** @param {Game} game */
export function rulesText(game) {
  const texts = { Play: game.rules, Notation: game.notation, Readings: game.readings };
  const sections = Object.entries(texts).filter(([, text]) => text);
  return sections.flatMap(([heading, text]) => [
    html("h2", {}, heading),
    ...text.split("\n\n").map((paragraph) => html("p", {}, paragraph)),
  ]);
}

/** @param {Frame} frame */
export function optionsForm(frame) {
  const { game, scene } = frame;
  /** @type {(values: Record<string, string>) => void} */
  const choose = (values) => {
    const given = Object.entries(values).filter(([, value]) => value);
    const options = given.map(([name, value]) => `${name}=${value}`);
    visitIfValid(frame, { ...AFRESH, game: [gameId(frame.subject), ...options].join(" ") });
  };
  const declared = game.settings.filter(({ name }) => name !== "start" && name !== "endgame");
  /** @type {(name: string, placeholder: string, help: string) => import("./dom.js").View} */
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
 * @param {Frame} frame
 */
export function linkFromHere({ subject, game, scene }) {
  const changed = game.settings.filter((it) => it.name !== "start" && it.value !== it.default);
  const options = changed.map(({ name, value }) => `${name}=${value}`);
  return link({
    ...START,
    game: [gameId(subject), ...options, `start=${scene.position}`].join(" "),
  });
}

/** @param {Frame} frame */
export function positionForm(frame) {
  /** @type {(values: Record<string, string>, form: HTMLFormElement) => Promise<void>} */
  const paste = async ({ position }, element) => {
    element.querySelector("input")?.blur();
    await visitIfValid(frame, { ...START, position });
  };
  const input = html("input", {
    name: "position",
    value: frame.scene.position,
    "aria-label": "Position",
    focus: ({ target }) => target.select(),
    ...VERBATIM,
  });
  return form({ id: "position", class: "" }, paste, input, html("button", {}, "Set position"));
}

/**
 * Goes to an address unless the server refuses it, which leaves the form as it is to be mended.
 * @param {Frame} frame
 * @param {Partial<Address>} changes
 */
async function visitIfValid({ subject }, changes) {
  const { address } = state;
  const query = { ...subject, game: changes.game ?? subject.game, position: changes.position };
  const { error } = await send(apiUrl("board", query), {});
  if (state.address.game !== address.game) return;
  if (error) change({ notice: error.message });
  else visit(changes, { notice: "" });
}
