// The designer's report, which needs no table.

/** @import { Snapshot } from "./snapshot.js" */
import { download, failure, form, muted } from "./controls.js";
import { request } from "./requests.js";
import { change, state } from "./state.js";
import { html, memoized } from "./vdom.js";

const SECONDS = ["3", "10", "30", "120"];

/** @param {Snapshot} snapshot */
export function report(snapshot) {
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
    ...(state.reportSeconds ? reportView(snapshot, state.reportSeconds) : []),
  ];
}

/**
 * @param {Snapshot} snapshot
 * @param {string} time
 */
function reportView({ gameQuery, game, tableVersion }, time) {
  const { value, error } = request("report", { ...gameQuery, time }, tableVersion);
  if (!value) return [error ? failure(error) : muted(`Playing for about ${time} seconds…`)];
  const link = download(`${game.stem}.report.html`, value.html, "Download the report");
  return [html("p", {}, link), iframe(value)];
}

/** The sandbox allows nothing, so no script would run even if a name in the report held one. */
const iframe = memoized((/** @type {{ html: string }} */ report) =>
  html("iframe", { title: "The report", sandbox: true, srcdoc: report.html }),
);
