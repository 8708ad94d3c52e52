// What is read from a whole table: the statistics, and endgame tables as CSV.

/** @import { Game, Stats } from "./types.js" */
import { link } from "./address.js";
import { apiUrl, get } from "./api.js";
import { attempt, field, fill, form, html, part } from "./dom.js";
import { counted, forecast, verdictTag } from "./words.js";

const UNSOLVED = "This needs the game's table: solve it first.";
/** The server sends no more in one file. */
const MOST_ROWS = 1e9;

/**
 * The report takes a while, so it is asked for only once its panel is open.
 * @param {string} name
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function showStats(name, game, signal) {
  const panel = part("report");
  const solved = game.table?.has_depths && game.table.has_census;
  fill(part("stats"), html("p", { class: "muted" }, solved ? "Working out the report…" : UNSOLVED));
  if (!solved) return;
  const load = () =>
    attempt(async () => {
      const stats = await get("stats", { game: name, files: "yes" }, signal);
      fill(part("stats"), figures(stats, game), ...files(stats));
    });
  if (panel.hasAttribute("open")) load();
  else panel.addEventListener("toggle", load, { once: true, signal });
}

/**
 * @param {Stats} stats
 * @param {Game} game
 */
function figures(stats, game) {
  const { positions, longest_win: longest, zugzwangs, openings } = stats;
  /** @type {(share: number) => string} */
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  /** @type {(position: string, text: string) => Node} */
  const shown = (position, text) =>
    html("a", { href: link({ position, moves: "", ply: "" }) }, text);
  const values = /** @type {const} */ (["win", "draw", "loss"]);
  const [random] = stats.skill_curve;
  const margin = random.margin ? ` ± ${percent(random.margin)}` : "";
  const zugzwangCount = `${zugzwangs.method === "exact" ? "" : "about "}${zugzwangs.positions.toLocaleString("en")}`;
  const rows = {
    "Perfect play": forecast(stats, game.start.endsWith("x") ? "x" : "o"),
    "First player, under the pie rule": verdictTag({ value: stats.pie, depth: null }),
    "Openings that win / draw / lose": values
      .map((value) => openings.filter((it) => it.value === value).length)
      .join(" / "),
    "x ends ahead by": stats.score_margin?.points?.toString(),
    Positions: positions?.total.toLocaleString("en"),
    "Won / drawn / lost for the mover":
      positions && values.map((value) => percent(positions[value] / positions.total)).join(" / "),
    "Longest win": longest && shown(longest.position, counted(longest.depth, "ply", "plies")),
    "x's score when both play at random": percent(random.advantage) + margin,
    Zugzwangs: zugzwangs.examples.length
      ? shown(zugzwangs.examples[0].position, zugzwangCount)
      : zugzwangCount,
  };
  const entries = Object.entries(rows).map(
    ([name, value]) => value && html("div", {}, html("dt", {}, name), html("dd", {}, value)),
  );
  return html("dl", { class: "figures" }, ...entries);
}

/**
 * The report's plots, and links to its CSV files.
 * @param {Stats} stats
 */
function files({ files }) {
  /** @type {(type: string, text: string) => string} */
  const inline = (type, text) => `data:${type},${encodeURIComponent(text)}`;
  const plots = files
    .filter(({ name }) => name.endsWith(".svg"))
    .map(({ name, text }) =>
      html("img", { src: inline("image/svg+xml", text), alt: `Plot: ${name.slice(0, -4)}` }),
    );
  const tables = files
    .filter(({ name }) => name.endsWith(".csv"))
    .map(({ name, text }) => html("a", { href: inline("text/csv", text), download: name }, name));
  return [
    html("div", { class: "plots" }, ...plots),
    html("p", { class: "links" }, "All the figures:", ...tables),
  ];
}

/**
 * @param {string} name
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function showExport(name, game, signal) {
  if (!game.table?.has_census) {
    fill(part("export"), html("p", { class: "muted" }, UNSOLVED));
    return;
  }
  const result = html("span", { class: "actions" });
  /** @type {(filters: Record<string, string>) => Promise<void>} */
  const prepare = async (filters) => {
    const query = { game: name, ...filters };
    fill(part("problem"));
    fill(result, "Counting…");
    const { rows } = await get("count", query, signal).finally(() => fill(result));
    const download = html(
      "a",
      { class: "button primary", href: apiUrl("export", query), download: true },
      "Download",
    );
    fill(result, counted(rows, "row"), rows <= MOST_ROWS ? download : " are too many for one file");
  };
  const actions = html(
    "div",
    { class: "actions" },
    html("button", {}, "Choose these rows"),
    result,
  );
  const filters = form(prepare, ...filterFields(), actions);
  filters.addEventListener("input", () => fill(result));
  fill(part("export"), filters);
}

function filterFields() {
  /** @type {(name: string, placeholder: string, help: string) => HTMLElement} */
  const text = (name, placeholder, help) =>
    field(name, html("input", { name, placeholder, autocapitalize: "off" }), help);
  /** @type {(name: string, choices: string[], help: string) => HTMLElement} */
  const choice = (name, [none, ...choices], help) => {
    const options = choices.map((value) => html("option", {}, value));
    return field(
      name,
      html("select", { name }, html("option", { value: "" }, none), ...options),
      help,
    );
  };
  return [
    text("pieces", "any", "Pieces on the board, such as 5 or 3..7"),
    choice("value", ["any", "win", "draw", "loss"], "For the side to move"),
    text("depth", "any", "Plies to the end, such as 9 or 5..11"),
    choice("side", ["either", "x", "o"], "Who moves"),
    text("winning", "any", "How many moves win; 1 finds puzzles"),
    choice("canonical", ["no", "yes"], "One position of each symmetry class"),
    text("with", "none", "More columns: best,legal,winning,weight"),
    text("sample", "all", "So many rows, drawn at random"),
  ];
}
