// `bramble studio FILE`, and editing.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { test, type TestContext } from "node:test";
import {
  button,
  drag,
  eventually,
  expectStatus,
  expectText,
  hostSite,
  node,
  nodeField,
  notices,
  openPage,
  problems,
  rehearse as rehearseFiles,
  retype,
  scratchFolder,
  serve,
  why,
} from "./harness";

const HTML = "<img src=x onerror=alert(1)><b>bold</b>";
const GUARD = `# A guard. Ünïcode 🦊 comes first, to shift every offset.
var alert: bool
var patience: duration = 2s
condition sees_thief
task chase(speed: float)
task patrol

tree guard {
  priority {
    # Thieves first.
    while(sees_thief) "${HTML}" { chase(speed: 2) }  # at a run
    while(alert) "Alert" { wait(patience) }
    patrol
  }
}
`;

const rehearse = (t: TestContext, text: string) => rehearseFiles(t, { "guard.brain": text });

test("leaves and variables are flipped by hand, and HTML in a label stays text", async (t) => {
  const { page } = await rehearse(t, GUARD);
  await expectStatus(node(page, /^patrol/), "running");
  await page.getByRole("switch", { name: "alert" }).click();
  await expectStatus(node(page, /^wait/), "running");
  await page.getByRole("switch", { name: "sees_thief" }).click();
  await expectStatus(node(page, /^chase/), "running");

  await node(page, /^patrol/).click();
  for (const part of [
    page.getByRole("tree"),
    why(page),
    page.getByRole("region", { name: "Timeline" }),
  ]) {
    await eventually(async () => assert.ok((await part.textContent())?.includes(HTML)));
  }
  assert.equal(await page.locator("img").count(), 0);

  const patience = page.getByRole("textbox", { name: "patience" });
  await patience.fill("soon");
  await patience.press("Enter");
  await page.getByText("`soon` is not of type duration").waitFor();
  await patience.fill("1s / 0");
  await patience.press("Enter");
  await page.getByText("divides by zero").waitFor();
  await patience.fill("1.5s");
  await patience.press("Enter");
  await eventually(async () => assert.equal(await patience.inputValue(), "1500ms"));

  // Both clicks come before the game's answer to the first.
  const alert = page.getByRole("switch", { name: "alert" });
  await alert.evaluate((element: HTMLElement) => [element.click(), element.click()]);
  await page.getByRole("switch", { name: "sees_thief" }).click();
  await expectStatus(node(page, /^wait/), "running");
  await expectText(alert, /true/);
});

test("edits on the picture keep comments, the byte order mark and line endings", async (t) => {
  const asSaved = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const { page, saved } = await rehearse(t, asSaved(GUARD));
  const thieves = /^ {4}# Thieves.*\n.*\n/m.exec(GUARD)?.[0] ?? "";
  await drag(page, node(page, /sees_thief/), node(page, /^Alert/), 0.9);
  await page.getByText("Not saved").waitFor();
  await node(page, /^chase/).click();
  await nodeField(page).fill('chase(speed: 5) "Sprint"');
  await page.keyboard.press("Enter");
  await node(page, /^Sprint/).waitFor();

  await node(page, /^patrol/).click();
  await page.keyboard.press("a");
  await page.getByRole("button", { name: /^timeout/ }).click();
  await button(page, "around").click();
  await node(page, /^timeout/).waitFor();
  await node(page, /^Alert/).click();
  await page.keyboard.press("Delete");
  await node(page, /^Alert/).waitFor({ state: "detached" });
  await page.keyboard.press("Control+z");
  await node(page, /^Alert/).waitFor();

  await node(page, /^wait/).click();
  await nodeField(page).fill("wait(nonsense)");
  await page.keyboard.press("Enter");
  await expectText(page.locator(".text-field .error"), /nonsense/);
  await page.keyboard.press("Control+s");
  await expectText(notices(page), /Nothing was saved.*nonsense/);
  assert.equal(await nodeField(page).inputValue(), "wait(nonsense)");

  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+s");
  await saved(
    asSaved(
      GUARD.replace(thieves, "")
        .replace("    patrol\n", `${thieves}    timeout(5s) { patrol }\n`)
        .replace("chase(speed: 2)", 'chase(speed: 5) "Sprint"'),
    ),
  );
});

