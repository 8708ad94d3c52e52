// One position of a game: its verdict, the moves that led to it, and the ways to go on.

/** @import { Address } from "./address.js" */
/** @import { Analysis, Game, Scene } from "./types.js" */
/** @import { Option } from "./entry.js" */
import { amend, visit } from "./address.js";
import { get } from "./api.js";
import { attempt, fill, html, part, pause } from "./dom.js";
import { Entry } from "./entry.js";
import { sideIcon } from "./pieces.js";
import { counted, forecast, verdictTag } from "./words.js";

const SEARCH_SECONDS = 3;
/** How long a move that the user did not make waits, so that the eye can follow. */
const PACE_MILLISECONDS = 550;
/** Two programs may never finish a drawn game, so they stop at this many plies. */
const LONGEST_UNATTENDED = 400;

/** @type {Analysis} */
const UNKNOWN = { value: "unknown", depth: null, line: [] };

/** The moves that are being stepped through unaided, as the address has them. */
let playingOut = "";

export class Explorer {
  /**
   * @param {Address} address
   * @param {Game} game
   * @param {Scene} scene
   * @param {AbortSignal} signal Fires when the page moves on.
   */
  constructor(address, game, scene, signal) {
    this.address = address;
    this.solved = game.table !== null;
    this.view = { game: address.game, scene, signal };
    this.at = { game: address.game, position: scene.position };
    this.names = scene.played.map(({ move }) => move);
    this.ply = address.ply === "" ? this.names.length : Number(address.ply);
    this.analysis = UNKNOWN;
    this.entry = new Entry(this.view, scene.moves, (move) => this.play([move]));
  }

  async show() {
    if (this.solved) this.analysis = await get("probe", this.at, this.view.signal);
    this.showHistory();
    await this.showAnalysis();
    attempt(() => this.goOnUnaided());
  }

  async showAnalysis() {
    const { scene } = this.view;
    const analysis = this.address.values === "hidden" ? null : this.analysis;
    const turn = {
      x: "x has won",
      o: "o has won",
      draw: "The game is drawn",
      on: `${scene.side} to move`,
    };
    fill(
      part("status"),
      scene.outcome !== "draw" && sideIcon(scene.outcome ?? scene.side),
      html("strong", {}, turn[scene.outcome ?? "on"]),
      !scene.outcome &&
        analysis &&
        html("span", { class: `forecast ${analysis.value}` }, forecast(analysis, scene.side)),
    );
    const notes = scene.board.notes.map(([name, text]) =>
      html("span", {}, html("small", {}, name), ` ${text}`),
    );
    fill(part("notes"), ...notes);
    this.showLine(analysis);
    this.entry.options = ranked(scene, analysis ?? UNKNOWN);
    await this.entry.show();
  }

  /** @param {Analysis | null} analysis */
  showLine(analysis) {
    const line = analysis?.line ?? [];
    const steps = line.map((move, i) =>
      html("button", { click: () => this.play(line.slice(0, i + 1)) }, move),
    );
    const searchable =
      analysis && !analysis.moves?.length && !line.length && !this.view.scene.outcome;
    const search = html("button", { id: "search" }, `Search for ${SEARCH_SECONDS} seconds`);
    search.addEventListener("click", () => attempt(() => this.search(search)));
    const quiet = analysis?.no_win_within ?? null;
    fill(
      part("line"),
      line.length > 0 &&
        html(
          "header",
          {},
          html("h2", {}, "Best line"),
          analysis && verdictTag(analysis),
          html("button", { id: "play-out", click: () => this.playOut() }, "Play it out"),
        ),
      line.length > 0 && html("div", { class: "steps" }, ...steps),
      quiet !== null &&
        html("p", {}, `Neither side can force a win within ${counted(quiet, "ply", "plies")}.`),
      searchable && search,
    );
  }

