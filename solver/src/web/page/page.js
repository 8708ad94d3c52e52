// The whole page, as it follows from the state and the server's answers.

/** @import { Failure } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Listing, RulesFile } from "./types.js" */
import { AFRESH, HOME, gameId, link } from "./address.js";
import { ask, watch } from "./calls.js";
import { catalogue } from "./catalogue.js";
import { failure } from "./controls.js";
import { html } from "./dom.js";
import { NEW_GAME, editLink, editor, typingStep } from "./editor.js";
import { WATCH_MILLISECONDS, loadFrame } from "./frame.js";
import { gameFooter, gameHeader, gameKeys, playArea } from "./game.js";
import { unaided } from "./play.js";
import { amend, change, state, visit } from "./state.js";

/**
 * @typedef {object} Drawing
 * @property {Child} [main]
 * @property {string} [name] The game's, for the title.
 * @property {Failure} [error]
 * @property {string | null} [problem] What is wrong with the address.
 * @property {Record<string, () => unknown>} [keys]
 * @property {() => void} [step] A change that the page is to make unaided.
 */

export function drawPage() {
  const listed = ask("games");
  const served = watch("file", {}, (answer) => WATCH_MILLISECONDS * (answer?.file ? 0.3 : 5));
  const file = served.value?.file;
  const own = file ? [{ id: file.id, name: file.name, solvable: [] }] : [];
  const games = listed.value && [...own, ...listed.value.filter(({ id }) => id !== file?.id)];
  const drawing = content(games, file);
  const error = listed.error ?? drawing.error ?? served.error;
  const children = [navigation(games ?? []), drawing.main, banner(error, drawing.problem)];
  return { ...drawing, children };
}

/**
 * @param {Listing[] | undefined} games
 * @param {RulesFile | null | undefined} file The served file, `null` for none, or not yet known.
 * @returns {Drawing}
 */
function content(games, file) {
  const { address } = state;
  if (file === undefined) return {};
  if (address.game)
    return gamePage(!address.edit && file?.id === gameId(address) ? file : undefined);
  if (file && state.isNew) return { step: () => amend({ game: file.game }) };
  return { main: games && catalogue(games) };
}

/**
 * @param {RulesFile | undefined} followed
 * @returns {Drawing}
 */
function gamePage(followed) {
  const hasText = Boolean(state.address.edit || followed);
  const { frame, error } = loadFrame(followed);
  const next = frame ? unaided(frame) : {};
  // While rules are being written, their mistakes and the moves that they forbid are no surprise.
  const mistake = hasText && error?.status ? error : undefined;
  const problem = (frame?.isLive && frame.scene.problem) || null;
  const mood = {
    isStuck: Boolean(next.error),
    isOutdated: Boolean(mistake),
    remark: hasText ? problem : null,
  };
  const main = html(
    "main",
    { id: "game", key: "game", class: hasText ? "with-editor" : undefined },
    frame && gameHeader(frame, !state.address.edit && editLink(frame, followed)),
    hasText && editor(frame, followed, mistake),
    frame && playArea(frame, mood),
    frame && gameFooter(frame),
    !frame && error?.status === 400 && !hasText && waysOut(),
  );
  return {
    main,
    name: frame?.game.name,
    error: mistake ? undefined : (error ?? next.error),
    problem: hasText ? null : problem,
    keys: frame && gameKeys(frame),
    step: typingStep() ?? next.step,
  };
}

/** For an address whose game the server refuses. */
function waysOut() {
  const game = gameId(state.address);
  return html(
    "p",
    { class: "links" },
    game !== state.address.game &&
      html("a", { href: link({ ...AFRESH, game }) }, `${game} without options`),
    html("a", { href: link(HOME) }, "All games"),
  );
}

/** @param {Listing[]} games */
function navigation(games) {
  const listed = [{ id: "", name: "All games" }, ...games];
  const id = gameId(state.address);
  /** @type {(event: { target: HTMLSelectElement }) => void} */
  const choose = ({ target }) => {
    target.blur();
    visit({ ...HOME, game: target.value });
  };
  const isListed = !state.address.edit && games.some((game) => game.id === id);
  return html(
    "nav",
    {},
    html(
      "a",
      { class: "brand", href: link(HOME) },
      html("img", { src: "icon.svg", alt: "" }),
      "Kalmar",
    ),
    html("a", { id: "write", href: link({ ...HOME, ...NEW_GAME }) }, "Write a game"),
    html(
      "select",
      { id: "picker", "aria-label": "Game", value: isListed ? id : "", change: choose },
      ...listed.map(({ id, name }) => html("option", { value: id }, name)),
    ),
  );
}

/**
 * @param {Failure | undefined} error
 * @param {string | null | undefined} problem
 */
function banner(error, problem) {
  const dismiss = html("button", { click: () => change({ notice: "" }) }, "Close");
  return html(
    "div",
    { id: "problem", role: "alert" },
    error && failure(error),
    state.notice && html("p", { class: "failure" }, html("span", {}, state.notice), dismiss),
    problem && html("p", { class: "failure" }, problem),
  );
}
