// What the page is asking of the server.
//
// Nothing waits for a call. Each drawing of the page asks all its questions again, and gets the
// answers that have come. An answer is kept under its question, so it is never shown for another,
// and a call is hung up as soon as a drawing does not ask it.

/** @import { Failure, Query } from "./api.js" */
/** @import { Answers } from "./types.js" */
import { apiUrl, send } from "./api.js";

/**
 * Neither is there while the call is on its way. A watched call may have both.
 * @template Value
 * @typedef {{ value?: Value, error?: Failure }} Answer
 */
/**
 * @typedef {object} Call
 * @property {Answer<any>} answer
 * @property {AbortController} line
 * @property {(call: Call) => void} start
 * @property {"quick" | "slow" | "watched"} kind
 */

const SLOW_PATHS = ["search", "choice", "stats", "count", "plan", "check", "report"];

/** @type {Map<string, Call>} */
const calls = new Map();
/** The questions of the drawing that is being made. @type {Set<string>} */
const asked = new Set();
let isRedrawDue = false;

/** Fires `change` when there is something new to draw. */
export const news = new EventTarget();

/**
 * Runs one drawing, and drops the calls that it did not ask for.
 * @template Drawn
 * @param {() => Drawn} draw
 */
export function asking(draw) {
  asked.clear();
  const drawn = draw();
  for (const [question, call] of calls) {
    if (asked.has(question)) continue;
    call.line.abort();
    calls.delete(question);
  }
  return drawn;
}

/**
 * @template {keyof Answers} Path
 * @param {Path} path
 * @param {Query} [query]
 * @param {string} [version] Whatever else the answer depends on, such as which table is stored.
 * @returns {Answer<Answers[Path]>}
 */
export function ask(path, query, version = "") {
  const url = apiUrl(path, query);
  return answerTo(
    `${url} ${version}`,
    SLOW_PATHS.includes(path) ? "slow" : "quick",
    async (call) => {
      const { signal } = call.line;
      const answer = await send(url, { signal });
      if (!signal.aborted) settle(call, answer);
    },
  );
}

/**
 * Asks again and again, for what others may change. The last value outlasts a lost server.
 * @template {keyof Answers} Path
 * @param {Path} path
 * @param {Query} query
 * @param {(value: Answers[Path] | undefined) => number} interval In milliseconds.
 * @param {string} [version]
 * @returns {Answer<Answers[Path]>}
 */
export function watch(path, query, interval, version = "") {
  const url = apiUrl(path, query);
  return answerTo(`${url} ${version}`, "watched", async (call) => {
    const { signal } = call.line;
    while (!signal.aborted) {
      const answer = await send(url, { signal });
      if (signal.aborted) return;
      const isLost = answer.error?.status === 0;
      const isBack = !isLost && call.answer.error?.status === 0;
      if (isLost) answer.value = call.answer.value;
      if (JSON.stringify(answer) !== JSON.stringify(call.answer)) settle(call, answer);
      if (isBack) restart((other) => other.answer.error?.status === 0);
      if (answer.error && !isLost) return;
      await new Promise((resolve) => setTimeout(resolve, interval(answer.value)));
    }
  });
}

/**
 * Whether every drawing for so long has asked this.
 * @param {string} question
 * @param {number} milliseconds
 */
export function waited(question, milliseconds) {
  /** @type {(call: Call) => void} */
  const start = (call) => setTimeout(() => settle(call, { value: true }), milliseconds);
  return answerTo(question, "slow", start).value === true;
}

/** Asks afresh all that has failed, and all that is watched. */
export function retry() {
  restart((call) => call.answer.error !== undefined || call.kind === "watched");
}

/** Whether the page will change in a moment. */
export function isBusy() {
  return [...calls.values()].some(
    ({ kind, answer }) => kind !== "slow" && !answer.value && !answer.error,
  );
}

/**
 * @param {string} question
 * @param {Call["kind"]} kind
 * @param {Call["start"]} start
 */
function answerTo(question, kind, start) {
  asked.add(question);
  let call = calls.get(question);
  if (!call) {
    call = { answer: {}, line: new AbortController(), start, kind };
    calls.set(question, call);
    start(call);
  }
  return call.answer;
}

/** @param {(call: Call) => boolean} isChosen */
function restart(isChosen) {
  for (const call of [...calls.values()].filter(isChosen)) {
    call.line.abort();
    call.line = new AbortController();
    if (call.kind !== "watched") settle(call, {});
    call.start(call);
  }
}

/**
 * Answers that come together are drawn together.
 * @param {Call} call
 * @param {Answer<any>} answer
 */
function settle(call, answer) {
  call.answer = answer;
  if (isRedrawDue) return;
  isRedrawDue = true;
  setTimeout(() => {
    isRedrawDue = false;
    news.dispatchEvent(new Event("change"));
  });
}
