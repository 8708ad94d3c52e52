// What is drawn over a board: the last move, the spots picked, and those that can be picked next.

/** @import { Board, Point, Spot, Verdict } from "./types.js" */
import { outline } from "./board.js";
import { svg } from "./dom.js";
import { Layout, isEdge } from "./layout.js";
import { shortVerdict } from "./words.js";

export class Overlay {
  /**
   * @param {SVGSVGElement} picture
   * @param {Board} board What the picture shows.
   */
  constructor(picture, board) {
    this.picture = picture;
    this.layout = new Layout(board);
    this.spots = board.spots;
  }

  /**
   * Lights up some spots, in place of those that were lit in the same way.
   * @param {"last" | "picked" | "pointed"} way
   * @param {Spot[]} spots
   */
  light(way, spots) {
    const lights = spots.map((spot) => this.over(spot, "light"));
    this.picture.querySelector(`.${way}`)?.remove();
    this.picture.querySelector(".under-pieces")?.append(svg("g", { class: way }, ...lights));
  }

  /**
   * Makes spots clickable, each with the verdict of the best move that goes through it.
   * @param {Map<string, Verdict | undefined>} targets
   * @param {(name: string) => void} pick
   * @param {boolean} dotted Whether to mark those that have no verdict.
   */
  offer(targets, pick, dotted) {
    const spots = this.named([...targets.keys()]);
    // Of several spots with one name, only the last is marked.
    const marked = new Map(spots.map((spot) => [spot.name, spot]));
    /** @type {(spot: Spot, child: SVGElement) => SVGElement} */
    const clickable = (spot, child) => {
      /** @type {EventListener} */
      const click = (event) => {
        event.stopPropagation();
        pick(spot.name);
      };
      return svg("g", { class: "target", click }, svg("title", {}, spot.name), child);
    };
    for (const spot of spots) this.picture.append(clickable(spot, this.over(spot, "reach")));
    for (const spot of marked.values()) {
      const target = clickable(spot, this.marker(spot, targets.get(spot.name), dotted));
      target.dataset.spot = spot.name;
      this.picture.append(target);
    }
  }

  /** @param {string[]} names */
  named(names) {
    return this.spots.filter((spot) => names.includes(spot.name));
  }

  /**
   * @param {Spot} spot
   * @param {string} classes
   */
  over(spot, classes) {
    const shape = outline(spot, this.layout, classes, this.layout.radius * 1.25);
    return svg("g", { transform: this.layout.shift(spot.at) }, shape);
  }

  /**
   * A badge with a verdict, or else a dot.
   * @param {Spot} spot
   * @param {Verdict | undefined} verdict
   * @param {boolean} dotted
   */
  marker(spot, verdict, dotted) {
    const scale = this.layout.radius * (isEdge(spot) ? 0.8 : 1.2);
    const transform = `${this.layout.shift(spot.at)} translate(${this.offset(spot)}) scale(${scale})`;
    if (!verdict)
      return svg("circle", { class: dotted ? "dot" : "dot unseen", r: 0.24, transform });
    const text = shortVerdict(verdict);
    const width = 0.36 + 0.26 * text.length;
    const pill = svg("rect", { x: -width / 2, y: -0.31, width, height: 0.62, rx: 0.31 });
    return svg("g", { class: `badge ${verdict.value}`, transform }, pill, svg("text", {}, text));
  }

  /**
   * How far a marker lies from its spot's centre, so as to hide no piece, arrow or other marker.
   * @param {Spot} spot
   * @returns {Point}
   */
  offset(spot) {
    const { radius } = this.layout;
    if (spot.shape === "arrow") {
      const [x, y] = this.layout.place(spot.toward ?? [0, 0]);
      return [(-0.38 * x) / Math.hypot(x, y), (-0.38 * y) / Math.hypot(x, y)];
    }
    if (!isEdge(spot)) return spot.piece || spot.mark ? [radius * 0.55, radius * 0.85] : [0, 0];
    const crossed = this.spots.some((other) => other !== spot && `${other.at}` === `${spot.at}`);
    const [x, y] = this.layout.reach(spot);
    return crossed ? [x * 0.4, y * 0.4] : [0, 0];
  }
}
