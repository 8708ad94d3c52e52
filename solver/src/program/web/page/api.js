// The client of the JSON API.

/** @import { Answers } from "./types.js" */
/** @typedef {Record<string, string | number | null>} Query */

/**
 * The address of a path of the API. Empty parameters are left out.
 * @param {string} path
 * @param {Query} query
 */
export function apiUrl(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== "");
  return `api/v1/${path}?${new URLSearchParams(given.map(([key, value]) => [key, `${value}`]))}`;
}

/**
 * @param {string} url
 * @param {RequestInit} request
 */
async function send(url, request) {
  const response = await fetch(url, request).catch((error) => {
    throw request.signal?.aborted
      ? error
      : new Error("kalmar serve does not answer; is it running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * @template {keyof Answers} Path
 * @param {Path} path
 * @param {Query} [query]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Path]>}
 */
export function get(path, query, signal) {
  return send(apiUrl(path, query), { signal });
}

/** @param {string} game */
export function startSolve(game) {
  return send(apiUrl("solve", { game }), { method: "POST" });
}

export function cancelSolve() {
  return send(apiUrl("solve"), { method: "DELETE" });
}
