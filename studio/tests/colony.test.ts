// The colony demo, in a browser.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { test } from "node:test";
import {
  button,
  expectText,
  heading,
  notices,
  openEditable,
  retype,
  scratchFolder,
  serve,
} from "./harness";

test("the colony is shown, raided and edited while it runs", async (t) => {
  const brains = scratchFolder(t);
  cpSync("../examples/colony/brains", brains, { recursive: true });
  const page = await openEditable(t, await serve(t, "colony", "--studio", "--brains", brains));
  await expectText(heading(page), /Ash/);

  await button(page, "Send raiders").click();
  await page.getByRole("option", { name: /the archer/ }).click();
  await expectText(heading(page), /the archer/);

  const raider = readFileSync(`${brains}/raider.brain`, "utf8");
  await retype(page, raider.replace("tree shoot {", 'tree shoot { log("Twang");'), "raider.brain");
  await page.keyboard.press("Control+s");
  await expectText(notices(page), /Saved/);
  assert.match(readFileSync(`${brains}/raider.brain`, "utf8"), /Twang/);
});
