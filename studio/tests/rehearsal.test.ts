// `bramble studio FILE`, and editing.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test, type TestContext } from "node:test";
import {
  button,
  drag,
  eventually,
  expectStatus,
  expectText,
  hostSite,
  node,
  openPage,
  scratchFolder,
  serve,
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

async function rehearse(t: TestContext, text: string) {
  const file = `${scratchFolder(t)}/guard.brain`;
  writeFileSync(file, text);
  const page = await openPage(t, await serve(t, "bramble", "studio", "--no-open", file));
  const saved = (expected: string) =>
    eventually(() => assert.equal(readFileSync(file, "utf8"), expected));
  return { page, file, saved };
}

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
    page.getByTestId("why"),
    page.getByRole("region", { name: "Timeline" }),
  ]) {
    await eventually(async () => assert.ok((await part.textContent())?.includes(HTML)));
  }
  assert.equal(await page.locator("img").count(), 0);

  const patience = page.getByRole("textbox", { name: "patience" });
  await patience.fill("soon");
  await patience.press("Enter");
  await page.getByText("`soon` is not of type duration").waitFor();
  await patience.fill("1.5s");
  await patience.press("Enter");
  await eventually(async () => assert.equal(await patience.inputValue(), "1500ms"));
});

test("edits on the picture keep comments, the byte order mark and line endings", async (t) => {
  const asSaved = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const { page, saved } = await rehearse(t, asSaved(GUARD));
  const thieves = /^ {4}# Thieves.*\n.*\n/m.exec(GUARD)?.[0] ?? "";
  await button(page, "Add…").waitFor();
  await drag(page, node(page, /sees_thief/), node(page, /^Alert/), 0.9);
  await page.getByText("Not saved").waitFor();
  await node(page, /^chase/).click();
  await page.getByLabel("Arguments and label").fill('chase(speed: 5) "Sprint"');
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
  await page.getByLabel("Arguments and label").fill("wait(nonsense)");
  await page.keyboard.press("Enter");
  await expectText(page.getByRole("alert"), /nonsense/);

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
  const { page, file, saved } = await rehearse(t, GUARD);
  await node(page, /^patrol/).click();
  await button(page, "guard.brain:13").click();
  await page.getByLabel("Brain text").focus();
  await page.keyboard.type("cha");
  await expectText(
    page.getByRole("list", { name: "Problems" }),
    /error guard.brain:13:5.*chapatrol/,
  );
  await page.keyboard.press("Control+s");
  await page.getByText("Nothing was saved").waitFor();
  await saved(GUARD);

  await page.keyboard.press("Control+Space");
  // A list that is being refreshed takes no click.
  await eventually(async () => {
    await page.getByRole("option", { name: /^chase/ }).click();
    assert.match(await page.getByLabel("Brain text").innerText(), /chasepatrol/);
  });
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
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await page.getByText("Changed on disk; save to reload").waitFor();
  await button(page, "Save").click();
  await expectStatus(node(page, /^patrol/), "running");
});

test("a brain with an error opens, and runs once it is mended", async (t) => {
  const { page } = await rehearse(t, "task patrol\ntree guard { patro }\n");
  await page.getByText("1 error in the text").waitFor();
  await button(page, "Text").click();
  await page.getByLabel("Brain text").fill("task patrol\ntree guard { patrol }\n");
  await button(page, "Save").click();
  await button(page, "Tree").click();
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
  await node(page, /^(big|Mood)/)
    .first()
    .waitFor();
  await page.getByRole("tree").press("/");
  await page.keyboard.type("mood 187");
  await page.keyboard.press("Enter");
  const selected = page.getByRole("treeitem", { selected: true });
  await expectText(selected, /Mood 187/);
  assert.ok((await page.getByRole("treeitem").count()) < 100);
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

test("an error in a step stays on show", async (t) => {
  const { page } = await rehearse(t, "graph spin {\n  state a { enter { goto a } }\n}\n");
  await expectText(page.getByTestId("step-errors"), /guard\.brain:\d: .*transitions/);
});
