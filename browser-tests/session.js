// A headless browser for each file of tests, and for each test a server with no tables.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromium, firefox } from "playwright-core";
import { Server } from "./server.js";
import { Tab } from "./tab.js";

/** @import { BrowserContextOptions } from "playwright-core" */

export const PHONE = { viewport: { width: 375, height: 700 }, colorScheme: "dark" };

/** The flags and preferences keep the browsers from calling their makers. */
const LAUNCHERS = {
  chromium: () =>
    chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    }),
  // This channel drives an ordinary Firefox, by WebDriver BiDi. Playwright 1.66 sends a command
  // that Firefox ESR 153 lacks, which is why an earlier one is pinned.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX,
      firefoxUserPrefs: {
        "app.normandy.enabled": false,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "network.dns.disabled": true,
      },
    }),
};

/**
 * Gives the function that declares a test in a tab of its own, which fails on any error in the
 * console.
 * @param {keyof LAUNCHERS} name
 */
export async function startBrowser(name = "chromium") {
  assert(process.env.KALMAR, "run these tests with scripts/test-explorer");
  const browser = await LAUNCHERS[name]();
  after(() => browser.close());
  /**
   * @param {string} title
   * @param {(tab: Tab, server: Server, newTab: () => Promise<Tab>) => Promise<void>} body
   * @param {BrowserContextOptions} [options]
   */
  return (title, body, options) =>
    test(title, async () => {
      const context = await browser.newContext(options);
      const server = await Server.open();
      const tabs = [];
      const newTab = async () => {
        tabs.push(new Tab(await context.newPage(), server.url));
        return tabs.at(-1);
      };
      try {
        await body(await newTab(), server, newTab);
      } finally {
        await context.close();
        await server.close();
      }
      assert.deepEqual(
        tabs.flatMap((tab) => tab.errors),
        [],
      );
    });
}