test("the text shows errors as it is typed, completes, and saves nothing that is wrong", async (t) => {
  const { page, path, saved } = await rehearse(t, GUARD);
  const file = path();
  await node(page, /^patrol/).click();
  await button(page, "guard.brain:13").click();
  await page.getByLabel("Brain text").focus();
  await page.keyboard.type("cha");
  await expectText(problems(page), /error guard.brain:13:5.*chapatrol/);
  await page.keyboard.press("Control+s");
  await page.getByText("Nothing was saved").waitFor();
  await saved(GUARD);

  await page.keyboard.press("Control+Space");
  await page
    .locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)")
    .getByRole("option", { name: /^chase/ })
    .click();
  await expectText(page.getByLabel("Brain text"), /chasepatrol/);
  await page.keyboard.type("(1); ");
  const mine = GUARD.replace("    patrol", "    chase(1); patrol");

  const theirs = `${GUARD}# Changed elsewhere.\n`;
  writeFileSync(file, theirs);
  await page.keyboard.press("Control+s");
  await page.getByRole("dialog", { name: "Changed on disk" }).waitFor();
  await saved(theirs);
  await button(page, "Overwrite with mine").click();
  await saved(mine);
  await button(page, "Tree").click();
  await expectStatus(node(page, /^chase\(1\)/), "running");

  writeFileSync(file, theirs);
  await expectText(notices(page), /the game still runs the old brain/);
  await button(page, "Save").click();
  await expectStatus(node(page, /^patrol/), "running");
});

test("a tree of 2,000 nodes is searched, folded and walked from the keyboard", async (t) => {
  const branch = (index: number) =>
    `    while(mood == ${index}) "Mood ${index}" { sequence { ${"wait(1s); ".repeat(7)}idle } }\n`;
  const text = `var mood: int\ntree big {\n  priority {\n${Array.from({ length: 200 }, (_, index) => branch(index)).join("")}  }\n}\n`;
  const page = await openPage(t, await hostSite(t));
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "big.brain", mimeType: "text/plain", buffer: Buffer.from(text) });
  await node(page, /^(big|Mood)/).waitFor();
  await button(page, "Add…").waitFor();
  await page.getByRole("tree").press("/");
  await page.keyboard.type("mood 187");
  await page.keyboard.press("Enter");
  const selected = page.getByRole("treeitem", { selected: true });
  await expectText(selected, /Mood 187/);
  assert.ok((await page.getByRole("treeitem").count()) < 100);
  await button(page, "Fit").click();
  await selected.waitFor({ state: "detached" });
  await page.getByLabel("Find a node").press("Enter");
  await expectText(selected, /Mood 187/);
  await page.getByRole("tree").press("ArrowDown");
  await expectText(selected, /Mood 188/);
  await page.keyboard.press("Enter");
  await page.getByRole("treeitem", { selected: true, expanded: false }).waitFor();
  await page.keyboard.press("Alt+ArrowUp");
  await page.getByText("Not saved: big.brain").waitFor();
  await eventually(async () =>
    assert.match(await page.getByRole("tree").innerText(), /Mood 188.*Mood 187/s),
  );
});

