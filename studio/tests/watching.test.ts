// What Studio shows of a running game is true.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  BIN,
  button,
  connect,
  eventually,
  expectStatus,
  expectText,
  heading,
  letRun,
  node,
  notices,
  pause,
  play,
  rehearse,
  why,
} from "./harness";

const TASKS = "task walk\ntask nap\n";
const cat = (task: string) => ({ "cat.brain": `${TASKS}tree cat { ${task} }\n` });
const GUARD = {
  "cat.brain": `${TASKS}var alert: bool\nvar health: int = 9
tree cat { priority { while(alert) { walk }; nap } }\n`,
};

const log = (page: Page) => page.getByRole("list", { name: "What happened" });
const chooseAgent = async (page: Page, name: string) => {
  await page.getByRole("option", { name }).click();
  await expectText(heading(page), new RegExp(name));
};

test("a slow game that does not watch its files is said to run the old brain, after a reload too", async (t) => {
  const { page, path } = await play(t, cat("nap"), 1, 120);
  writeFileSync(path(), cat("walk")["cat.brain"]);
  await page.reload();
  await node(page, "walk, not in the game").waitFor();
  await expectText(notices(page), /cat.brain changed on disk, and the game still runs the old/);
  await button(page, "Save").click();
  await node(page, "walk, running").waitFor();
  await expectText(notices(page), /^Saved/);
});

test("an agent that is stopped, and then removed, is shown so from that moment on", async (t) => {
  const { page, url } = await play(t, cat("nap"), 2);
  const { link } = await connect(t, url);
  await letRun(page, 0.2);
  await link.ask("game", ["stop"]);
  await expectText(heading(page), /stopped by the game/);
  await expectText(why(page), /stopped/);
  await expectText(log(page), /stopped by the game/);
  await button(page, "Crowd").click();
  await expectText(page.getByRole("table", { name: "Branches" }), /Stopped by the game\s+1\s/);
  await page.getByLabel("Moment").press("Home");
  await expectText(heading(page), /^cat 0$/);

  await button(page, "Latest").click();
  await link.ask("game", ["remove"]);
  await expectText(heading(page), /cat 0\s+gone/);
  await expectText(why(page), /removed/);
  await chooseAgent(page, "cat 1");
});

test("a breakpoint waits for a real start and its condition, and is its own agent's", async (t) => {
  const { page } = await play(t, GUARD, 2);
  await node(page, /^while/).click();
  await page.getByLabel("Only if").fill("health < 3");
  await page.getByLabel("Pause when it starts, for this agent").check();
  await page.getByTitle("Has a breakpoint").waitFor();
  await page.getByRole("switch", { name: "alert" }).click();
  await expectStatus(node(page, /^walk/), "running");
  await page.getByRole("switch", { name: "alert" }).click();
  await page.getByLabel("health").fill("2");
  await page.keyboard.press("Enter");
  await expectStatus(node(page, /^nap/), "running");
  await letRun(page, 0.3);

  await page.getByRole("switch", { name: "alert" }).click();
  await page.getByText("Breakpoint for cat 0: while(alert) starts").waitFor();
  await chooseAgent(page, "cat 1");
  assert.equal(await page.getByTitle("Has a breakpoint").count(), 0);
});

test("a value that is being typed goes to its own agent, though another reaches a breakpoint", async (t) => {
  const { page, url } = await play(t, GUARD, 2);
  const { link } = await connect(t, url);
  const [first = "", second = ""] = (await link.ask("agents", [0, 2])).agents.map(({ id }) => id);
  await node(page, /^walk/).click();
  await page.getByLabel("Pause when it starts, for any agent").check();
  await page.getByTitle("Has a breakpoint").waitFor();
  await page.getByLabel("health").fill("4");
  await link.ask("set", [second, "alert"], "true");
  await page.getByText("Breakpoint for cat 1").waitFor();
  await page.keyboard.press("Enter");
  await expectText(heading(page), /cat 1/);
  const healthOf = async (id: string) =>
    (await link.ask("agent", [id])).declarations.find(({ name }) => name === "health")?.value;
  assert.deepEqual([await healthOf(first), await healthOf(second)], ["4", "9"]);
});

test("a forced result steers one agent, and is on show until it is freed", async (t) => {
  const { page } = await play(t, cat("priority { walk; nap }"), 2);
  await node(page, "walk, running").click();
  await button(page, "Force failure").click();
  await node(page, "nap, running").waitFor();
  await expectText(node(page, /^walk/), /forced failure/);
  await expectText(why(page), /forced/);
  await page.getByRole("option", { name: "cat 1 walk" }).waitFor();
  await expectText(notices(page), /Forced: walk to failure for cat 0/);
  await button(page, "Free all").click();
  await node(page, "walk, running").waitFor();
});

