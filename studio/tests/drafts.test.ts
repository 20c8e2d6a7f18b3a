// No work is lost, and no edit is made that was not meant.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  button,
  eventually,
  expectStatus,
  expectText,
  hostSite,
  node,
  nodeField,
  notices,
  openEditable,
  play,
  rehearse,
  retype,
  serve,
  why,
} from "./harness";

const steps = (...numbers: number[]) =>
  `task go(n: int)\ntree t {\n  sequence { ${numbers.map((n) => `go(${n})`).join("; ")} }\n}\n`;

async function setArguments(page: Page, name: RegExp, head: string) {
  await node(page, name).click();
  await nodeField(page).fill(head);
  await page.keyboard.press("Enter");
}

test("the playground keeps what was saved, a draft, and a brain that was opened", async (t) => {
  const page = await openEditable(t, await hostSite(t));
  await setArguments(page, /^wander/, "wander(radius: 7)");
  await button(page, "Save").click();
  await expectText(notices(page), /Saved in this browser/);
  await setArguments(page, /^eat_food/, "eat_food(see: 9)");
  await node(page, /^eat_food\(see: 9\), not in the game/).waitFor();

  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "t.brain", mimeType: "text/plain", buffer: Buffer.from(steps(1, 2)) });
  await node(page, /^go\(1\)/).waitFor();
  await setArguments(page, /^go\(1\)/, "go(5)");
  await button(page, "Save").click();
  await node(page, /^go\(5\), running/).waitFor();

  await page.reload();
  await node(page, /^go\(5\), running/).waitFor();
  await page.getByLabel("Session").selectOption({ label: "meadow" });
  await node(page, /^wander\(radius: 7\), (ready|running|success|failure)/).waitFor();
  await node(page, /^eat_food\(see: 9\), not in the game/).waitFor();
  await page.getByLabel("Session").selectOption({ index: 1 });
  await node(page, /^go\(5\), running/).waitFor();
});

test("a draft outlives its tab and its server, and does not overwrite what has changed on disk since", async (t) => {
  const { page, end, path, saved } = await rehearse(t, { "t.brain": steps(1, 2) });
  await setArguments(page, /^go\(2\)/, "go(9)");
  await node(page, /^go\(9\)/).waitFor();
  await page.close();
  await end();
  writeFileSync(path(), steps(1, 2, 3));

  const next = await openEditable(t, await serve(t, "bramble", "studio", "--no-open", path()));
  await expectText(notices(next), /unsaved changes to t.brain are back/);
  await button(next, "Save").click();
  await button(next, "Load theirs").click();
  await node(next, /^go\(3\)/).waitFor();
  await button(next, "Undo").click();
  await button(next, "Save").click();
  await saved(steps(1, 9));
});

test("a save takes what is being typed, by key or by click", async (t) => {
  const { page, saved } = await rehearse(t, { "t.brain": steps(1, 2) });
  await node(page, /^go\(2\)/).click();
  await nodeField(page).fill("go(3)");
  await page.keyboard.press("Control+s");
  await saved(steps(1, 3));
  await nodeField(page).fill("go(4)");
  await button(page, "Save").click();
  await saved(steps(1, 4));
});

test("a second Delete, or a second Enter in Add, changes nothing more", async (t) => {
  const { page, saved } = await rehearse(t, { "t.brain": steps(1, 2, 3, 4) });
  await node(page, /^go\(2\)/).click();
  await button(page, "Delete").dblclick();
  await node(page, /^go\(2\)/).waitFor({ state: "detached" });
  await button(page, "Delete").click({ force: true });
  await page.getByRole("tree").press("Delete");

  await node(page, /^go\(4\)/).click();
  await button(page, "Add…").click();
  await page.getByLabel("New node").fill("go(5)");
  await page.getByLabel("New node").evaluate(({ form }: HTMLInputElement) => {
    form?.requestSubmit();
    form?.requestSubmit();
  });
  await page.keyboard.press("Control+s");
  await saved(steps(1, 3, 4, 5));
});

test("a node keeps its identity through quick moves, and another does not take its status", async (t) => {
  const { page, saved } = await rehearse(t, { "t.brain": steps(1, 2, 3, 4) });
  await expectStatus(node(page, /^go\(1\)/), "running");
  await node(page, /^go\(1\)/).click();
  for (let count = 0; count < 3; count++) await page.keyboard.press("Alt+ArrowDown");
  await expectText(page.getByRole("tree"), /go\s+2.*go\s+3.*go\s+4.*go\s+1/s);
  await page.getByRole("treeitem", { selected: true, name: "go(1), running" }).waitFor();

  await page.keyboard.press("Delete");
  await node(page, /^go\(1\)/).waitFor({ state: "detached" });
  await node(page, "go(2), ready").click();
  await expectText(why(page).locator(".answer"), /not.*go\(1\)/);
  await expectText(notices(page), /not the brain that the game runs/);
  await page.keyboard.press("Control+s");
  await saved(steps(2, 3, 4));
  await node(page, "go(2), running").waitFor();
});

test("of two nodes that are written alike, the one that is left is not drawn as running", async (t) => {
  const { page } = await rehearse(t, { "t.brain": steps(1, 1) });
  await node(page, "go(1), running").click();
  await page.keyboard.press("Delete");
  await node(page, "go(1), running").waitFor({ state: "detached" });
  await node(page, "go(1), ready").waitFor();
  await page.keyboard.press("Control+z");
  await node(page, "go(1), running").waitFor();
});

test("undo takes back the latest edits in order, whichever file they were in", async (t) => {
  const main = 'import "part.brain"\ntree t { sequence { go(1); part } }\n';
  const part = "task go(n: int)\ntree part { go(2) }\n";
  const { page } = await rehearse(t, { "t.brain": main, "part.brain": part });
  await setArguments(page, /^go\(1\)/, "go(3)");
  await setArguments(page, /^go\(2\)/, "go(4)");
  await setArguments(page, /^go\(3\)/, "go(5)");
  await expectText(page.getByRole("tree"), /go\s+5.*go\s+4/s);
  for (const expected of [/go\s+3.*go\s+4/s, /go\s+3.*go\s+2/s, /go\s+1.*go\s+2/s]) {
    await button(page, "Undo").click();
    await expectText(page.getByRole("tree"), expected);
  }
  assert.doesNotMatch(await page.locator("header").innerText(), /Not saved/);
});

test("an edit that is undone after a change on disk gives way to that change, and says so", async (t) => {
  const { page, path } = await rehearse(t, { "t.brain": steps(1, 2) });
  await setArguments(page, /^go\(2\)/, "go(9)");
  await node(page, /^go\(9\)/).waitFor();
  writeFileSync(path(), steps(1, 7));
  await button(page, "Undo").click();
  await node(page, /^go\(7\)/).waitFor();
  await expectText(notices(page), /t.brain changed on disk, and the game still runs the old/);
});

test("two saves within one frame of a slow game are one save", async (t) => {
  const brain = (task: string) => `task walk\ntask nap\ntree cat { ${task} }\n`;
  const { page, path } = await play(t, { "cat.brain": brain("nap") }, 1, 120);
  await retype(page, brain("walk"));
  await page.keyboard.press("Control+s");
  await page.keyboard.press("Control+s");
  await expectText(notices(page), /Saved/);
  await button(page, "Tree").click();
  await node(page, "walk, running").waitFor();
  await eventually(() => assert.equal(readFileSync(path(), "utf8"), brain("walk")));
  assert.equal(await page.getByRole("dialog").count(), 0);
});
