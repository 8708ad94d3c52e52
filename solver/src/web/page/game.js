// The page of one game, and its keys.

/** @import { Child } from "./dom.js" */
/** @import { Frame } from "./frame.js" */
import { folding, unfold } from "./controls.js";
import { html } from "./dom.js";
import { Entry } from "./entry.js";
import { bestLine, rankedMoves } from "./moves.js";
import { optionsForm, positionForm, rulesText } from "./options.js";
import { goTo, playOut, stop, wantedPly } from "./play.js";
import { players } from "./players.js";
import { report } from "./report.js";
import { rowsForm } from "./rows.js";
import { solving } from "./solving.js";
import { change } from "./state.js";
import { statistics } from "./stats.js";
import { isRunning, table } from "./table.js";

/**
 * @param {Frame} frame
 * @param {Child[]} links
 */
export function gameHeader({ game }, ...links) {
  const named = game.settings.filter((it) => it.value !== it.default || it.value !== it.published);
  const options = named.map(({ name, value }) => html("code", {}, `${name}=${value}`));
  /** @type {(id: string, text: string) => Child} */
  const opener = (id, text) =>
    html("button", { class: "quiet", "data-opens": id, click: () => unfold(id) }, text);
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
 * @param {Frame} frame
 * @param {{ isStuck: boolean, isOutdated: boolean, remark: string | null }} mood
 */
export function playArea(frame, { isStuck, isOutdated, remark }) {
  const entry = new Entry(frame);
  const panels = [players(frame), solving(frame), bestLine(frame), rankedMoves(entry)];
  return html(
    "div",
    { class: isOutdated ? "play outdated" : "play" },
    table(entry, isStuck, remark),
    html("aside", {}, ...panels, positionForm(frame)),
  );
}

/** @param {Frame} frame */
export function gameFooter(frame) {
  return html(
    "footer",
    {},
    folding("rules", "Rules", () => rulesText(frame.game)),
    folding("options", "Options", () => [optionsForm(frame)]),
    folding("report", "Report", () => report(frame)),
    folding("stats", "Statistics", () => statistics(frame)),
    folding("export", "Endgame table as CSV", () => [rowsForm(frame)]),
  );
}

/**
 * @param {Frame} frame
 * @returns {Record<string, () => unknown>}
 */
export function gameKeys(frame) {
  return {
    ArrowLeft: () => goTo(frame, wantedPly(frame) - 1),
    ArrowRight: () => goTo(frame, wantedPly(frame) + 1),
    Home: () => goTo(frame, 0),
    End: () => goTo(frame, frame.scene.played.length),
    Escape: () => (isRunning(frame) ? stop() : change({ picks: [], searching: false, notice: "" })),
    p: () => playOut(frame),
  };
}
