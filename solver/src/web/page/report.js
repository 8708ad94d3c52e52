// The designer's report, which needs no table.

/** @import { Frame } from "./frame.js" */
import { ask } from "./calls.js";
import { download, failure, form, muted } from "./controls.js";
import { html, memoized } from "./dom.js";
import { change, state } from "./state.js";

const SECONDS = ["3", "10", "30", "120"];

/** @param {Frame} frame */
export function report(frame) {
  const options = SECONDS.map((value) => html("option", { value }, `${value} seconds`));
  const menu = html("select", { name: "time", value: "10", "aria-label": "Time" }, ...options);
  return [
    muted(
      "Programs play the game, to find its balance, draws, length, depth, openings and puzzles.",
    ),
    form(
      { class: "actions" },
      ({ time }) => change({ reportSeconds: time }),
      menu,
      html("button", { class: "primary" }, "Write the report"),
    ),
    ...(state.reportSeconds ? written(frame, state.reportSeconds) : []),
  ];
}

/**
 * @param {Frame} frame
 * @param {string} time
 */
function written({ subject, game, tableVersion }, time) {
  const { value, error } = ask("report", { ...subject, time }, tableVersion);
  if (!value) return [error ? failure(error) : muted(`Playing for about ${time} seconds…`)];
  const link = download(`${game.stem}.report.html`, value.html, "Download the report");
  return [html("p", {}, link), sheet(value)];
}

/** The frame allows nothing, so no script would run even if a name in the report held one. */
const sheet = memoized((/** @type {{ html: string }} */ report) =>
  html("iframe", { title: "The report", sandbox: true, srcdoc: report.html }),
);
