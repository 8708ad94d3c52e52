// A `kalmar serve` of a test's own, in a folder of its own.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

export class Server {
  static async open() {
    const server = new Server(await mkdtemp(join(tmpdir(), "kalmar-")));
    await server.start();
    return server;
  }

  /** @param {string} folder */
  constructor(folder) {
    this.folder = folder;
    this.url = "http://127.0.0.1:0/";
  }

  /**
   * Starts it, on the port that it had before if it has run before.
   * @param {string[]} words
   */
  async start(...words) {
    const flags = ["--port", new URL(this.url).port, "--tables", "tables", "--threads", "1"];
    const options = { cwd: this.folder, stdio: ["ignore", "pipe", "inherit"] };
    this.process = spawn(process.env.KALMAR, ["serve", ...words, ...flags], options);
    this.ended = once(this.process, "exit");
    const failed = this.ended.then(([status]) => assert.fail(`kalmar serve ended with ${status}`));
    const [greeting] = await Promise.race([
      once(createInterface(this.process.stdout), "line"),
      failed,
    ]);
    [this.url] = greeting.match(/http:\S+/);
    await this.get("solve");
  }

  async kill() {
    this.process.kill("SIGKILL");
    await this.ended;
  }

  /**
   * Runs another command on the same tables.
   * @param {string[]} words
   */
  async run(...words) {
    const all = [...words, "--tables", "tables"];
    return (await promisify(execFile)(process.env.KALMAR, all, { cwd: this.folder })).stdout;
  }

  /** @param {string} name */
  path(name) {
    return join(this.folder, name);
  }

  /** @param {string} path */
  async get(path) {
    return (await fetch(`${this.url}api/v1/${path}`)).json();
  }

  async close() {
    this.process.kill("SIGINT");
    const [status] = await this.ended;
    await rm(this.folder, { recursive: true });
    assert.equal(status, 0, "Ctrl-C ends the server tidily");
  }
}
