// Entering a move: by picking the spots that its name mentions, or from the ranked list.

/** @import { Board, Move, Scene, Verdict } from "./types.js" */
import { get } from "./api.js";
import { drawBoard } from "./board.js";
import { attempt, fill, html, part } from "./dom.js";
import { Layout } from "./layout.js";
import { Overlay } from "./overlay.js";
import { verdictTag } from "./words.js";

/** @typedef {Move & { verdict?: Verdict }} Option A legal move, and its verdict if that is known. */

/** A chooser with more moves than this shows no pictures of them. */
const MOST_PICTURED = 12;

/** @type {Board | undefined} */
let lastDrawn;

export class Entry {
  /**
   * @param {{ game: string, scene: Scene, signal: AbortSignal }} view
   * @param {Option[]} options Best first.
   * @param {(move: string) => void} play
   */
  constructor(view, options, play) {
    this.view = view;
    this.options = options;
    this.play = play;
    /** @type {string[]} */
    this.picks = [];
    /** @type {Overlay | undefined} */
    this.overlay = undefined;
  }

  /** The moves that begin with the spots picked so far. */
  candidates() {
    return this.options.filter(({ spots }) => this.picks.every((name, i) => spots[i] === name));
  }

  /** @param {string} name */
  pick(name) {
    const goesOn = this.candidates().some(({ spots }) => spots[this.picks.length] === name);
    this.picks = goesOn ? [...this.picks, name] : [name];
    const [only, another] = this.candidates();
    if (!another && only.spots.length === this.picks.length) this.play(only.move);
    else attempt(() => this.show());
  }

  cancel() {
    if (!this.picks.length) return;
    this.picks = [];
    attempt(() => this.show());
  }

  async show() {
    const { picks } = this;
    const candidates = this.candidates();
    const board = await this.halfPlayed(candidates);
    if (picks !== this.picks) return;
    this.showBoard(board, candidates);
    this.showChooser(candidates.filter(({ spots }) => spots.length === picks.length));
    fill(part("moves"), ...candidates.map((option) => html("li", {}, this.button(option))));
  }

  /**
   * @param {Board} board
   * @param {Option[]} candidates
   */
  showBoard(board, candidates) {
    const picture = drawBoard(board, lastDrawn);
    lastDrawn = board;
    picture.setAttribute("role", "img");
    picture.setAttribute("aria-label", `The board: ${this.view.scene.position}`);
    picture.addEventListener("click", () => this.cancel());
    const overlay = (this.overlay = new Overlay(picture, board));
    const last = this.view.scene.last.flatMap((number) => board.spots[number] ?? []);
    overlay.light("last", this.picks.length ? [] : last);
    overlay.light("picked", overlay.named(this.picks));
    this.offerSpots(overlay, candidates);
    fill(part("board"), picture);
  }

  /**
   * @param {Overlay} overlay
   * @param {Option[]} candidates
   */
  offerSpots(overlay, candidates) {
    /** @type {Map<string, Verdict | undefined>} */
    const targets = new Map();
    for (const { spots, verdict } of candidates) {
      const next = spots[this.picks.length];
      if (next && !targets.has(next)) targets.set(next, verdict);
    }
    // With one piece picked, a click on another picks that one instead.
    const others =
      this.picks.length === 1 ? this.options.flatMap(({ spots }) => spots.slice(0, 1)) : [];
    const instead = others.filter((name) => name !== this.picks[0] && !targets.has(name));
    overlay.offer(
      new Map(instead.map((name) => [name, undefined])),
      (name) => this.pick(name),
      false,
    );
    // Dots would only clutter a board on which most places, or the mover's pieces, can be picked.
    const open = overlay.named([...targets.keys()]).filter((spot) => !spot.piece && !spot.toward);
    const scarce = open.length > 0 && open.length < overlay.spots.length / 8;
    overlay.offer(targets, (name) => this.pick(name), this.picks.length > 0 || scarce);
  }

  /**
   * The board with a picked piece already carried to where it was sent, while the move goes on.
   * @param {Option[]} candidates
   */
  async halfPlayed(candidates) {
    const { picks } = this;
    const { board } = this.view.scene;
    const carried =
      picks.length > 1 && board.spots.some((spot) => spot.name === picks[0] && spot.piece);
    /** @type {(option: Option) => boolean} */
    const leavesPicksAlone = ({ spots }) =>
      !spots.slice(picks.length).some((name) => picks.includes(name));
    const [example] = candidates
      .filter(leavesPicksAlone)
      .sort((a, b) => a.spots.length - b.spots.length);
    if (!carried || !example) return board;
    const after = await this.boardAfter(example.move);
    const spots = board.spots.map((spot, i) =>
      picks.slice(0, 2).includes(spot.name)
        ? { ...spot, piece: after.spots[i]?.piece ?? null }
        : spot,
    );
    return { ...board, spots };
  }

  /**
   * Offers the moves that the picks spell in full, where clicks cannot tell them apart or mention
   * no spot at all.
   * @param {Option[]} complete
   */
  showChooser(complete) {
    const pictured = this.picks.length > 0 && complete.length <= MOST_PICTURED;
    const buttons = complete.map((option) => {
      const button = this.button(option);
      if (pictured) attempt(async () => button.prepend(await this.closeUp(option)));
      return button;
    });
    const cancel = html("button", { class: "quiet", click: () => this.cancel() }, "Cancel");
    fill(part("chooser"), ...buttons, this.picks.length > 0 && buttons.length > 0 && cancel);
  }

  /**
   * The last spot of a move, as it will look afterwards.
   * @param {Option} option
   */
  async closeUp({ move, spots }) {
    const board = await this.boardAfter(move);
    const last = this.view.scene.board.spots.findLast((spot) => spot.name === spots.at(-1));
    const [x, y] = new Layout(board).place(last?.at ?? [0, 0]);
    const picture = drawBoard(board);
    picture.setAttribute("viewBox", `${x - 1} ${y - 1} 2 2`);
    return picture;
  }

  /** @param {string} move */
  async boardAfter(move) {
    const { game, scene, signal } = this.view;
    return (await get("board", { game, position: scene.position, moves: move }, signal)).board;
  }

  /** @param {Option} option */
  button({ move, spots, verdict }) {
    const point = () => this.overlay?.light("pointed", this.overlay.named(spots));
    const leave = () => this.overlay?.light("pointed", []);
    const listeners = {
      click: () => this.play(move),
      pointerenter: point,
      focus: point,
      pointerleave: leave,
    };
    const attributes = { class: `move ${verdict?.value ?? ""}`, "data-move": move, ...listeners };
    return html("button", attributes, html("code", {}, move), verdict && verdictTag(verdict));
  }
}
