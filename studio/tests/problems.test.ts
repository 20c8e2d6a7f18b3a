// Every error can be found, for as long as it lasts.
import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  button,
  expectText,
  node,
  notices,
  openPage,
  play,
  problems,
  retype,
  serve,
  writeFiles,
} from "./harness";

const cat = (body: string) => `import "_shared.brain"\ntree cat { ${body} }\n`;
const FILES = {
  "cat.brain": cat("nap"),
  "dog.brain": 'import "_shared.brain"\ntree dog { walk }\n',
  "_shared.brain": "task walk\ntask nap\n",
};

const noErrors = (page: Page) => page.locator(".problems h2 .error").waitFor({ state: "detached" });

test("what stops a save is in Problems, with a count, until it is mended", async (t) => {
  const { page, saved } = await play(t, FILES);
  for (const [file, text, pattern] of [
    ["_shared.brain", "task nap\n", /dog.brain:2:12.*walk/],
    ["cat.brain", `task fly\n${cat("fly")}`, /cat.brain.*refuse.*fly/],
    ["cat.brain", cat("nap").replace("tree cat", "tree lion"), /cat.brain.*refuse.*cat/],
  ] as const) {
    await retype(page, text, file);
    await page.keyboard.press("Control+s");
    await button(page, "Dismiss").click();
    await button(page, "Tree").click();
    await expectText(problems(page), pattern);
    await expectText(page.locator(".problems h2"), /1 error/);
    await saved(FILES[file], file);
    await page.keyboard.press("Control+z");
    await noErrors(page);
  }
});

test("a file that is renamed holds up no other, and one that is deleted is saved again", async (t) => {
  const { page, path, saved } = await play(t, FILES);
  renameSync(path("dog.brain"), path("hound.brain"));
  await retype(page, cat("walk"));
  await page.keyboard.press("Control+s");
  await saved(cat("walk"));
  assert.ok(!existsSync(path("dog.brain")));

  await expectText(notices(page), /Saved/);
  rmSync(path());
  await page.reload();
  await node(page, "walk, running").waitFor();
  await button(page, "Text").click();
  await expectText(problems(page), /cat.brain it is no longer on disk/);
  await button(page, "Save").click();
  await saved(cat("walk"));
});

test("a read-only file and a write that fails lose nothing, and change nothing in the game", async (t) => {
  const { page, path, folder, saved } = await play(t, FILES);
  chmodSync(path(), 0o444);
  await retype(page, cat("walk"));
  await page.keyboard.press("Control+s");
  await expectText(problems(page), /cannot write .*cat.brain: it is read-only/);
  await saved(FILES["cat.brain"]);

  rmSync(folder, { recursive: true });
  await page.keyboard.press("Control+s");
  await expectText(problems(page), /cannot write .*cat.brain: No such file/);
  await page.getByRole("option", { name: "cat 0 nap" }).waitFor();

  mkdirSync(folder);
  await page.keyboard.press("Control+s");
  await saved(cat("walk"));
  await noErrors(page);
});

test("a game that freezes or ends is told of under the view, and the draft is kept", async (t) => {
  const { page, child, end, saved } = await play(t, FILES);
  await retype(page, cat("walk"));
  child.kill("SIGSTOP");
  await page.keyboard.press("Control+s");
  await button(page, "Waiting to save…").waitFor();
  await expectText(notices(page), /Waiting for the game/);
  child.kill("SIGCONT");
  await saved(cat("walk"));

  await retype(page, cat("idle"));
  await end();
  await expectText(notices(page), /does not answer.*drafts are kept/);
  const [notice, text] = [
    await notices(page).boundingBox(),
    await page.locator(".editor").boundingBox(),
  ];
  assert.ok(notice && text && notice.y >= text.y + text.height - 1);
  await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
});

for (const [name, text, pattern] of [
  ["with an error", "task nap\ntree cat { nip }\n", /cat.brain:2:12.*nip/],
  ["that is not UTF-8", "task nap\n# caf\xe9\ntree cat { nap }\n", /cat.brain:2:6.*not UTF-8/],
] as const) {
  test(`a brain ${name} opens with that listed, is not saved so, and runs once it is mended`, async (t) => {
    const { path } = writeFiles(t, { "cat.brain": Buffer.from(text, "latin1") });
    const page = await openPage(t, await serve(t, "bramble", "studio", "--no-open", path()));
    await expectText(problems(page), pattern);
    await problems(page).getByRole("button").first().click();
    await page.getByLabel("Brain text").press("ControlOrMeta+End");
    await page.keyboard.insertText("# more\n");
    await page.keyboard.press("Control+s");
    await expectText(notices(page), /Nothing was saved/);
    await retype(page, "task nap\ntree cat { nap }\n");
    await button(page, "Save").click();
    await button(page, "Tree").click();
    await node(page, "nap, running").waitFor();
    await noErrors(page);
  });
}

test("an error in a step is listed", async (t) => {
  const { path } = writeFiles(t, {
    "spin.brain": "graph spin {\n  state a { enter { goto a } }\n}\n",
  });
  const page = await openPage(t, await serve(t, "bramble", "studio", "--no-open", path()));
  await expectText(problems(page), /spin\.brain:\d: .*transitions/);
});
