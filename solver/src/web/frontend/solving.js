// Solving the game on show: the offer, the progress, and cancelling.

/** @import { Query } from "./api.js" */
/** @import { Snapshot } from "./snapshot.js" */
/** @import { Job, Plan } from "./types.js" */
/** @import { Child } from "./vdom.js" */
import { AFRESH, gameId, link } from "./address.js";
import { apiUrl, send } from "./api.js";
import { failure } from "./controls.js";
import { roughly, size } from "./format.js";
import { linkFromHere } from "./options.js";
import { hasElapsed, poll, request, retry } from "./requests.js";
import { POLL_MILLISECONDS } from "./snapshot.js";
import { change, state } from "./state.js";
import { html } from "./vdom.js";

/** @param {Snapshot} snapshot */
export function solving(snapshot) {
  if (snapshot.table?.has_depths && snapshot.table.has_census) return null;
  /** @type {(job?: Job) => number} */
  const interval = (job) => POLL_MILLISECONDS / (job?.state === "running" ? 4 : 1);
  const { value: job, error } = poll("solve", {}, interval);
  const plan = request("plan", snapshot.gameQuery, snapshot.version);
  /** @type {Child[]} */
  let contents;
  if (error) contents = [failure(error)];
  else if (job?.state === "running") contents = progress(job);
  else if (job && isJustDone(snapshot, job)) contents = [html("p", {}, "Solved.")];
  else if (plan.error) contents = [failure(plan.error)];
  else if (job && plan.value) contents = [lastSolve(snapshot, job), ...offer(snapshot, plan.value)];
  else contents = [html("p", { class: "muted" }, "Sizing the game up…")];
  return html("div", { id: "solving", class: "panel" }, ...contents);
}

/**
 * Whether a solve ended so recently that polling has not yet found its table.
 * @param {Snapshot} snapshot
 * @param {Job} job
 */
function isJustDone({ game }, job) {
  const isDone = job.state === "done" && job.stem === game.stem;
  return isDone && !hasElapsed(`table of ${job.stem} ${job.seconds}`, 1.5 * POLL_MILLISECONDS);
}

/**
 * @param {Snapshot} snapshot
 * @param {Job} job
 */
function lastSolve({ game }, job) {
  const isLost = state.solve === "begun" && job.state === "idle";
  const error = isLost ? "the server was restarted" : job.stem === game.stem && job.error;
  return error && html("p", { class: "failure" }, `The solve did not finish: ${error}.`);
}

/**
 * @param {Snapshot} snapshot
 * @param {Plan} plan
 */
function offer(snapshot, { plan, positions, obstacle }) {
  const { game, scene } = snapshot;
  const isLate = scene.position !== game.start && !scene.outcome;
  const members = game.solvable.map((options) => {
    const href = link({ ...AFRESH, game: `${gameId(snapshot.gameQuery)} ${options}`.trim() });
    return html("a", { href }, options || "the standard game");
  });
  const links = [
    members.length > 0 && html("p", { class: "links" }, "Quick to solve:", ...members),
    isLate &&
      html(
        "p",
        { class: "links" },
        html("a", { href: linkFromHere(snapshot) }, "Solve only from this position"),
      ),
  ];
  if (obstacle !== null) {
    const text = "This game cannot be solved here, but you can play it and search its positions. ";
    return [html("p", {}, text, html("small", {}, `(${obstacle})`)), ...links];
  }
  const count = `${plan?.certain ? "at most" : "at least"} ${roughly(positions ?? 0)} positions`;
  const cost =
    plan &&
    ` It has ${count}, and needs ${size(plan.memory)} of memory${plan.certain ? "" : " or more"}.`;
  const click = () =>
    snapshot.isLive && state.solve !== "asked" && command("POST", snapshot.gameQuery);
  const attributes = {
    id: "solve",
    class: "primary",
    "aria-disabled": `${state.solve === "asked"}`,
  };
  const button = html("button", { ...attributes, click }, "Solve it");
  return [html("header", {}, html("p", {}, whyNoTable(snapshot), cost || ""), button), ...links];
}

/** @param {Snapshot} snapshot */
function whyNoTable({ table, tableError }) {
  if (tableError) return `Its table cannot be used: ${tableError}.`;
  return table ? "Its table lacks depths or a census." : "This game has no table yet.";
}

/** @param {Job} job */
function progress(job) {
  const cancel = html("button", { id: "cancel", click: () => command("DELETE", {}) }, "Cancel");
  return [
    html("p", {}, html("strong", {}, `Solving ${job.game}`)),
    html("progress", { value: job.total ? job.done / job.total : undefined }),
    html("p", { class: "actions" }, cancel, `${job.phase} · ${job.seconds.toFixed(0)} s`),
  ];
}

/**
 * @param {"POST" | "DELETE"} method
 * @param {Query} query
 */
async function command(method, query) {
  change({ solve: "asked" });
  const { error } = await send(apiUrl("solve", query), { method });
  retry();
  if (state.solve !== "asked") return;
  change({ solve: method === "POST" && !error ? "begun" : "", notice: error?.message ?? "" });
}
