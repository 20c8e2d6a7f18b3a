// The meadow demo, native and as WebAssembly, in a browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { test, type TestContext } from "node:test";
import type { Page } from "playwright-core";
import {
  BIN,
  button,
  clock,
  heading,
  pause,
  openEditable,
  drag,
  eventually,
  expectStatus,
  expectText,
  hostSite,
  node,
  openPage,
  scratchFolder,
  serve,
  startPlayground,
  why,
} from "./harness";

const BRAINS = "../examples/meadow/brains";

/** The rabbit thinks four times a second, so this is long enough for it to think again. */
async function stepPastABeat(page: Page) {
  const before = await clock(page);
  for (let step = 0; step < 9; step++) await page.keyboard.press("n");
  await eventually(async () => assert.ok((await clock(page)) > before + 0.28));
}

/** Leaves the game paused. */
async function chooseRabbitAtEase(page: Page) {
  await page.getByLabel("Find an agent").fill("rabbit");
  await page.getByLabel("Phase").selectOption("day");
  const wanderers = page.getByRole("option", { name: /rabbit wander/ });
  await wanderers.first().waitFor();
  if (await button(page, "Pause").isVisible()) await pause(page);
  // Rows are asked for apart from the clock, so one may still be of the moment before the pause.
  await eventually(async () => {
    await wanderers.first().click();
    const chosen = page.getByRole("listbox").getByRole("option", { selected: true });
    assert.equal(await heading(page).innerText(), await chosen.locator("span").innerText());
    assert.equal(await node(page, /^wander/).getAttribute("data-status"), "running");
  });
}

/** Where the meadow has drawn the ring around the chosen creature. */
function chosenSpot(page: Page) {
  return page
    .getByRole("application")
    .locator("canvas")
    .evaluate((canvas: HTMLCanvasElement) => {
      const pixels = new Uint32Array(
        canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data.buffer ??
          new ArrayBuffer(0),
      );
      const ring = [...pixels.keys()].filter((index) => pixels[index] === 0xffc43f6d);
      const mean = (of: (index: number) => number) =>
        ring.reduce((sum, index) => sum + of(index), 0) / ring.length;
      return {
        x: mean((index) => index % canvas.width),
        y: mean((index) => index / canvas.width) + 8,
      };
    });
}

async function playWithARabbit(t: TestContext, url: string, savedText?: () => string) {
  const page = await openEditable(t, url);
  const runAway = node(page, /^run_away.*see: 3/);

  let atEase = 0;

  await t.test("a scared rabbit lights up run_away", async () => {
    await chooseRabbitAtEase(page);
    atEase = Number(await page.getByLabel("Moment").getAttribute("max"));
    await button(page, "Scare").click();
    await stepPastABeat(page);
    await expectStatus(runAway, "running");
    await expectText(runAway, /▶/);
    await expectText(page.getByRole("listbox").getByRole("option", { selected: true }), /run_away/);
  });

  await t.test("scrubbing back tells why eat_food did not run", async () => {
    await node(page, /^eat_food/).click();
    await expectText(why(page).locator(".answer"), /eat_food.*run_away/s);
    await page.getByLabel("Moment").press("Home");
    await page.getByRole("list", { name: "What happened" }).waitFor();
    await eventually(async () =>
      assert.notEqual(await runAway.getAttribute("data-status"), "running"),
    );
    await page.getByLabel("Moment").evaluate((slider: HTMLInputElement, time) => {
      slider.valueAsNumber = time;
      slider.dispatchEvent(new Event("input"));
    }, atEase);
    await expectStatus(node(page, /^wander/), "running");
    await expectText(why(page).locator(".answer"), /eat_food.*(cooldown|declined|failed)/s);
    await button(page, "Latest").click();
  });

  await t.test("a breakpoint stops the game when the node starts", async () => {
    await node(page, /^panic/).click();
    await page.getByLabel("Pause when it starts, for this agent").click();
    await node(page, /^panic/)
      .getByTitle("Has a breakpoint")
      .waitFor();
    await page.getByRole("switch", { name: "haunted" }).click();
    await button(page, "Resume").click();
    await page.getByText(/Breakpoint for .* the rabbit: panic starts/).waitFor();
    await expectStatus(node(page, /^panic/), "running");
    const stoppedAt = await clock(page);
    await page.keyboard.press("n");
    await page.getByText("Paused", { exact: true }).waitFor();
    await eventually(async () =>
      assert.ok(Math.abs((await clock(page)) - stoppedAt - 0.033) < 0.011),
    );
    await page.getByRole("button", { name: /Clear all/ }).click();
    await page.getByTitle("Has a breakpoint").waitFor({ state: "detached" });
  });

  await t.test("a dragged branch, once saved, changes what the rabbit does", async () => {
    await chooseRabbitAtEase(page);
    await drag(page, node(page, /^wander/), runAway, 0.1);
    await page.getByText("Not saved: rabbit.brain").waitFor();
    await button(page, "Scare").click();
    await stepPastABeat(page);
    await expectStatus(runAway, "running");

    await button(page, "Save").click();
    await page.getByText(/the game has reloaded/).waitFor();
    await button(page, "Scare").click();
    await stepPastABeat(page);
    await expectStatus(node(page, /^wander/), "running");
    await expectStatus(runAway, "ready");
    if (savedText) {
      const line = "    wander(radius: 20)\n";
      assert.equal(
        savedText(),
        readFileSync(`${BRAINS}/rabbit.brain`, "utf8")
          .replace(line, "")
          .replace("    run_away", `${line}    run_away`),
      );
    }
  });

  await t.test("the crowd view counts every rabbit", async () => {
    await button(page, "Crowd").click();
    const rabbits = await page.locator(".agents .toolbar .faint").innerText();
    await page.getByText(`${rabbits} agents of rabbit`).waitFor();
    await expectText(page.getByRole("table", { name: "Branches" }), /wander radius: 20\s+[1-9]/);
  });

  await t.test("a saved recording opens, and answers why", async () => {
    const [saved] = await Promise.all([
      page.waitForEvent("download"),
      button(page, "Save recording").click(),
    ]);
    await page.locator("input[type=file]").setInputFiles(await saved.path());
    await expectText(page.locator("header"), /recording/);
    await node(page, /^eat_food/).click();
    await expectText(why(page), /eat_food.*wander/s);
    await button(page, "Back to meadow").click();
    await button(page, "Resume").waitFor();
  });
}

