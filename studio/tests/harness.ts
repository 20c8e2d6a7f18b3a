// Real programs and a real browser, for the tests. They run in studio/, after `./dev studio build`.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  chromium,
  firefox,
  type Browser,
  type BrowserContext,
  type Locator,
  type Page,
} from "playwright-core";
import WebSocket from "ws";
import { Link } from "../src/session/link";
import { Playground } from "../src/session/playground";
import { openSocket } from "../src/session/socket";

export const BIN = "../build/bin";
const SITE = "../build-studio/site";
const PATIENCE_MS = 30_000;

export function scratchFolder(t: TestContext) {
  const folder = mkdtempSync(join(tmpdir(), "bramble-studio-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

// A server takes two seconds to stop, which the next test need not wait for.
const exits: (() => Promise<void>)[] = [];
after(() => Promise.all(exits.map((check) => check())));

/** Runs a program until the test ends, and returns the address on its first line. */
export const serve = async (t: TestContext, program: string, ...args: string[]) =>
  (await launch(t, program, ...args)).url;

export async function launch(t: TestContext, program: string, ...args: string[]) {
  // With no PATH there is no node, which these programs must not need.
  const child = spawn(`${BIN}/${program}`, args, { stdio: ["ignore", "pipe", "pipe"], env: {} });
  let errors = "";
  child.stderr.on("data", (chunk: Buffer) => (errors += chunk.toString()));
  const exit = once(child, "exit");
  let hasEnded = false;
  function end() {
    child.kill("SIGCONT");
    hasEnded ||= child.kill("SIGTERM");
    return exit;
  }
  t.after(() => void end());
  exits.push(async () => assert.deepEqual(await exit, [0, null], errors));
  const [url] = (await Promise.race([once(createInterface(child.stdout), "line"), exit])) as [
    string,
  ];
  assert.match(String(url), /^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{32}$/, errors);
  return { url, child, end };
}

/** A host that knows nothing of Bramble, with the site in a subfolder. */
export async function hostSite(t: TestContext) {
  const server = createServer(({ url = "" }, response) => {
    if (!url.startsWith("/play/")) return response.end("Another site");
    const isEngine = url.startsWith("/play/bramble.wasm");
    response.setHeader("Content-Type", isEngine ? "application/octet-stream" : "text/html");
    response.end(readFileSync(`${SITE}/${isEngine ? "bramble.wasm" : "index.html"}`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/play/`;
}

export const startPlayground = async () =>
  Playground.start(await WebAssembly.compile(readFileSync(`${SITE}/bramble.wasm`)));

export const textSession = async () => new Link((await startPlayground()).openFiles([]));

// One window serves a whole file, since each costs Chromium seconds to open.
let browser: Promise<Browser> | undefined;
let context: Promise<BrowserContext> | undefined;
after(async () => (await browser)?.close());

function launchBrowser() {
  if (process.env.FIREFOX)
    return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX });
  return chromium.launch({
    executablePath:
      process.env.CHROMIUM ??
      execFileSync("sh", ["-c", "command -v chromium-headless-shell"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

export async function openTab(t: TestContext) {
  browser ??= launchBrowser();
  context ??= browser.then((browser) =>
    browser.newContext({ viewport: { width: 1440, height: 900 } }),
  );
  const page = await (await context).newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("dialog", (dialog) => void dialog.accept());
  t.after(() => page.close());
  return page;
}

/** Opens the app. The test fails if it throws, or logs an error. */
export async function openPage(t: TestContext, url: string) {
  const page = await openTab(t);
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(() => assert.deepEqual(errors, []));
  await page.goto(url);
  await page.getByRole("tree").waitFor();
  return page;
}

/** Ends once the picture is of the text, which comes a moment after the game's own. */
export async function openEditable(t: TestContext, url: string) {
  const page = await openPage(t, url);
  await button(page, "Add…").waitFor();
  return page;
}

/** Files in a scratch folder. */
export function writeFiles(t: TestContext, texts: Record<string, string | Buffer>) {
  const folder = scratchFolder(t);
  const path = (name = Object.keys(texts)[0]) => `${folder}/${name}`;
  for (const [name, text] of Object.entries(texts)) writeFileSync(path(name), text);
  return {
    folder,
    path,
    saved: (expected: string, name?: string) =>
      eventually(() => assert.equal(readFileSync(path(name), "utf8"), expected)),
  };
}

/** `bramble studio` on the first file. */
export async function rehearse(t: TestContext, texts: Record<string, string | Buffer>) {
  const files = writeFiles(t, texts);
  const server = await launch(t, "bramble", "studio", "--no-open", files.path());
  return { ...files, ...server, page: await openEditable(t, server.url) };
}

/** tests/debug/game.c, with so many agents for each brain. */
export async function play(
  t: TestContext,
  texts: Record<string, string>,
  agents = 1,
  frameMs = 20,
) {
  const files = writeFiles(t, texts);
  const paths = Object.keys(texts).map((name) => files.path(name));
  const game = await launch(t, "studio_game", `${agents}`, `${frameMs}`, ...paths);
  return { ...files, ...game, page: await openEditable(t, game.url) };
}

export async function connect(t: TestContext, url: string, options?: WebSocket.ClientOptions) {
  const socket = new WebSocket(socketUrl(url), options);
  t.after(() => socket.terminate());
  return { socket, link: new Link(await openSocket(socket as never)) };
}

export const socketUrl = (url: string) => url.replace("http:", "ws:").replace("/?", "/socket?");

/** Tries `check` until it passes. */
export async function eventually(check: () => unknown) {
  for (const end = Date.now() + PATIENCE_MS; ; await sleep(50)) {
    try {
      return void (await check());
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

export const expectText = (locator: Locator, pattern: RegExp) =>
  eventually(async () => assert.match(await locator.innerText(), pattern));
export const expectStatus = (locator: Locator, status: string) =>
  eventually(async () => assert.equal(await locator.getAttribute("data-status"), status));

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const node = (page: Page, name: string | RegExp) =>
  page.getByRole("treeitem", { name }).first();

export const notices = (page: Page) => page.locator(".notices");
export const problems = (page: Page) => page.getByRole("list", { name: "Problems" });
export const why = (page: Page) => page.getByTestId("why");
export const heading = (page: Page) => page.getByRole("heading", { level: 1 });
export const nodeField = (page: Page) => page.getByLabel("Arguments and label");
export const clock = async (page: Page) => parseFloat(await page.getByTestId("clock").innerText());

export async function pause(page: Page) {
  await button(page, "Pause").click();
  await button(page, "Resume").waitFor();
}

/** Replaces the whole text of the file on show. */
export async function retype(page: Page, text: string, file?: string) {
  await button(page, "Text").click();
  if (file) await page.getByLabel("File", { exact: true }).selectOption({ label: file });
  await page.getByLabel("Brain text").press("ControlOrMeta+a");
  await page.getByLabel("Brain text").evaluate((editor, text) => {
    const paste = new Event("paste", { bubbles: true, cancelable: true });
    editor.dispatchEvent(Object.assign(paste, { clipboardData: { getData: () => text } }));
  }, text);
}

/** Ends once the game has made so many more seconds' steps. */
export async function letRun(page: Page, seconds: number) {
  const before = await clock(page);
  await eventually(async () => assert.ok((await clock(page)) >= before + seconds));
}

/** `share` is how far down the target to let go: near 0 is before it, near 1 after, 0.5 inside. */
export async function drag(page: Page, from: Locator, to: Locator, share: number) {
  const [start, end] = [await from.boundingBox(), await to.boundingBox()];
  assert.ok(start && end);
  await page.mouse.move(start.x + 20, start.y + start.height / 2);
  await page.mouse.down();
  await page.mouse.move(end.x + 20, end.y + end.height * share, { steps: 4 });
  await page.mouse.up();
}
