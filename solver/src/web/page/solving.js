// Solving the game on show: the offer, the progress, and cancelling.

/** @import { Query } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Job } from "./types.js" */
import { AFRESH, gameId, link } from "./address.js";
import { apiUrl, send } from "./api.js";
import { ask, retry, waited, watch } from "./calls.js";
import { failure } from "./controls.js";
import { html } from "./dom.js";
import { WATCH_MILLISECONDS } from "./frame.js";
import { linkFromHere } from "./options.js";
import { change, state } from "./state.js";
import { roughly, size } from "./words.js";

/** @param {Frame} frame */
export function solving(frame) {
  if (frame.table?.has_depths && frame.table.has_census) return null;
  /** @type {(job?: Job) => number} */
  const interval = (job) => WATCH_MILLISECONDS / (job?.state === "running" ? 4 : 1);
  const { value: job, error } = watch("solve", {}, interval);
  const plan = ask("plan", frame.subject, frame.version);
  /** @type {Child[]} */
  let contents;
  if (error) contents = [failure(error)];
  else if (job?.state === "running") contents = progress(job);
  else if (job && isJustDone(frame, job)) contents = [html("p", {}, "Solved.")];
  else if (plan.error) contents = [failure(plan.error)];
  else if (job && plan.value) contents = [lastSolve(frame, job), ...offer(frame, plan.value)];
  else contents = [html("p", { class: "muted" }, "Sizing the game up…")];
  return html("div", { id: "solving", class: "panel" }, ...contents);
}

/**
 * Whether a solve has ended so lately that the page has yet to hear of its table.
 * @param {Frame} frame
 * @param {Job} job
 */
function isJustDone({ game }, job) {
  const isDone = job.state === "done" && job.stem === game.stem;
  return isDone && !waited(`table of ${job.stem} ${job.seconds}`, 1.5 * WATCH_MILLISECONDS);
}

/**
 * @param {Frame} frame
 * @param {Job} job
 */
function lastSolve({ game }, job) {
  const isLost = state.solve === "begun" && job.state === "idle";
  const error = isLost ? "the server was restarted" : job.stem === game.stem && job.error;
  return error && html("p", { class: "failure" }, `The solve did not finish: ${error}.`);
}

/**
 * @param {Frame} frame
 * @param {import("./types.js").Plan} plan
 */
function offer(frame, { plan, positions, obstacle }) {
  const { game, scene } = frame;
  const isLate = scene.position !== game.start && !scene.outcome;
  const members = game.solvable.map((options) => {
    const href = link({ ...AFRESH, game: `${gameId(frame.subject)} ${options}`.trim() });
    return html("a", { href }, options || "the standard game");
  });
  const links = [
    members.length > 0 && html("p", { class: "links" }, "Quick to solve:", ...members),
    isLate &&
      html(
        "p",
        { class: "links" },
        html("a", { href: linkFromHere(frame) }, "Solve only from this position"),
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
  const click = () => frame.isLive && state.solve !== "asked" && command("POST", frame.subject);
  const attributes = {
    id: "solve",
    class: "primary",
    "aria-disabled": `${state.solve === "asked"}`,
  };
  const button = html("button", { ...attributes, click }, "Solve it");
  return [html("header", {}, html("p", {}, lack(frame), cost || ""), button), ...links];
}

/** @param {Frame} frame */
function lack({ table, damage }) {
  if (damage) return `Its table cannot be used: ${damage}.`;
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
