// Solving the game on show: the offer, the progress, and cancelling.

/** @import { Game, Job } from "./types.js" */
import { cancelSolve, get, startSolve } from "./api.js";
import { attempt, fill, html, part, pause } from "./dom.js";
import { solvableLinks } from "./setup.js";
import { roughly, size } from "./words.js";

const POLL_MILLISECONDS = 250;

export class Solving {
  /**
   * @param {string} name The game with its options.
   * @param {Game} game
   * @param {AbortSignal} signal Fires when another game is chosen.
   * @param {() => void} solved Called when a new table may be there.
   */
  constructor(name, game, signal, solved) {
    this.name = name;
    this.game = game;
    this.signal = signal;
    this.solved = solved;
  }

  async show() {
    fill(part("solving"));
    if (this.game.table?.has_depths && this.game.table.has_census) return;
    const job = await get("solve", {}, this.signal);
    await (job.state === "running" ? this.follow(job) : this.offer());
  }

  async offer() {
    const { plan, obstacle } = await get("plan", { game: this.name }, this.signal);
    if (obstacle !== null) {
      const text =
        "This game cannot be solved here, but you can play it and search its positions. ";
      fill(
        part("solving"),
        html("p", {}, text, html("small", {}, `(${obstacle})`)),
        solvableLinks(this.game),
      );
      return;
    }
    const lack = this.game.table
      ? "Its table lacks depths or a census."
      : "This game has no table yet.";
    const cost = plan
      ? ` About ${roughly(plan.entries)} positions, in ${size(plan.memory)} of memory.`
      : "";
    const click = () => attempt(async () => this.follow(await startSolve(this.name)));
    const solve = html("button", { id: "solve", class: "primary", click }, "Solve it");
    fill(
      part("solving"),
      html("header", {}, html("p", {}, lack + cost), solve),
      solvableLinks(this.game),
    );
  }

  /** @param {Job} job */
  async follow(job) {
    const [text, bar] = [html("p"), html("progress")];
    const cancel = html("button", { id: "cancel", click: () => attempt(cancelSolve) }, "Cancel");
    this.signal.throwIfAborted();
    fill(part("solving"), html("header", {}, text, cancel), bar);
    while (job.state === "running") {
      fill(
        text,
        html("strong", {}, `Solving ${job.game}`),
        html("br"),
        `${job.phase} · ${job.seconds.toFixed(0)} s`,
      );
      if (job.total) bar.value = job.done / job.total;
      else bar.removeAttribute("value");
      await pause(POLL_MILLISECONDS, this.signal);
      job = await get("solve", {}, this.signal);
    }
    if (job.state === "done") return this.solved();
    await this.offer();
    if (job.error) throw new Error(job.error);
  }
}