test("20,000 thrashers are all counted, with both causes and a past, and push out no one's", async (t) => {
  const brain = `${TASKS}tree cat { priority(period: 100ms) {
  while(chance(0.3)) "Itch" { walk }
  while(chance(0.4)) "Noise" { walk }
  nap
} }\n`;
  const { page } = await play(t, { "cat.brain": brain }, 20_000, 50);
  const from = () => page.getByLabel("Moment").getAttribute("min");
  const began = Number(await from());
  await button(page, "Crowd").click();
  await expectText(page.getByTestId("thrashers"), /^(20,000|19,\d+) agents/);
  await button(page, "Tree").click();
  await button(page, "Crowd").click();
  const listed = page.getByRole("list", { name: "Thrashing" }).getByRole("listitem");
  const blamesBoth = listed
    .filter({ hasText: /\d+ of them because `chance\(0.3\)`/ })
    .filter({ hasText: /\d+ of them because `chance\(0.4\)`/ })
    .first();
  await blamesBoth.getByRole("button").click();
  await page.locator(".tracks [data-status=interrupted]").nth(2).waitFor();

  await page.getByLabel("Find an agent").fill("cat 3");
  await page.getByRole("option", { name: /^cat 3 / }).click();
  await expectText(heading(page), /^cat 3$/);
  assert.ok(Number(await from()) <= began);
});

const NEEDS = `${TASKS}var hunger: float = 0.25\nevent bell
tree cat { utility { score(hunger) "Eat" { walk }; score(0.5) "Rest" { nap } } }\n`;

test("why has a row for each score, and the timeline plots scores and variables", async (t) => {
  const { page } = await rehearse(t, { "cat.brain": NEEDS });
  const rows = why(page).getByRole("listitem");
  await expectText(rows.filter({ hasText: /Eat\b.*scored/ }), /scored 0.25/);
  for (const hunger of ["0.375", "0.75"]) {
    await letRun(page, 0.1);
    await page.getByLabel("hunger", { exact: true }).fill(hunger);
    await page.keyboard.press("Enter");
    await button(page, `Eat score ${hunger}`).waitFor();
    await button(page, `hunger ${hunger}`).waitFor();
  }
  assert.match((await page.locator(".plot path").last().getAttribute("d")) ?? "", / 12.7H.*V2.0/);
  await rows
    .filter({ hasText: /Rest\b.*scored 0.5/ })
    .getByRole("button")
    .click();
  await page.getByRole("treeitem", { selected: true, name: /^Rest/ }).waitFor();
  await log(page).getByRole("button", { name: "hunger became 0.75" }).click();
  await button(page, "hunger 0.75").waitFor();
  await button(page, "Eat score 0.375").waitFor();
});

test("the cursor stays in sight when it is scrubbed back past the span", async (t) => {
  const { page } = await play(t, cat("nap"));
  await page.getByLabel("Time on show").selectOption({ label: "1 s" });
  await letRun(page, 1.2);
  await page.getByLabel("Moment").press("Home");
  await button(page, "Resume").waitFor();
  const [cursor, lanes] = [
    await page.getByTestId("cursor").boundingBox(),
    await page.locator(".tracks").boundingBox(),
  ];
  assert.ok(cursor && lanes && cursor.x >= lanes.x - 0.1 && cursor.x < lanes.x + 5);
});

test("a time range becomes a test that passes, and that fails once the brain differs", async (t) => {
  const { page, path, folder } = await play(t, GUARD);
  await letRun(page, 0.2);
  await page.getByRole("switch", { name: "alert" }).click();
  await expectStatus(node(page, /^walk/), "running");
  await letRun(page, 0.2);
  await pause(page);
  const download = async (act: () => Promise<unknown>) =>
    (await Promise.all([page.waitForEvent("download"), act()]))[0];
  const recording = await download(() => button(page, "Save recording").click());
  await button(page, "Make test").click();
  await expectText(page.getByLabel("Brain text"), /set alert = true/);
  await button(page, "Save").click();
  await eventually(() => assert.match(readFileSync(path(), "utf8"), /expect running walk/));

  await page.locator("header input[type=file]").setInputFiles(await recording.path());
  await button(page, "Back to game").waitFor();
  writeFileSync(`${folder}/plain.brain`, GUARD["cat.brain"]);
  const made = await download(() =>
    page.getByLabel("Make test…").setInputFiles(`${folder}/plain.brain`),
  );
  await made.saveAs(`${folder}/${made.suggestedFilename()}`);

  const run = (name: string) =>
    execFileSync(`${BIN}/bramble`, ["test", path(name)], { stdio: "pipe" });
  run("cat.brain");
  run("plain_test.brain");
  writeFileSync(
    `${folder}/plain.brain`,
    GUARD["cat.brain"].replace("(alert)", "(alert and health < 3)"),
  );
  assert.throws(() => run("plain_test.brain"), { status: 1 });
});
