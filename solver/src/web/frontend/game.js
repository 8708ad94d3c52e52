// The page of one game, and its keys.

/** @import { Snapshot } from "./snapshot.js" */
/** @import { Child } from "./vdom.js" */
import { boardPanel, isRunning } from "./board-panel.js";
import { certificate } from "./certificate.js";
import { collapsible, expand } from "./controls.js";
import { exportForm } from "./export.js";
import { MoveInput } from "./move-input.js";
import { bestLine, rankedMoves } from "./moves.js";
import { optionsForm, positionForm, rulesText } from "./options.js";
import { goTo, playOut, stop, wantedPly } from "./play.js";
import { players } from "./players.js";
import { report } from "./report.js";
import { solving } from "./solving.js";
import { change } from "./state.js";
import { statistics } from "./stats.js";
import { html } from "./vdom.js";

/**
 * @param {Snapshot} snapshot
 * @param {Child[]} links
 */
export function gameHeader({ game }, ...links) {
  const named = game.settings.filter((it) => it.value !== it.default || it.value !== it.published);
  const options = named.map(({ name, value }) => html("code", {}, `${name}=${value}`));
  /** @type {(id: string, text: string) => Child} */
  const opener = (id, text) =>
    html("button", { class: "quiet", "data-opens": id, click: () => expand(id) }, text);
  return html(
    "header",
    {},
    html("h1", { id: "title" }, game.name, ...options),
    html("p", { id: "credit", class: "muted" }, game.credit),
    opener("rules", "Rules"),
    opener("options", "Options"),
    ...links,
  );
}

/**
 * @param {Snapshot} snapshot
 * @param {{ isStuck: boolean, isOutdated: boolean, remark: string | null }} flags
 */
export function playArea(snapshot, { isStuck, isOutdated, remark }) {
  const input = new MoveInput(snapshot);
  const source = certificate(snapshot) ?? solving(snapshot);
  const panels = [players(snapshot), source, bestLine(snapshot), rankedMoves(input)];
  return html(
    "div",
    { class: isOutdated ? "play outdated" : "play" },
    boardPanel(input, isStuck, remark),
    html("aside", {}, ...panels, positionForm(snapshot)),
  );
}

/** @param {Snapshot} snapshot */
export function gameFooter(snapshot) {
  return html(
    "footer",
    {},
    collapsible("rules", "Rules", () => rulesText(snapshot.game)),
    collapsible("options", "Options", () => [optionsForm(snapshot)]),
    collapsible("report", "Report", () => report(snapshot)),
    collapsible("stats", "Statistics", () => statistics(snapshot)),
    collapsible("export", "Endgame table as CSV", () => [exportForm(snapshot)]),
  );
}

/**
 * @param {Snapshot} snapshot
 * @returns {Record<string, () => unknown>}
 */
export function gameKeys(snapshot) {
  return {
    ArrowLeft: () => goTo(snapshot, wantedPly(snapshot) - 1),
    ArrowRight: () => goTo(snapshot, wantedPly(snapshot) + 1),
    Home: () => goTo(snapshot, 0),
    End: () => goTo(snapshot, snapshot.scene.played.length),
    Escape: () =>
      isRunning(snapshot) ? stop() : change({ picks: [], searching: false, notice: "" }),
    p: () => playOut(snapshot),
  };
}
