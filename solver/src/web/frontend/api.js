// The client of the JSON API.

/** @import { Mistake } from "./types.js" */
/** @typedef {Record<string, string | number | undefined>} Query */

/** Why a request has no answer. */
export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status The server's, or 0 if it could not be reached.
   * @param {Mistake} [mistake] Its place in a rules file.
   */
  constructor(message, status, mistake) {
    super(message);
    this.status = status;
    this.mistake = mistake;
  }
}

/**
 * The address of a path of the API. Empty parameters are left out.
 * @param {string} path
 * @param {Query} query
 */
export function apiUrl(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return `api/v1/${path}?${new URLSearchParams(given.map(([key, value]) => [key, `${value}`]))}`;
}

/**
 * @param {string} url
 * @param {RequestInit} request
 * @returns {Promise<{ value?: any, error?: ApiError }>} It never rejects.
 */
export async function send(url, request) {
  try {
    const response = await fetch(url, request);
    const value = await response.json();
    if (response.ok) return { value };
    return { error: new ApiError(value.error, response.status, value.mistake) };
  } catch {
    return { error: new ApiError("kalmar serve does not answer. Is it running?", 0) };
  }
}