test("always blocks are drawn first, added at the head, and leave the body its filler", async (t) => {
  const brain = (body: string) =>
    `var health: int = 9\nevent hit\ntask graze\n\ntree pig {\n${body}}\n`;
  const counting = "  always on(hit) { set health -= 1 }\n";
  const { page, saved } = await rehearse(t, brain(`${counting}  graze\n`));
  await expectStatus(node(page, /^graze/), "running");
  const [above, below] = [node(page, /^always/), node(page, /^graze/)];
  assert.ok(((await above.boundingBox())?.y ?? NaN) < ((await below.boundingBox())?.y ?? NaN));

  await node(page, /^graze/).click();
  await page.keyboard.press("a");
  await page.getByRole("button", { name: /^always/ }).click();
  await button(page, "after").click();
  await node(page, /^success/).waitFor();
  await node(page, /^graze/).click();
  await page.keyboard.press("Delete");
  await node(page, /^idle/).waitFor();
  await node(page, /^set health/).click();
  await page.keyboard.press("Delete");
  await node(page, /^set health/).waitFor({ state: "detached" });
  await page.keyboard.press("Control+s");
  await saved(brain(`${"  always on(hit) { success }\n".repeat(2)}  idle\n`));
});

test("a node whose arguments span lines with comments is edited as it is written", async (t) => {
  const brain = (far: number) =>
    `task go(near: int, far: int)\ntree t {\n  go(near: 1,  # paces\n     far: ${far})\n  idle\n}\n`;
  const { page, saved } = await rehearse(t, brain(2));
  await node(page, /^go/).click();
  await nodeField(page).fill((await nodeField(page).inputValue()).replace("2", "3"));
  await page.keyboard.press("Control+s");
  await saved(brain(3));
});

test("a leaf that only a var line uses, and a local, can both be set", async (t) => {
  const { page } = await rehearse(
    t,
    `query nearest: entity\ntask chase\ntask roam
tree hound { priority { hunt; roam } }
tree hunt {\n  var quarry: entity = nearest\n  while(quarry != none) { chase }\n}\n`,
  );
  await page.getByRole("option", { name: /^hound/ }).click();
  await expectStatus(node(page, /^roam/), "running");
  const [nearest, quarry] = [
    page.getByLabel("nearest", { exact: true }),
    page.getByLabel("quarry", { exact: true }),
  ];
  await nearest.fill("7");
  await nearest.press("Enter");
  await expectStatus(node(page, /^chase/), "running");
  await nearest.fill("none");
  await nearest.press("Enter");
  await eventually(async () => assert.match(await quarry.inputValue(), /7$/));
  await quarry.fill("none");
  await quarry.press("Enter");
  await expectStatus(node(page, /^roam/), "running");
});

test("a new file is made, and imports a file beside it", async (t) => {
  const folder = scratchFolder(t);
  writeFileSync(`${folder}/tasks.brain`, "task rest\ntree nap { rest }\n");
  const page = await openPage(
    t,
    await serve(t, "bramble", "studio", "--no-open", `${folder}/new.brain`),
  );
  assert.ok(existsSync(`${folder}/new.brain`));
  await retype(page, 'import "tasks.brain"\ntree main { nap }\n');
  await page.keyboard.press("Control+s");
  await page.getByRole("option", { name: "tasks.brain" }).waitFor({ state: "attached" });
  await button(page, "Tree").click();
  await expectStatus(node(page, /^rest/), "running");
});

test("in Text, Enter indents after a brace, and the search box can be read in the dark", async (t) => {
  const { page, saved } = await rehearse(t, "tree t {\n  idle\n}\n");
  await node(page, /^idle/).click();
  await button(page, "guard.brain:2").click();
  await page.getByLabel("Brain text").focus();
  await page.keyboard.press("End");
  await page.keyboard.type("; loop {\nwait(1s)");
  await page.keyboard.press("Control+s");
  await saved("tree t {\n  idle; loop {\n    wait(1s)\n  }\n}\n");

  await page.keyboard.press("Control+f");
  await button(page, "Dark").click();
  const [ink = 0, paper = 0] = await page.getByRole("textbox", { name: "Find" }).evaluate((box) => {
    const { color, backgroundColor } = getComputedStyle(box);
    return [color, backgroundColor].map((colour) => Number(/\d+/.exec(colour)?.[0]));
  });
  assert.ok(ink > 200 && paper < 60, `${ink} on ${paper}`);
  await button(page, "Light").click();
});