  showHistory() {
    const steps = this.view.scene.played.map(({ move, side }, i) => {
      const attributes = {
        class: side,
        "aria-current": i + 1 === this.ply && "step",
        click: () => this.goTo(i + 1),
      };
      return html("button", attributes, html("small", {}, `${i + 1}`), move);
    });
    fill(part("history"), ...steps);
    const targets = {
      first: 0,
      back: this.ply - 1,
      forward: this.ply + 1,
      last: this.names.length,
    };
    for (const [id, ply] of Object.entries(targets)) {
      part(id).onclick = () => this.goTo(ply);
      part(id).toggleAttribute("disabled", !this.canGoTo(ply));
    }
  }

  /** @param {HTMLButtonElement} button */
  async search(button) {
    fill(button, "Searching…").disabled = true;
    try {
      this.analysis = await get("search", { ...this.at, time: SEARCH_SECONDS }, this.view.signal);
    } finally {
      if (!this.view.signal.aborted) await this.showAnalysis();
    }
  }

  /** Takes the next step of a line that is being played out, or lets a program make its move. */
  async goOnUnaided() {
    const { scene, signal } = this.view;
    const player = this.address[scene.side];
    if (this.ply < this.names.length) {
      if (playingOut !== this.address.moves) return;
      await pause(PACE_MILLISECONDS, signal);
      if (playingOut) amend({ ply: this.plyInAddress(this.ply + 1) });
      return;
    }
    playingOut = "";
    const unattended = this.address.x && this.address.o;
    if (!player || scene.outcome || (unattended && this.ply >= LONGEST_UNATTENDED)) return;
    part("status").append(html("span", { class: "thinking" }, `${player} is thinking…`));
    const choice = get("choice", { ...this.at, player }, signal);
    const [{ move }] = await Promise.all([choice, pause(PACE_MILLISECONDS, signal)]);
    amend({ moves: this.followedBy([move]), ply: "" });
  }

  /** @param {string[]} moves */
  play(moves) {
    playingOut = "";
    visit({ moves: this.followedBy(moves), ply: "" });
  }

  playOut() {
    if (!this.analysis.line.length || this.address.values === "hidden") return;
    playingOut = this.followedBy(this.analysis.line);
    visit({ moves: playingOut, ply: `${this.ply + 1}` });
  }

  /** @param {number} ply */
  goTo(ply) {
    playingOut = "";
    if (!this.canGoTo(ply)) return;
    // Kept up to date at once, so that keys pressed faster than the board is drawn all count.
    this.ply = ply;
    amend({ ply: this.plyInAddress(ply) });
  }

  /** @param {string} key */
  press(key) {
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => this.goTo(this.ply - 1),
      ArrowRight: () => this.goTo(this.ply + 1),
      Home: () => this.goTo(0),
      End: () => this.goTo(this.names.length),
      Escape: () => {
        playingOut = "";
        this.entry.cancel();
      },
      p: () => this.playOut(),
    };
    actions[key]?.();
    return key in actions;
  }

  /** @param {number} ply */
  canGoTo(ply) {
    return ply !== this.ply && ply >= 0 && ply <= this.names.length;
  }

  /** @param {number} ply */
  plyInAddress(ply) {
    return ply === this.names.length ? "" : `${ply}`;
  }

  /** @param {string[]} moves */
  followedBy(moves) {
    return [...this.names.slice(0, this.ply), ...moves].join(" ");
  }
}

/**
 * The legal moves, best first. A search proves the verdict of its first move only.
 * @param {Scene} scene
 * @param {Analysis} analysis
 * @returns {Option[]}
 */
function ranked(scene, analysis) {
  const proved = analysis.moves ?? analysis.line.slice(0, 1).map((move) => ({ ...analysis, move }));
  const unranked = new Map(scene.moves.map((legal) => [legal.move, legal]));
  const known = proved.flatMap((verdict) => {
    const legal = unranked.get(verdict.move);
    unranked.delete(verdict.move);
    return legal ? [{ ...legal, verdict }] : [];
  });
  return [...known, ...unranked.values()];
}
