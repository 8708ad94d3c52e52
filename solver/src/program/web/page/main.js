// Keeps the page in step with its address.

/** @import { Game } from "./types.js" */
import { HOME, current, refresh, visit } from "./address.js";
import { get } from "./api.js";
import { showCatalogue } from "./catalogue.js";
import { attempt, fill, html, part } from "./dom.js";
import { Explorer } from "./explorer.js";
import { showExport, showStats } from "./reports.js";
import { showGame, showPlayers, showPosition } from "./setup.js";
import { Solving } from "./solving.js";

const games = get("games");

/** Ends the work for one address. */
let leaving = new AbortController();
/** @type {{ name: string, game: Game, leaving: AbortController } | undefined} */
let opened;
/** @type {Explorer | undefined} */
let explorer;

async function follow() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  document.body.ariaBusy = "true";
  await attempt(() => show(signal));
  if (!signal.aborted) document.body.ariaBusy = "false";
}

/** @param {AbortSignal} signal */
async function show(signal) {
  const address = current();
  fill(part("problem"));
  if (opened?.name !== address.game) close();
  part("catalogue").hidden = address.game !== "";
  await showPicker(address.game.split(" ")[0]);
  if (!address.game) return showCatalogue(await games, signal);

  const game = opened?.game ?? (await open(address.game, signal));
  const { position, moves, ply } = address;
  const scene = await get("board", { game: address.game, position, moves, ply }, signal);
  showPlayers(address, game);
  showPosition(address, scene.position);
  explorer = new Explorer(address, game, scene, signal);
  await explorer.show();
  part("game").hidden = false;
}

/**
 * Shows all that depends on the game and not on the position.
 * @param {string} name
 * @param {AbortSignal} signal
 */
async function open(name, signal) {
  const game = await get("game", { game: name }, signal);
  opened = { name, game, leaving: new AbortController() };
  showGame(game);
  showExport(name, game, opened.leaving.signal);
  showStats(name, game, opened.leaving.signal);
  const solving = new Solving(name, game, opened.leaving.signal, () => {
    forget();
    refresh();
  });
  attempt(() => solving.show());
  fill(part("problem"), game.table_error);
  return game;
}

function forget() {
  opened?.leaving.abort();
  opened = undefined;
}

function close() {
  forget();
  explorer = undefined;
  part("game").hidden = true;
}

/** @param {string} chosen */
async function showPicker(chosen) {
  const listed = [{ id: "", name: "All games" }, ...(await games)];
  const options = listed.map(({ id, name }) =>
    html("option", { value: id, selected: id === chosen }, name),
  );
  fill(part("picker"), ...options);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const anchor = event.target instanceof Element ? event.target.closest("a") : null;
  const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!anchor || modified || anchor.hasAttribute("download")) return;
  event.preventDefault();
  history.pushState(null, "", anchor.href);
  scrollTo(0, 0);
  refresh();
}

/** @param {KeyboardEvent} event */
function press(event) {
  const typing =
    event.target instanceof Element && event.target.matches("input:not([type=checkbox]), select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (explorer?.press(event.key)) event.preventDefault();
}

addEventListener("popstate", follow);
addEventListener("click", followLink);
addEventListener("keydown", press);
for (const button of document.querySelectorAll("[data-opens]")) {
  const panel = part(button.getAttribute("data-opens") ?? "").closest("details");
  button.addEventListener("click", () => {
    panel?.setAttribute("open", "");
    panel?.scrollIntoView({ behavior: "smooth" });
  });
}
part("problem").addEventListener("click", () => fill(part("problem")));
part("picker").addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement)) return;
  target.blur();
  visit({ ...HOME, game: target.value });
});
refresh();
