// Endgame tables as CSV: choosing rows, counting them, and the link that downloads them.

/** @import { Snapshot } from "./snapshot.js" */
/** @import { View } from "./vdom.js" */
import { apiUrl } from "./api.js";
import { VERBATIM, failure, field, form, muted } from "./controls.js";
import { counted } from "./format.js";
import { request } from "./requests.js";
import { change, state } from "./state.js";
import { UNSOLVED } from "./stats.js";
import { html } from "./vdom.js";

/** The server sends no more in one file. */
const MAX_ROWS = 1e9;

/** @param {Snapshot} snapshot */
export function exportForm(snapshot) {
  if (!snapshot.table?.has_census) return muted(UNSOLVED);
  return form(
    { input: () => change({ filters: null }) },
    (filters) => change({ filters }),
    ...filterFields(),
    html(
      "div",
      { class: "actions" },
      html("button", {}, "Choose these rows"),
      ...chosenRows(snapshot),
    ),
  );
}

/** @param {Snapshot} snapshot */
function chosenRows({ gameQuery, tableVersion }) {
  if (!state.filters) return [];
  const query = { ...gameQuery, ...state.filters };
  const { value, error } = request("count", query, tableVersion);
  if (!value) return [error ? failure(error) : "Counting…"];
  const rows = counted(value.rows, "row");
  if (value.rows > MAX_ROWS) return [`${rows} are too many for one file`];
  const href = apiUrl("export", query);
  return [rows, html("a", { class: "button primary", href, download: true }, "Download")];
}

function filterFields() {
  /** @type {(name: string, placeholder: string, help: string) => View} */
  const text = (name, placeholder, help) =>
    field(name, html("input", { name, placeholder, ...VERBATIM }), help);
  /** @type {(name: string, choices: string[], help: string) => View} */
  const choice = (name, choices, help) => {
    const options = choices.map((it, i) => html("option", { value: i ? it : "" }, it));
    return field(name, html("select", { name }, ...options), help);
  };
  return [
    text("pieces", "any", "Pieces on the board, such as 5 or 3..7"),
    choice("value", ["any", "win", "draw", "loss"], "For the side to move"),
    text("depth", "any", "Plies to the end, such as 9 or 5..11"),
    choice("side", ["either", "x", "o"], "Who moves"),
    text("winning", "any", "How many moves win; 1 finds puzzles"),
    choice("canonical", ["no", "yes"], "One position of each symmetry class"),
    text("with", "none", "More columns: best,legal,winning,weight"),
    text("sample", "all", "This many rows, drawn at random"),
    text("seed", "0", "The same seed draws the same sample"),
  ];
}
