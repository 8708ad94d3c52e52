// A rules file beside its board: typed here, or followed as another editor saves it.

/** @import { ApiError } from "./api.js" */
/** @import { Snapshot } from "./snapshot.js" */
/** @import { Mistake, RulesFile } from "./types.js" */
import { AFRESH, gameId, link } from "./address.js";
import { VERBATIM, collapsible, download, failure, muted } from "./controls.js";
import { counted } from "./format.js";
import { hasElapsed, request } from "./requests.js";
import { change, navigate, replaceAddress, state } from "./state.js";
import { html } from "./vdom.js";

/** The debounce of typing. */
const TYPING_MILLISECONDS = 250;

export const NEW_GAME = {
  game: "my-game",
  edit: "yes",
  rules: `name = "My game"
board = "3x3"
moves = [". -> x"]
ends = ["win if has(x x x)"]
stuck = "draw"
`,
};

const EXAMPLES = {
  'board = "5x5"': "The grid; also tiling, holes, lines, zones, pieces and counters",
  'start = { x = "rank(1)", o = "rank(-1)" }': "Where the pieces begin",
  '". -> x"': "A move: put a piece on an empty cell. Rules are written for x",
  '"x . -> . x along orthogonal"': "Step",
  '"x o . -> . . x along diagonal"': "Jump and capture",
  '"x .* . -> . .* x"': "Slide",
  '"win if has(x x x x)"': "An end: four in a row",
  '"win if count(o) < 2"': "An end by counting",
  'stuck = "draw"': "With no move: lose, win, draw, pass or score",
};

/**
 * The link that opens a game's rules file in the editor, if it has one.
 * @param {Snapshot} snapshot
 * @param {RulesFile | undefined} servedFile
 */
export function editLink({ game }, servedFile) {
  const href = link({ edit: "yes", rules: game.source ?? "" });
  return (
    game.source && html("a", { id: "edit", href }, servedFile ? "Edit a copy" : "Edit the rules")
  );
}

/** The step that copies the typed text to the address, after a pause in the typing. */
export function typingStep() {
  const { typed } = state;
  if (typed === null || !hasElapsed(`typing ${typed}`, TYPING_MILLISECONDS)) return undefined;
  return () => replaceAddress({ rules: typed }, { typed: null });
}

/**
 * @param {Snapshot | undefined} snapshot
 * @param {RulesFile | undefined} servedFile
 * @param {ApiError | undefined} error
 */
export function editor(snapshot, servedFile, error) {
  const text = servedFile?.text ?? state.typed ?? state.address.rules;
  const name = servedFile?.name ?? `${gameId(state.address)}.toml`;
  const mistake = state.typed === null ? error?.mistake : undefined;
  const area = html("textarea", {
    id: "text",
    "aria-label": "Rules file",
    "aria-invalid": `${Boolean(error)}`,
    "aria-describedby": "findings",
    readonly: Boolean(servedFile),
    value: text,
    input: ({ target }) => change({ typed: target.value }),
    ...VERBATIM,
  });
  const tools = servedFile
    ? [html("small", {}, "followed as it is saved")]
    : [startMenu(), download(name, text, "Download", "button")];
  return html(
    "section",
    { id: "editor", "aria-label": "Rules file" },
    html("div", { class: "actions" }, html("code", {}, name), ...tools),
    html("div", { class: "code-area" }, html("div", {}, numberedLines(text, mistake), area)),
    html(
      "div",
      { id: "findings", role: "status" },
      ...(error ? errorReport(error) : findings(snapshot)),
    ),
    collapsible("language", "The language in brief", () => [examples()]),
  );
}

/**
 * The text again, under the field and wrapped as it is, to carry the numbers and the mark.
 * @param {string} text
 * @param {Mistake | undefined} mistake
 */
function numberedLines(text, mistake) {
  const lines = text.split(/\r?\n/).map((line, i) => {
    if (i + 1 !== mistake?.line) return html("li", {}, line);
    const before = [...line].slice(0, mistake.column - 1).join("");
    const rest = line.slice(before.length);
    const [word] = rest.match(/^[\w$-]+|^.?/u) ?? [""];
    return html("li", { class: "wrong" }, before, html("mark", {}, word), rest.slice(word.length));
  });
  return html("ol", { "aria-hidden": "true" }, ...lines);
}

function startMenu() {
  const sources = request("sources").value ?? [];
  /** @type {(event: { target: HTMLSelectElement }) => void} */
  const choose = ({ target }) => {
    const chosen = sources.find(({ id }) => id === target.value);
    target.value = "";
    if (chosen) navigate({ ...AFRESH, game: chosen.id, rules: chosen.source }, { typed: null });
  };
  return html(
    "select",
    { id: "start-from", "aria-label": "Start from a game of the catalogue", change: choose },
    html("option", { value: "" }, "Start from…"),
    ...sources.map(({ id, name }) => html("option", { value: id }, name)),
  );
}

/** @param {ApiError} error */
function errorReport({ message, mistake }) {
  const game = gameId(state.address);
  const plain = html("a", { href: link({ ...AFRESH, game }) }, "Drop the options");
  const place = mistake && `Line ${mistake.line}, column ${mistake.column}`;
  const button = mistake && html("button", { click: () => putCaretAt(mistake) }, place);
  return [
    html("p", { class: "failure" }, html("span", {}, mistake?.cause ?? message), button),
    game !== state.address.game && html("p", { class: "links" }, plain),
  ];
}

/** @param {Mistake} mistake */
function putCaretAt({ line, column }) {
  const area = /** @type {HTMLTextAreaElement} */ (document.getElementById("text"));
  const lines = area.value.split("\n").slice(0, line);
  const start = [...(lines.pop() ?? "")].slice(0, column - 1).join("");
  const offset = [...lines, start].join("\n").length;
  area.focus();
  area.setSelectionRange(offset, offset);
}

/** @param {Snapshot | undefined} snapshot */
function findings(snapshot) {
  const { value: check, error } = snapshot
    ? request("check", snapshot.gameQuery, snapshot.version)
    : {};
  if (!check) return error ? [failure(error)] : [];
  const facts = [
    counted(check.cells, "cell"),
    counted(check.symmetries, "symmetry", "symmetries"),
    `for the ${check.engine} engine`,
  ];
  const warnings = check.warnings.map((warning) =>
    html("p", { class: "warning" }, warning.replace(/^(\d+):\d+/, "Line $1")),
  );
  const summary = warnings.length > 0 ? "Playable" : "No mistakes";
  return [muted(`${summary}: ${facts.join(", ")}.`), ...warnings];
}

function examples() {
  const rows = Object.entries(EXAMPLES).flatMap(([text, meaning]) => [
    html("dt", {}, html("code", {}, text)),
    html("dd", { class: "muted" }, meaning),
  ]);
  return html("dl", {}, ...rows);
}