test("against the native meadow", async (t) => {
  const folder = scratchFolder(t);
  cpSync(BRAINS, folder, { recursive: true });
  const url = await serve(t, "meadow", "--studio", "--brains", folder);
  await playWithARabbit(t, url, () => readFileSync(`${folder}/rabbit.brain`, "utf8"));
});

test("against the WebAssembly meadow on a static host", async (t) =>
  playWithARabbit(t, await hostSite(t)));

test("with no file, bramble studio serves the playground, where keys and clicks act on the meadow", async (t) => {
  const page = await openPage(t, await serve(t, "bramble", "studio", "--no-open"));
  const field = page.getByRole("application");
  await page
    .getByRole("listbox")
    .getByRole("option", { selected: true, name: /rabbit/ })
    .waitFor();
  await page.getByLabel("Find an agent").fill("burrow");
  await page
    .getByRole("option", { name: /burrow/ })
    .nth(1)
    .waitFor();
  const names = await page
    .getByRole("option", { name: /burrow/ })
    .locator("span")
    .allInnerTexts();
  assert.equal(new Set(names).size, names.length);
  await page.getByLabel("Find an agent").fill("player");
  await page.getByRole("option", { name: /player/ }).click();
  await field.press("d");
  await expectText(heading(page), /the player\s+stopped by the game/);
  await field.press("r");
  await expectText(heading(page), /the player$/);

  await chooseRabbitAtEase(page);
  await button(page, "Fire").click();
  await field.click({ position: await chosenSpot(page) });
  await stepPastABeat(page);
  await stepPastABeat(page);
  await expectText(page.getByRole("list", { name: "What happened" }), /on_fire became true/);

  // Whichever side of the rabbit the player was put on, a click there chooses someone else.
  const chosen = () => page.getByRole("listbox").getAttribute("aria-activedescendant");
  const rabbit = await chosen();
  await button(page, "Scare").click();
  await button(page, "Look").click();
  const { x, y } = await chosenSpot(page);
  for (const [across, down] of [
    [-1, 0],
    [1, 0],
    [0, -1],
    [0, 1],
  ] as const) {
    if ((await chosen()) === rabbit)
      await field.click({ position: { x: x + 34 * across, y: y + 34 * down } });
  }
  assert.notEqual(await chosen(), rabbit);
  await page.getByLabel("Find an agent").fill("player");
  await page.getByRole("option", { name: /player/ }).click();
  await expectText(heading(page), /the player$/);
  await button(page, "Resume").click();

  await page.getByLabel("Season").selectOption("spring");
  await expectText(page.getByRole("switch", { name: "is_spring" }), /true/);
  await page.getByLabel("Find an agent").fill("bush");
  await page.getByRole("option", { name: /bush/ }).first().click();
  await button(page, "States").click();
  await button(page, "ripe, running").waitFor();
  await button(page, "Post picked").click();
  await button(page, "bare, running").waitFor();
  await button(page, "on(picked)").waitFor();
});

test("the agent list reaches the last of 100,000 with a few rows in the page", async (t) => {
  const page = await openPage(t, await serve(t, "meadow", "--studio", "--rabbits", "100000"));
  await pause(page);
  const list = page.getByRole("listbox");
  await list.getByRole("option").first().waitFor();
  await list.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await eventually(async () =>
    assert.match(
      (await list.getByRole("option").last().getAttribute("id")) ?? "",
      /^agent-1\d{5}:/,
    ),
  );
  assert.ok((await list.getByRole("option").count()) < 40);
  await list.getByRole("option").last().click();
  await expectText(
    heading(page),
    new RegExp(await list.getByRole("option").last().locator("span").innerText()),
  );
});

test("the WebAssembly meadow ends with the native one's hash", async () => {
  for (const [seed, rabbits, seconds] of [
    [1, 0, 400],
    [7, 1000, 70],
  ] as const) {
    const flags = [
      "--seed",
      seed,
      "--seconds",
      seconds,
      ...(rabbits ? ["--rabbits", rabbits] : []),
    ];
    const story = execFileSync(`${BIN}/meadow`, flags.map(String), {
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: Infinity,
    });
    const { engine } = (await startPlayground()).openMeadow(seed, rabbits);
    for (let step = 0; step < seconds * 30; step++) engine.step();
    assert.equal(
      BigInt.asUintN(64, engine.hash()).toString(16).padStart(16, "0"),
      /hash:? ([0-9a-f]{16})/i.exec(story)?.[1],
    );
  }
});
