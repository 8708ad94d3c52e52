// The whole page, as a function of the state and the server's answers.

/** @import { ApiError } from "./api.js" */
/** @import { Certificate, Listing, RulesFile } from "./types.js" */
/** @import { Child } from "./vdom.js" */
import { AFRESH, HOME, gameId, link } from "./address.js";
import { catalogue } from "./catalogue.js";
import { failure } from "./controls.js";
import { NEW_GAME, editLink, editor, typingStep } from "./editor.js";
import { gameFooter, gameHeader, gameKeys, playArea } from "./game.js";
import { automaticStep } from "./play.js";
import { poll, request } from "./requests.js";
import { POLL_MILLISECONDS, loadSnapshot } from "./snapshot.js";
import { change, navigate, replaceAddress, state } from "./state.js";
import { html } from "./vdom.js";

/**
 * @typedef {object} Rendering
 * @property {Child} [main]
 * @property {string} [name] The game's, for the title.
 * @property {ApiError} [error]
 * @property {string | null} [problem] What is wrong with the address.
 * @property {Record<string, () => unknown>} [keys]
 * @property {() => void} [step] A change that the page makes automatically after this render.
 */

export function renderApp() {
  const listed = request("games");
  const served = poll("file", {}, (answer) => POLL_MILLISECONDS * (answer?.file ? 0.3 : 5));
  const file = served.value?.file;
  const own = file
    ? [{ id: file.id, name: file.name, options: {}, published: "", solvable: [] }]
    : [];
  const games = listed.value && [...own, ...listed.value.filter(({ id }) => id !== file?.id)];
  const rendering = content(games, file, served.value?.proof);
  const error = listed.error ?? rendering.error ?? served.error;
  const children = [navigation(games ?? []), rendering.main, banner(error, rendering.problem)];
  return { ...rendering, children };
}

/**
 * @param {Listing[] | undefined} games
 * @param {RulesFile | null | undefined} file The served file, `null` for none, or not yet known.
 * @param {Certificate | null | undefined} proof The served certificate, likewise.
 * @returns {Rendering}
 */
function content(games, file, proof) {
  const { address } = state;
  if (file === undefined) return {};
  if (address.game)
    return gamePage(!address.edit && file?.id === gameId(address) ? file : undefined);
  if (file && state.isNew) return { step: () => replaceAddress({ game: file.game }) };
  if (proof && state.isNew)
    return { step: () => replaceAddress({ game: proof.game, position: proof.position }) };
  return { main: games && catalogue(games) };
}

/**
 * @param {RulesFile | undefined} servedFile
 * @returns {Rendering}
 */
function gamePage(servedFile) {
  const hasText = Boolean(state.address.edit || servedFile);
  const { snapshot, error } = loadSnapshot(servedFile);
  const next = snapshot ? automaticStep(snapshot) : {};
  // While rules are being written, their mistakes and the moves that they forbid are no surprise.
  const mistake = hasText && error?.status ? error : undefined;
  const problem = (snapshot?.isLive && snapshot.scene.problem) || null;
  const flags = {
    isStuck: Boolean(next.error),
    isOutdated: Boolean(mistake),
    remark: hasText ? problem : null,
  };
  const main = html(
    "main",
    { id: "game", key: "game", class: hasText ? "with-editor" : undefined },
    snapshot && gameHeader(snapshot, !state.address.edit && editLink(snapshot, servedFile)),
    hasText && editor(snapshot, servedFile, mistake),
    snapshot && playArea(snapshot, flags),
    snapshot && gameFooter(snapshot),
    !snapshot && error?.status === 400 && !hasText && recoveryLinks(),
  );
  return {
    main,
    name: snapshot?.game.name,
    error: mistake ? undefined : (error ?? next.error),
    problem: hasText ? null : problem,
    keys: snapshot && gameKeys(snapshot),
    step: typingStep() ?? next.step,
  };
}

/** Links away from an address whose game the server rejects. */
function recoveryLinks() {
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
    navigate({ ...HOME, game: target.value });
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
 * @param {ApiError | undefined} error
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
