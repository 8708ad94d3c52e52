// Walking the strategy of a served certificate.

import assert from "node:assert/strict";
import { startBrowser } from "./session.js";

const inTab = await startBrowser();

inTab("a certificate opens at its position, and its strategy wins", async (tab, server) => {
  await server.run("prove", "mnk", "size=4x3", "--moves", "b2 a1", "--out", "three.proof");
  await server.kill();
  await server.start("three.proof");
  await tab.visit({});
  await tab.sees("#certificate", "three.proof claims: x wins");
  assert.equal(await tab.position(), "..../.x../o... x");
  await tab.sees("#status", "x wins");

  await tab.click("#moves .move.win");
  await tab.sees("#moves .move", "loss");
  await tab.page.selectOption("#player-o", "lookahead:2");
  await tab.page.selectOption("#player-x", "proof");
  await tab.sees("#status", /x has won/);

  await tab.visit({ game: "mnk" });
  assert.equal(await tab.count("#certificate"), 0);
});
