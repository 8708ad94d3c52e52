// The documents of the JSON API, which docs/explorer.md describes.

export type Side = "x" | "o";
export type Value = "win" | "draw" | "loss";
export type Point = [number, number];

export interface Verdict {
  value: Value | "unknown" | "unreachable";
  depth: number | null;
}

export interface RankedMove extends Verdict {
  move: string;
}

/** The answer of `probe`, or without `moves` of `search`. */
export interface Analysis extends Verdict {
  line: string[];
  moves?: RankedMove[];
  no_win_within?: number | null;
}

export interface Piece {
  owner: Side | null;
  text: string;
  shade: string;
  beneath: Side[];
  arms: Point[];
}

export interface Spot {
  name: string;
  at: Point;
  shape: string;
  toward: Point | null;
  shade: string;
  mark: string;
  piece: Piece | null;
}

export interface Board {
  spots: Spot[];
  lines: [Point, Point][];
  labels: [Point, string][];
  notes: [string, string][];
}

/** A move, and the names of the spots that are picked to enter it. */
export interface Move {
  move: string;
  side: Side;
  spots: string[];
}

/** The answer of `board`. */
export interface Scene {
  position: string;
  side: Side;
  outcome: Side | "draw" | null;
  board: Board;
  moves: Move[];
  played: Move[];
  last: number[];
}

export interface Setting {
  name: string;
  value: string;
  default: string;
  allowed: string;
  choices: string[];
  help: string;
}

export interface Listing {
  id: string;
  name: string;
  solvable: string[];
}

export interface Game extends Listing {
  credit: string;
  rules: string;
  notation: string;
  readings: string;
  start: string;
  settings: Setting[];
  table: Info | null;
  table_error: string | null;
}

export interface Info extends Verdict {
  positions: Record<Value | "total", number> | null;
  longest: Record<"win" | "loss", number | null>;
  has_depths: boolean;
  has_census: boolean;
  bytes: number;
}

export interface Plan {
  plan: { entries: number; memory: number } | null;
  obstacle: string | null;
}

export interface Job {
  state: "idle" | "running" | "done" | "failed" | "cancelled";
  game: string | null;
  phase: string;
  done: number;
  total: number | null;
  seconds: number;
  error: string | null;
}

export interface Stats extends Info {
  openings: RankedMove[];
  pie: Value;
  score_margin: { points: number | null } | null;
  longest_win: { position: string; depth: number } | null;
  skill_curve: { advantage: number; margin: number }[];
  zugzwangs: { positions: number; method: string; examples: { position: string }[] };
  files: { name: string; text: string }[];
}

/** What each `GET` path answers. */
export interface Answers {
  games: Listing[];
  game: Game;
  board: Scene;
  probe: Analysis;
  search: Analysis;
  choice: { move: string };
  plan: Plan;
  solve: Job;
  stats: Stats;
  count: { rows: number };
}
